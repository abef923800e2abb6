"""What an audit of the de-identifier has shown so far."""

from collections import Counter
from typing import Any

from django.db.models import QuerySet

from annotation.core.errors import NotFound
from annotation.models import DeidAudit, DeidAuditItem, Study
from annotation.stats.deid_audit import clustered_share

_NONE_CHECKED = "No report has been checked yet."


def audit_numbered(study: Study, number: int) -> DeidAudit:
    audit = study.deid_audits.filter(pk=number).first()
    if audit is None:
        raise NotFound("This study has no such audit.")
    return audit


def unchecked(audit: DeidAudit) -> QuerySet[DeidAuditItem]:
    """An audit's unchecked reports in the order drawn, so that an unfinished audit is still random."""
    return audit.items.filter(counts__isnull=True, original__sealed__isnull=False).order_by("pk")


def next_report(audit: DeidAudit) -> str | None:
    return unchecked(audit).values_list("original__report__public_id", flat=True).first()


def audit_results(audit: DeidAudit) -> dict[str, Any]:
    items = list(audit.items.order_by("pk").values_list("original__report__public_id", "counts"))
    checked = [counts for _, counts in items if counts is not None]
    words = [(sum(counts["caught"].values()), sum(counts["identifiers"].values())) for counts in checked]
    classes = sum((Counter(counts["identifiers"]) for counts in checked), Counter[str]())

    def reason(otherwise: str) -> str:
        return otherwise if checked else _NONE_CHECKED

    return {
        "id": audit.pk,
        "drawn_at": audit.created_at,
        "drawn_from": audit.frame,
        "size": len(items),
        "checked": len(checked),
        "next": next_report(audit),
        "recall": clustered_share(words, reason("The checked reports hold no identifier.")),
        "precision": clustered_share(
            [(caught, counts["removed"]) for (caught, _), counts in zip(words, checked, strict=True)],
            reason("Nothing was removed from the checked reports."),
        ),
        "leak_rate": clustered_share([(part < whole, 1) for part, whole in words], _NONE_CHECKED),
        "recall_by_class": {
            kind: clustered_share(
                [(counts["caught"].get(kind, 0), counts["identifiers"].get(kind, 0)) for counts in checked],
                "",
            )
            for kind, _ in classes.most_common()
        },
        "reports": [{"id": report, "missed": _missed(counts)} for report, counts in items],
    }


def _missed(counts: dict[str, Any] | None) -> int | None:
    return None if counts is None else sum(counts["identifiers"].values()) - sum(counts["caught"].values())
