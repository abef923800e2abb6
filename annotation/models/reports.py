import datetime
import json
import secrets

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.core import keys
from annotation.formats.record import OriginalContent
from annotation.models.studies import Study

LONGEST_SITE = 60
_BASE32 = b"abcdefghijklmnopqrstuvwxyz234567" * 8


def _random_id(prefix: str) -> str:
    # The leading letter keeps a spreadsheet from reading the id as a number.
    return prefix + secrets.token_bytes(13).translate(_BASE32).decode()


def new_patient_id() -> str:
    return _random_id("p")


def new_report_id() -> str:
    return _random_id("r")


def patient_day(patient_lookup: str, date: datetime.date) -> int:
    """A date on a calendar of the patient's own, which without the key gives only the days between two."""
    return date.toordinal() + int.from_bytes(keys.keyed_digest("calendar", patient_lookup)[:3])


class Split(models.TextChoices):
    TRAIN = "train", "Training"
    DEV = "dev", "Validation"
    TEST = "test", "Test"


class Patient(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="patients", db_index=False)
    public_id = models.CharField(max_length=14, default=new_patient_id)
    lookup = models.CharField(max_length=32)
    # Null when the report came with no patient id and so stands as its own patient.
    sealed_source_id = models.BinaryField(null=True)
    split = models.CharField(max_length=5, choices=Split)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "lookup"], name="one_patient_per_source_id"),
            models.UniqueConstraint(fields=["public_id"], name="one_patient_per_public_id"),
            models.CheckConstraint(condition=Q(split__in=Split.values), name="patient_has_a_split"),
        ]


class PatientAlias(models.Model):
    """A number by which HL7 or FHIR knows a patient. It outlives a withdrawal, as the patient's row does."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="patient_aliases", db_index=False)
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="aliases")
    lookup = models.CharField(max_length=32)
    # Who assigned the number, as in `PatientNumber`.
    authority = models.CharField(max_length=255)

    class Meta:
        indexes = [models.Index(fields=["study", "lookup"], name="patients_by_alias")]


class Report(models.Model):
    class State(models.TextChoices):
        POOL = "pool", "Unassigned"
        READING = "reading", "Being read"
        DISPUTED = "disputed", "Disputed"
        FINAL = "final", "Final"
        EXCLUDED = "excluded", "Excluded"
        HIDDEN = "hidden", "Hidden"

    study = models.ForeignKey(Study, models.CASCADE, related_name="reports", db_index=False)
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="reports")
    public_id = models.CharField(max_length=14, default=new_report_id)
    lookup = models.CharField(max_length=32)
    sealed_source_id = models.BinaryField()
    # The hospital whose ids these are. It is also in `metadata`, which filters, exports and subgroups read.
    site = models.CharField(max_length=LONGEST_SITE, default="", db_default="", blank=True)
    # The full date is an identifier, and rests in the original.
    year = models.PositiveSmallIntegerField(null=True)
    # Its place in the patient's order, which outlasts the original: the day as `patient_day` gives it, and
    # the minute of that day if the source gave a time.
    day = models.IntegerField(null=True)
    minute = models.SmallIntegerField(null=True)
    icd_codes = models.JSONField(default=list)
    metadata = models.JSONField(default=dict)
    excluded = models.BooleanField(default=False)
    # Set while the served text is known to leak an identifier.
    hidden = models.BooleanField(default=False)
    # Derived by `reading.finals.settle`.
    state = models.CharField(max_length=8, choices=State, default=State.POOL)
    # Grows whenever its readings or rulings change, so that a ruling can name what it ruled on.
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # Kept by `core.change_times`.
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "lookup"], name="one_report_per_source_id"),
            models.UniqueConstraint(fields=["public_id"], name="one_report_per_public_id"),
        ]
        indexes = [
            models.Index(fields=["study", "id"], name="reports_by_study"),
            models.Index(fields=["study", "state", "id"], name="reports_by_state"),
            models.Index(fields=["study", "site"], condition=Q(site__gt=""), name="reports_by_site"),
            models.Index(fields=["study", "changed_at"], name="reports_by_change"),
        ]


class DocumentAlias(models.Model):
    """The id of a document that replaced or added to a report, by which a later message may name it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="document_aliases", db_index=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="aliases")
    lookup = models.CharField(max_length=32)
    is_addendum = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "lookup"], name="one_report_per_document")]


class Original(models.Model):
    """A report as it arrived: its text, date and the identifiers that came with it, encrypted."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="originals")
    # Null once purged.
    sealed = models.BinaryField(null=True)
    digest = models.CharField(max_length=32)

    def unseal(self) -> OriginalContent | None:
        """Decrypt the original, or return None if it is purged. Showing it to anyone must be audited."""
        return None if self.sealed is None else json.loads(keys.decrypt(self.sealed))


class TextVersion(models.Model):
    class Cause(models.TextChoices):
        IMPORT = "import"
        CORRECTION = "correction"
        MEND = "mend"
        SECTIONS = "sections"

    report = models.ForeignKey(Report, models.CASCADE, related_name="text_versions", db_index=False)
    number = models.PositiveIntegerField(default=1)
    current = models.BooleanField(default=True)
    cause = models.CharField(max_length=10, choices=Cause, default=Cause.IMPORT)
    original = models.ForeignKey(Original, models.CASCADE, related_name="text_versions")
    # [start, end, type, output start, output end]: in the original, and in the text before sections are cut.
    spans = models.JSONField(default=list)
    sections = models.JSONField(default=list)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["report", "number"], name="one_text_per_number"),
            models.UniqueConstraint(fields=["report"], condition=Q(current=True), name="one_current_text"),
        ]
