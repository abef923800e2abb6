import re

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
    expect(page.get_by_role("combobox", name="Model")).to_be_hidden()
    page.get_by_text("Choose the model yourself").click()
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


def test_a_finishing_job_leaves_the_train_form_as_it_was_filled_in(visit):
    cast = Cast("ams", rules=True)
    cast.add_reports(["Confused."])
    page = visit(cast.lead, cast.url("models/"))
    page.get_by_text("More settings").click()
    page.get_by_label("Seed").fill("77")
    run_jobs()
    expect(page.get_by_text("Making suggestions")).to_have_count(0)
    expect(page.get_by_label("Seed")).to_have_value("77")
    expect(page.get_by_label("Seed")).to_be_focused()
    page.get_by_role("button", name="Train").click()
    page.get_by_role("button", name="Cancel Training").click()
    expect(page.get_by_text("Waiting for a worker")).to_have_count(0)
    assert cast.study.jobs.get(state="cancelled").arguments["choices"]["seed"] == 77


def test_a_finishing_job_does_not_cancel_a_slow_link(visit):
    cast = Cast("ams", rules=True)
    cast.add_reports(["Confused."])
    page, held = visit(cast.lead, cast.url("models/")), []
    page.route("**/agreement/", lambda route: held.append(route))
    with page.expect_request("**/agreement/"):
        page.get_by_role("link", name="Agreement", exact=True).click(no_wait_after=True)
    run_jobs()
    # A second poll after the job's end shows that the first did not reload the page.
    for _ in range(2):
        page.wait_for_event("response", lambda reply: "job-finished" in reply.headers)
    held[0].continue_()
    expect(page).to_have_url(re.compile("/agreement/$"))


def test_a_lead_sees_what_phrases_match_while_typing_them(visit):
    cast = Cast("ams", rules=True, deidentify=False)
    cast.add_reports(["He was befuddled.", "She is not befuddled."], split="train")
    page = visit(cast.lead, cast.url("models/phrases/"))
    box = page.get_by_role("textbox").last
    box.fill("bef*ddled")
    expect(page.get_by_role("alert")).to_contain_text("only at the end of a word")
    box.fill("befuddl*")
    expect(page.locator("mark")).to_have_text(["befuddled", "not befuddled"])
    assert cast.study.tasks.get().phrases == {}
    page.get_by_role("button", name="Save").click()
    page.get_by_text("are saved").wait_for()
    assert cast.study.tasks.get().phrases == {"1": ["befuddl*"]}
