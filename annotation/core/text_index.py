"""The database's full-text index of the texts that are served: FTS5 on SQLite, and GIN on PostgreSQL.

The database keeps it, in the transaction that changes a text. It holds no copy of a text, and is left out of
backups. It only narrows a search: `text.searching.Phrase` decides what matches.
"""

import math
import string
import time
from collections.abc import Sequence

from django.db import connection, transaction

from annotation.core import sqlite_wal

_TEXTS, _INDEX, _ERASED = "annotation_textversion", "text_index", "text_index_erased"
_EVENTS = ("insert", "update", "delete")
# PostgreSQL refuses a very long word, so it is given the beginning.
_LONGEST_WORD = 40
_PAGES_A_STEP = 200


def _respelt(column: str) -> str:
    from annotation.text.searching import SPELLINGS

    sql = f"lower({column})"
    for written, meant in SPELLINGS.items():
        sql = f"replace({sql}, '{written}', '{meant}')"
    return sql


def _words() -> str:
    """PostgreSQL's own parser would take "left/right" for a file's path, and drop "<b and c>" as a tag."""
    spaced = f"""regexp_replace({_respelt('text COLLATE "C"')}, '[^a-z0-9 ]+', ' ', 'g')"""
    words = f"array_remove(string_to_array({spaced}, ' '), '')"
    return f"array_to_tsvector({words}::varchar({_LONGEST_WORD})[]::text[])"


def _for_sqlite() -> list[str]:
    add = (
        f'INSERT INTO {_INDEX} (rowid, text) SELECT new.report_id, {_respelt("new.text")} WHERE new."current"'
    )
    remove = (
        f"INSERT INTO {_INDEX} ({_INDEX}, rowid, text) "
        f"""SELECT 'delete', old.report_id, {_respelt("old.text")} WHERE old."current\""""
    )
    erased = f"INSERT OR REPLACE INTO {_ERASED} (id, merging) SELECT 1, 0"
    letters = string.ascii_lowercase + string.digits
    return [
        f"CREATE VIRTUAL TABLE {_INDEX} USING fts5(text, content='', columnsize=0, "
        f"""tokenize="unicode61 remove_diacritics 0 categories 'Cs' tokenchars '{letters}'")""",
        # It has a row while the index's pages may still hold the words of an erased text.
        f"CREATE TABLE {_ERASED} (id integer PRIMARY KEY, merging bool NOT NULL)",
        f"INSERT INTO {_INDEX} ({_INDEX}, rank) VALUES ('usermerge', 2)",
        f"INSERT INTO {_INDEX} (rowid, text) "
        f'SELECT report_id, {_respelt("text")} FROM {_TEXTS} WHERE "current" ORDER BY report_id',
        f"CREATE TRIGGER {_INDEX}_insert AFTER INSERT ON {_TEXTS} BEGIN {add}; END",
        f'CREATE TRIGGER {_INDEX}_update AFTER UPDATE OF text, "current" ON {_TEXTS} '
        f"BEGIN {remove}; {add}; {erased} WHERE old.text <> new.text; END",
        f"CREATE TRIGGER {_INDEX}_delete AFTER DELETE ON {_TEXTS} BEGIN {remove}; {erased}; END",
    ]


def start() -> None:
    """Make the index, unless it is there."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # A table cannot be indexed while checks of its foreign keys are waiting.
            connection.check_constraints()
            cursor.execute(
                f'CREATE INDEX IF NOT EXISTS {_INDEX} ON {_TEXTS} USING gin ({_words()}) WHERE "current"'
            )
        elif _INDEX not in connection.introspection.table_names():
            for statement in _for_sqlite():
                cursor.execute(statement)


def stop() -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            connection.check_constraints()
            cursor.execute(f"DROP INDEX IF EXISTS {_INDEX}")
            return
        for event in _EVENTS:
            cursor.execute(f"DROP TRIGGER IF EXISTS {_INDEX}_{event}")
        for table in (_INDEX, _ERASED):
            cursor.execute(f"DROP TABLE IF EXISTS {table}")


def candidates(terms: Sequence[str]) -> list[int]:
    """The reports, of any study, whose texts may have these `Phrase.terms` in a row. In order of id."""
    if connection.vendor == "sqlite":
        query = " + ".join(f'"{term.rstrip("*")}"{"*" * term.endswith("*")}' for term in terms)
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT rowid FROM {_INDEX} WHERE {_INDEX} MATCH %s ORDER BY rowid", [query])
            return [pk for (pk,) in cursor.fetchall()]
    query = " & ".join(f"{term.rstrip('*')[:_LONGEST_WORD]}{':*' * term.endswith('*')}" for term in terms)
    with transaction.atomic(), connection.cursor() as cursor:
        # Any other plan, or a bitmap that outgrew its memory, would split every text into words again.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_indexscan = off")
        cursor.execute("SET LOCAL work_mem = '128MB'; SET LOCAL jit = off")
        cursor.execute(
            f'SELECT report_id FROM {_TEXTS} WHERE "current" AND {_words()} @@ %s::tsquery', [query]
        )
        found = sorted(pk for (pk,) in cursor.fetchall())
        # Rolling back undoes the planner's settings, also within a caller's transaction.
        transaction.set_rollback(True)
    return found


def forget_erased(seconds: float = 2) -> None:
    """Rewrite SQLite's index without the words of erased texts. If time runs out, a worker goes on.

    A search stops finding a text as soon as it is erased, but FTS5 keeps its words in the file until it has
    merged the pages that hold them. The write-ahead log, which holds the old pages, is emptied too.
    """
    deadline, merged = time.monotonic() + seconds, False
    while connection.vendor == "sqlite" and _merge_step():
        merged = True
        if time.monotonic() > deadline:
            break
        # Other writers get their turn.
        time.sleep(0.002)
    if merged:
        sqlite_wal.empty()


def forget_all_erased() -> None:
    forget_erased(math.inf)


def _merge_step() -> bool:
    """Merge some of the index's pages, which drops erased words. False if there was nothing to do."""
    with connection.cursor() as cursor:
        if not cursor.execute(f"SELECT 1 FROM {_ERASED}").fetchone():
            return False
        with transaction.atomic():
            [merging] = cursor.execute(f"SELECT max(merging) FROM {_ERASED}").fetchone()
            # A negative number begins a merge of everything, and a positive one goes on with it.
            pages, before = _PAGES_A_STEP if merging else -_PAGES_A_STEP, connection.connection.total_changes
            cursor.execute(f"INSERT INTO {_INDEX} ({_INDEX}, rank) VALUES ('merge', %s)", [pages])
            is_done = connection.connection.total_changes - before < 2
            cursor.execute(f"DELETE FROM {_ERASED}" if is_done else f"UPDATE {_ERASED} SET merging = 1")
    return True
