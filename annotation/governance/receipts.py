"""The receipts of destroyed studies, and who may read them."""

import hashlib
import json
from typing import Any

from annotation.core.errors import NotFound
from annotation.core.permissions import Actor, is_administrator
from annotation.governance.ethics_queries import access
from annotation.models import Destruction, User


def receipts_for(actor: Actor) -> list[Destruction]:
    """The destruction receipts that a user may read: all for an administrator, else their own studies'."""
    every = Destruction.objects.select_related("study", "asked_by").order_by("-pk")
    if is_administrator(actor):
        return list(every)
    return [each for each in every if isinstance(actor, User) and actor.pk in each.leads]


def require_receipt(actor: Actor, slug: str) -> Destruction:
    found = next((each for each in receipts_for(actor) if each.study.slug == slug), None)
    if found is None:
        raise NotFound("No study of that name has been destroyed, or you did not lead it.")
    return found


def receipt(destruction: Destruction) -> dict[str, Any]:
    sha256 = checksum(destruction) if destruction.finished_at else None
    return {**_facts(destruction), "sha256": sha256, **access(destruction.study)}


def checksum(destruction: Destruction) -> str:
    """The receipt's checksum. It is also in the audit trail, so a printed receipt can be checked."""
    return hashlib.sha256(json.dumps(_facts(destruction), sort_keys=True).encode()).hexdigest()


def _facts(destruction: Destruction) -> dict[str, Any]:
    study, finished_at = destruction.study, destruction.finished_at
    return {
        "study": study.slug,
        "title": study.title,
        "protocol": study.protocol,
        "retain_until": study.retain_until and study.retain_until.isoformat(),
        "asked_by": destruction.asked_by.username if destruction.asked_by else None,
        "asked_at": destruction.asked_at.isoformat(timespec="seconds"),
        "finished_at": finished_at and finished_at.isoformat(timespec="seconds"),
        "reports": destruction.reports,
        "rows": dict(sorted(destruction.rows.items())),
        "files": destruction.files,
        "file_bytes": destruction.file_bytes,
        "scrubbing": destruction.scrubbing,
        "backups": destruction.backups,
    }
