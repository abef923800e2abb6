import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.accounts import services as accounts
from annotation.models import Annotation, Revision, TextVersion
from annotation.reading import suggestions
from annotation.studies.guidelines import publish_guideline
from tests.browser.desk import chosen, heading, notice, press, save, stored
from tests.harness.cast import Cast

AWKWARD = "FINDINGS:\r\n🧠 Café 𝛼 <b>x</b>, seen 03/04/2021.\r\rIMPRESSION: 👩‍⚕️ new hemorrhage, no edema."


@pytest.fixture
def cast(transactional_db):
    return Cast(suggestion_policy="all")


def test_five_keys_and_enter_bring_the_next_report_without_a_page_load(cast, visit):
    cast.add_reports(2)
    page = visit(cast.ann, cast.url("read/"))
    page.evaluate("window.samePage = true")
    press(page, "2", "2", "Enter")
    expect(page.get_by_role("alert")).to_have_text("“Acute mass effect” has no answer yet.")

    press(page, *"100")
    save(page, "Report 2")

    assert page.evaluate("window.samePage")
    assert page.locator(".question :checked").count() == 0
    assert stored() == ["22100"]
    expect(notice(page, "done")).to_have_text("Saved report 1 (2 2 1 0 0).")

    press(page, "b")
    expect(page.get_by_text("You are correcting")).to_be_visible()
    press(page, "ArrowDown", "1", "u", "n")
    page.keyboard.type("Stable, 2 days.")
    save(page, "Report 2", key="Control+Enter")
    expect(notice(page, "done")).to_have_text("Correction saved (2 1 1 0 0).")
    revision = Revision.objects.get(current=True)
    assert (stored(), revision.unsure, revision.note) == (["21100"], True, "Stable, 2 days.")


def test_shortcuts_go_by_place_on_other_keyboard_layouts(cast, visit):
    cast.add_reports()
    page = visit(cast.ann, cast.url("read/"))
    french_two, russian_g = {"key": "é", "code": "Digit2"}, {"key": "п", "code": "KeyG"}
    for key in (french_two, russian_g):
        page.locator(":focus").dispatch_event("keydown", key)

    assert page.locator("[data-task=severity] :checked").input_value() == "2"
    expect(page.get_by_role("region", name="Guideline")).to_contain_text(
        "Blood in any intracranial", use_inner_text=True
    )
    expect(page.get_by_text("Midline shift, herniation")).to_be_hidden()


def test_highlights_and_marks_stay_on_their_words(cast, visit):
    cast.add_reports([AWKWARD], split="train")
    text = TextVersion.objects.get()

    def span(phrase, **more):
        return {"start": text.text.index(phrase), "end": text.text.index(phrase) + len(phrase), **more}

    def task(word):
        weights = {"Café": 0, "seen": 0, "new": 0, "hemorrhage": 0, "edema": 0, word: 1}
        attention = [span(phrase, weight=weight) for phrase, weight in weights.items()]
        return {"label": "2", "attention": attention, "evidence": [span("no edema", weight=-1)]}

    source = cast.study.suggestion_sources.create(name="v1")
    suggestions.store(source, {text.pk: {"severity": task("Café"), "bleed": task("hemorrhage")}})
    suggestions.activate(source)
    page = visit(cast.ann, cast.url("read/"))
    report = page.locator("#report-text")
    expect(report.locator(".section")).to_have_text(["FINDINGS:", "IMPRESSION:"])
    expect(report.locator(".tag")).to_have_text("[DATE]")
    expect(report).to_contain_text("<b>x</b>")

    expect(report.locator(".heat")).to_have_text("Café")
    press(page, "2")
    expect(report.locator(".heat")).to_have_text("hemorrhage")
    report.locator(".heat").dblclick()
    press(page, "h")
    expect(report.locator(".against")).to_have_text("no edema")
    press(page, "2", "m", "ArrowDown", "ArrowUp", "m")
    page.keyboard.type("NO  edema\n")
    expect(report.locator(".marked")).to_have_text(["hemorrhage", "no edema"])
    press(page, *"000")
    save(page, "Nothing to read just now")

    assert Revision.objects.get().marks == [
        span("hemorrhage", task="bleed"),
        span("no edema", task="mass_effect"),
    ]


def test_a_draft_survives_a_reload_a_dropped_connection_and_a_lapsed_session(cast, visit):
    cast.add_reports()
    accounts.set_password(user=cast.ann, password="a long password")
    page = visit(cast.ann, cast.url("read/"))
    press(page, *"121")
    page.reload()
    press(page, *"02")

    page.context.set_offline(True)
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("The server did not reply")
    page.context.set_offline(False)

    Session.objects.all().delete()
    press(page, "Enter")
    page.get_by_role("link", name="Log in again").click()
    page.get_by_label("User name").fill("ann")
    page.get_by_label("Password").fill("a long password")
    save(page, "Report 1")
    page.wait_for_load_state()
    save(page, "Nothing to read just now")

    assert stored() == ["12102"]
    assert page.evaluate("localStorage.length") == 0


def test_a_phrase_marked_after_an_answer_supports_that_answer_unless_it_is_moved(cast, visit):
    cast.add_reports(["New subdural hematoma with midline shift."])
    page = visit(cast.ann, cast.url("read/"))
    page.keyboard.type("22msubdural\n")
    expect(notice(page, "done")).to_contain_text("Marked for “Acute intracranial bleed”")
    page.keyboard.type("mshift\nz")
    expect(notice(page, "done")).to_have_text("Marked for “Acute mass effect”.")
    press(page, *"200")
    save(page, "Nothing to read just now")

    assert [mark["task"] for mark in Revision.objects.get().marks] == ["bleed", "mass_effect"]
    history = cast.browser(cast.lead).get(cast.url(f"reports/{cast.study.reports.get().public_id}/")).text
    assert "Acute mass effect: <q>shift</q>" in history


def test_a_phrase_typed_again_marks_its_next_place_and_keys_leave_the_text_alone(cast, visit):
    cast.add_reports(["🧠 Edema here, 🧠🧠 and edema there."])
    page = visit(cast.ann, cast.url("read/"))
    page.keyboard.type("medema\nmedema\n")
    expect(page.locator("#report-text .marked")).to_have_text(["Edema", "edema"])
    press(page, "0")
    drawn = page.locator("#report-text .marked").first.element_handle()
    press(page, *"0000")
    assert drawn.evaluate("node => node.isConnected")
    save(page, "Nothing to read just now")
    assert [mark["start"] for mark in Revision.objects.get().marks] == [2, 21]


def test_an_unsaved_correction_is_kept_and_never_passes_for_the_saved_reading(cast, visit):
    cast.add_reports(2)
    cast.read(cast.ann)
    page = visit(cast.ann, cast.url("read/"))
    unsaved = page.get_by_text("These changes are not saved")
    press(page, "b")
    expect(heading(page)).to_contain_text("Your reading of")
    expect(unsaved).to_be_hidden()
    press(page, "2")
    save(page, "Report 2", key="r")

    notice(page, "unsaved").get_by_role("button", name="Open it").click()

    expect(unsaved).to_be_visible()
    expect(page.locator(".option:has(.saved:visible)")).to_contain_text("Normal")
    assert (chosen(page), stored()) == ("20000", ["00000"])
    page.get_by_role("button", name="Discard them").click()
    expect(notice(page, "done")).to_have_text("Your changes are discarded.")
    assert (chosen(page), page.evaluate("localStorage.length")) == ("00000", 0)


def test_a_reader_whose_guideline_changed_is_shown_the_change_and_keeps_their_answers(cast, visit):
    cast.add_reports()
    page = visit(cast.ann, cast.url("read/"))
    press(page, *"21000")
    publish_guideline(
        actor=cast.lead,
        study=cast.study,
        general="",
        by_task={"bleed": "Any blood."},
        changed_tasks=["bleed"],
    )
    # Another tab has moved the seat on to the new guideline, which this one still does not show.
    cast.claim(cast.ann)

    press(page, "Enter")

    expect(notice(page, "failure")).to_contain_text("Not saved. The guideline changed")
    page.get_by_role("link", name="Load the page again").click()
    page.get_by_role("button", name="I have read the change").click()
    expect(notice(page, "done")).to_contain_text("Your draft is back")
    save(page, "Nothing to read just now")
    assert (stored(), Annotation.objects.get().guideline.version) == (["21000"], 2)
