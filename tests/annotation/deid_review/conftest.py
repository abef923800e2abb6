import pytest

from annotation.deid_review import leaks
from tests.harness.cast import run_jobs


class Lead:
    """The study's lead, at work through the REST API."""

    def __init__(self, cast):
        self.cast, self.client = cast, cast.api(cast.lead)

    def get(self, path):
        return self.client.get(self.cast.api_url(f"deid/{path}")).json()

    def post(self, path, **body):
        return self.client.post(self.cast.api_url(f"deid/{path}"), body, format="json")

    def configure(self, **settings):
        return self.client.patch(self.cast.api_url("deid/settings/"), settings, format="json")

    def compare(self, report):
        return self.get(f"reports/{report.public_id}/")

    def mend(self, report, remove=(), restore=(), kind="PATIENT", **body):
        """Remove each phrase where it first stands, and put back the spans of those in `restore`."""
        shown = self.compare(report)
        text = shown["original"]
        spans = [span for span in shown["spans"] if text[span["start"] : span["end"]] not in restore]
        spans += [{"start": text.index(p), "end": text.index(p) + len(p), "type": kind} for p in remove]
        body = {"spans": spans, "text_version": shown["text_version"], "purged": shown["purged"], **body}
        return self.post(f"reports/{report.public_id}/", **body)

    def again(self):
        self.post("again/")
        run_jobs()
        return self.get("")["job"]

    def purge(self):
        self.post("purge/", confirm=self.cast.study.slug)
        run_jobs()

    def hears_of_leak(self, report, by, note=""):
        leaks.report_leak(actor=by, study=self.cast.study, report=report, note=note)


@pytest.fixture
def lead(cast):
    return Lead(cast)
