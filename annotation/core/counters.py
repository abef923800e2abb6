"""The triggers that keep `Tally` exact, in the transaction of whatever changes a counted row.

They are dropped before migrations and made again after them, because SQLite alters a table by building it
anew, which fails while another table's trigger names it. The text index and the times of change are
stopped and started with them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import connection, transaction

from annotation.core import change_times, text_index
from annotation.models import Tally

_TALLY = Tally._meta.db_table
_INSERT = f'INSERT INTO {_TALLY} (kind, owner, period, "key", count, total)'
_OR_ADD = (
    'ON CONFLICT (kind, owner, period, "key") DO UPDATE '
    f"SET count = {_TALLY}.count + excluded.count, total = {_TALLY}.total + excluded.total"
)
_EVENTS = {"insert": {"new": 1}, "delete": {"old": -1}, "update": {"old": -1, "new": 1}}


@dataclass(frozen=True)
class _Rule:
    """What a row of `table` adds to a tally, as SQL in which `{row}` stands for that row."""

    kind: str
    table: str
    # Those whose change can move the row to another tally.
    columns: str
    owner: str
    key: str = "''"
    period: str = "0"
    total: str = "0"
    where: str = "true"
    # A function that makes several rows of one, which is then counted once for each key among them.
    parts: str = ""

    @property
    def counts(self) -> str:
        # A row outlives its parent for a moment where whole tables are emptied, as by `flush`.
        return f"{self.where} AND {self.owner} IS NOT NULL"

    def summed(self, rows: str, row: str, sign: int = 1) -> str:
        sources = ", ".join(filter(None, [rows, self.parts]))
        count = "COUNT(DISTINCT {row}.id)" if self.parts else "COUNT(*)"
        return (
            f"SELECT '{self.kind}' AS kind, {self.owner} AS owner, {self.period} AS period, "
            f'{self.key} AS "key", {sign} * {count} AS count, {sign} * SUM({self.total}) AS total '
            f"FROM {sources} WHERE {self.counts} GROUP BY 2, 3, 4"
        ).format(row=row)

    def single(self, row: str, sign: int) -> str:
        if self.parts:
            return self.summed("", row, sign)
        values = f"'{self.kind}', {self.owner}, {self.period}, {self.key}, {sign}, {sign} * {self.total}"
        return f"SELECT {values} WHERE {self.counts}".format(row=row)


def _rules() -> list[_Rule]:
    study_of_report = "(SELECT study_id FROM annotation_report WHERE id = {row}.report_id)"
    if connection.vendor == "sqlite":
        epoch = "CAST(strftime('%s', substr({row}.created_at, 1, 19)) AS integer)"
        spans, span_class = "json_each({row}.spans) span", "json_extract(span.value, '$[2]')"
    else:
        epoch = "CAST(floor(extract(epoch FROM {row}.created_at)) AS bigint)"
        spans, span_class = "jsonb_array_elements({row}.spans) span", "span.value ->> 2"
    return [
        _Rule(Tally.Kind.REPORTS, "annotation_report", "state", "{row}.study_id", "{row}.state"),
        _Rule(
            Tally.Kind.ITEMS,
            "annotation_batchitem",
            "batch_id, returned_at",
            "{row}.batch_id",
            "CASE WHEN {row}.returned_at IS NULL THEN 'kept' ELSE 'returned' END",
        ),
        _Rule(
            Tally.Kind.SEATS,
            "annotation_assignment",
            "state",
            "(SELECT batch_id FROM annotation_round WHERE id = {row}.round_id)",
            "CASE {row}.state WHEN 'done' THEN 'done' ELSE 'left' END",
            where="({row}.state = 'open' OR {row}.state = 'leased' OR {row}.state = 'done')",
        ),
        _Rule(
            Tally.Kind.READINGS,
            "annotation_annotation",
            "annotator_id, created_at, seconds, imported",
            "{row}.study_id",
            "CAST({row}.annotator_id AS text)",
            period=f"{epoch} / {Tally.PERIOD_SECONDS}",
            total="CAST(round(coalesce({row}.seconds, 0) * 100) AS bigint)",
            where="NOT {row}.imported",
        ),
        _Rule(
            Tally.Kind.ORIGINALS,
            "annotation_original",
            "sealed",
            study_of_report,
            where="{row}.sealed IS NOT NULL",
        ),
        _Rule(
            Tally.Kind.REPLACED,
            "annotation_textversion",
            '"current", spans',
            study_of_report,
            span_class,
            total="1",
            where="{row}.\"current\" AND {row}.spans <> '[]'",
            parts=spans,
        ),
    ]


def _for_sqlite(rule: _Rule, event: str) -> list[str]:
    rows = _EVENTS[event]
    when = " OR ".join(rule.where.format(row=row) for row in rows)
    if event == "update" and not rule.parts:
        share = f"({rule.where}, {rule.owner}, {rule.period}, {rule.key}, {rule.total})"
        when = " IS NOT ".join(share.format(row=row) for row in rows)
    on = f"UPDATE OF {rule.columns}" if event == "update" else event
    steps = "".join(f"{_INSERT} {rule.single(row, sign)} {_OR_ADD}; " for row, sign in rows.items())
    return [
        f"CREATE TRIGGER tally_{rule.kind}_{event} AFTER {on} ON {rule.table} WHEN {when} BEGIN {steps}END"
    ]


def _for_postgresql(rule: _Rule, event: str) -> list[str]:
    """Statement-level triggers, since updating one row repeatedly in a transaction is quadratic there."""
    name, rows = f"tally_{rule.kind}_{event}", _EVENTS[event]
    changes = " UNION ALL ".join(rule.summed(f"{row}_rows r", "r", sign) for row, sign in rows.items())
    net = (
        f'SELECT kind, owner, period, "key", SUM(count), SUM(total) FROM ({changes}) changes '
        "GROUP BY 1, 2, 3, 4 HAVING SUM(count) <> 0 OR SUM(total) <> 0"
    )
    tables = " ".join(f"{row} TABLE AS {row}_rows" for row in rows)
    # The plan is kept, so it must not be one that suits only the small tables of a new study.
    return [
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off SET jit = off "
        f"AS $$ BEGIN {_INSERT} {net} {_OR_ADD}; RETURN NULL; END $$",
        f"CREATE TRIGGER {name} AFTER {event} ON {rule.table} REFERENCING {tables} "
        f"FOR EACH STATEMENT EXECUTE FUNCTION {name}()",
    ]


def stop() -> None:
    _stop_counting()
    change_times.stop()
    text_index.stop()


def _stop_counting() -> None:
    drop = (
        "DROP TRIGGER IF EXISTS {}" if connection.vendor == "sqlite" else "DROP FUNCTION IF EXISTS {} CASCADE"
    )
    with connection.cursor() as cursor:
        for kind in Tally.Kind.values:
            for event in _EVENTS:
                cursor.execute(drop.format(f"tally_{kind}_{event}"))


@transaction.atomic
def start() -> None:
    """Recount everything, and install the triggers that keep the counts."""
    _stop_counting()
    change_times.start()
    text_index.start()
    statements = _for_sqlite if connection.vendor == "sqlite" else _for_postgresql
    with connection.cursor() as cursor:
        # The triggers come first: on PostgreSQL, making them keeps writers out until the count is done.
        for rule in _rules():
            for event in _EVENTS:
                for statement in statements(rule, event):
                    cursor.execute(statement)
        cursor.execute(f"DELETE FROM {_TALLY}")
        for rule in _rules():
            cursor.execute(f"{_INSERT} {rule.summed(f'{rule.table} r', 'r')}")


@contextmanager
def suspended() -> Iterator[None]:
    """Switch the counting triggers off while whole tables are copied in, in any order."""
    stop()
    yield
    start()


def before_migrating(plan: list[Any], **signal: Any) -> None:
    if plan:
        stop()


def after_migrating(**signal: Any) -> None:
    if _TALLY in connection.introspection.table_names():
        start()
