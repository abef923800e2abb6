import numpy as np
import pytest

from annotation.stats.planner import plan
from tests.annotation.stats.cases import from_counts, from_matrix, headline, summary, synthetic

SHARES = np.array([[0.7, 0.05], [0.05, 0.2]])


def width_at(ratings):
    kappa = headline(ratings)["cohen_kappa"]
    return kappa["high"] - kappa["low"]


def test_reading_as_planned_gives_the_chosen_width():
    planned = plan(summary(from_counts((SHARES * 100).round().astype(int))), 0.1)
    assert (planned["basis"], planned["more"]) == ("observed", planned["total"] - 100)
    assert width_at(from_counts((SHARES * planned["total"]).round().astype(int))) == pytest.approx(
        0.1, rel=0.04
    )


def test_an_interval_that_is_narrow_enough_needs_no_more():
    ratings = from_counts([[70, 5], [5, 20]])
    assert plan(summary(ratings), width_at(ratings) + 1e-6)["more"] == 0
    assert plan(summary(ratings), width_at(ratings) - 1e-4)["more"] == 1


def test_clustering_asks_for_more_reads():
    matrix, _ = synthetic()
    alone = plan(summary(from_matrix(matrix, 3)), 0.1)
    copied = plan(summary(from_matrix(matrix.repeat(3, axis=0), 3, np.arange(60).repeat(3))), 0.1)
    assert copied["total"] == pytest.approx(3 * alone["total"], abs=3)


def test_before_any_reading_the_plan_rests_on_an_assumed_kappa():
    planned = plan(summary(from_matrix(np.zeros((0, 2)), 2)), 0.1, kappa=0.6)
    assert (planned["basis"], planned["kappa"]) == ("assumed", 0.6)
    # With two equally common labels, n times the variance of kappa is 1 - kappa squared.
    assert planned["more"] == pytest.approx((1 - 0.6**2) * (2 * 1.96 / 0.1) ** 2, rel=0.01)


def test_perfect_agreement_so_far_is_not_projected():
    assert plan(summary(from_counts([[40, 0], [0, 40]])), 0.1)["basis"] == "assumed"


@pytest.mark.parametrize(
    ("width", "kappa"), [(0, None), (float("nan"), None), (2, None), (0.1, 1), (0.1, -0.5)]
)
def test_impossible_requests_are_refused(width, kappa):
    with pytest.raises(ValueError, match="must be"):
        plan(summary(from_counts([[7, 1], [1, 7]])), width, kappa)
