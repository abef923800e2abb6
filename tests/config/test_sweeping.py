"""What is erased or has expired leaves the database, without holding up its writers."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.governance import destruction
from annotation.governance.withdrawal import withdraw_patient
from annotation.jobs.dispatch import dispatch_once
from annotation.models import Destruction
from config.processes.workers import sweep
from tests.harness.cast import Cast, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


def on_disk():
    database = Path(connection.settings_dict["NAME"])
    return b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))


def backing_up():
    reader = sqlite3.connect(connection.settings_dict["NAME"])
    reader.execute("BEGIN")
    reader.execute("SELECT count(*) FROM annotation_report").fetchall()
    return closing(reader)


@pytest.mark.sqlite
def test_a_withdrawal_does_not_wait_out_a_backup_and_its_text_goes_with_the_next_sweep():
    cast = Cast("ams", deidentify=False)
    cast.add_reports(["A numbat was seen."], source_patient="0042")
    waits = []

    def note_patience(execute, sql, *rest):
        if "wal_checkpoint" in sql:
            waits.append(connection.connection.execute("PRAGMA busy_timeout").fetchone()[0])
        return execute(sql, *rest)

    with backing_up(), connection.execute_wrapper(note_patience):
        withdraw_patient(actor=cast.lead, study=cast.study, kind="source_patient", given="0042")
        assert waits == [200]
    assert b"numbat" in on_disk()
    sweep()
    assert b"numbat" not in on_disk()


@pytest.mark.sqlite
def test_a_destruction_rewrites_the_file_only_once_a_backup_has_ended(monkeypatch):
    monkeypatch.setattr(destruction, "_LOG_ATTEMPTS", 1)
    cast = Cast("ams")
    destruction.destroy_study(actor=cast.lead, study=cast.study, confirm="ams")
    with backing_up(), CaptureQueriesContext(connection) as queries:
        dispatch_once()
    assert "VACUUM" not in [query["sql"] for query in queries]
    run_jobs()
    assert "rewrote its file" in Destruction.objects.get().scrubbing


def test_expired_sessions_are_swept():
    cast = Cast("ams")
    cast.browser(cast.ann)
    Session.objects.update(expire_date=timezone.now())
    present = cast.browser(cast.bob).session.session_key
    sweep()
    assert [session.pk for session in Session.objects.all()] == [present]
