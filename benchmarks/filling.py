"""Fills a scratch installation with a large synthetic study, for benchmarks of scale.

    OVERREAD_HOME=SCRATCH python -m benchmarks.filling 1000000 [--double-read 1] [--ahead 0] ...

One block of 1,000 reports goes through the real services, with simulated readers. The database then copies
its rows, table by table, which is a hundred times quicker. Each copy has its own ids, patients and places in
the queue, but texts, answers and sealed source ids repeat: this suits timing, and no figure of accuracy.
The copies' originals are purged, and they have no audit events.
"""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from typing import Any

import django

from annotation.synthetic import SimulatedReader, SyntheticReport, head_ct_reports

BLOCK = 1000
WORDS = 250
READERS = ("first", "second")
_BASE32 = "abcdefghijklmnopqrstuvwxyz234567"
_HASTE = {
    "sqlite": [
        f"PRAGMA {pragma}"
        for pragma in (
            "journal_mode=OFF",
            "synchronous=OFF",
            "secure_delete=OFF",
            "cache_size=-500000",
            "threads=2",
        )
    ],
    "postgresql": ["SET synchronous_commit = off", "SET maintenance_work_mem = '500MB'"],
}


def block_of_reports() -> Iterator[tuple[SyntheticReport, str]]:
    """Each synthetic report with its text made up to 250 words from other reports."""
    padding = (word for report in head_ct_reports(4 * BLOCK, seed=1) for word in report.text.split(" "))
    for report in head_ct_reports(BLOCK):
        words = report.text.split(" ")[:WORDS]
        yield report, " ".join([*words, *islice(padding, WORDS - len(words))])


def fill(
    reports: int,
    *,
    slug: str = "scale",
    double_read: float = 1,
    ahead: float = 0,
    pooled: float = 0,
    adjudicated: float = 1,
    readers: int = 2,
) -> Any:
    """Creates and returns a head-CT study, in an installation that has no reports. Django must be set up.

    The first three shares are of reports that are read twice, read by `first` alone, and left in the pool.
    The rest wait in the queue, for so many `readers` each. `adjudicated` is a share of the disputes. The
    members are `lead`, `judge`, `first` and `second`, who both reads and adjudicates.
    """
    from django.db.models import F

    from annotation.batches.services import update_batch
    from annotation.core.permissions import OPERATOR
    from annotation.models import Patient
    from annotation.operations.installation import open_installation
    from annotation.studies.services import update_settings

    if reports < BLOCK or reports % BLOCK or min(double_read, ahead, pooled, adjudicated) < 0:
        raise SystemExit(f"Give a multiple of {BLOCK:,} reports, and shares from 0 to 1.")
    if round(double_read + ahead + pooled, 6) > 1:
        raise SystemExit("The shares add up to more than 1.")
    open_installation()
    if Patient.objects.exists():
        raise SystemExit("This installation holds reports. Set OVERREAD_HOME to a new folder.")
    study = _first_block(slug, *(round(share * BLOCK) for share in (double_read, ahead, pooled)), adjudicated)
    update_settings(actor=OPERATOR, study=study, readers=readers)
    update_batch(actor=OPERATOR, study=study, batch=study.batches.get(), readers=readers)
    copy_block(reports // BLOCK - 1)
    study.refresh_from_db()
    study.revision += 1
    study.final_labels_made *= reports // BLOCK
    # Only now, for later imports: the block is synthetic, and de-identifying it would only take time.
    study.deidentify = True
    study.save()
    study.memberships.update(readings=F("readings") * (reports // BLOCK))
    return study


def _first_block(slug: str, double_read: int, ahead: int, pooled: int, adjudicated: float) -> Any:
    from annotation import schemes
    from annotation.adjudication.services import adjudicate
    from annotation.core.permissions import OPERATOR
    from annotation.formats.record import Record
    from annotation.importing.outside_labels import OutsideLabels, record_labels
    from annotation.importing.reports import add_reports
    from annotation.studies.members import add_member
    from annotation.studies.services import create_study

    settings = {"synthetic": True, "deidentify": False, "retrain_every": 0, "rules": False}
    study = create_study(actor=OPERATOR, slug=slug, scheme=schemes.built_in("head-ct"), **settings)
    roles = {
        "lead": ["lead"],
        "judge": ["adjudicator"],
        "first": ["annotator"],
        "second": ["annotator", "adjudicator"],
    }
    users = {n: add_member(actor=OPERATOR, study=study, name=n, roles=r).user for n, r in roles.items()}

    block = list(block_of_reports())
    records = [
        Record(r.source_id, text, r.source_patient, date=r.date, icd_codes=r.codes, metadata=r.metadata)
        for r, text in block
    ]
    batch = study.batches.create(name="Synthetic", method="import", readers=study.readers)
    queued = add_reports(actor=OPERATOR, study=study, records=records[: BLOCK - pooled], batch=batch)
    add_reports(actor=OPERATOR, study=study, records=records[BLOCK - pooled :], queue=False)
    truth = {stored.report_id: report for stored, (report, _) in zip(queued, block, strict=False)}

    for name, count in zip(READERS, (double_read + ahead, double_read), strict=True):
        reader = SimulatedReader(name)
        entries = [
            OutsideLabels(pk, reader.read(report), users[name].pk, seconds=30.0)
            for pk, report in islice(truth.items(), count)
        ]
        record_labels(actor=OPERATOR, study=study, entries=entries)
        study.memberships.filter(user=users[name]).update(readings=count)
    _as_if_read_here(study)
    disputes = list(study.disputes.select_related("report"))
    for dispute in disputes[: round(adjudicated * len(disputes))]:
        report, keys = dispute.report, dispute.tasks.values_list("task__key", flat=True)
        answers = {key: truth[report.pk].labels[key] for key in keys}
        adjudicate(
            actor=users["judge"], study=study, report=report, answers=answers, revision=report.revision
        )
    return study


def _as_if_read_here(study: Any) -> None:
    """And over the last two weeks, so that the dashboard has every reading to account for."""
    from django.utils import timezone

    annotations, now = list(study.annotations.all()), timezone.now()
    for number, annotation in enumerate(annotations):
        annotation.created_at = now - timedelta(days=13) * number / len(annotations)
    study.annotations.bulk_update(annotations, ["created_at"], 200)
    study.annotations.update(imported=False, guideline=study.guidelines.last())


def _tables_of_patients() -> list[Any]:
    """Whatever would be erased with a patient, so that a table added later is copied too."""
    from django.db.models import CASCADE

    from annotation.models import Patient

    found = [Patient]
    for model in found:
        for relation in model._meta.get_fields(include_hidden=True):
            if getattr(relation, "on_delete", None) is CASCADE and relation.related_model not in found:
                found.append(relation.related_model)
    return found


def _copy_statement(model: Any, spans: dict[Any, int], copies: int, text_ending: str) -> str:
    """It reads the block from the table `block`."""
    from django.db import connection

    def copied(field: Any, column: str) -> str:
        target = field.related_model or (model if field.primary_key else None)
        if target in spans:
            return f"{column} + copy * {spans[target]}"
        if field.name in ("public_id", "lookup"):
            # A copy's keys begin alike, so that it writes to one part of their index.
            return f"substr({column}, 1, 1) || letters || substr({column}, 2, {field.max_length - 5})"
        if (model.__name__, field.name) == ("TextVersion", "text"):
            return f"{column} || {text_ending}"
        if field.name == "position":
            # The low 32 bits are the random order within a batch.
            return f"{column} - ({column} & 4294967295) + (({column} + copy * 2654435761) & 4294967295)"
        return "NULL" if (model.__name__, field.name) == ("Original", "sealed") else column

    quote = connection.ops.quote_name
    columns = {field: quote(field.column) for field in model._meta.concrete_fields}
    letters = " || ".join(
        f"substr('{_BASE32}', CAST(copy / {32**place} & 31 AS integer) + 1, 1)" for place in (3, 2, 1, 0)
    )
    return (
        "WITH RECURSIVE numbers(copy) AS "
        f"(SELECT CAST(1 AS bigint) UNION ALL SELECT copy + 1 FROM numbers WHERE copy < {copies}), "
        f"copies AS MATERIALIZED (SELECT copy, {letters} AS letters FROM numbers) "
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(columns.values())}) "
        f"SELECT {', '.join(copied(field, f'block.{column}') for field, column in columns.items())} "
        "FROM copies CROSS JOIN block"
    )


def _indexes_and_keys(cursor: Any, table: str) -> list[tuple[str, str]]:
    """The statements that drop and make each one. Making them anew checks the copies against them."""
    if cursor.db.vendor == "sqlite":
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = %s AND sql NOT NULL"
        return [(f'DROP INDEX "{name}"', sql) for name, sql in cursor.execute(query, [table]).fetchall()]
    cursor.execute(
        "SELECT indexrelid::regclass, pg_get_indexdef(indexrelid) FROM pg_index "
        "WHERE indrelid = %s::regclass AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)",
        [table],
    )
    indexes = [(f"DROP INDEX {name}", sql) for name, sql in cursor.fetchall()]
    cursor.execute(
        "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint "
        "WHERE conrelid = %s::regclass AND contype IN ('f', 'u')",
        [table],
    )
    return indexes + [
        (
            f'ALTER TABLE {table} DROP CONSTRAINT "{name}"',
            f'ALTER TABLE {table} ADD CONSTRAINT "{name}" {sql}',
        )
        for name, sql in cursor.fetchall()
    ]


def copy_block(copies: int, text_ending: str = "''") -> None:
    """`text_ending` is SQL for words to add to each copy's text."""
    from django.core.management.color import no_style
    from django.db import connection
    from django.db.models import Max

    from annotation.core import counters

    last_ids = {model: model.objects.aggregate(last=Max("pk"))["last"] for model in _tables_of_patients()}
    spans = {model: last for model, last in last_ids.items() if last and copies}
    # A table whose key is its parent's must move in step with that parent.
    spans |= {model: spans[parent] for model in spans if (parent := model._meta.pk.related_model)}
    remade = []
    with connection.cursor() as cursor, connection.constraint_checks_disabled():
        for statement in _HASTE[connection.vendor]:
            cursor.execute(statement)
        with counters.suspended():
            for model in spans:
                table = model._meta.db_table
                indexes = _indexes_and_keys(cursor, table)
                for statement in (
                    f"CREATE TEMPORARY TABLE block AS SELECT * FROM {table} ORDER BY {model._meta.pk.column}",
                    *(drop for drop, _ in indexes),
                    _copy_statement(model, spans, copies, text_ending),
                    "DROP TABLE block",
                ):
                    cursor.execute(statement)
                remade += [make for _, make in indexes]
            for statement in [*remade, *connection.ops.sequence_reset_sql(no_style(), list(spans))]:
                cursor.execute(statement)
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")
    # The next connection has the product's own settings again.
    connection.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reports", type=int, help=f"a multiple of {BLOCK:,}")
    parser.add_argument("--slug", default="scale")
    parser.add_argument("--double-read", type=float, default=1, help="share read twice")
    parser.add_argument("--adjudicated", type=float, default=1, help="share of the disputes that is settled")
    parser.add_argument("--ahead", type=float, default=0, help="share read by the first reader alone")
    parser.add_argument("--pooled", type=float, default=0, help="share left in the pool")
    parser.add_argument("--readers", type=int, default=2, help="for each report that is still unread")
    options = parser.parse_args()
    if not os.environ.get("OVERREAD_HOME"):
        parser.error("set OVERREAD_HOME to a scratch folder")
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    began = time.monotonic()
    print(f"Filling a study with {options.reports:,} reports", file=sys.stderr)
    fill(**vars(options))
    print(f"Filled in {time.monotonic() - began:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
