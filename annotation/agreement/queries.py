"""A study's agreement, and the reports behind a cell of its confusion tables.

NumPy and SciPy are imported on first use, to keep them out of a web process's start-up.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Q, QuerySet

from annotation.core import aside
from annotation.core.errors import Invalid, NotFound
from annotation.models import Report, Study, Task
from annotation.questions.base import titles_with_keys
from annotation.reading.answers import independent_answers
from annotation.stats.shapes import Agreement, by_label

DEFAULT_WIDTH = 0.1
MANY_ANSWERS, MANY_LABELS = 50_000, 100
LAG_SECONDS = 60


class _Stored(NamedTuple):
    stamp: object
    revision: int
    at: float
    result: Agreement


def agreement(study: Study, *, may_lag: bool = False) -> Agreement:
    """A study's agreement figures, which are the same for everyone and are cached until an answer changes.

    With `may_lag`, a large study's figures may leave out the answers of the last `LAG_SECONDS`.
    """
    # Read before the answers are, so that a change made meanwhile leaves the stored result out of date.
    study.refresh_from_db(fields=["revision"])
    study.__dict__.pop("scheme", None)
    batches = list(study.batches.order_by("pk").values_list("name", flat=True))
    stamp = study.created_at, [task.as_dict() for task in study.scheme.values()], batches

    def kept() -> Agreement | None:
        stored: _Stored | None = cache.get(key)
        if stored is None or stored.stamp != stamp:
            return None
        is_recent = may_lag and time.monotonic() - stored.at < LAG_SECONDS
        return stored.result if stored.revision == study.revision or (is_recent and is_large(study)) else None

    def keep(result: Agreement) -> Agreement:
        cache.set(key, _Stored(stamp, study.revision, time.monotonic(), result), timeout=None)
        return result

    key = f"agreement:{study.pk}"
    if result := kept():
        return result
    if not (aside.in_web_thread() and is_large(study)):
        return keep(_computed(study))
    with aside.turn():
        return kept() or keep(aside.call(_computed, study))


def _computed(study: Study) -> Agreement:
    from annotation.agreement.inputs import compute_agreement

    return compute_agreement(study)


def is_large(study: Study) -> bool:
    """Whether its agreement may take more than about half a second."""
    readings = study.annotations.all()[MANY_ANSWERS // len(study.scheme) :]
    return sum(len(task.labels) for task in study.scheme.values()) > MANY_LABELS or readings.exists()


def add_plans(result: Agreement, width: float = DEFAULT_WIDTH, kappa: float | None = None) -> None:
    """Give each task with a kappa a `plan`: the double reads that it needs for an interval of this width."""
    from annotation.stats.planner import plan

    try:
        for task in by_label(result).values():
            task["plan"] = plan(task, width, kappa)
    except ValueError as error:
        raise Invalid(str(error)) from None


def task_named(study: Study, key: str) -> Task:
    if key not in study.scheme:
        listed = titles_with_keys(study.questions.values())
        raise NotFound(f"This study has no such question. Its questions are: {listed}.")
    return study.scheme[key]


def reports_in_cell(task: Task, labels: Sequence[str], annotators: Sequence[str] = ()) -> QuerySet[Report]:
    """Reports to which two readers gave the two `labels`: the two `annotators` in that order, or any two."""
    first, second = (Q(label=label) for label in labels)
    if annotators:
        first &= Q(annotation__annotator__username=annotators[0])
        second &= Q(annotation__annotator__username=annotators[1])
    # One grouped pass. Joining answers to answers made SQLite scan the task once for each of them.
    by_report = independent_answers(task.study).filter(first | second, task=task).values("annotation__report")
    in_cell = by_report.annotate(
        either=Count("pk"), first=Count("pk", filter=first), second=Count("pk", filter=second)
    ).filter(either__gte=2, first__gte=1, second__gte=1)
    return Report.objects.filter(pk__in=in_cell.values("annotation__report"))
