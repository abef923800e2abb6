"""Writers that wait for SQLite."""

import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler


def test_a_writer_waits_for_another_and_gives_up_in_time(tmp_path, django_db_blocker):
    options = {"timeout": 0.05}
    settings = {"ENGINE": "config.sqlite3", "NAME": tmp_path / "turns.sqlite3", "OPTIONS": options}
    with (
        django_db_blocker.unblock(),
        closing(ConnectionHandler({"default": settings})["default"]) as ours,
        closing(sqlite3.connect(settings["NAME"], check_same_thread=False)) as other,
    ):

        def begin():
            ours.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)

        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(OperationalError, match="locked"):
            begin()
        options["timeout"] = 20
        release = threading.Timer(0.1, other.commit)
        release.start()
        begin()
        release.join()
        assert ours.connection.in_transaction
        # Single statements, outside any transaction, still rely on SQLite's own waiting.
        assert ours.connection.execute("PRAGMA busy_timeout").fetchone() == (20_000,)


def test_a_writer_whose_turn_can_never_come_does_not_hold_up_the_queue(tmp_path, django_db_blocker):
    options = {"timeout": 1, "init_command": "PRAGMA journal_mode=WAL"}
    settings = {"ENGINE": "config.sqlite3", "NAME": tmp_path / "turns.sqlite3", "OPTIONS": options}
    with (
        django_db_blocker.unblock(),
        closing(ConnectionHandler({"default": settings})["default"]) as ours,
        closing(sqlite3.connect(settings["NAME"])) as other,
        ours.cursor() as unfinished,
    ):
        other.executescript("CREATE TABLE t (n); INSERT INTO t VALUES (1), (2), (3)")
        unfinished.execute("SELECT n FROM t").fetchone()
        other.executescript("INSERT INTO t VALUES (4)")
        statements = []
        ours.connection.set_trace_callback(statements.append)
        with pytest.raises(OperationalError, match="locked"):
            ours.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)
        assert statements.count("BEGIN IMMEDIATE") == 1
