from pathlib import Path

import pytest
from django.conf import settings
from django.test import TestCase

from annotation.core import hooks
from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.importing.outside_labels import OutsideLabels, record_labels
from annotation.reading.suggestions import store
from modeling.training.services import request_training
from modeling.versions.queries import version_named
from tests.harness.cast import Cast, locked, run_jobs

TINY_NAM = {"model": "nam", "width": 16, "max_epochs": 3}
SIGNS = {
    "0": ["alert and oriented", "calm and attentive"],
    "1": ["confused and drowsy", "lethargic, mumbling"],
}
COMPLAINTS = ["cough", "fever", "a fall", "chest pain", "nausea", "back pain", "a rash"]


class Lab(Cast):
    """An `ams` study of short synthetic notes, whose label is plain from their words."""

    def __init__(self, slug="ams", **options):
        super().__init__("ams", slug, **{"deidentify": False, **options})
        self.made = 0

    def notes(self, count, split, extra="", queue=False):
        """Reports with their true labels. Each has a patient of its own."""
        records, labels = [], []
        for number in range(self.made, self.made + count):
            label = str(number % 2)
            text = f"Came with {COMPLAINTS[number % 7]} for {'very ' * (number // 14)}long. {extra}"
            text += f" Is {SIGNS[label][number // 2 % 2]}."
            codes = ("R41.82",) if label == "1" else ("R05",)
            records.append(Record(f"n{number}", text, f"p{number}", split, icd_codes=codes))
            labels.append(label)
        self.made += count
        return list(zip(self.add_reports(records, queue=queue), labels, strict=True))

    def label(self, count, split, extra="", relabel=lambda label: label):
        notes = self.notes(count, split, extra)
        entries = [OutsideLabels(report.pk, {"ams": relabel(label)}, None) for report, label in notes]
        record_labels(actor=OPERATOR, study=self.study, entries=entries)
        return [report for report, _ in notes]

    def fill(self):
        self.train_reports = self.label(24, "train")
        self.dev_reports = self.label(20, "dev")
        self.test_reports = self.label(8, "test", "Zebra.")
        return self

    def work(self):
        with TestCase.captureOnCommitCallbacks(execute=True):
            run_jobs()

    def finish(self, job):
        self.work()
        job.refresh_from_db()
        return job

    def train(self, test=False, **choices):
        choices = choices or {"model": "svm"}
        job = self.finish(request_training(actor=self.lead, study=self.study, choices=choices, test=test))
        assert job.error == ""
        return version_named(self.study, job.result["version"])

    def outside(self, name, suggestions):
        """`suggestions` maps reports to a label, or to the probability of label 1."""
        source = self.study.suggestion_sources.create(name=name, outside=True)
        stored = {}
        for report, given in suggestions.items():
            share = float(given)
            task = {"label": str(round(share)), "probabilities": {"0": 1 - share, "1": share}}
            stored[report.text_versions.get().pk] = {"ams": task}
        store(source, stored)
        return source

    def withdraw(self, report):
        with TestCase.captureOnCommitCallbacks(execute=True), locked(self.study):
            hooks.listener.patient_withdrawn(self.study, report.patient)
        report.delete()

    def files(self):
        return sorted(
            path.name.split("-", 1)[1] for path in Path(settings.MEDIA_ROOT).rglob("*-*") if path.is_file()
        )

    def events(self, event):
        return list(self.study.audit_events.filter(event=event).values_list("details", flat=True))

    def train_nam(self, **choices):
        return self.train(**TINY_NAM | choices)


@pytest.fixture
def new_lab(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return Lab


@pytest.fixture
def lab(new_lab):
    return new_lab().fill()
