import pytest
from playwright.sync_api import expect

from annotation.models import Study
from tests.harness.cast import Cast, state


@pytest.fixture
def ams(transactional_db):
    return Cast("ams")


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).click()


def test_a_lead_writes_a_scheme_and_its_guideline(ams, visit):
    page = visit(ams.lead, "/")
    follow(page, "New study")
    page.get_by_label("Title").fill("Falls in 2024")
    page.get_by_label("My own").check()
    page.get_by_role("button", name="Create the study").click()
    page.get_by_role("textbox", name="Question").fill("Did the patient fall?")
    page.keyboard.type("\nNo\nYes")
    page.get_by_role("button", name="Save the questions").click()

    follow(page, "Guideline", "Write the next version")
    page.get_by_role("textbox", name="Did the patient fall?").fill("A **stumble** does not count.")
    expect(page.get_by_label("Retire them as a pilot")).to_be_hidden()
    page.get_by_role("button", name="Publish").click()

    expect(page.locator(".prose strong")).to_have_text("stumble")
    assert list(Study.objects.get(slug="falls-in-2024").scheme) == ["did_the_patient_fall"]


def test_a_lead_draws_an_enriched_batch_and_sends_it_back(ams, visit):
    ams.add_reports(2, queue=False, icd_codes=("R41.82",))
    ams.add_reports(6, queue=False)
    page = visit(ams.lead, ams.url())
    follow(page, "Draw a batch")
    page.get_by_label("Enriched").check()
    page.get_by_role("button", name="Draw and queue").click()
    expect(page.get_by_role("status")).to_contain_text("Only 4 reports could be drawn")
    expect(page.get_by_role("row", name="control").locator("td")).to_have_text(["6", "2"])

    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Unassign the unread").click()

    expect(page.get_by_role("status")).to_have_text("Reports taken out of the queue: 4.")


def test_an_analyst_finds_a_report_and_a_lead_reopens_it(ams, visit):
    [report] = ams.add_reports(["Somnolent since Tuesday."])
    ams.read(ams.ann, ams="1")
    ams.read(ams.bob, ams="1")
    ams.add_reports(["Somnolence denied."])
    page = visit(ams.analyst, ams.url())
    follow(page, "Reports")
    page.get_by_label("Phrase or id").fill("somnolen*")
    page.get_by_label("Final label").select_option("ams=1")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".excerpt")).to_have_text(["Somnolent since Tuesday."])
    follow(page, report.public_id)
    expect(page.get_by_role("heading", name="Final labels")).to_be_visible()
    expect(page.get_by_role("checkbox")).to_have_count(0)

    page = visit(ams.lead, page.url)
    page.get_by_label("Reopen Altered mental status").check()
    page.get_by_role("button", name="Send to the adjudicators").click()

    expect(page.get_by_role("status")).to_contain_text("adjudicators' queue")
    assert state(report) == "disputed"


def test_on_a_phone_a_leads_tabs_fold_into_a_menu(ams, visit):
    page = visit(ams.lead, ams.url(), viewport={"width": 390, "height": 800})
    tabs = page.get_by_role("navigation", name="Study")
    expect(tabs).to_be_hidden()
    page.get_by_text("Menu").click()
    tabs.get_by_role("link", name="Batches").click()
    expect(page.get_by_text("Menu")).to_have_text("Menu · Batches")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_widest_agreement_table_fits_a_tablet(cast, visit):
    for number, report in enumerate(cast.add_reports(8)):
        for reader, code in ((cast.ann, number % 3), (cast.bob, number % 2)):
            cast.import_labels(report, reader, **dict.fromkeys(cast.study.scheme, str(code)))
    cast.study.annotations.filter(report=report).update(assisted=True)
    page = visit(cast.lead, cast.url("agreement/"), viewport={"width": 820, "height": 1180})
    table = page.get_by_role("group", name="Agreement by question")
    expect(table).to_contain_text("Alpha, unassisted")
    assert table.evaluate("box => box.scrollWidth - box.clientWidth") == 0
