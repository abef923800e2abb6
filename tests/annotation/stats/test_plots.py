from xml.etree import ElementTree

import pytest

from annotation.stats.plots import forest_plot, time_plot
from annotation.stats.wording import number
from tests.annotation.stats.cases import conditions, from_counts, from_matrix, summary, synthetic

SVG = "{http://www.w3.org/2000/svg}"
RATINGS = from_counts([[40, 10], [10, 40]])
HOSTILE = "<script>x</script> & \x07"


def texts(markup):
    return {element.text: element for element in ElementTree.fromstring(markup).iter(f"{SVG}text")}


def test_the_marker_stands_at_its_value_on_the_axis():
    markup = forest_plot([summary(RATINGS)]).inline()
    marker = ElementTree.fromstring(markup).find(f"{SVG}rect")
    assert float(marker.get("x")) + float(marker.get("width")) / 2 == float(texts(markup)["0.6"].get("x"))


def test_an_undefined_kappa_is_named_and_not_drawn():
    task = summary(from_counts([[9, 0], [0, 0]]))
    for markup in forest_plot([task]).inline(), time_plot(task).inline():
        assert "undefined" in texts(markup)
        assert "<rect" not in markup
    assert any(words.startswith("Every answer was") for words in texts(forest_plot([task]).inline()))


def test_unassisted_kappa_is_drawn_once_it_differs():
    assisted = summary(RATINGS, conditions=conditions(RATINGS, assisted=RATINGS.report % 2 == 0))
    assert "Unassisted" in texts(forest_plot([assisted]).inline())
    assert "Unassisted" not in texts(forest_plot([summary(RATINGS)]).inline())


def test_each_period_has_a_marker():
    task = summary(RATINGS, conditions=conditions(RATINGS, day=RATINGS.report % 4))
    assert time_plot(task).inline().count("<rect") == 4


def test_rotating_readers_are_pooled_over_time():
    rotating = summary(from_matrix(synthetic(readers=3)[0], 3))
    assert "Bleed: Fleiss' kappa by day" in texts(time_plot(rotating).inline())
    assert "Bleed: Cohen's kappa by day" in texts(time_plot(summary(RATINGS)).inline())


@pytest.mark.parametrize("draw", [lambda task: forest_plot([task]), time_plot])
def test_plots_need_no_style_and_keep_titles_as_text(draw):
    canvas = draw(summary(RATINGS, title=HOSTILE))
    for markup in canvas.inline(), canvas.standalone():
        elements = list(ElementTree.fromstring(markup).iter())
        assert not [e for e in elements if e.tag in (f"{SVG}style", f"{SVG}script") or "style" in e.attrib]
        assert any("<script>x</script> &" in words for words in texts(markup))
    assert "color" not in ElementTree.fromstring(canvas.inline()).attrib
    assert "color" in ElementTree.fromstring(canvas.standalone()).attrib


def test_nearly_perfect_never_prints_as_perfect():
    assert [number(0.9999), number(0.9999, "share"), number(1), number(-0.0001)] == [
        "0.999",
        "99.9%",
        "1.000",
        "0.000",
    ]
