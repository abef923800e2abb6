from playwright.sync_api import expect

from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.importing.outside_labels import OutsideLabels, record_labels
from annotation.synthetic import head_ct_reports
from tests.harness.cast import Cast, run_jobs


def labelled_study():
    cast, reports = Cast(deidentify=False), list(head_ct_reports(120))
    stored = cast.add_reports([Record(r.source_id, r.text, r.source_patient) for r in reports], queue=False)
    entries = [OutsideLabels(s.pk, r.labels, None) for s, r in zip(stored, reports, strict=True)]
    record_labels(actor=OPERATOR, study=cast.study, entries=entries)
    return cast


def test_a_lead_trains_reads_the_scores_and_shares_the_version(visit):
    cast = labelled_study()
    page = visit(cast.lead, cast.url("models/"))
    expect(page.get_by_text("No model yet")).to_be_visible()
    expect(page.get_by_label("File of vectors")).to_be_hidden()
    page.get_by_label("Word vectors").select_option("file")
    expect(page.get_by_label("File of vectors")).to_be_visible()
    page.get_by_role("combobox", name="Model").select_option("linear")
    page.get_by_role("button", name="Train").click()
    page.get_by_text("Waiting for a worker").wait_for()

    run_jobs()
    page.get_by_role("link", name="Version 1").first.click()
    page.get_by_role("img", name="Calibration").wait_for()
    page.get_by_role("link", name="Share").click()
    page.get_by_label("Words to strike out").fill("hematoma")
    page.get_by_label("I have read the vocabulary").check()
    page.get_by_role("button", name="Make the bundle").click()
    page.get_by_text("Waiting for a worker").wait_for()

    run_jobs()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the bundle").click()
    assert download.value.suggested_filename == "head-ct-v1.zip"
