import itertools

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa

from annotation.stats.cohen import asymptotic_interval, kappa_per_table, mean_kappa
from tests.annotation.stats.cases import bounds, from_counts, from_matrix, published, slow_interval, synthetic


@pytest.mark.parametrize(
    ("name", "weights", "printed"),
    [
        ("pubmedqa", "none", "0.45674"),
        ("abstractors-table", "none", "0.79641"),
        ("vision", "none", "0.5954"),
        ("vision", "linear", "0.6524"),
        ("vision", "quadratic", "0.7023"),
    ],
)
def test_published_values(name, weights, printed):
    (kappa,) = kappa_per_table(published(name).tables, weights)
    assert round(kappa["value"], len(printed) - 2) == float(printed)


def test_the_asymptotic_interval_of_pubmedqa():
    interval = asymptotic_interval(published("pubmedqa").tables.counts[0])
    assert (round(interval["low"], 4), round(interval["high"], 4)) == (0.4088, 0.5047)


def test_the_asymptotic_interval_matches_statsmodels():
    table = np.array([[20, 9, 1], [2, 14, 6], [0, 3, 31]])
    expected = cohens_kappa(table)
    assert asymptotic_interval(table) == pytest.approx(
        {"low": expected.kappa_low, "high": expected.kappa_upp}
    )
    assert asymptotic_interval(np.diag([4, 5])) is None


@pytest.mark.parametrize("weights", ["none", "linear", "quadratic"])
def test_value_and_interval_match_scikit_learn_with_each_patient_dropped(weights):
    matrix, patients = synthetic()
    matrix[matrix == 2] = 3  # a label that nobody used still takes up its step of the scale

    def reference(rows):
        return cohen_kappa_score(*rows.T, labels=range(4), weights=None if weights == "none" else weights)

    tables = from_matrix(matrix, 4, patients).tables
    expected = slow_interval(reference, matrix, patients)
    assert bounds(kappa_per_table(tables, weights)[0]) == pytest.approx(expected)
    assert bounds(mean_kappa(tables, 60, weights)) == pytest.approx(expected)


def test_the_mean_over_pairs_is_weighted_by_shared_reports():
    matrix, patients = synthetic(readers=4, gaps=0.3)
    matrix[:, 1] = np.abs(matrix[:, 1])  # every report is read twice

    def reference(rows):
        pairs = [rows[:, pair] for pair in itertools.combinations(range(4), 2)]
        shared = [pair[(pair >= 0).all(axis=1)] for pair in pairs]
        kappas = [cohen_kappa_score(*pair.T) for pair in shared]
        return np.average(kappas, weights=[len(pair) for pair in shared])

    result = mean_kappa(from_matrix(matrix, 3, patients).tables, 60)
    assert bounds(result) == pytest.approx(slow_interval(reference, matrix, patients))


def test_a_pair_with_no_kappa_is_passed_over():
    ratings = from_matrix([[0, 0, -1], [1, 1, -1], [0, 1, -1], [1, 1, -1], [-1, 0, 0]], 2)
    varied, constant = kappa_per_table(ratings.tables)
    assert constant["value"] is None
    assert mean_kappa(ratings.tables, 5)["value"] == varied["value"] == 0.5


def test_one_label_throughout_is_undefined():
    result = mean_kappa(from_counts([[30, 0], [0, 0]]).tables, 30)
    assert bounds(result) == (None, None, None)
    assert (result["n"], "same label" in result["reason"]) == (30, True)


def test_one_label_against_the_rest():
    matrix, _ = synthetic()
    (kappa,) = kappa_per_table(from_matrix(matrix, 3).tables.against_rest(2))
    assert kappa["value"] == pytest.approx(cohen_kappa_score(*(matrix == 2).T))
