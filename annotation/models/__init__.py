"""The tables of `annotation`, which every topic imports from here."""

from annotation.models.accounts import ApiToken, FailedLogins, Installation, KnownAddress, User
from annotation.models.adjudication import Adjudication, Dispute, DisputedTask, FinalLabel, Ruling
from annotation.models.audit import AuditChain, AuditedReports, AuditEvent
from annotation.models.batches import Batch, BatchItem
from annotation.models.counts import Tally
from annotation.models.deid_review import DeidAudit, DeidAuditItem, Leak, SpanEdits
from annotation.models.destruction import Destruction
from annotation.models.guidelines import Guideline
from annotation.models.idempotency import IdempotentRequest
from annotation.models.imports import Import, ImportedChunk, Likeness, MetadataChange, Upload
from annotation.models.jobs import Job
from annotation.models.members import Membership, Role
from annotation.models.model_readings import ModelReading
from annotation.models.reading import Annotation, Answer, Exclusion, Exposure, Revision
from annotation.models.releases import Release, ReleasedReport
from annotation.models.reports import (
    DocumentAlias,
    Original,
    Patient,
    PatientAlias,
    Report,
    Split,
    TextVersion,
)
from annotation.models.rounds import Assignment, Lane, Round
from annotation.models.studies import Study, SuggestionPolicy, Task
from annotation.models.suggestions import Suggestion, SuggestionSource
from annotation.models.webhooks import Webhook, WebhookMessage

__all__ = [
    "Adjudication", "Annotation", "Answer", "ApiToken", "Assignment", "AuditChain", "AuditEvent",
    "AuditedReports", "Batch", "BatchItem", "DeidAudit", "DeidAuditItem", "Destruction", "Dispute",
    "DisputedTask", "DocumentAlias", "Exclusion", "Exposure", "FailedLogins", "FinalLabel", "Guideline",
    "IdempotentRequest", "Import", "ImportedChunk", "Installation", "Job", "KnownAddress", "Lane", "Leak",
    "Likeness", "Membership", "MetadataChange", "ModelReading", "Original", "Patient", "PatientAlias",
    "Release", "ReleasedReport", "Report", "Revision", "Role", "Round", "Ruling", "SpanEdits", "Split",
    "Study", "Suggestion", "SuggestionPolicy", "SuggestionSource", "Tally", "Task", "TextVersion", "Upload",
    "User", "Webhook", "WebhookMessage",
]  # fmt: skip
