"""Jobs for a fault to land in. Each knows when it is half done, and what it must have left at its end."""

import secrets
from contextlib import contextmanager

import numpy as np
import pytest

from annotation.core.permissions import OPERATOR
from annotation.models import Study
from modeling.cohorts import runs
from modeling.cohorts.rows import RowLayout
from modeling.cohorts.run_queries import source_to_use
from tests.faults.site import frozen_with_supervisor
from tests.running import wait_until


class Work:
    queue = "training"

    def __init__(self, site):
        self.site = site
        self.job = self.start()

    def is_halfway(self):
        job = self.site.job(self.job)
        assert job["state"] in ("queued", "running"), f"it ended before the fault: {job}"
        return job["state"] == "running" and 0 < job["done"] < (job["total"] or 0)

    @contextmanager
    def caught_halfway(self):
        """Holds the job's process still, with some of its work done and some not."""
        runner = self.site.process(f"{self.queue} worker")
        wait_until(self.is_halfway, "the job to get under way", 300, pause=0.02)
        with frozen_with_supervisor(runner):
            assert self.is_halfway()
            yield runner

    def finishes(self):
        job = self.site.ended(self.job)
        assert (job["state"], job["error"]) == ("done", "")
        self.site.wait_until_idle()
        self.check()
        return job


def upload_of(reports):
    name = secrets.token_hex(4)
    rows = "".join(f"{name}-{number},Upload {name} row {number}.\n" for number in range(reports))
    return {"destination": "queue"}, {"reports": (f"{name}.csv", f"id,text\n{rows}")}


class Import(Work):
    queue = "quick"

    def start(self):
        # More than two of an import's largest transactions.
        self.size, self.before = 4500, self.counts()
        reply = self.site.browser.post_files("/studies/reading/imports/", *upload_of(self.size))
        assert reply.status == 302, reply.text
        return self.site.value("SELECT max(job_id) FROM annotation_import")

    def counts(self):
        tables = ("report", "original", "textversion", "round", "assignment")
        return [self.site.value(f"SELECT count(*) FROM annotation_{table}") for table in tables]

    def check(self):
        assert self.counts() == [count + self.size for count in self.before]
        account = (
            f"SELECT state, created, unchanged, skipped FROM annotation_import WHERE job_id = {self.job}"
        )
        assert self.site.rows(account) == [("done", self.size, 0, 0)]
        assert list((self.site.files / "uploads").iterdir()) == []


class Training(Work):
    choices = {"model": "nam", "embedding": "random", "width": 8, "max_epochs": 12}

    @classmethod
    def once(cls, site):
        if not site.value("SELECT count(*) FROM modeling_modelversion WHERE number IS NOT NULL"):
            cls(site).finishes()

    def start(self):
        self.before = self.versions()
        reply = self.site.lead["models"].post("models/", self.choices)
        assert reply.status == 202, reply.text
        return reply.json["id"]

    def versions(self):
        return self.site.rows(
            "SELECT number, file FROM modeling_modelversion WHERE number IS NOT NULL ORDER BY number"
        )

    def check(self):
        *earlier, (number, _) = versions = self.versions()
        assert (earlier, number) == (self.before, len(versions))
        stored = {
            path.relative_to(self.site.files).as_posix() for path in self.site.files.rglob("*model.zip")
        }
        assert stored == {file for _, file in versions}
        assert sum(model["active"] for model in self.site.lead["models"].get("models/").json["results"]) == 1


class Cohort(Work):
    def start(self):
        Training.once(self.site)
        self.before = self.times_classified()
        # Or the job could be over before the process that asks for it has ended.
        with frozen_with_supervisor(self.site.process("training worker")):
            return self.site.call(_classify)

    def times_classified(self):
        return self.site.value("SELECT count(*) FROM annotation_auditevent WHERE event = 'cohort.classified'")

    def check(self):
        assert self.times_classified() == self.before + 1
        [[rows]] = self.site.rows(f"SELECT rows FROM modeling_classificationchunk WHERE job_id = {self.job}")
        classified = np.frombuffer(rows, RowLayout([["ams", ["0", "1"]]]).dtype)
        study = "SELECT id FROM annotation_study WHERE slug = 'models'"
        reports = self.site.rows(f"SELECT id FROM annotation_report WHERE study_id = ({study}) ORDER BY id")
        assert [(report,) for report in classified["report"]] == reports
        assert classified["probabilities ams"].sum(axis=1) == pytest.approx(1, abs=1e-3)


def _classify():
    study = Study.objects.get(slug="models")
    return runs.classify(actor=OPERATOR, study=study, source=source_to_use(study)).chunks.get().job_id
