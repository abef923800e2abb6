import pytest
from playwright.sync_api import expect

from annotation.deid_review import leaks
from tests.harness.cast import Cast, run_jobs, state

TEXT = "🧠🧠 Seen 03/04/2021.\n\nThe owl <b>bled</b>.\nThe Owl fell; no fowl play.\nNext 05/06/2021."


@pytest.fixture
def cast(transactional_db):
    return Cast()


def served(report):
    return report.text_versions.get(current=True).text


def double_click(page, word):
    box = page.evaluate(
        """(word) => {
            const node = [...window.source.childNodes].find((n) => n.data?.includes(word));
            const range = new Range();
            range.setStart(node, node.data.indexOf(word));
            range.setEnd(node, node.data.indexOf(word) + word.length);
            return range.getBoundingClientRect().toJSON();
        }""",
        word,
    )
    page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_lead_mends_a_leak_with_the_mouse(cast, visit):
    [report] = cast.add_reports([TEXT])
    leaks.report_leak(actor=cast.judge, study=cast.study, report=report, note="A nickname")
    page = visit(cast.lead, cast.url("deid/"))
    page.get_by_role("link", name="Open and fix").click()
    expect(page.get_by_text("A nickname")).to_be_visible()

    double_click(page, "owl")
    page.locator("#class").select_option("PATIENT")
    page.get_by_role("button", name="Remove").click()
    page.locator("#source mark").last.click()
    page.get_by_role("button", name="Put back").click()
    expect(page.locator("#result")).to_contain_text("The [PATIENT] fell; no fowl play.")
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_text("The identifier is erased")).to_be_visible()
    mended = TEXT.replace("03/04/2021", "[DATE]").replace(" owl", " [PATIENT]").replace("Owl", "[PATIENT]")
    assert (served(report), state(report)) == (mended, "reading")


def test_a_lead_audits_with_the_keyboard_alone(cast, visit):
    [report] = cast.add_reports([TEXT])
    page = visit(cast.lead, cast.url("deid/audits/"))
    page.get_by_role("button", name="Draw the sample").press("Enter")
    page.get_by_role("link", name="Check the first report").press("Enter")
    expect(page.locator("#source")).to_be_focused()

    typed_in_vain, undone = ["x", "Space"], ["n", "Delete", "Control+z"]
    to_next = ["n", "ArrowLeft", *["ArrowLeft"] * 5, *["Shift+ArrowRight"] * 5]
    for key in [*typed_in_vain, *undone, *to_next, "c", "Enter", "Control+Enter"]:
        page.keyboard.press(key)

    expect(page.get_by_text("1 of 1 reports checked")).to_be_visible()
    expect(page.get_by_role("region", name="Results")).to_contain_text("85.7%")
    assert served(report) == TEXT.replace("03/04/2021", "[DATE]").replace(
        "Next 05/06/2021", "[HOSPITAL] [DATE]"
    )


def test_a_lead_decides_words_with_one_key_each(cast, visit):
    text = "Seen by Dr. Okonkwo. Then Valdemar was told. She waited on Tulip."
    report, *_ = cast.add_reports([f"{text} {n}" for n in "123"])
    page = visit(cast.lead, cast.url("deid/words/"))
    page.on("dialog", lambda dialog: dialog.accept())
    expect(page.get_by_role("form", name="Okonkwo")).to_be_focused()
    for key in ["r", "k", "ArrowUp", "r", "ArrowUp", "k", "r"]:
        page.keyboard.press(key)
    expect(page.get_by_role("form", name="Tulip").get_by_role("button", pressed=True)).to_contain_text(
        "Remove"
    )
    page.get_by_role("button", name="Apply to the stored reports").click()
    expect(page.get_by_role("heading", name="De-identification")).to_be_visible()
    run_jobs()
    assert served(report) == "Seen by Dr. [PROVIDER]. Then Valdemar was told. She waited on [OTHER]. 1"
