from playwright.sync_api import expect

from annotation.synthetic import head_ct_reports
from tests.browser.test_models import labelled_study
from tests.harness.cast import run_jobs


def test_a_lead_starts_the_queue_and_sends_labels_for_a_second_look(visit):
    cast = labelled_study()
    cast.add_reports([report.text for report in head_ct_reports(160)][120:], queue=False)
    page = visit(cast.lead, cast.url("batches/"))
    page.get_by_role("link", name="Let the model choose").click()
    expect(page.get_by_label("Stop after")).to_be_hidden()
    page.get_by_label("A standing queue").check()
    page.get_by_label("Reports in a draw").fill("10")
    page.get_by_label("Stop after").fill("30")
    page.get_by_role("button", name="Start the queue", exact=True).click()
    page.get_by_text("Waiting for a worker").wait_for()
    run_jobs()
    page.get_by_text("and stops after 20 more").wait_for()

    page.get_by_role("link", name="Second looks").click()
    page.get_by_label("Labels to send").fill("10")
    page.get_by_role("button", name="Send").click()
    page.get_by_text("Waiting for a worker").wait_for()
    run_jobs()
    page.get_by_role("button", name="Call off the rest").wait_for()
    desk = visit(cast.judge, cast.url("disputes/next/"))
    expect(desk.get_by_role("heading", name="Second look")).to_be_visible()
