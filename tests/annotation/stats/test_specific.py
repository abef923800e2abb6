import pytest
from sklearn.metrics import f1_score

from annotation.stats.specific import specific_agreement
from tests.annotation.stats.cases import from_counts, from_matrix, synthetic


def test_between_two_readers_it_is_the_f1_score():
    matrix, _ = synthetic()
    profiles = from_matrix(matrix, 3).profiles
    values = [specific_agreement(profiles, label)["value"] for label in range(3)]
    assert values == pytest.approx(f1_score(*matrix.T, average=None))


def test_with_more_readers_it_counts_every_other_reader():
    profiles = from_matrix([[1, 1, 0], [1, 0, -1], [0, 0, 0], [1, -1, -1]], 2).profiles
    result = specific_agreement(profiles, 1)
    assert (result["value"], result["n"]) == (2 / 5, 2)


def test_a_rare_label_rests_on_its_own_reports_alone():
    profiles = from_counts([[500, 0, 0], [0, 3, 0], [0, 0, 0]]).profiles
    assert specific_agreement(profiles, 1)["low"] == pytest.approx(0.025 ** (1 / 3))
    assert "No reader gave this label" in specific_agreement(profiles, 2)["reason"]
