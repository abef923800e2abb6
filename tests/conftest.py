import os
import random

import pytest
from django.db import connection
from hypothesis import settings

from annotation.core import counters
from tests.harness import corpora
from tests.harness.cast import Cast
from tests.harness.tampering import audit_unguarded

settings.register_profile("overread", derandomize=True, deadline=None, database=None)
settings.load_profile("overread")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Autovacuum cannot see a test's uncommitted rows, so it would record every table as empty."""
    if connection.vendor == "postgresql":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            for table in connection.introspection.table_names(cursor):
                cursor.execute(f'ALTER TABLE "{table}" SET (autovacuum_enabled = false)')


@pytest.fixture(autouse=True)
def seeded():
    """Queues, seats and samples are chosen at random."""
    random.seed(0)


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def ams(db):
    """The same cast around a study with one task."""
    return Cast("ams")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """On PostgreSQL, only the tests that reach a database can tell anything new."""
    if connection.vendor != "sqlite":
        items[:] = [item for item in items if _uses_database(item) and not item.get_closest_marker("sqlite")]
    else:
        items[:] = [item for item in items if not item.get_closest_marker("postgresql")]


def _uses_database(item):
    marked = item.get_closest_marker("django_db") or item.get_closest_marker("processes")
    return marked or {"db", "transactional_db", "live_server"} & set(item.fixturenames)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """CI has every service, so a skip there means that something is broken, unless it lacks the corpora."""
    report = yield
    expected = item.get_closest_marker("gpu") or (
        not corpora.ROOT.exists() and corpora.LEFT_OUT in str(report.longrepr)
    )
    if report.skipped and os.environ.get("CI") == "true" and not expected:
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def flush_past_the_audit_triggers():
    """A transactional test ends by emptying every table, which the audit trail refuses."""
    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def unguarded_flush(self, statements):
        # Tables are emptied in any order, and a count must be able to find its study.
        with audit_unguarded(), counters.suspended():
            flush(self, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "execute_sql_flush", unguarded_flush)
        yield
