"""A random batch that grows a few reports at a time, and is a probability sample at every size.

Its frame is put in a random order once, by its seed, and the batch is always the beginning of that order.
When the frame has changed, by an import or another draw, a new batch is begun.
"""

import hashlib
import random
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.batches.queries import pool
from annotation.core.locking import needs_lock
from annotation.core.permissions import Actor
from annotation.models import Batch, Study
from annotation.reading.new_batches import create_batch, new_batch
from annotation.reading.queueing import queue_reports


@dataclass(frozen=True)
class Growth:
    batch: Batch | None  # None to begin one
    report_ids: list[int]
    frame: dict[str, Any]  # as it will be with those reports


def plan_growth(
    study: Study, batch: Batch | None, splits: Sequence[str], size: int, settings: Mapping[str, Any]
) -> Growth:
    """Choose up to `size` more unassigned reports for a sample. It reads every id, so hold no lock."""
    unread = list(pool(study).filter(patient__split__in=splits).values_list("pk", flat=True))
    drawn = list(batch.items.values_list("report", flat=True)) if batch else []
    if batch and not (_digest([*unread, *drawn]) == batch.frame["digest"] and _reads_as(batch, settings)):
        batch, drawn = None, []
    order = sorted([*unread, *drawn])
    seed = batch.frame["seed"] if batch else secrets.randbelow(10**9)
    random.Random(seed).shuffle(order)
    report_ids = order[len(drawn) : len(drawn) + size]
    total = len(drawn) + len(report_ids)
    frame = {
        "size": total,
        "splits": list(splits),
        "seed": seed,
        "pool": len(order),
        "last_report": max(order, default=0),
        "strata": {"": {"frame": len(order), "eligible": len(order), "drawn": total}},
        "digest": _digest(order),
    }
    return Growth(batch, report_ids, frame)


@needs_lock
def grow(actor: Actor, study: Study, growth: Growth, name: str, settings: Mapping[str, Any]) -> Batch:
    """Add the planned reports to a sample. The caller has checked that they are still unassigned."""
    batch = growth.batch or create_batch(actor, study, name=name, method=Batch.Method.RANDOM, **settings)
    batch.frame = growth.frame
    batch.save(update_fields=["frame"])
    probability = batch.frame["size"] / batch.frame["pool"]
    batch.items.update(probability=probability)
    queue_reports(study, batch, growth.report_ids, draws=dict.fromkeys(growth.report_ids, ("", probability)))
    return batch


def _digest(report_ids: list[int]) -> str:
    """A checksum of the drawn and the unassigned reports, which tells whether a plan is out of date."""
    return hashlib.sha256(repr(sorted(report_ids)).encode()).hexdigest()


def _reads_as(batch: Batch, settings: Mapping[str, Any]) -> bool:
    wanted = new_batch(batch.study, **settings)
    names = ("readers", "double_read_percent", "allowed_readers")
    return all(getattr(batch, name) == getattr(wanted, name) for name in names)
