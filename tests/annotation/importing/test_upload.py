import io
from datetime import timedelta

import psutil
import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from annotation.formats import limits
from annotation.formats.sealed import SealedReader, SealedWriter
from annotation.governance.withdrawal import withdraw_patient
from annotation.importing import reports as imports
from annotation.importing import uploads
from annotation.models import AuditEvent, Job
from annotation.reports import storing
from tests.annotation.formats.test_feeds import zipped
from tests.harness.cast import finals, run_jobs


@pytest.fixture(autouse=True)
def storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: [path.read_bytes() for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


@pytest.fixture
def lead(ams):
    return ams.browser(ams.lead)


@pytest.fixture
def work(django_capture_on_commit_callbacks):
    def work():
        with django_capture_on_commit_callbacks(execute=True):
            run_jobs()

    return work


def send(ams, lead, content, name="a.csv", destination="queue"):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return lead.post(ams.url("imports/"), {"reports": [file], "destination": destination}).get("Location")


@pytest.mark.parametrize(("destination", "state"), [("queue", "reading"), ("pool", "pool")])
def test_an_upload_waits_encrypted_and_is_deleted_once_read(ams, lead, storage, work, destination, state):
    page = send(ams, lead, "id,text\n1,Drowsy.\n2,\n", name="=1+1.csv", destination=destination)
    (waiting,) = storage()
    assert b"Drowsy" not in waiting
    work()
    assert (storage(), ams.study.reports.get().state) == ([], state)
    assert "Its text is empty" in lead.get(page).text
    assert lead.get(f"{page}skipped.csv").getvalue().decode().endswith("'=1+1.csv,3,its text is empty\r\n")


def test_the_lead_must_choose_between_queue_and_pool(ams, lead, storage):
    assert send(ams, lead, "id,text\n1,a\n", destination="") is None
    assert storage() == []


def test_an_upload_needs_its_csrf_token(ams, storage):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(ams.lead)
    data = {"reports": SimpleUploadedFile("a.csv", b"id,text\n1,a\n"), "destination": "pool"}
    assert strict.post(ams.url("imports/"), data).status_code == 403
    strict.get(ams.url("imports/"))
    data = {**data, "reports": SimpleUploadedFile("a.csv", b"id,text\n1,a\n")}
    assert (
        strict.post(
            ams.url("imports/"),
            {**data, "csrfmiddlewaretoken": strict.cookies[settings.CSRF_COOKIE_NAME].value},
        ).status_code
        == 302
    )


def test_an_oversized_upload_is_refused_at_once(ams, lead, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", limits.MB)
    reply = lead.post(ams.url("imports/"), {"reports": SimpleUploadedFile("a.csv", bytes(limits.MB))})
    assert (reply.status_code, "1 MB at most" in reply.text) == (400, True)


def test_a_zip_is_read_from_its_encrypted_copy(ams, lead, work, served):
    send(ams, lead, zipped({"1.txt": "Alert.", "2.txt": "Drowsy."}), name="notes.zip")
    work()
    assert served(ams) == ["Alert.", "Drowsy."]


def test_a_sealed_file_reads_from_any_place():
    data = bytes(range(251)) * 1000
    writer = SealedWriter(io.BytesIO())
    for start in range(0, len(data), 50_001):
        writer.write(data[start : start + 50_001])
    writer.finish()
    reader = io.BufferedReader(SealedReader("a", writer.stream, writer.key, writer.size))
    assert reader.read() == data
    reader.seek(-200_000, io.SEEK_END)
    assert reader.read(100_000) == data[-200_000:-100_000]


def test_a_refusal_is_shown_to_the_lead_and_names_no_file_in_the_job(ams, lead, work, storage):
    page = send(ams, lead, bytes(100), name="Quill.csv")
    work()
    assert "Quill.csv: it is a binary file" in lead.get(page).text
    assert "Quill" not in repr(
        [*Job.objects.values(), *AuditEvent.objects.values(), *ams.study.imports.values()]
    )
    assert storage() == []


def test_unknown_columns_are_previewed_then_mapped_and_unclear_dates_asked_about(ams, lead, work, served):
    page = send(
        ams, lead, "Key,Story,Kin,Day,Site,Other\n7,The lamp fell on tansy.,Tansy,01/02/2024,North,x\n"
    )
    work()
    assert "The lamp fell on tansy." in lead.get(page, follow=True).text
    assert AuditEvent.objects.filter(event="import.originals_previewed", actor=ams.lead).exists()
    assert "Choose the column" in lead.post(f"{page}columns/", {"column_0": "id"}).text
    roles = {f"column_{n}": role for n, role in enumerate(["id", "text", "PATIENT", "date", "metadata"])}
    lead.post(f"{page}columns/", roles)
    work()
    question = lead.get(page, follow=True)
    assert "could come first. Say which." in question.text
    assert {name: question.context["form"][name].value() for name in roles} == roles
    lead.post(f"{page}columns/", {**roles, "date_order": "day-first"})
    work()
    report = ams.study.reports.get()
    assert (served(ams), report.metadata) == (["The lamp fell on [PATIENT]."], {"Site": "North"})
    assert report.originals.get().unseal()["date"] == "2024-02-01"


def test_a_job_that_broke_off_goes_on_where_it_stopped(ams, lead, work, monkeypatch):
    monkeypatch.setattr(imports, "CHUNK_ROWS", 1)
    page = send(ams, lead, "id,text\n1,a\n2,b\n3,c\n")
    plan = storing.plan
    with monkeypatch.context() as patch:
        patch.setattr(
            storing, "plan", lambda study, records: 1 / 0 if study.reports.exists() else plan(study, records)
        )
        work()
    assert "stopped before its end" in lead.get(page).text
    lead.post(f"{page}resume/")
    work()
    assert ams.study.imports.get().counts() == {
        "read": 3,
        "created": 3,
        "updated": 0,
        "unchanged": 0,
        "skipped": 0,
    }
    assert ams.study.batches.get().items.count() == 3


def test_an_upload_left_for_a_day_is_deleted(ams, lead, work, storage, django_capture_on_commit_callbacks):
    send(ams, lead, "a,b\n1,2\n")
    work()
    uploads.sweep()
    assert len(storage()) == 1
    ams.study.imports.update(progressed_at=timezone.now() - timedelta(hours=25))
    with django_capture_on_commit_callbacks(execute=True):
        uploads.sweep()
    assert (storage(), ams.study.imports.count()) == ([], 0)


def test_labels_and_predictions_from_the_browser(ams, lead, run, work):
    run(ams, "id,text\n1,a\n")
    for path in ("labels", "predictions"):
        lead.post(
            ams.url(f"imports/{path}/"),
            {
                "file": SimpleUploadedFile("a.csv", b"site,key,ams\nN,1,1\n"),
                "name": "LLM",
                "id_column": "key",
            },
        )
        work()
    assert finals(ams.study.reports.get()) == {"ams": ("1", "imported")}
    assert ams.study.suggestion_sources.get(name="LLM").suggestions.get().labels == {"ams": "1"}


def send_for_review(ams, lead, work, content, kind=""):
    """Gives the path of the page on which the upload waits."""
    file = SimpleUploadedFile("a.csv", content.encode() if isinstance(content, str) else content)
    form = {"file" if kind else "reports": file, "destination": "queue", "review_columns": "on"}
    page = lead.post(ams.url(f"imports/{kind}"), form)["Location"]
    work()
    return f"{page}columns/"


def go_on(lead, work, page, **changes):
    """Send the page's form as it was shown, but for the changes."""
    shown = {field.name: field.value() or "" for field in lead.get(page).context["form"]}
    reply = lead.post(page, shown | changes)
    work()
    return reply


def test_an_assumed_encoding_is_shown_and_can_be_changed_before_anything_is_stored(ams, lead, work, served):
    page = send_for_review(ams, lead, work, "id,text\n1,Temperature 38°C.".encode("mac-roman"))
    assert "Windows-1252 was assumed" in lead.get(page).text
    go_on(lead, work, page, encoding="mac-roman")
    assert ("38°C" in lead.get(page).text, served(ams)) == (True, [])
    go_on(lead, work, page)
    assert served(ams) == ["Temperature 38°C."]


def test_the_page_makes_a_lead_decide_on_an_unclear_column_and_remembers_it(ams, lead, work):
    content = "id,case,text\n1,C7,Alert.\n2,C7,Calm.\n"
    page = send_for_review(ams, lead, work, content)
    assert "may hold the patient&#x27;s id. Say whether to use it or leave it out." in lead.get(page).text
    assert "Choose what to do with the column “case”" in go_on(lead, work, page).text
    go_on(lead, work, page, column_1="patient")
    go_on(lead, work, send_for_review(ams, lead, work, content))
    assert (ams.study.patients.count(), ams.study.imports.latest("pk").unchanged) == (1, 2)


def test_labels_wait_until_the_lead_has_seen_what_they_are(ams, lead, run, work):
    run(ams, "id,text\nK1,Alert.\n")
    page = send_for_review(ams, lead, work, "No.,case,user,ams\n1,K1,u7,1\n", "labels/")
    assert "may name each row&#x27;s reader" in lead.get(page).text
    go_on(lead, work, page, annotator="user")
    facts = dict(lead.get(page).context["facts"])
    assert [facts[title] for title in ("Report id from", "Reader from", "Readings", "Final labels")] == [
        "case",
        "user",
        "1",
        "0",
    ]
    assert not ams.study.annotations.exists()
    go_on(lead, work, page)
    assert ams.study.annotations.get().annotator.username == "u7"


def test_a_waiting_upload_does_not_show_a_withdrawn_patient(ams, lead, run, work):
    run(ams, "id,mrn,text\nK1,0042,Alert.\n")
    page = send_for_review(ams, lead, work, "a,b,c\nK2,0042,A wombat.\nK1,,A numbat.\nK3,7,A quokka.\n")
    assert "wombat" in lead.get(page).text
    withdraw_patient(actor=ams.lead, study=ams.study, kind="source_patient", given="0042")
    shown = lead.get(page).text
    assert [animal in shown for animal in ("wombat", "numbat", "quokka")] == [False, False, True]


def test_a_failed_upload_is_closed_before_it_is_deleted(ams, lead, storage, monkeypatch):
    """Windows cannot delete an open file."""
    delete, were_open = default_storage.delete, []

    def watch(path):
        were_open.append(default_storage.path(path) in [file.path for file in psutil.Process().open_files()])
        delete(path)

    monkeypatch.setattr(default_storage, "delete", watch)
    # Outside the tests no transaction is open here, so the deleting follows at once.
    monkeypatch.setattr(uploads.transaction, "on_commit", lambda action: action())
    rows = [f"{n},Drowsy." for n in range(2000)]
    send(ams, lead, "\n".join(["id,text", *rows, 'a,"A "stray quote."', *rows]))
    run_jobs()
    assert (were_open, storage()) == ([False], [])
