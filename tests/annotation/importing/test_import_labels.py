import pytest
from django.core.management import CommandError

from annotation import schemes
from annotation.models import Annotation, User
from annotation.reading import suggestions
from tests.harness.cast import Cast, command, finals, state
from tests.harness.corpora import corpus


@pytest.fixture
def labelled(ams, run):
    run(ams, "id,text\n001,Alert.\n002,Confused.\n")
    return lambda content, *options, using="import-labels": run(ams, content, *options, using=using)


def test_readings_fill_seats_and_finals_settle(ams, labelled):
    first, second = ams.study.reports.order_by("pk")
    content = f"id,annotator,ams\n001,ANN,0\n001,Dr Lee,1\n{second.public_id},final,1\n003,ann,0\n002,bob,\n"
    assert labelled(content) == {"created": 3, "skipped": 2}
    assert (state(first), finals(second)) == ("disputed", {"ams": ("1", "imported")})
    assert {a.annotator.username for a in Annotation.objects.all()} == {"ann", "Dr-Lee"}
    assert not User.objects.get(username="Dr-Lee").has_usable_password()
    assert labelled(content) == {"unchanged": 3, "skipped": 2}
    assert labelled("id,annotator,ams\n001,ann,1\n001,ann,1\n") == {"updated": 1, "unchanged": 1}
    assert finals(first) == {"ams": ("1", "agreed")}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,ams\n001,0\n002,7\n", r"a\.csv, row 3: it has an unknown label.*\nNo labels were imported"),
        ("id,ams\n1,0\n2,1\n", "none of its ids.*leading zeros"),
    ],
)
def test_a_bad_label_file_changes_nothing(ams, labelled, content, message):
    with pytest.raises(CommandError, match=message):
        labelled(content)
    assert {state(report) for report in ams.study.reports.all()} == {"reading"}


def test_outside_predictions_become_suggestions(ams, labelled):
    content = "id,ams,ams_p_0,ams_p_1\n001,0,0.8,0.2\n002,1,,\n003,1,,\n"
    assert labelled(content, "--name", "Local LLM", using="import-predictions") == {
        "created": 2,
        "skipped": 1,
    }
    first, second = (report.text_versions.get().pk for report in ams.study.reports.order_by("pk"))
    assert suggestions.latest_for(first) is None
    again = labelled("id,ams\n001,1\n002,1\n", "--name", "Local LLM", "--show", using="import-predictions")
    assert again == {"unchanged": 1, "skipped": 1}
    assert suggestions.unpack(suggestions.latest_for(first)) == {
        "ams": {"source": "Local LLM", "label": "0", "probabilities": {"0": 0.8, "1": 0.2}}
    }
    assert suggestions.unpack(suggestions.latest_for(second))["ams"]["probabilities"] == {"0": 0, "1": 1}


def test_pubmedqa_readers_disagree_on_299(db, run):
    folder = corpus("pubmedqa")
    cast = Cast(schemes.from_file("scheme.toml", (folder / "scheme.toml").read_bytes()), deidentify=False)
    command("import", "own", folder / "reports.csv")
    readings = [
        line for line in (folder / "labels.csv").read_text("utf-8").splitlines() if ",final," not in line
    ]
    assert run(cast, "\n".join(readings), using="import-labels") == {"created": 2000}
    assert cast.study.reports.filter(state="disputed").count() == 299
