"""Drawing a random sample of reports, and scoring the de-identifier on those that a lead has checked."""

import random
from collections.abc import Sequence

from django.db import transaction

from annotation import audit
from annotation.core.chunks import chunked
from annotation.core.errors import Conflict, Invalid, NotFound
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import Actor, require_role
from annotation.deid_review.text_drafts import TextOrigin, current_texts, found_unaided
from annotation.models import DeidAudit, DeidAuditItem, Role, Study
from annotation.text.span_edits import as_rows, as_spans
from deid import Span
from deid.scoring import Score

DEFAULT_SIZE, MAX_SIZE = 100, 1000


def draw_audit(*, actor: Actor, study: Study, size: int = DEFAULT_SIZE) -> DeidAudit:
    """Draw a random sample of reports to audit. A study with fewer than `size` gives them all."""
    require_role(actor, study, Role.LEAD)
    if not 1 <= size <= MAX_SIZE:
        raise Invalid(f"A sample has between 1 and {MAX_SIZE:,} reports.", "size")
    # Hidden reports stay in the frame: leaving out the known leaks would flatter the result.
    texts = current_texts(study).filter(report__excluded=False, original__sealed__isnull=False)
    frame = list(texts.values_list("report", flat=True))
    if not frame:
        raise Conflict("An audit needs reports whose originals are kept, and this study has none.")
    drawn = random.sample(frame, min(size, len(frame)))
    with transaction.atomic():
        lock(study)
        sample = study.deid_audits.create(frame=len(frame))
        for chunk in chunked(drawn, 100):
            by_report = {text.report_id: text for text in texts.filter(report__in=chunk)}
            DeidAuditItem.objects.bulk_create(
                DeidAuditItem(audit=sample, original=text.original, found=as_rows(found_unaided(text)))
                for text in map(by_report.get, chunk)
                if text
            )
        audit.record(actor, "deid_audit.drawn", study, audit=sample.pk, reports=len(drawn))
    return sample


def item_for(sample: DeidAudit, source: TextOrigin) -> DeidAuditItem:
    item = sample.items.filter(original__report=source.report).first()
    if item is None:
        raise NotFound("This report is not in that audit's sample.")
    if source.purged:
        raise Conflict("This report's original has been purged, so it can no longer be audited.")
    return item


@needs_lock
def score(actor: Actor, source: TextOrigin, truth: Sequence[Span], sample: DeidAudit | None) -> None:
    """Check the report for `sample`, and revise the audits that checked it."""
    original = source.version.original
    items = [] if source.purged else list(original.audit_items.filter(counts__isnull=False))
    if sample is not None:
        item = item_for(sample, source)
        if item.original_id != original.pk:
            item.original, item.found = original, as_rows(found_unaided(source.version))
        items.append(item)
    for item in items:
        words = Score()
        words.add(source.text, truth, as_spans(item.found))
        counts = {"identifiers": words.gold, "caught": words.caught, "removed": words.removed.total()}
        if counts != item.counts:
            item.counts = counts
            item.save()
            audit.record(actor, "deid_audit.report_checked", source.report, audit=item.audit_id)
