"""An old SQLite, a network drive, a full disk and a start that must wait."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.core.management import CommandError
from django.db import connection
from django.test import Client
from filelock import FileLock

from annotation.core.errors import UserError
from annotation.models import AuditEvent, Study
from annotation.operations import installation, platform_checks
from tests.harness.cast import Cast, command

pytestmark = pytest.mark.sqlite


def test_rows_made_in_bulk_get_their_ids_without_returning(db, monkeypatch):
    monkeypatch.setattr(connection.features, "can_return_columns_from_insert", False)
    made = Study.objects.bulk_create([Study(slug="a"), Study(slug="b")])
    made += Study.objects.bulk_create(
        [Study(slug="c"), Study(slug="a")],
        update_conflicts=True,
        unique_fields=["slug"],
        update_fields=["title"],
    )
    assert [study.pk for study in made] == [Study.objects.get(slug=slug).pk for slug in "abca"]


@pytest.mark.parametrize(
    ("folder", "refused"),
    [("/home/kay", True), ("/home/local/kay", False), ("/homework", False), ("/share", True)],
)
def test_sqlite_is_refused_on_a_network_drive(monkeypatch, folder, refused):
    mounts = [("/", "ext4"), ("/home", "autofs"), ("/home", "nfs4"), ("/home/local", "xfs")]
    found = [SimpleNamespace(mountpoint=at, fstype=kind) for at, kind in [*mounts, ("/share", "fuse.sshfs")]]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: found)
    if refused:
        with pytest.raises(UserError, match=f"{folder} is on a network drive"):
            platform_checks.require_fit_sqlite(Path(folder, "overread.sqlite3"))
    else:
        platform_checks.require_fit_sqlite(Path(folder, "overread.sqlite3"))


def test_a_lock_file_that_cannot_be_opened_is_named(settings, tmp_path, monkeypatch):
    settings.OVERREAD_HOME = tmp_path
    monkeypatch.setattr(installation, "connection", SimpleNamespace(vendor="sqlite"))
    (tmp_path / "start.lock").mkdir()
    with pytest.raises(UserError, match=r"start\.lock cannot be"), installation.install_lock():
        pass


def test_a_start_does_not_wait_for_ever_behind_another(settings, monkeypatch):
    monkeypatch.setattr(installation, "_INSTALL_LOCK_SECONDS", 1)
    other = FileLock(settings.OVERREAD_HOME / "start.lock")
    with other, pytest.raises(UserError, match="Another Overread process"), installation.install_lock():
        pass


@pytest.fixture
def full_disk(transactional_db):
    """SQLite gives the same error at its own limit as on a full disk."""
    installation.open_installation()
    cast = Cast("ams")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
        # An audit event may still fit in its table's last page.
        cursor.execute(
            "CREATE TEMP TRIGGER large_events AFTER INSERT ON annotation_auditevent BEGIN "
            "INSERT INTO annotation_idempotentrequest (key, reply, created_at) "
            "VALUES ('large', zeroblob(100000), '2000-01-01'); END"
        )
    cache.clear()
    yield cast
    connection.close()


def test_a_full_disk_fails_the_probe_and_commands_but_not_a_backup(full_disk, monkeypatch):
    # A backup only reads, and needs the record of migrations that the tests' database lacks.
    copy = SimpleNamespace(summary=lambda: {"made_at": "now", "studies": 1, "reports": 0, "files": 0})
    monkeypatch.setattr("annotation.management.commands.backup.make_backup", lambda *_, **__: copy)
    with pytest.raises(CommandError, match="database or disk is full"):
        command("study", "close", full_disk.study.slug)
    assert "Backed up to" in command("backup", "backup.zip")
    assert not AuditEvent.objects.filter(event="backup.made").exists()
    probe = Client().get("/readyz")
    assert (probe.status_code, probe.json()["checks"]["database"]) == (503, False)
