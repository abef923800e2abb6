"""Pages tell a lead what to do next, and warn of what would go wrong unseen."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.deid_review import leaks, sections
from annotation.formats.record import Record
from annotation.governance import closing
from annotation.models import AuditEvent
from tests.harness.cast import run_jobs
from tests.harness.tampering import audit_unguarded


def page(cast, path=""):
    return cast.browser(cast.lead).get(cast.url(path), follow=True).text


def steps(cast):
    """Where the overview's steps lead."""
    listed = re.search(r'<ul class="steps">.*?</ul>', page(cast), re.DOTALL)
    return re.findall(rf'href="{cast.url()}([^"]*)"', listed[0]) if listed else []


def test_the_overview_follows_a_study_from_empty_to_closed(ams):
    assert steps(ams) == ["scheme/", "guideline/", "imports/", "sections/?sections=hpi"]
    [report] = ams.add_reports(1)
    assert "2 readings wait" in page(ams)
    assert steps(ams) == ["sections/?sections=hpi"]
    ams.read(ams.ann, ams="0")
    ams.read(ams.bob, ams="1")
    assert steps(ams) == ["reports/?state=disputed"]
    ams.rule(report, ams="1")
    assert steps(ams) == ["agreement/", "models/", "exports/new-release/", "report/", "ethics/"]
    ams.add_reports(1, queue=False)
    assert steps(ams)[:2] == ["batches/draw/", "models/active-learning/"]
    assert "Days to go" in page(ams)
    closing.close_study(actor=ams.lead, study=ams.study)
    assert steps(ams) == []
    assert "Days to go" not in page(ams)
    assert "reopen it" in page(ams)


def test_a_reported_leak_comes_first(ams):
    [report] = ams.add_reports(1)
    ams.claim(ams.ann)
    leaks.report_leak(actor=ams.ann, study=ams.study, report=report)
    assert steps(ams)[0] == "deid/"


def test_an_upload_that_waits_for_its_columns_is_not_forgotten(ams, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    form = {"reports": [SimpleUploadedFile("a.csv", b"x,y\n1,Alert.\n")], "destination": "pool"}
    ams.browser(ams.lead).post(ams.url("imports/"), form)
    run_jobs()
    assert steps(ams)[0] == f"imports/{ams.study.imports.get().pk}/"


def test_drawing_warns_while_sections_are_being_cut(ams):
    ams.add_reports(["HPI: Confused.\nAssessment: Delirium."], queue=False)
    sections.choose_sections(actor=ams.lead, study=ams.study, sections=["hpi"])
    assert "could miss some" in page(ams, "batches/draw/")
    assert "Found in" not in page(ams, "sections/")
    run_jobs()
    assert "Found in the 1 report" in page(ams, "sections/")
    assert "could miss some" not in page(ams, "batches/draw/")


@pytest.mark.parametrize(("host", "warned"), [("127.0.0.1:8000", True), ("testserver", False)])
def test_an_invitation_says_if_it_opens_only_on_this_computer(ams, settings, host, warned):
    settings.ALLOWED_HOSTS = ["127.0.0.1", "testserver"]
    form = {"username": "new", "roles": ["annotator"]}
    shown = ams.browser(ams.lead).post(ams.url("members/"), form, headers={"host": host}).text
    assert "/set-password/" in shown
    assert ("only on this computer" in shown) == warned


def test_the_audit_trail_is_verified_from_its_page(ams):
    assert "The trail is intact" in page(ams, "audit/?verify")
    assert "The trail is intact" in ams.browser(ams.administrator()).get("/audit/?verify", follow=True).text
    assert ams.browser(ams.analyst).get(ams.url("audit/?verify")).status_code == 403
    with audit_unguarded():
        AuditEvent.objects.filter(study=ams.study, number=2).update(event="study.renamed")
    assert "Event 2 is not as it was written" in page(ams, "audit/?verify")


def test_a_refused_file_leads_back_to_its_upload_page(ams, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    ams.add_reports([Record("K1", "Alert.")])
    form = {"file": SimpleUploadedFile("a.csv", b"id,ams\nK1,maybe\n")}
    ams.browser(ams.lead).post(ams.url("imports/labels/"), form)
    run_jobs()
    shown = page(ams, f"imports/{ams.study.imports.get().pk}/")
    assert f'href="{ams.url("imports/labels/")}">upload the file again' in shown
