import json
from dataclasses import asdict, replace
from datetime import timedelta
from functools import cached_property
from typing import IO, Any
from weakref import WeakSet

from django.db import models
from django.utils import timezone

from annotation.core import keys
from annotation.formats.import_details import ImportDetails
from annotation.models.accounts import User
from annotation.models.batches import Batch
from annotation.models.jobs import Job
from annotation.models.reports import LONGEST_SITE, Report, TextVersion
from annotation.models.studies import Study

STATUSES = ("created", "updated", "unchanged", "skipped")


def seal(value: object) -> bytes:
    return keys.encrypt(json.dumps(value).encode())


def unseal(sealed: bytes | memoryview) -> Any:
    return json.loads(keys.decrypt(sealed))


class Import(models.Model):
    """One import of files, with what became of every row."""

    class Kind(models.TextChoices):
        REPORTS = "reports"
        LABELS = "labels"
        PREDICTIONS = "predictions"

    class State(models.TextChoices):
        RUNNING = "running"
        MAPPING = "mapping", "Waits to be checked"
        DONE = "done"
        FAILED = "failed"
        INTERRUPTED = "interrupted"
        UNDOING = "undoing", "Being undone"
        UNDONE = "undone"

    # A command shows no sign of life but its progress.
    SILENCE = timedelta(minutes=5)

    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    kind = models.CharField(max_length=11, choices=Kind)
    state = models.CharField(max_length=11, choices=State, default=State.RUNNING)
    site = models.CharField(max_length=LONGEST_SITE, default="", blank=True)
    queue = models.BooleanField(default=True)
    pool_near_duplicates = models.BooleanField(default=False)
    # Of the files' names and sizes, so that a second run can finish the batch that the first began.
    fingerprint = models.CharField(max_length=32)
    sealed_details = models.BinaryField()
    total = models.PositiveIntegerField(null=True)
    created = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    near_duplicates = models.PositiveIntegerField(default=0)
    without_sections = models.PositiveIntegerField(default=0)
    not_english = models.PositiveIntegerField(default=0)
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="imports")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    progressed_at = models.DateTimeField(default=timezone.now)

    @property
    def read(self) -> int:
        return self.created + self.updated + self.unchanged + self.skipped

    @property
    def language_warning(self) -> str:
        if not self.not_english:
            return ""
        counted = f"Reports that do not seem to be in English: {self.not_english:,} of {self.read:,}."
        if self.study.deid_options.get("patterns_only"):
            return f"{counted} Only patterns and known identifiers are removed, so other names stay."
        return (
            f"{counted} De-identification reads English, so they lose ordinary words, findings included, "
            "and keep some identifiers. In the de-identification settings, say that the reports are not in "
            "English, and de-identify again."
        )

    def counts(self) -> dict[str, int]:
        return {"read": self.read, **{status: getattr(self, status) for status in STATUSES}}

    @cached_property
    def open_files(self) -> WeakSet[IO[bytes]]:
        """The uploads that were opened through this object."""
        return WeakSet()

    @property
    def details(self) -> ImportDetails:
        return (
            ImportDetails.from_json(unseal(self.sealed_details)) if self.sealed_details else ImportDetails()
        )

    def note_details(self, **changes: Any) -> None:
        self.sealed_details = seal(asdict(replace(self.details, **changes)))

    @property
    def present_state(self) -> "Import.State":
        """The stored state, unless the process that was to change it has died."""
        if self.state in (self.State.RUNNING, self.State.UNDOING):
            gone = self.job.finished if self.job else timezone.now() - self.progressed_at > self.SILENCE
            if gone:
                return self.State.INTERRUPTED
        return self.State(self.state)


class ImportedChunk(models.Model):
    """What one transaction of an import did, which is what undoing it takes."""

    of = models.ForeignKey(Import, models.CASCADE, related_name="chunks")
    created_reports = models.JSONField(default=list)
    corrected_texts = models.JSONField(default=list)
    # [file, row, reason] for each skipped row.
    sealed_skipped = models.BinaryField(null=True)


class MetadataChange(models.Model):
    """An older report's year, codes and metadata before and after an import changed them, for its undo."""

    chunk = models.ForeignKey(ImportedChunk, models.CASCADE, related_name="metadata_changes")
    report = models.ForeignKey(Report, models.CASCADE, related_name="+")
    before = models.JSONField()
    after = models.JSONField()


class Upload(models.Model):
    """A file that waits in storage to be read, encrypted with a key of its own."""

    of = models.ForeignKey(Import, models.CASCADE, related_name="uploads")
    path = models.CharField(max_length=100)
    size = models.PositiveBigIntegerField()
    # [the file's name, its key in hex]
    sealed_key = models.BinaryField()


class Likeness(models.Model):
    """A sketch of a report's text, and the report that it nearly repeats. Kept for patients with several."""

    report = models.OneToOneField(Report, models.CASCADE, primary_key=True, related_name="likeness")
    text_version = models.ForeignKey(TextVersion, models.CASCADE, related_name="+")
    sketch = models.BinaryField()
    repeats = models.ForeignKey(Report, models.SET_NULL, null=True, related_name="near_duplicates")
    similarity = models.FloatField(null=True)
