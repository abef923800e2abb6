"""Slow saves, lost replies and stray keys store nothing wrong and lose nothing."""

import pytest
from playwright.sync_api import expect

from annotation.models import Annotation, Revision
from tests.browser.desk import (
    chosen,
    heading,
    hold_next,
    lose_next_reply,
    notice,
    press,
    save,
    stop_typing,
    stored,
)
from tests.harness.cast import Cast


@pytest.fixture
def cast(transactional_db):
    cast = Cast()
    cast.add_reports(4)
    return cast


@pytest.fixture
def page(cast, visit):
    return visit(cast.ann, cast.url("read/"))


@pytest.mark.parametrize(("during", "after"), [("2", "1020\n11111\n"), ("21020\n", "11111\n22222\n")])
def test_typing_through_a_slow_save_stores_only_what_was_meant(page, during, after):
    release = hold_next(page, "**/submit/")
    page.keyboard.type("00000\n")
    page.wait_for_function("() => getComputedStyle(answers, '::after').visibility === 'visible'")
    page.keyboard.type(during)
    release()
    page.wait_for_function("() => document.querySelector('h1').textContent === 'Report 2'")
    page.keyboard.type(after, delay=110)

    expect(notice(page, "keys")).to_contain_text("were ignored")
    assert (chosen(page), stored()) == ("-----", ["00000"])
    stop_typing(page)
    press(page, *"21020")
    save(page, "Report 3")
    assert stored() == ["00000", "21020"]


@pytest.mark.parametrize(
    ("keys", "left", "said"),
    [
        ("000001\n", "00000", "One digit too many"),
        ("0000\n21020\n", "0000-", "One digit too many"),
        ("0700000\n", "0----", "has no answer 7"),
    ],
)
def test_a_run_that_is_out_of_step_overwrites_nothing_and_is_not_saved(page, keys, left, said):
    page.keyboard.type(keys)
    expect(notice(page, "keys")).to_contain_text(said)
    stop_typing(page)
    assert (chosen(page), stored()) == (left, [])


def test_after_a_lost_reply_a_change_becomes_a_correction(page):
    lose_next_reply(page, "**/submit/")
    page.keyboard.type("00000\n")
    expect(notice(page, "failure")).to_contain_text("may not have been saved")
    press(page, "ArrowUp", "2", "n")
    page.keyboard.type("On reflection.")

    save(page, "Report 2", key="Control+Enter")

    expect(notice(page, "done")).to_contain_text("any change is a correction")
    assert stored() == ["00002"]
    assert list(Revision.objects.order_by("number").values_list("note", flat=True)) == ["", "On reflection."]
    assert page.url.endswith("/read/")


def test_a_change_after_a_lost_reply_outlasts_a_reload(page):
    lose_next_reply(page, "**/submit/")
    page.keyboard.type("00000\n")
    expect(notice(page, "failure")).to_be_visible()
    press(page, "ArrowUp", "2")

    page.reload()

    notice(page, "unsaved").get_by_role("button", name="Open it").click()
    expect(page.get_by_text("These changes are not saved")).to_be_visible()
    save(page, "Report 2")
    assert stored() == ["00002"]


def test_a_note_takes_enter_and_a_skip_keeps_it_and_can_be_undone(page):
    report = page.locator("#report-text")
    first = report.inner_text()
    page.keyboard.type("21nFirst line.\nsecond line")
    press(page, "Escape", "s")
    expect(notice(page, "done")).to_contain_text("Skipped. Your draft is kept.")
    expect(report).not_to_have_text(first)

    press(page, "z")

    expect(report).to_have_text(first)
    press(page, *"020")
    save(page, "Report 2")
    assert (stored(), Revision.objects.get().note) == (["21020"], "First line.\nsecond line")


def test_a_double_click_skips_one_report(cast, page):
    skip = page.get_by_role("button", name="Skip")
    skip.click()
    expect(notice(page, "done")).to_contain_text("Skipped.")
    skip.dispatch_event("click", {"detail": 2})
    press(page, *"00000")
    save(page, "Report 2")
    assert cast.study.assignments.filter(state="skipped").count() == 1


def test_enter_alone_neither_hides_nor_excludes_a_report(cast, page):
    for keys, done in (("l\n\n00000\n", "hidden"), ("x21023\n\n", "excluded")):
        page.keyboard.type(keys)
        expect(page.get_by_role("dialog").locator(".warning")).to_contain_text("Ctrl+Enter")
        assert not cast.study.reports.filter(state=done).exists()
        press(page, "Control+Enter")
        expect(notice(page, "done")).to_contain_text(done)
        assert cast.study.reports.filter(state=done).count() == 1
    assert cast.study.reports.get(excluded=True).exclusions.get().reason == "unreadable"


def test_the_last_report_is_confirmed_and_its_skip_can_be_undone(cast, visit):
    for _ in range(3):
        cast.read(cast.ann)
    page = visit(cast.ann, cast.url("read/"))
    save(page, "Nothing to read just now", key="s")
    save(page, "Report 4", key="z")
    press(page, *"11111")
    save(page, "Nothing to read just now")
    expect(notice(page, "done")).to_have_text("Saved report 4 (1 1 1 1 1).")
    press(page, "b")
    expect(heading(page)).to_contain_text("Your reading of")
    assert Annotation.objects.count() == 4
