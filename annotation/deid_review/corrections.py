"""A lead compares a report's original with its result, and says which spans are identifiers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import transaction

import deid
from annotation import audit
from annotation.core import text_index
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.deid_review import audits, leaks
from annotation.deid_review.text_drafts import TextOrigin, current_texts
from annotation.deid_review.text_versions import publish
from annotation.models import DeidAudit, Leak, Report, Role, Study, TextVersion
from annotation.reading.disclosure import Shows, disclose
from annotation.studies.queries import text_settings


class Mended(NamedTuple):
    served: TextVersion
    # The phrases that were newly removed, and each part of a name among them.
    removed: Sequence[str] = ()


def compare(*, actor: Actor, study: Study, report: Report, sample: DeidAudit | None = None) -> dict[str, Any]:
    """Open a report's original and the notes of its leaks, which is audited."""
    require_role(actor, study, Role.LEAD)
    source = TextOrigin(current_texts(study).get(report=report))
    if sample is not None:
        audits.item_for(sample, source)
    whole, added = source.replaced(source.spans, text_settings(study).options), set(source.edits.added)
    disclose(actor, study, "report.viewed" if source.purged else "original.viewed", report, Shows.TEXT)
    return {
        "id": report.public_id,
        "text_version": source.version.number,
        "purged": source.purged,
        "original": source.text,
        "served": source.version.text,
        "spans": [
            {
                "start": span.start,
                "end": span.end,
                "type": span.type,
                "stand_in": whole.text[replaced.output_start : replaced.output_end],
                "by_hand": span in added,
            }
            for span, replaced in zip(source.spans, whole.replacements, strict=True)
        ],
        "leaks": [
            {
                "id": leak.pk,
                "reporter": leak.reporter.username if leak.reporter else None,
                "reported_at": leak.created_at,
                "text_version": leak.text_version.number,
                "note": leaks.note_of(leak),
            }
            for leak in leaks.open_leaks(report).select_related("reporter", "text_version")
        ],
    }


@transaction.atomic
def mend(
    *,
    actor: Actor,
    study: Study,
    report: Report,
    spans: Sequence[deid.Span],
    text_version: int,
    purged: bool = False,
    last_leak: int | None = None,
    sample: DeidAudit | None = None,
) -> Mended:
    """Replace exactly these spans in the text that `compare` gave with this `text_version` and `purged`.

    Reported leaks are closed once the text that was reported is gone.
    """
    lock(study)
    require_role(actor, study, Role.LEAD)
    source, spans = TextOrigin(current_texts(study).get(report=report)), sorted(spans)
    if (text_version, purged) != (source.version.number, source.purged):
        if spans == source.spans and not source.purged:
            return Mended(source.version)
        raise Conflict("This report's text or original has changed since you opened it. Look at it again.")
    _check(source.text, spans)
    audits.score(actor, source, spans, sample)

    draft = source.by_hand(spans, text_settings(study))
    standing = leaks.open_leaks(report, last_leak)
    outdated = set(standing.exclude(text_version=source.version).values_list("text_version", flat=True))
    if spans == source.spans and not outdated:
        return Mended(source.version)
    publish(actor, study, [draft], TextVersion.Cause.MEND, reported=outdated)
    transaction.on_commit(text_index.forget_erased)
    served = report.text_versions.get(current=True)
    audit.record(actor, "report.mended", report, text_version=served.number, removed=len(draft.leaked))
    if not standing.exclude(text_version__text="").exists():
        leaks.close_leaks(actor, study, report, Leak.Outcome.MENDED, last_leak)
    return Mended(served, list(draft.leaked_words))


def _check(text: str, spans: Sequence[deid.Span]) -> None:
    try:
        deid.replace_spans(text, spans)
    except ValueError as error:
        raise Invalid(str(error), "spans") from None
