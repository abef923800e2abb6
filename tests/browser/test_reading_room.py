import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.accounts import services as accounts
from annotation.models import Annotation, Revision, TextVersion
from annotation.reading import suggestions
from tests.harness.cast import Cast, finals, state

AWKWARD = "FINDINGS:\r\n🧠 Café 𝛼 <b>x</b>, seen 03/04/2021.\r\rIMPRESSION: 👩‍⚕️ new hemorrhage, no edema."


@pytest.fixture
def cast(transactional_db):
    return Cast(suggestion_policy="all")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def save(page, then):
    press(page, "Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(then)


def given(annotation):
    return "".join(
        annotation.answers.filter(current=True).order_by("task__position").values_list("label", flat=True)
    )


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
    assert given(Annotation.objects.get()) == "22100"

    press(page, "b")
    expect(page.get_by_text("You are correcting")).to_be_visible()
    press(page, "ArrowDown", "1", "u", "n")
    page.keyboard.type("Stable, 2 days.")
    save(page, "Report 2")
    revision = Revision.objects.get(current=True)
    assert (given(revision.annotation), revision.unsure, revision.note) == ("21100", True, "Stable, 2 days.")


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
    press(page, "m", "h")
    expect(report.locator(".against")).to_have_text("no edema")
    press(page, "2", "m")
    page.keyboard.type("NO  edema\n")
    expect(report.locator(".marked")).to_have_text("no edema")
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
    expect(page.get_by_role("alert")).to_contain_text("Not saved: the server cannot be reached")
    page.context.set_offline(False)

    Session.objects.all().delete()
    press(page, "Enter")
    page.get_by_role("link", name="Log in again").click()
    page.get_by_label("User name").fill("ann")
    page.get_by_label("Password").fill("a long password")
    save(page, "Report 1")
    page.wait_for_load_state()
    save(page, "Nothing to read just now")

    assert given(Annotation.objects.get()) == "12102"
    assert page.evaluate("localStorage.length") == 0


def test_skipping_excluding_and_reporting_a_leak_by_keyboard(cast, visit):
    cast.add_reports(["First.", "Second.", "Third."])
    page = visit(cast.ann, cast.url("read/"))
    report = page.locator("#report-text")
    for keys in (["s"], ["x", "3", "Enter"]):
        before = report.inner_text()
        press(page, *keys)
        expect(report).not_to_have_text(before)
    press(page, "l")
    save(page, "Nothing to read just now")

    assert sorted(cast.study.reports.values_list("state", flat=True)) == ["excluded", "hidden", "reading"]
    assert cast.study.reports.get(excluded=True).exclusions.get().reason == "unreadable"
    page.get_by_role("button", name="Go back to the 1 that you skipped").click()
    expect(report).to_be_visible()


def test_an_adjudicator_sees_both_answers_preselects_neither_and_rules_by_keyboard(cast, visit):
    reports = []
    for labels in ({"bleed": "2"}, {"stroke": "1"}):
        reports += cast.add_reports(["A new subdural hematoma."])
        cast.read(
            cast.ann, **labels, note="See the first line.", marks=[{"task": "bleed", "start": 2, "end": 14}]
        )
        cast.read(cast.bob)
    page = visit(cast.judge, cast.url("disputes/"))
    expect(page.get_by_role("link", name="Start with the widest gap")).to_be_focused()
    save(page, "Disputed report")
    page.wait_for_load_state()

    expect(page.locator("tr.disputed > *")).to_have_text(
        ["Acute intracranial bleed", "New or worse", "Not present"]
    )
    expect(page.get_by_role("row", name="Note")).to_contain_text("See the first line.")
    expect(page.locator("#report-text .marked")).to_have_text("new subdural")
    assert page.locator(".question :checked").count() == 0
    press(page, "1", "n")
    page.keyboard.type("Known before.\n")
    expect(page.locator(".question legend")).to_have_text("Acute stroke")
    press(page, "s")

    expect(page.get_by_role("heading", level=1)).to_have_text("1 dispute to settle")
    assert finals(reports[0])["bleed"] == ("1", "adjudicated")
    assert reports[0].adjudications.get().note == "Known before."
    assert state(reports[1]) == "disputed"
