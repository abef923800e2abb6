import os

import pytest
from django.db import connection
from hypothesis import settings

from tests.cast import Cast

settings.register_profile("overread", derandomize=True, deadline=None, database=None)
settings.load_profile("overread")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Autovacuum cannot see a test's uncommitted rows, so it would record every table as empty."""
    if connection.vendor == "postgresql":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            for table in connection.introspection.table_names(cursor):
                cursor.execute(f'ALTER TABLE "{table}" SET (autovacuum_enabled = false)')


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def ams(db):
    """The same cast around a study with one task."""
    return Cast("ams")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """CI has every service and corpus, so a skip there means that something is broken."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true" and not item.get_closest_marker("gpu"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report
