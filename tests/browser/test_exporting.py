import csv

from playwright.sync_api import expect

from tests.harness.cast import Cast, run_jobs


def test_a_lead_exports_releases_and_withdraws(visit):
    cast = Cast()
    for split, bleed in ("train", "2"), ("test", "0"):
        cast.add_reports(1, split=split, source_patient=f"mrn-{split}", metadata={"site": "North"})
        cast.read(cast.ann, bleed=bleed)
        cast.read(cast.bob, bleed=bleed)

    page = visit(cast.lead, cast.url("exports/"))
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Test", exact=True).check()
    expect(page.locator("#tally")).to_contain_text("1 report. Left out: 1 outside the filters.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with download.value.path().open(encoding="utf-8", newline="") as file:
        assert [(row["split"], row["bleed"]) for row in csv.DictReader(file)] == [("test", "0")]

    page.get_by_role("link", name="New release").click()
    page.get_by_label("Name", exact=True).fill("v1.0")
    page.get_by_role("button", name="Freeze the release").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    run_jobs()
    page.get_by_role("button", name="Download").wait_for()

    page.goto(cast.url("exports/withdraw/"))
    page.get_by_label("Number or id").fill("mrn-train")
    page.get_by_role("button", name="Show what would be erased").click()
    expect(page.get_by_text("will be withdrawn and deleted: v1.0")).to_be_visible()
    page.get_by_role("button", name="Erase this patient").click()
    page.get_by_text("Erased 1 report, 2 readings").wait_for()
    page.get_by_role("link", name="Export", exact=True).click()
    expect(page.get_by_role("row", name="v1.0")).to_contain_text("Withdrawn")
