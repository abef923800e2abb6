import numpy as np
import pytest

from annotation.stats.gwet import gwet_ac1
from tests.annotation.stats.cases import bounds, from_counts, from_matrix, published, slow_interval, synthetic


@pytest.mark.parametrize(
    ("name", "value"), [("abstractors-table", 0.84933), ("four-raters-with-gaps", 0.77544)]
)
def test_published_values(name, value):
    assert round(gwet_ac1(published(name).profiles)["value"], 5) == value


def test_the_interval_with_single_reads_matches_dropping_each_patient():
    def reference(rows):
        positive = np.nanmean(np.where(rows < 0, np.nan, rows), axis=1).mean()
        both = rows[rows[:, 1] >= 0]
        by_chance = 2 * positive * (1 - positive)
        return (np.mean(both[:, 0] == both[:, 1]) - by_chance) / (1 - by_chance)

    matrix, patients = synthetic(labels=2, gaps=0.3)
    result = gwet_ac1(from_matrix(matrix, 2, patients).profiles)
    assert bounds(result) == pytest.approx(slow_interval(reference, matrix, patients))


def test_it_stays_defined_when_one_label_is_used_throughout():
    result = gwet_ac1(from_counts([[30, 0], [0, 0]]).profiles)
    assert bounds(result) == pytest.approx((1, 0.025 ** (1 / 30), 1))
