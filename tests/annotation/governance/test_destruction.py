import json
import os
import random
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from annotation import schemes
from annotation.core.errors import Closed, Invalid
from annotation.core.permissions import OPERATOR, may_issue_link
from annotation.governance import destruction
from annotation.governance.destruction import destroy_study
from annotation.jobs import pacing
from annotation.jobs.dispatch import dispatch_once
from annotation.models import AuditEvent, Job, Study, Tally
from annotation.studies import members
from annotation.studies import services as studies
from tests.harness.cast import Cast, command, run_jobs
from tests.harness.scene import Scene

# The database's own copies can be scrubbed only outside a transaction.
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def own_files_and_no_pauses(settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(pacing, "PAUSE_SECONDS", 0)


def row_counts():
    """Of every table that has to do with studies, but for those that outlive one."""
    tied = {Study, Tally}
    for _ in range(5):
        tied |= {
            m for m in apps.get_models() if any(f.related_model in tied for f in m._meta.concrete_fields)
        }
    kept = {"annotation.Study", "annotation.AuditEvent", "annotation.Destruction"}
    return {model._meta.label: model.objects.count() for model in tied if model._meta.label not in kept}


def stored_files():
    return {path for path in Path(settings.MEDIA_ROOT).glob("*/**/*") if path.is_file()}


def test_every_row_and_file_goes_and_other_studies_keep_theirs():
    other = Cast("ams", slug="other")
    other.add_reports(3)
    other.read(other.ann)
    default_storage.save(f"studies/{other.study.pk}/models/kept", ContentFile(b"kept"))
    rows_before, files_before = row_counts(), stored_files()
    scene = Scene()
    scene.routes()
    rows_held, files_held = row_counts(), stored_files()
    events = list(AuditEvent.objects.order_by("pk").values())

    earlier = json.loads(command("study", "destroy", "gone", "--confirm", "gone", "--json"))
    receipt = json.loads(command("study", "destroy", "own", "--confirm", "own", "--json"))

    assert (row_counts(), stored_files()) == (rows_before, files_before)
    assert receipt["files"] == len(files_held - files_before) > 0
    for label in ("annotation.Report", "annotation.Answer", "modeling.ModelVersion"):
        assert (
            receipt["rows"][label] + earlier["rows"].get(label, 0)
            == rows_held[label] - rows_before[label]
            > 0
        )
    assert list(AuditEvent.objects.order_by("pk").values()[: len(events)]) == events
    assert scene.study.audit_events.get(event="study.destroyed").details == {"receipt": receipt["sha256"]}


@pytest.mark.sqlite
def test_nothing_is_left_in_the_database_file_or_its_log():
    doomed, other = Cast("ams", deidentify=False), Cast("ams", slug="other", deidentify=False)
    lengths = random.Random(1)
    for _ in range(8):
        doomed.add_reports(["quokka " * lengths.randint(3, 900) for _ in range(12)], metadata={"a": "quokka"})
        other.add_reports(["wombat " * lengths.randint(3, 90) for _ in range(6)])
        doomed.read(doomed.ann, note="quokka")

    def on_disk():
        database = Path(connection.settings_dict["NAME"])
        return b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))

    assert b"quokka" in on_disk()
    destroy_study(actor=doomed.lead, study=doomed.study, confirm="ams")
    run_jobs()
    assert b"quokka" not in on_disk()
    assert b"wombat" in on_disk()


def test_it_goes_on_after_a_crash_and_after_a_failure(monkeypatch):
    cast = Cast("ams")
    cast.add_reports(45)
    monkeypatch.setattr(destruction, "JOB_SECONDS", 0)
    monkeypatch.setattr(destruction, "_ROWS", 20)
    destroy_study(actor=cast.lead, study=cast.study, confirm="ams")
    dispatch_once()
    assert 0 < cast.study.reports.count() < 45
    cast.study.jobs.update(state=Job.State.RUNNING, attempt=1, lease_ends_at=timezone.now())
    dispatch_once()
    cast.study.jobs.update(state=Job.State.FAILED)
    lead = cast.browser(cast.lead)
    assert b"Resume it" in lead.get("/receipts/ams/").content
    lead.post("/receipts/ams/")
    run_jobs()
    receipt = cast.api(cast.lead).get("/api/v1/receipts/ams/").json()
    assert receipt["finished_at"]
    assert receipt["rows"]["annotation.Report"] == receipt["reports"] == 45


def test_the_study_is_shut_from_the_first_moment_and_its_receipt_stays():
    cast = Cast("ams")
    cast.add_reports()
    command("export", "ams", "--all")
    with pytest.raises(Invalid, match="cannot be undone"):
        destroy_study(actor=cast.lead, study=cast.study, confirm="yes")
    assert cast.api(cast.lead).post(cast.api_url("destroy/"), {"confirm": "ams"}).status_code == 202
    assert cast.browser(cast.lead).get(cast.url()).status_code == 404
    for change in (cast.add_reports, lambda: cast.join("cy", "lead")):
        with pytest.raises(Closed, match="destroyed"):
            change()
    with pytest.raises(CommandError, match="study receipt ams"):
        command("export", "ams")
    run_jobs()
    assert b"/receipts/ams/" in cast.browser(cast.lead).get("/").content
    assert b"Who exported" in cast.browser(cast.lead).get("/receipts/ams/receipt.html").getvalue()
    assert cast.browser(cast.analyst).get("/receipts/ams/").status_code == 404
    with pytest.raises(CommandError, match="destroyed study's receipt"):
        command("study", "create", "ams", "--scheme", "ams")


def test_another_lead_cannot_take_over_an_account_to_read_its_receipt():
    cast = Cast("ams")
    command("study", "destroy", "ams", "--confirm", "ams")
    other = studies.create_study(actor=OPERATOR, slug="other", scheme=schemes.built_in("ams"))
    for name in ("outsider", "lead", "ann"):
        members.add_member(actor=OPERATOR, study=other, name=name, roles=["lead"])
    assert may_issue_link(cast.outsider, cast.ann)
    assert not may_issue_link(cast.outsider, cast.lead)


def test_the_receipt_names_the_upgrade_backups_that_still_hold_the_study(settings, tmp_path):
    settings.OVERREAD_HOME = tmp_path
    (tmp_path / "backups").mkdir()
    earlier, later = (tmp_path / "backups" / f"before-upgrade-{name}.zip" for name in ("earlier", "later"))
    earlier.touch()
    os.utime(earlier, (0, 0))
    Cast("ams", slug="gone").add_reports()
    later.touch()

    assert "backups/before-upgrade-later.zip" in command("study", "destroy", "gone", "--confirm", "gone")
    receipt = json.loads(command("study", "receipt", "gone", "--json"))
    assert receipt["backups"] == ["backups/before-upgrade-later.zip"]
