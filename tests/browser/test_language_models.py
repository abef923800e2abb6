from playwright.sync_api import expect

from modeling.language.runs import keep_ahead_of_readers
from tests.harness.cast import Cast, run_jobs
from tests.harness.language_server import answers, language_server


def test_from_an_endpoint_to_a_reader_s_suggestion(visit):
    cast = Cast("ams", suggestion_policy="all")
    [labelled] = cast.add_reports(["He is drowsy.\nNo fever."], queue=False, split="train")
    cast.import_labels(labelled, ams="1")
    cast.add_reports(["She is drowsy today."], split="train")
    with language_server() as server:
        server.reply = lambda report: answers(ams=("0", "is drowsy", "wide awake"))
        page = visit(cast.administrator(), "/")
        page.get_by_role("link", name="Language models").click()
        for label, value in {"Name": "local", "Address": server.url, "Model": "small"}.items():
            page.get_by_label(label, exact=True).fill(value)
        page.get_by_role("button", name="Add").click()
        expect(page.get_by_text("Leads can now choose local")).to_be_visible()

        page = visit(cast.lead, cast.url("models/"))
        page.get_by_role("link", name="Language models").click()
        page.get_by_role("button", name="Make the version").click()
        page.get_by_role("button", name="Send", exact=True).click()
        page.get_by_text("Waiting for a worker").wait_for()
        run_jobs()
        page.get_by_role("link", name="Read the disagreements").click()
        expect(page.locator("mark")).to_have_text("is drowsy")
        assert "drowsy.\nNo fever" in page.locator(".report-text").inner_text()
        page.get_by_role("link", name="Back to prompt 1").click()
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Activate").click()
        page.get_by_text("Readers now get").wait_for()
        keep_ahead_of_readers()
        run_jobs()

    page = visit(cast.ann, cast.url("read/"))
    expect(page.locator(".flag.suggested")).to_have_text("Suggested")
    expect(page.get_by_text("quoted words that are not in this report")).to_be_visible()
    expect(page.get_by_text("what the model quoted")).to_be_visible()
