"""Reading the audit trails. `study` is None for the installation's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from django.db import connection
from django.db.models import Max, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from annotation.audit.chain import Entry
from annotation.audit.report_index import ReportHistory
from annotation.models import AuditEvent, Study

# What stands in a filter for the operator, and for somebody not logged in. No account can have these names.
THE_OPERATOR, ANONYMOUS = "(operator)", "(anonymous)"
# Like the operator's events, these have no actor.
_ANONYMOUS_EVENTS = Q(event__in=("user.login_failed", "user.locked_out"))
_FEW, _CHUNK = 900, 2000


@dataclass(frozen=True)
class EventFilter:
    actor: str = ""
    event: str = ""
    report: str = ""
    since: date | None = None
    until: date | None = None


def trail(study: Study | None) -> QuerySet[AuditEvent]:
    return AuditEvent.objects.filter(study=study)


def matching(study: Study | None, wanted: EventFilter) -> QuerySet[AuditEvent]:
    events = trail(study)
    tests = []
    if wanted.report:
        tests.append(Q(number__in=ReportHistory(study, wanted.report).numbers() if study else []))
    if wanted.event:
        tests.append(Q(event=wanted.event))
    if wanted.actor:
        nameless = {THE_OPERATOR: Q(actor_name="") & ~_ANONYMOUS_EVENTS, ANONYMOUS: _ANONYMOUS_EVENTS}
        tests.append(nameless.get(wanted.actor, Q(actor_name=wanted.actor)))
    if len(tests) > 1:
        # Each has an index, and the database cannot tell which of them is the short way.
        for test in tests:
            if len(few := list(events.filter(test).values_list("pk", flat=True)[:_FEW])) < _FEW:
                events = AuditEvent.objects.filter(pk__in=few)
                break
    if wanted.since:
        events = events.filter(number__gt=_last_before(study, datetime.combine(wanted.since, time.min)))
    if wanted.until:
        events = events.filter(number__lte=_last_before(study, datetime.combine(wanted.until, time.max)))
    return events.filter(*tests)


def _last_before(study: Study | None, local: datetime) -> int:
    """The last event before a time, found by bisection, since events are numbered in time order."""
    moment, low = timezone.make_aware(local), 0
    high = trail(study).aggregate(last=Max("number", default=0))["last"]
    while low < high:
        middle = (low + high + 1) // 2
        at = trail(study).filter(number__gte=middle).order_by("number").values_list("at", flat=True)[0]
        low, high = (middle, high) if at < moment else (low, middle - 1)
    return low


def distinct_in(study: Study | None, column: str) -> list[str]:
    """The values of an indexed column, found by stepping from each to the next."""
    scope = "study_id IS NULL" if study is None else f"study_id = {int(study.pk)}"
    column = connection.ops.quote_name(column)
    first = (
        f"SELECT {column} FROM annotation_auditevent WHERE {scope} {{}} ORDER BY study_id, {column} LIMIT 1"
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE found (value) AS (SELECT ({first.format('')}) UNION ALL "
            f"SELECT ({first.format(f'AND {column} > value')}) FROM found WHERE value IS NOT NULL) "
            "SELECT value FROM found WHERE value IS NOT NULL"
        )
        return [value for (value,) in cursor.fetchall()]


def entries(events: QuerySet[AuditEvent]) -> Iterator[list[tuple[Entry, str]]]:
    """One trail's events with their hashes, oldest first, in chunks."""
    columns: list[Any] = [*Entry._fields[:-1], Cast("details", TextField()), "hash"]
    rows, after = events.order_by("number").values_list(*columns), Q()
    while chunk := list(rows.filter(after)[:_CHUNK]):
        yield [(Entry(*row[:-1]), row[-1]) for row in chunk]
        after = Q(number__gt=chunk[-1][0])
