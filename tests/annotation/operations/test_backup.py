"""Backups and restores, in this process."""

import json
import random
import shutil
import threading
import zipfile

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from annotation.audit.verify import verify
from annotation.core import keys
from annotation.core.errors import UserError
from annotation.models import Report, Study
from annotation.operations.backups import archive, create, restore, tables
from annotation.operations.installation import open_installation
from tests.annotation.operations.contents import contents
from tests.harness.cast import Cast, command
from tests.harness.scene import Scene

# Another kind needs a form in `backups.tables` that is the same on both databases.
KINDS = (
    "Auto BigAuto BigInteger Binary Boolean Char Date DateTime File Float Integer JSON OneToOne "
    "PositiveBigInteger PositiveInteger PositiveSmallInteger SmallInteger Slug Text"
)


@pytest.fixture
def live(home, transactional_db, settings):
    """The suite makes its tables without the migrations, which a backup must know of."""
    settings.MIGRATION_MODULES = {}
    recorder = MigrationRecorder(connection)
    for step in set(MigrationLoader(None).graph.nodes) - set(recorder.applied_migrations()):
        recorder.record_applied(*step)
    open_installation()
    return home


@pytest.fixture
def backup(live, tmp_path):
    Cast("ams").add_reports(2)
    default_storage.save("releases/1/1.zip", ContentFile(b"frozen"))
    command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def empty_out(home):
    """Leaves what a first command would have made, with other keys. Gives the file of the old keys."""
    call_command("flush", interactive=False, verbosity=0)
    shutil.rmtree(home / "files")
    kept = keys.key_file().replace(home.parent / "kept.keys")
    keys.forget()
    open_installation()
    return kept


def rewritten(path, change):
    """The same backup with another manifest, rightly signed."""
    other = path.with_name("rewritten.zip")
    with archive.reading(path) as old, other.open("wb") as file, archive.writing(file, old.manifest) as new:
        for name in list(old.manifest.sha256):
            new.add(name, archive.blocks(old.open(name)))
        change(new)
    return other


def test_every_kind_of_column_has_a_form():
    used = {kind for model in apps.get_models() for kind in tables.column_types(model).values()}
    assert used <= {"ForeignKey", *(f"{kind}Field" for kind in KINDS.split())}


def test_a_restore_brings_back_everything_or_nothing(live, tmp_path, monkeypatch):
    scene = Scene()
    scene.routes()
    Study.objects.create(slug="deleted-again", title="Deleted").delete()
    last, before = tables.last_id(Study), contents()
    backup = tmp_path / "b.zip"
    assert json.loads(command("backup", backup, "--json"))["files"] == len(before["files"]) > 0
    kept = empty_out(live)
    untouched = contents(), keys.key_file().read_text()

    def fill_the_disk(held, undo):
        install(held, undo)
        raise OSError(28, "No space left on device")

    install = restore._install_keys
    with monkeypatch.context() as patch:
        # The tables have been dropped by then. Making them anew would only cost seconds.
        patch.setattr(restore, "_restore_tables", lambda *arguments: None)
        patch.setattr(restore, "_install_keys", fill_the_disk)
        with pytest.raises(CommandError, match=r"Nothing was restored.*No space"):
            command("restore", backup, "--keys", kept)
    assert (contents(), keys.key_file().read_text()) == untouched

    command("restore", backup, "--keys", kept)
    assert contents() == before
    assert not any(verdict.faults for verdict in verify())
    assert Cast("ams", slug="after").study.pk == last + 1
    assert [path.read_text() for path in live.glob("secret.keys.replaced-*")] == [untouched[1]]
    with pytest.raises(CommandError, match="already holds data"):
        command("restore", backup, "--keys", kept)


def test_each_refusal_names_its_cause_and_changes_nothing(live, backup, tmp_path):
    own = keys.load()
    later = rewritten(backup, lambda new: new.manifest.migrations.append(["annotation", "9999_later"]))
    later = later.rename(tmp_path / "later.zip")
    escaping = rewritten(backup, lambda new: new.add("files/../outside", [b"x"]))
    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-200])
    keys.write(f"{own.permanent},{keys.new_key()}", tmp_path / "rotated.keys")
    kept = empty_out(live)
    default_storage.save("releases/1/1.zip", ContentFile(b"another installation's"))
    before = contents()
    for arguments, cause in [
        ([backup], "holds no keys"),
        ([backup, "--keys", keys.key_file()], "another installation's"),
        ([backup, "--keys", tmp_path / "rotated.keys"], f"needs the encryption key {own.ids[0]}"),
        ([backup, "--keys", backup], "does not hold Overread's keys"),
        ([backup, "--keys", tmp_path / "none"], "cannot be read"),
        ([tmp_path], "cannot be read"),
        ([kept], "not an Overread backup"),
        ([tmp_path / "cut.zip", "--keys", kept], "cut off"),
        ([later, "--keys", kept], "later version"),
        ([escaping, "--keys", kept], "outside the file store"),
        ([backup, "--keys", kept], "already holds other files"),
    ]:
        with pytest.raises(CommandError, match=cause):
            command("restore", *arguments)
    assert contents() == before


def test_no_changed_byte_changes_what_is_restored(backup, tmp_path):
    def entries(path):
        names = restore.check_backup(path).sha256
        with zipfile.ZipFile(path) as opened:
            return [opened.read(name) for name in names]

    whole, expected, refused = backup.read_bytes(), entries(backup), 0
    for place in random.Random(0).sample(range(len(whole)), 60):
        (damaged := tmp_path / "damaged.zip").write_bytes(
            whole[:place] + bytes([whole[place] ^ 0x5A]) + whole[place + 1 :]
        )
        try:
            # A zip has bytes that mean nothing, such as its entries' dates.
            assert entries(damaged) == expected
        except UserError:
            refused += 1
    assert refused > 30


def test_a_backup_edited_without_the_keys_is_refused(backup, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(keys, "load", lambda: keys.parse(keys.generate(), ""))
        forged = rewritten(backup, lambda new: new.add("files/added", [b"x"]))
    with pytest.raises(CommandError, match="damaged"):
        command("restore", forged, "--dry-run")


def test_keys_go_in_only_when_asked_and_sessions_never(live, tmp_path):
    cast = Cast("ams")
    cast.browser(cast.lead)
    for flags in [], ["--with-keys"]:
        command("backup", tmp_path / "b.zip", *flags)
        with zipfile.ZipFile(tmp_path / "b.zip") as opened:
            held = b"".join(map(opened.read, opened.namelist()))
            assert (keys.load().permanent.encode() in held) == bool(flags)
            assert opened.read("tables/django_session.jsonl") == b""
    for path, cause in [
        (keys.key_file(), "not a backup"),
        (live / "files" / "b.zip", "in the file store"),
        (tmp_path / "no" / "b.zip", "No backup was made"),
    ]:
        with pytest.raises(CommandError, match=cause):
            command("backup", path)


def test_a_backup_is_of_one_moment_and_begins_again_if_a_file_goes(live, tmp_path):
    cast, stages = Cast("ams"), []
    cast.add_reports(1)
    default_storage.save("old", ContentFile(b"old"))

    def change(stage):
        if stage == "Copying 1 files" and default_storage.exists("old"):
            default_storage.save("new", ContentFile(b"new"))
            default_storage.delete("old")
        if stage == "Copying the database":
            cast.add_reports(1)
        connection.close()

    def meanwhile(stage):
        stages.append(stage)
        (writer := threading.Thread(target=change, args=[stage])).start()
        writer.join()

    manifest = create.make_backup(tmp_path / "b.zip", progress=meanwhile)
    assert "begins again" in stages[1]
    assert (manifest.files, manifest.summary()["reports"], Report.objects.count()) == (["new"], 1, 2)
    assert [path.name for path in tmp_path.glob("b.zip*")] == ["b.zip"]
