import re
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError
from django.db import transaction
from django.urls import resolve
from django.utils import timezone

from annotation.core.errors import Closed, Conflict
from annotation.core.permissions import OPERATOR
from annotation.deid_review.corrections import compare
from annotation.deid_review.purging import purge_originals
from annotation.governance.closing import close_study, reopen_study
from annotation.governance.withdrawal import withdraw_patient
from annotation.jobs import kinds
from annotation.jobs import services as jobs
from annotation.models import Exposure, Job, Original
from annotation.studies import members
from modeling.training.embeddings import supply_vectors
from tests.harness.cast import Cast, command, finals, run_jobs
from tests.harness.scene import Scene
from tests.project.test_routes import send

# What a closed study still allows, by route name.
ALLOWED = re.compile(
    r"(api-)?(ethics|study-(close|reopen|destroy)|members?|member-link|withdraw(als)?|releases|release-(new|withdraw)"
    r"|deid-purge|webhook(-resend)?|model-(share|bundle))"
)
# Seeing something is recorded too.
RECORD_OF_A_VIEW = re.compile(r"annotation_audit(event|chain|edreports)")
# Whoever saw a report's answers must not be given it if the study is reopened.
SEATS_OF_THE_EXPOSED = re.compile(r'UPDATE "annotation_(round" SET "barred|assignment" SET "lane_id)"')


def test_no_route_changes_a_closed_study(db):
    scene = Scene()
    routes = [route for route in scene.routes() if route.in_study]
    close_study(actor=scene.lead, study=scene.study, cancel_jobs=True)
    unblindings = scene.study.audit_events.filter(event="reader.unblinded")
    faults, refused, before = [], set(), unblindings.count()
    for route in routes:
        user = scene.people().get((route.roles or "lead").split()[0], scene.lead)
        with transaction.atomic():
            _, body, writes = send(scene, route, scene.browser(user))
            if unblindings.count() > before:
                writes = [sql for sql in writes if not SEATS_OF_THE_EXPOSED.match(sql)]
            transaction.set_rollback(True)
        changes = [sql for sql in writes if not RECORD_OF_A_VIEW.search(sql)]
        if b"This study is closed, so" in body:
            refused.add(route.name)
        elif changes and not ALLOWED.fullmatch(route.name):
            faults.append(f"{route.method} {route.name}: {changes[0]}")
    assert not faults, "\n".join(faults)
    assert {"api-next", "api-submit", "api-scheme", "api-study"} <= refused
    assert not [name for name in refused if ALLOWED.fullmatch(name) or "export" in name]

    for route in routes:
        if route.method == "get" and not route.name.startswith("api-") and "lead" in route.roles:
            page = scene.browser(scene.lead).get(url := route.url(scene)).getvalue().decode(errors="replace")
            for tag, disabled in re.findall(r'(<form[^>]* method="post"[^>]*>)(<fieldset disabled)?', page):
                action = re.search(r'action="([^"?]*)', tag)
                name = resolve(action[1] if action else url.partition("?")[0]).url_name
                if ALLOWED.fullmatch(name) or "export" in name if disabled else name in refused:
                    faults.append(f"{route.name} {'disables' if disabled else 'offers'} {name}")
    assert not faults, "\n".join(faults)


def test_a_closed_study_refuses_readings_until_it_is_reopened(ams):
    [report] = ams.add_reports()
    ams.read(ams.ann)
    seat = ams.claim(ams.bob)
    assert ams.api(ams.lead).post(ams.api_url("close/")).json()["state"] == "closed"
    reply = ams.api(ams.bob).post(ams.api_url(f"assignments/{seat.pk}/submit/"), {"answers": {"ams": "0"}})
    assert (reply.status_code, reply.json()["code"]) == (409, "study_closed")
    assert not finals(report)
    reopen_study(actor=ams.lead, study=ams.study)
    ams.submit(ams.bob, seat)
    assert finals(report) == {"ams": ("0", "agreed")}


def test_files_and_jobs_are_refused_too(ams, tmp_path):
    command("study", "close", "ams")
    (tmp_path / "in.csv").write_text("id,text\n1,Alert and oriented.\n")
    with pytest.raises(CommandError, match="closed"):
        command("import", "ams", tmp_path / "in.csv")
    with pytest.raises(Closed):
        supply_vectors(actor=ams.lead, study=ams.study, content=ContentFile(b"1 1\na 1", "v.txt"))
    with pytest.raises(Closed):
        jobs.enqueue(actor=OPERATOR, study=ams.study, title="Any", kind=kinds.DELETE_RELEASE_FILES)
    assert not ams.study.imports.exists()


def test_exporting_withdrawing_and_purging_go_on(ams):
    kept, gone = ams.add_reports(2)
    ams.import_labels(kept, ams="1")
    close_study(actor=ams.lead, study=ams.study)
    assert kept.public_id.encode() in ams.api(ams.analyst).get(ams.api_url("export.jsonl")).getvalue()
    assert Exposure.objects.filter(report=kept, user=ams.analyst).exists()
    assert ams.study.audit_events.filter(event="corpus.exported", actor=ams.analyst).exists()
    withdraw_patient(actor=ams.lead, study=ams.study, kind="report", given=gone.public_id)
    purge_originals(actor=ams.lead, study=ams.study, confirm="ams")
    run_jobs()
    assert list(Original.objects.values_list("report", "sealed")) == [(kept.pk, None)]


def test_access_can_end_but_answers_cannot_be_retired(ams):
    close_study(actor=ams.lead, study=ams.study)
    leaving = {"actor": ams.lead, "study": ams.study, "roles": ["annotator"], "active": False}
    membership = ams.study.memberships.get(user=ams.ann)
    with pytest.raises(Closed):
        members.update_member(membership=membership, retire_answers=True, **leaving)
    assert not members.update_member(membership=membership, **leaving).active


def test_closing_waits_for_jobs_unless_told_to_cancel_them(ams):
    job = jobs.enqueue(actor=OPERATOR, study=ams.study, title="Training", kind=kinds.DELETE_RELEASE_FILES)
    with pytest.raises(Conflict, match="Training"):
        close_study(actor=ams.lead, study=ams.study)
    command("study", "close", "ams", "--cancel-jobs")
    job.refresh_from_db()
    assert job.state == Job.State.CANCELLED
    assert command("study", "list") == "ams\tams\tclosed\n"


def test_leads_alone_are_told_once_the_retention_date_has_passed(ams):
    def told(user):
        pages = [ams.browser(user).get(url).content for url in ("/", ams.url())]
        return [b"has passed" in page for page in pages]

    command("study", "ethics", "ams", "--retain-until", timezone.localdate())
    assert told(ams.lead) == [False, False]
    command("study", "ethics", "ams", "--retain-until", timezone.localdate() - timedelta(days=1))
    assert (told(ams.lead), told(ams.ann)) == ([True, True], [False, False])
    with pytest.raises(CommandError, match="not a date"):
        command("study", "ethics", "ams", "--retain-until", "soon")


def test_the_sheet_tells_what_is_held_and_who_saw_or_took_it(ams):
    Cast("ams", slug="other").add_reports(3)
    first, _ = ams.add_reports(2, source_patient="MRN-77", metadata={"site": "North"})
    lead = ams.api(ams.lead)
    for _ in range(2):
        compare(actor=ams.lead, study=ams.study, report=first)
    command("export", "ams", "--all", "--source-ids")
    ams.api(ams.analyst).get(ams.api_url("export.csv?all=true")).getvalue()

    sheet = lead.patch(ams.api_url("ethics/"), {"protocol": "IRB 24-117"}).json()
    held = {each["title"]: each["count"] for each in sheet["held"]}
    assert (held["The hospital's report ids"], held["The hospital's patient ids"]) == (2, 1)
    assert (held["Metadata columns that a lead chose to keep"], held["Diagnosis codes"]) == (2, 0)
    assert (sheet["protocol"], sheet["metadata"]) == ("IRB 24-117", ["site"])
    assert [(s["actor"], s["times"], s["reports"]) for s in sheet["sights"]] == [("lead", 2, 1)]
    assert [(e["actor"], e["source_ids"]) for e in sheet["exports"]] == [(None, True), ("analyst", False)]
    printed = command("study", "ethics", "ams")
    assert "IRB 24-117" in printed
    assert "MRN-77" not in printed
