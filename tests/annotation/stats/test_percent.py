import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from annotation.stats.percent import disagreements, percent_agreement, percent_per_table
from tests.annotation.stats.cases import (
    bounds,
    from_counts,
    from_matrix,
    published,
    slow_jackknife,
    synthetic,
)


def test_pubmedqa():
    profiles = published("pubmedqa").profiles
    assert percent_agreement(profiles)["value"] == 0.701
    assert (profiles.n, disagreements(profiles)) == (1000, 299)


def test_a_report_counts_once_however_many_read_it():
    ratings = from_matrix([[0, 0, 1], [1, 1, -1], [0, -1, -1]], 2)
    result = percent_agreement(ratings.profiles)
    assert (result["value"], result["n"]) == (pytest.approx((1 / 3 + 1) / 2), 2)


def test_the_interval_is_wilsons_at_the_effective_sample_size():
    matrix, patients = synthetic()
    share, variance = slow_jackknife(lambda rows: np.mean(rows[:, 0] == rows[:, 1]), matrix, patients)
    size = share * (1 - share) / variance
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, len(set(patients)) - 1))
    expected = share, *proportion_confint(share * size, size, alpha, "wilson")
    ratings = from_matrix(matrix, 3, patients)
    assert bounds(percent_agreement(ratings.profiles)) == pytest.approx(expected)
    assert bounds(percent_per_table(ratings.tables)[0]) == pytest.approx(expected)


@pytest.mark.parametrize(("table", "agreed"), [([[12, 0], [0, 8]], 20), ([[0, 12], [8, 0]], 0)])
def test_all_or_nothing_gets_the_exact_interval(table, agreed):
    result = percent_agreement(from_counts(table).profiles)
    assert bounds(result)[1:] == pytest.approx(proportion_confint(agreed, 20, method="beta"))
