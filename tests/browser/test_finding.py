"""From a search to a batch and an export."""

from playwright.sync_api import expect

from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.importing.reports import add_reports
from annotation.synthetic import head_ct_reports
from tests.harness.cast import Cast


def test_a_search_is_given_to_readers_and_exported(visit):
    cast = Cast(deidentify=False)
    for site, text in (("North", "Acute subdural hematoma."), ("South", "No subdural hematoma.")):
        others = (report.text for report in head_ct_reports(20) if "subdural" not in report.text.lower())
        records = [Record(str(n), each) for n, each in enumerate([text, *others])]
        add_reports(actor=OPERATOR, study=cast.study, records=records, site=site)
    page = visit(cast.lead, cast.url("reports/"))
    page.get_by_label("Phrase or ids").fill("subdural h*")
    page.get_by_label("The phrase is").select_option("affirmed")
    page.get_by_text("More filters").click()
    page.get_by_label("Site").select_option("North")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("mark")).to_have_text("subdural hematoma")

    page.get_by_role("link", name="Export these").click()
    expect(page.locator("#tally")).to_contain_text("1 report.")
    page.go_back()
    page.get_by_role("link", name="Give these to readers").click()
    page.get_by_role("button", name="Draw and queue").click()
    expect(page.get_by_text("“subdural h*” affirmed; site North")).to_be_visible()
