import numpy as np
import pytest

from benchmarks.agreement_coverage import covered, simulate
from tests.annotation.stats.cases import bounds, from_counts, from_matrix, headline, synthetic


def test_copies_of_a_patients_report_add_no_certainty():
    matrix, _ = synthetic()
    once = headline(from_matrix(matrix, 3))
    copied = headline(from_matrix(matrix.repeat(5, axis=0), 3, np.arange(60).repeat(5)))
    for measure in "percent_agreement", "cohen_kappa":
        assert bounds(copied[measure]) == pytest.approx(bounds(once[measure]))
        assert (copied[measure]["n"], copied[measure]["patients"]) == (300, 60)


def test_perfect_agreement_has_an_interval_that_narrows_with_patients():
    few, many = (headline(from_counts(np.diag([n, n])))["cohen_kappa"] for n in (10, 200))
    assert bounds(few) == pytest.approx((1, 1 - (1 - 0.025 ** (1 / 20)) / 0.5, 1))
    assert few["method"] == "exact"
    assert few["low"] < many["low"] < 1


def test_a_rare_label_never_agreed_on_does_not_pin_kappa_to_zero():
    kappa = headline(from_counts([[395, 3], [2, 0]]))["cohen_kappa"]
    assert kappa["value"] < 0
    assert kappa["high"] > 0.5


@pytest.mark.parametrize("table", [[[40, 5], [0, 0]], [[0, 9], [9, 0]], [[50, 0], [0, 1]], [[0, 1], [0, 0]]])
def test_an_interval_never_shrinks_to_a_point(table):
    value, low, high = bounds(headline(from_counts(table))["cohen_kappa"])
    assert -1 <= low <= value <= high <= 1
    assert high - low > 0.2


def test_clustered_intervals_cover_the_truth_where_the_textbook_one_does_not():
    rng = np.random.default_rng(0)
    design = {"kappa": 0.4, "positive": 0.5, "per_patient": 5, "reports": 400, "readers": 2}
    runs = [covered(simulate(rng, **design), 0.4, 0.5) for _ in range(300)]
    assert 0.92 <= np.mean(["Cohen" in run for run in runs]) <= 0.98
    assert np.mean(["Textbook Cohen" in run for run in runs]) < 0.9
