"""Backups, upgrades and rotation through the real commands, beside a running server."""

import json
import os
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from django.db import IntegrityError

from tests.annotation.operations.contents import contents, query
from tests.running import RunningInstallation, wait_until

pytestmark = pytest.mark.processes
EMBEDDED = {"DATABASE_URL": "", "REDIS_URL": ""}
LATER_MIGRATION = """
    from django.db import migrations, models

    class Migration(migrations.Migration):
        dependencies = [("annotation", {last!r})]
        operations = [
            migrations.AddField("study", "motto", models.TextField(db_default="")),
            migrations.RunSQL("UPDATE annotation_study SET motto = 'later ' || slug"),
            # SQLite builds the table anew for this, and must not lose its triggers.
            migrations.AlterField("auditevent", "event", models.CharField(max_length=80)),
        ]
"""


def installation_in(folder, **environment):
    folder.mkdir()
    return RunningInstallation(folder, **environment)


def later_version(folder):
    """The option that runs a command as a version with one more migration would, and where it is found."""
    from annotation import migrations

    known = migrations.__path__[0]
    last = max(path.stem for path in Path(known).glob("[0-9]*.py"))
    (package := folder / "later_migrations").mkdir()
    (package / "__init__.py").write_text(f"__path__.append({known!r})")
    (package / "9999_later.py").write_text(textwrap.dedent(LATER_MIGRATION).format(last=last))
    (folder / "later_settings.py").write_text(
        "from config.settings import *\nMIGRATION_MODULES = {'annotation': 'later_migrations'}"
    )
    return "--settings=later_settings"


def print_upgraded():
    found = {"contents": contents(), "mottos": query("SELECT motto FROM annotation_study")}
    try:
        query("DELETE FROM annotation_auditevent")
    except IntegrityError as error:
        found["append_only"] = "append-only" in str(error)
    print(json.dumps(found))


def test_a_busy_installation_is_rotated_backed_up_upgraded_and_moved(tmp_path):
    """It begins on SQLite, and ends on PostgreSQL when the suite has that."""
    later, path = later_version(tmp_path), os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", ".")])
    with (
        installation_in(tmp_path / "old", PYTHONPATH=path, **EMBEDDED) as old,
        installation_in(tmp_path / "new", PYTHONPATH=path) as new,
    ):
        people = old.add_study("notes", "ams", {"lead": "lead", "ann": "annotator"}, retrain_every=0)
        old.serve()
        acknowledged, stopped = [], threading.Event()

        def work():
            for number in count():
                report = {
                    "source_id": f"s{number}",
                    "text": f"Note {number}\t\\N é 🧠",
                    "source_patient": "7",
                }
                assert people["lead"].post("reports/", [report]).status == 200
                seat = people["ann"].post("next/").json["assignment"]
                assert (
                    people["ann"].post(f"assignments/{seat}/submit/", {"answers": {"ams": "1"}}).status == 200
                )
                acknowledged.append(number)
                if stopped.wait(0.3):
                    return

        with ThreadPoolExecutor() as pool:
            working = pool.submit(work)
            try:
                wait_until(lambda: acknowledged or working.done(), "a first answer")
                old.run("keys", "rotate")
                old.run("keys", "retire", "--forget")
                at_least = len(acknowledged)
                assert json.loads(old.run("backup", tmp_path / "live.zip", "--json"))["reports"] >= at_least
            finally:
                stopped.set()
        working.result()
        assert people["lead"].get("export.jsonl?all=true&source_ids=true").text.count("source_id") == len(
            acknowledged
        )
        old.server.stop()
        before = old.call(contents)

        assert "before upgrading" in old.attempt("study", later, "list").stderr
        assert "later version" in old.attempt("study", "list").stderr
        [automatic] = (old.home / "backups").iterdir()
        new.run("restore", later, automatic, "--keys", old.home / "secret.keys")
        assert json.loads(new.run("audit", later, "verify", "--json"))["intact"]

        script = f"from {__name__} import print_upgraded; print_upgraded()"
        for site in old, new:
            after = json.loads(site.run("shell", later, "--no-imports", "--command", script))
            assert after == {"contents": before, "mottos": [["later notes"]], "append_only": True}
