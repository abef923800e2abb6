import json

import numpy as np
import pytest

from annotation.stats.inputs import AnswerPairs
from tests.annotation.stats.cases import (
    conditions,
    from_counts,
    from_matrix,
    statistics_in,
    summary,
    synthetic,
)


@pytest.mark.parametrize("matrix", [np.zeros((0, 2)), [[0, -1], [-1, 1]]])
def test_with_no_double_reads_everything_is_undefined_and_says_why(matrix):
    result = summary(from_matrix(matrix, 3))
    assert (result["n"], result["pairs"], result["notes"]) == (0, [], [])
    for _, statistic in statistics_in(result):
        assert statistic["value"] is None
        assert statistic["reason"]
    json.dumps(result, allow_nan=False)


def test_weighted_figures_appear_for_ordinal_tasks_only():
    ratings = from_counts([[5, 1, 0], [1, 5, 2], [0, 0, 4]])
    weighted = {"linear_kappa", "quadratic_kappa"}
    ordinal, nominal = summary(ratings), summary(ratings, ordinal=False)
    assert weighted <= ordinal.keys() & ordinal["pairs"][0].keys()
    assert not weighted & (nominal.keys() | nominal["pairs"][0].keys())
    assert "no order" in nominal["readers"][0]["lean"]["reason"]


def test_a_label_that_nobody_gave_has_no_kappa_and_says_so():
    used, _, unused = summary(from_counts([[4, 1, 0], [1, 4, 0], [0, 0, 0]]))["labels"]
    assert used["cohen_kappa"]["value"] == 0.6
    assert "No reader gave this label" in unused["cohen_kappa"]["reason"]


def test_confusion_names_two_readers_and_folds_more():
    assert summary(from_counts([[5, 1], [2, 4]]))["confusion"] == {
        "annotators": ["r0", "r1"],
        "counts": [[5, 1], [2, 4]],
    }
    three = summary(from_matrix([[0, 1, -1], [1, -1, 0], [-1, 1, 1]], 2))
    assert three["confusion"] == {"annotators": None, "counts": [[0, 2], [0, 1]]}


def test_unassisted_figures_use_only_blind_answers():
    matrix, _ = synthetic()
    ratings = from_matrix(matrix, 3)
    assisted = (ratings.report < 40) & (ratings.reader == 0)
    result = summary(ratings, conditions=conditions(ratings, assisted=assisted))
    assert (result["n"], result["unassisted"]["n"]) == (60, 20)
    assert result["unassisted"].items() <= summary(from_matrix(matrix[40:], 3)).items()


def test_readers_are_scored_against_each_reference():
    gold = AnswerPairs(*np.array([[1, 1, 1, 1, 7], [0, 1, 2, 3, 0], [0, 1, 1, 0, 1], [0, 1, 0, 0, 1]]))
    first, second, gold_only = summary(from_counts([[5, 3], [1, 1]]), gold=gold)["readers"]
    assert "no gold report" in first["gold"]["cohen_kappa"]["reason"]
    assert (second["gold"]["percent_agreement"]["value"], second["gold"]["cohen_kappa"]["value"]) == (
        0.75,
        0.5,
    )
    assert (gold_only["annotator"], gold_only["answers"], gold_only["gold"]["n"]) == ("r7", 0, 1)


def test_lean_is_the_share_above_less_the_share_below():
    lower, higher = summary(from_counts([[50, 20, 5], [5, 10, 0], [0, 0, 10]]))["readers"]
    assert (lower["lean"]["value"], higher["lean"]["value"]) == (-0.2, 0.2)
    assert 0 < higher["lean"]["low"] == -lower["lean"]["high"]


@pytest.mark.parametrize(
    ("table", "warned"),
    [
        ([[90, 4], [4, 2]], True),
        ([[46, 4], [4, 46]], False),
        ([[90, 1], [0, 9]], False),
        ([[30, 20], [20, 30]], False),
    ],
)
def test_skew_is_explained_only_where_it_holds_kappa_down(table, warned):
    assert any("skewed" in note for note in summary(from_counts(table))["notes"]) == warned


def test_thin_and_constant_pairs_are_pointed_out():
    ratings = from_matrix([[0, 0, -1], [1, 1, -1], [0, 1, -1], [-1, 0, 0]], 2)
    notes = " ".join(summary(ratings)["notes"])
    assert "leaves out 1 of 2 pairs" in notes
    assert "shares few reports" in notes
    assert "only 4 patients" in notes
