import numpy as np
import pytest

from annotation.stats.measures import measures
from annotation.stats.slices import slices
from tests.annotation.stats.cases import NAMES, conditions, from_matrix, synthetic

MATRIX, PATIENTS = synthetic()
RATINGS = from_matrix(MATRIX, 3, PATIENTS)


def test_a_batch_has_the_figures_of_its_own_reports():
    result = slices(RATINGS, conditions(RATINGS, batch=np.where(RATINGS.report < 25, 4, 2)), NAMES)
    assert [part.pop("name") for part in result["batch"]] == ["batch2", "batch4"]
    for part, rows in zip(result["batch"], [slice(25, None), slice(25)], strict=True):
        alone = measures(from_matrix(MATRIX[rows], 3, PATIENTS[rows]), ordinal=False)
        assert part.items() <= alone.items()


def test_reports_read_under_two_guidelines_stand_apart():
    guideline = (RATINGS.report >= 20 + 10 * RATINGS.reader) * 1
    result = slices(RATINGS, conditions(RATINGS, guideline=guideline), NAMES)
    assert [(part["name"], part["n"]) for part in result["guideline"]] == [
        ("v0", 20),
        ("v1", 30),
        ("Mixed versions", 10),
    ]


@pytest.mark.parametrize(
    ("last", "period", "starts"),
    [
        ("2026-02-13", "day", ["2026-02-08", "2026-02-13"]),
        ("2026-03-09", "week", ["2026-02-02", "2026-03-09"]),
        ("2026-12-31", "month", ["2026-02-01", "2026-12-01"]),
        ("2028-06-30", "quarter", ["2026-01-01", "2028-04-01"]),
        ("2040-06-30", "year", ["2026-01-01", "2040-01-01"]),
    ],
)
def test_a_report_falls_in_the_period_of_its_last_reading(last, period, starts):
    ratings = from_matrix([[0, 0], [1, 1]], 2)
    days = np.array(["2025-01-01", "2026-02-08", last, "2026-02-08"], dtype="datetime64[D]").astype(int)
    result = slices(ratings, conditions(ratings, day=days), NAMES)
    assert (result["period"], [part["name"] for part in result["time"]]) == (period, starts)
