import os

import pytest
from hypothesis import settings

from tests.cast import Cast

settings.register_profile("overread", derandomize=True, deadline=None, database=None)
settings.load_profile("overread")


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
