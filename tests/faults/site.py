"""An installation under test: its processes by name, and a view of its database that needs none of them."""

import json
import re
import sqlite3
from contextlib import closing, contextmanager, suppress
from http.client import HTTPException

import psutil
import psycopg

from tests.running import Client, RunningInstallation, running, wait_until

PASSWORD = "a password for the tests"
LEASE_SECONDS = 6
LABELLED, POOLED = 80, 1200


@contextmanager
def frozen(*processes):
    """Holds processes still, so that what the test sees of their work stays true while it acts."""
    try:
        for process in processes:
            process.suspend()
        for process in processes:
            wait_until(lambda: process.status() == psutil.STATUS_STOPPED, "a process to stop", pause=0.001)  # noqa: B023
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def frozen_with_supervisor(process):
    """As when a whole host freezes. A supervisor that ran on would replace the process."""
    return frozen(process.parent(), process)


class Site(RunningInstallation):
    """In `reading`, an annotator works and reports are imported. `models` has labels to train on."""

    def __init__(self, folder, postgres=None, redis=None):
        super().__init__(
            folder,
            DATABASE_URL=postgres.url if postgres else "",
            REDIS_URL=redis.url if redis else "",
            OVERREAD_JOB_LEASE_SECONDS=str(LEASE_SECONDS),
            OVERREAD_LOG_FORMAT="json",
            OVERREAD_LOG_LEVEL="info",
            OVERREAD_METRICS_TOKEN=PASSWORD,
            OMP_NUM_THREADS="1",
        )
        self.postgres, self.redis, self.files = postgres, redis, self.folder / "volume"
        self.environment["OVERREAD_FILES"] = str(self.files)

    def prepare(self):
        tokens = self.call(_prepare)
        self.annotator = Client(self.port, "reading", tokens["annotator"])
        self.other_annotator = Client(self.port, "models", tokens["annotator"])
        self.lead = {study: Client(self.port, study, tokens["lead"]) for study in ("reading", "models")}
        self.revive()
        self.browser = Client(self.port).log_in("lead", PASSWORD)
        return self

    def revive(self):
        """Start whichever command has ended, as systemd or Docker would, and wait for every process."""
        if self.redis and (self.worker is None or self.worker.process.poll() is not None):
            self.worker = self.launch("worker")
        if self.server is None or self.server.process.poll() is not None:
            self.serve()
        self.worker = self.worker if self.redis else self.server
        for name in ("web", "quick worker", "training worker", *(["dispatcher"] if self.redis else [])):
            self.process(name)
        wait_until(lambda: self.readiness() == "ready", "the server to be ready")

    def readiness(self):
        with suppress(OSError, HTTPException):
            return Client(self.port).get("/readyz").json["status"]

    def events(self, name, service):
        """Lines that are not JSON are the command's own words to the operator."""
        lines = re.findall(r'^\{"time".*\}$', service.output, re.MULTILINE)
        return [entry for entry in map(json.loads, lines) if entry.get("event") == name]

    def process(self, name, service=None):
        service = service or (self.server if name == "web" else self.worker)

        def find():
            pids = [
                entry["pid"] for entry in self.events("process.started", service) if entry["name"] == name
            ]
            return next((process for process in service.family() if process.pid in pids), None)

        return wait_until(lambda: running([service.process]) and find(), f"the {name}")

    def _connect(self):
        if self.postgres:
            return psycopg.connect(self.environment["DATABASE_URL"], autocommit=True)
        return sqlite3.connect(self.home / "overread.sqlite3", timeout=0, isolation_level=None)

    def rows(self, query):
        def ask():
            # SQLite is busy for a moment while it recovers from a writer's death.
            with closing(self._connect()) as connection, _unless_busy():
                return [connection.execute(query).fetchall()]

        return wait_until(ask, "the database")[0]

    def value(self, query):
        [[value]] = self.rows(query)
        return value

    def is_writing_an_answer(self):
        """Whether a transaction is open that has begun to write. SQLite does not say what it writes."""
        if self.postgres:
            held = "relation = 'annotation_answer'::regclass AND mode = 'RowExclusiveLock'"
            waiting = "state = 'idle in transaction'"
            return self.rows(
                f"SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE {held} AND {waiting}"
            )
        with closing(self._connect()) as connection, _unless_busy():
            connection.execute("BEGIN IMMEDIATE")
            return False
        return True

    def job(self, number):
        columns = ("state", "attempt", "done", "total", "error")
        [row] = self.rows(f"SELECT {', '.join(columns)} FROM annotation_job WHERE id = {number}")
        return dict(zip(columns, row, strict=True))

    def ended(self, number):
        wait_until(lambda: self.job(number)["state"] not in ("queued", "running"), f"job {number}", 300)
        return self.job(number)

    def wait_until_idle(self):
        unfinished = "SELECT id FROM annotation_job WHERE state IN ('queued', 'running')"
        wait_until(lambda: not self.rows(unfinished), "every job to end", 300)


@contextmanager
def _unless_busy():
    try:
        yield
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise


def _prepare():
    import csv
    import io

    from django.conf import settings
    from django.core.management import call_command

    from annotation.accounts import services as accounts
    from annotation.core.permissions import OPERATOR
    from annotation.formats.record import Record
    from annotation.importing.reports import add_reports
    from annotation.schemes import built_in
    from annotation.studies import members
    from annotation.studies import services as studies
    from annotation.synthetic import emergency_notes

    options = {"actor": OPERATOR, "scheme": built_in("ams"), "deidentify": False, "retrain_every": 0}
    # These tests count jobs and versions, and rules would add their own.
    options["rules"] = False
    reading = studies.create_study(slug="reading", readers=1, **options)
    models = studies.create_study(slug="models", **options)
    for study in (reading, models):
        lead = members.add_member(actor=OPERATOR, study=study, name="lead", roles=["lead"]).user
    lead.set_password(PASSWORD)
    lead.save()
    annotator = members.add_member(actor=OPERATOR, study=reading, name="annotator", roles=["annotator"]).user
    members.add_member(actor=OPERATOR, study=models, name="annotator", roles=["annotator"])
    add_reports(actor=OPERATOR, study=reading, records=[Record(f"r{n}", f"Note {n}.") for n in range(2000)])

    notes, labels = list(emergency_notes(LABELLED)), settings.OVERREAD_HOME / "labels.csv"
    records = [Record(note.source_id, note.text) for note in notes]
    records += [Record(f"p{n}", f"Alert and oriented on day {n}.") for n in range(POOLED)]
    add_reports(actor=OPERATOR, study=models, records=records, queue=False)
    with labels.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "ams"), *((note.source_id, note.labels["ams"]) for note in notes)])
    call_command("import_labels", "models", labels, stdout=io.StringIO())
    return {user.username: accounts.create_token(actor=OPERATOR, user=user) for user in (lead, annotator)}
