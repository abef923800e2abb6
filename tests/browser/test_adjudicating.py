import pytest
from playwright.sync_api import expect

from tests.browser.desk import chosen, heading, lose_next_reply, notice, press, save
from tests.harness.cast import Cast, finals, state

NOTE = " ".join(["The comparison study was not available to me."] * 5)


@pytest.fixture
def cast(transactional_db):
    return Cast()


def dispute(cast, text="A new subdural hematoma.", **reading):
    [report] = cast.add_reports([text])
    cast.read(cast.ann, **reading)
    cast.read(cast.bob)
    return report


def test_an_adjudicator_sees_the_answers_on_the_questions_and_rules_by_keyboard(cast, visit):
    marks = [{"task": "bleed", "start": 2, "end": 14}, {"task": "stroke", "start": 15, "end": 23}]
    first = dispute(cast, bleed="2", note=NOTE, marks=marks)
    second = dispute(cast, stroke="1")
    page = visit(cast.judge, cast.url("disputes/"))
    expect(page.get_by_role("row", name=first.public_id)).to_contain_text("A new subdural hematoma.")
    expect(page.get_by_role("link", name="Start with the widest gap")).to_be_focused()
    save(page, "Disputed report")
    page.wait_for_load_state()

    bleed = page.get_by_role("group", name="Acute intracranial bleed")
    expect(bleed.locator(".option", has_text="New or worse").last).to_contain_text("Reader A")
    expect(bleed.locator(".option", has_text="Not present")).to_contain_text("Reader B")
    expect(bleed.get_by_role("listitem")).to_have_text("Reader A marked new subdural")
    expect(page.get_by_role("link", name=first.public_id)).to_be_visible()
    expect(page.get_by_text("Acute stroke")).to_be_hidden()
    expect(page.get_by_text("4 agreed questions")).to_be_visible()
    assert page.get_by_text(NOTE).bounding_box()["width"] > 500
    assert chosen(page) == "-"
    page.keyboard.type("1nKnown before.")
    press(page, "Control+Enter")
    expect(notice(page, "done")).to_contain_text(f"Ruled on {first.public_id} (Present, not new or worse).")
    save(page, "1 dispute to settle", key="s")
    save(page, "Disputed report", key="z")

    assert finals(first)["bleed"] == ("1", "adjudicated")
    assert first.adjudications.get().note == "Known before."
    assert state(second) == "disputed"


def test_a_reason_outlasts_a_correction_and_a_lost_reply_and_shows_when_reopened(cast, visit):
    report = dispute(cast, bleed="2")
    page = visit(cast.judge, cast.url("disputes/next/"))
    page.keyboard.type("2nIt is new.")
    cast.correct(report.annotations.get(annotator=cast.ann), bleed="1")
    press(page, "Control+Enter")
    page.get_by_role("link", name="Load the page again").click()
    expect(notice(page, "done")).to_contain_text("the readings have changed")
    expect(page.get_by_label("Reason for the ruling")).to_have_value("It is new.")

    lose_next_reply(page, "**/adjudication/")
    press(page, "Enter")
    expect(notice(page, "failure")).to_contain_text("may not have been saved")
    press(page, "ArrowUp", "1")
    save(page, "0 disputes to settle")
    assert finals(report)["bleed"] == ("1", "adjudicated")

    page.get_by_role("button", name="Reopen it").click()
    expect(heading(page)).to_have_text("Disputed report")
    expect(page.locator(".question li").first).to_contain_text("Was Present, not new or worse (adjudicated")
    expect(page.locator(".question li").first).to_contain_text("It is new.")


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (768, 1024)])
def test_the_questions_stay_in_reach_of_a_finger_on_a_long_note(cast, visit, width, height):
    text = "The ventricles and sulci are normal in size for age.\n" * 300
    dispute(cast, text, bleed="2", stroke="1", note=NOTE)
    cast.add_reports([text + "The end."])
    for user, path in ((cast.ann, "read/"), (cast.judge, "disputes/next/")):
        page = visit(user, cast.url(path), viewport={"width": width, "height": height}, has_touch=True)
        for top in (0, 4000):
            page.evaluate("top => scrollTo(0, top)", top)
            for target in page.locator(".question .option:last-child, .desk-foot .primary").all():
                expect(target).to_be_in_viewport(ratio=0.99)
        for question in page.locator(".question").all():
            question.locator(".option").first.tap()
        assert page.evaluate("scrollY") == 4000
        page.locator(".desk-foot .primary").tap()
        expect(notice(page, "done")).to_be_in_viewport()
