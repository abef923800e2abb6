"""The triggers that keep `Report.changed_at`, so that no service has to remember it."""

from datetime import UTC, datetime

from django.db import connection, transaction

from annotation.core.locking import lock_any_state
from annotation.models import Study

_REPORTS = "annotation_report"
# `revision` grows with every reading and ruling.
_COLUMNS = ("state", "revision", "year", "icd_codes", "metadata")
# A change to these columns changes the row's report: it has a new text, or its dispute was judged again.
_OF_REPORTS = {"annotation_textversion": '"current"', "annotation_dispute": "gap"}
# In the form in which Django stores a time there.
_SQLITE_NOW = "strftime('%Y-%m-%d %H:%M:%f000', 'now')"


def _statements() -> list[str]:
    old, new = (", ".join(f"{row}.{column}" for column in _COLUMNS) for row in ("old", "new"))
    own = f"changed_{_REPORTS}"
    if connection.vendor == "sqlite":
        touch = f"BEGIN UPDATE {_REPORTS} SET changed_at = {_SQLITE_NOW} WHERE id = new."
        return [
            f"CREATE TRIGGER {own} AFTER UPDATE OF {', '.join(_COLUMNS)} ON {_REPORTS} "
            f"WHEN ({old}) IS NOT ({new}) {touch}id; END",
            *(
                f"CREATE TRIGGER changed_{table} AFTER UPDATE OF {column} ON {table} {touch}report_id; END"
                for table, column in _OF_REPORTS.items()
            ),
        ]
    function = "CREATE FUNCTION {}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {}; RETURN new; END $$"
    statements = [
        function.format(own, "new.changed_at = clock_timestamp()"),
        f"CREATE TRIGGER {own} BEFORE UPDATE ON {_REPORTS} FOR EACH ROW "
        f"WHEN (({old}) IS DISTINCT FROM ({new})) EXECUTE FUNCTION {own}()",
        # A new report, too, gets its time from the database's clock, which `as_of` reads.
        f"CREATE TRIGGER {own}_new BEFORE INSERT ON {_REPORTS} FOR EACH ROW EXECUTE FUNCTION {own}()",
    ]
    touch = f"UPDATE {_REPORTS} SET changed_at = clock_timestamp() WHERE id = new.report_id"
    for table, column in _OF_REPORTS.items():
        statements += [
            function.format(f"changed_{table}", touch),
            f"CREATE TRIGGER changed_{table} AFTER UPDATE OF {column} ON {table} "
            f"FOR EACH ROW EXECUTE FUNCTION changed_{table}()",
        ]
    return statements


def stop() -> None:
    drop = (
        "DROP TRIGGER IF EXISTS {}" if connection.vendor == "sqlite" else "DROP FUNCTION IF EXISTS {} CASCADE"
    )
    with connection.cursor() as cursor:
        for table in (_REPORTS, *_OF_REPORTS):
            cursor.execute(drop.format(f"changed_{table}"))


def start() -> None:
    stop()
    with connection.cursor() as cursor:
        # A restore first builds the tables as an earlier release had them.
        if "changed_at" in {c.name for c in connection.introspection.get_table_description(cursor, _REPORTS)}:
            for statement in _statements():
                cursor.execute(statement)


@transaction.atomic
def as_of(study: Study) -> datetime:
    """A time such that every earlier change has been committed, so that asking from it misses nothing."""
    lock_any_state(study)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            return datetime.fromisoformat(cursor.execute(f"SELECT {_SQLITE_NOW}").fetchone()[0]).replace(
                tzinfo=UTC
            )
        now: datetime = cursor.execute("SELECT clock_timestamp()").fetchone()[0]
        return now
