"""Ticks, numbers, texts and conditions on the desk, by keyboard alone."""

import pytest
from playwright.sync_api import expect

from annotation.models import Annotation
from annotation.reading.submitting import current_reading
from tests.browser.desk import heading, notice, press, save, stop_typing
from tests.harness.cast import Cast, state
from tests.harness.chart_review import NORMAL, SUBDURAL, labels, read, scheme

TEXT = "New left subdural hematoma after a fall, 9 mm deep, with 7 mm of midline shift."


@pytest.fixture
def cast(transactional_db):
    return Cast(scheme())


def shown(page):
    return page.locator(".question:visible").evaluate_all("all => all.map(each => each.dataset.task)")


def enter(page, *entries):
    for typed in entries:
        page.keyboard.type(typed)
        press(page, "Enter")


def stored():
    return [current_reading(annotation).answers for annotation in Annotation.objects.order_by("pk")]


def test_two_people_read_and_a_third_rules(cast, visit):
    [report] = cast.add_reports([TEXT])
    page = visit(cast.ann, cast.url("read/"))
    assert shown(page) == ["bleed", "shift", "cause"]
    press(page, "2", "1", "2", "2")
    assert shown(page) == ["bleed", "sites", "depth", "shift", "cause"]
    enter(page, "", "9", "7 mm")
    page.keyboard.type("?slipped")
    press(page, "Enter")
    expect(notice(page, "done")).to_contain_text("(2 1 9 7 mm ?slipped)")

    page = visit(cast.bob, cast.url("read/"))
    press(page, "0")
    enter(page, "9,5", "?")
    expect(notice(page, "done")).to_contain_text("Saved report 1")
    assert stored() == [{**SUBDURAL, "cause": "?slipped"}, {**NORMAL, "shift": 9.5}]

    page = visit(cast.judge, cast.url("disputes/next/"))
    assert shown(page) == ["bleed", "shift", "cause"]
    press(
        page, "1", "2", "1", "Enter", "ArrowRight", "Enter", "ArrowRight", "ArrowRight", "Enter", "ArrowRight"
    )
    save(page, "0 disputes to settle")
    assert state(report) == "final"
    assert labels(cast, report) == {
        "bleed": "1",
        "sites": ["sdh", "sah"],
        "depth": 9,
        "shift": 9.5,
        "cause": "?slipped",
    }


def test_a_bad_number_stops_the_run_and_a_draft_keeps_every_kind(cast, visit):
    cast.add_reports([TEXT])
    page = visit(cast.ann, cast.url("read/"))
    press(page, "1", "1", "0")
    enter(page, "70")
    expect(notice(page, "failure")).to_have_text("“Midline shift” must be from 0 to 40 mm.")
    stop_typing(page)
    press(page, "Backspace", "Enter")
    page.keyboard.type("Fall")
    page.reload()
    expect(notice(page, "done")).to_contain_text("Your draft is back")
    press(page, "Control+Enter")
    expect(notice(page, "done")).to_contain_text("Saved report 1")
    assert stored() == [{"bleed": "1", "sites": [], "shift": 7, "cause": "Fall"}]


def test_a_correction_drops_what_no_longer_applies(cast, visit):
    read(cast, {**SUBDURAL, "cause": None}, SUBDURAL, TEXT)
    page = visit(cast.ann, cast.url("read/back/"))
    expect(heading(page)).to_contain_text("Your reading of")
    expect(page.get_by_role("textbox", name="Depth of the subdural")).to_have_value("9")
    expect(page.locator("#unsaved")).to_be_hidden()
    press(page, "0", "Escape", "u", "Control+Enter")
    expect(notice(page, "done")).to_contain_text("Correction saved")
    assert stored()[0] == {"bleed": "0", "shift": 7, "cause": None}
    assert Annotation.objects.earliest("pk").revisions.get(current=True).unsure
