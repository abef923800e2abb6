import pytest

from tests.harness.cast import Cast
from tests.harness.chart_review import scheme


@pytest.fixture
def cast(db):
    return Cast(scheme())
