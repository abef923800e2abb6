import pytest
from statsmodels.stats import inter_rater

from annotation.stats.fleiss import fleiss_kappa
from tests.annotation.stats.cases import bounds, from_matrix, published, slow_interval, synthetic


@pytest.mark.parametrize(
    ("name", "value"), [("fleiss-diagnoses", 0.43024), ("four-raters-with-gaps", 0.76117)]
)
def test_published_values(name, value):
    assert round(fleiss_kappa(published(name).profiles)["value"], 5) == value


def test_value_and_interval_match_statsmodels_with_each_patient_dropped():
    matrix, patients = synthetic(readers=4)
    expected = slow_interval(
        lambda rows: inter_rater.fleiss_kappa(inter_rater.aggregate_raters(rows)[0]), matrix, patients
    )
    assert bounds(fleiss_kappa(from_matrix(matrix, 3, patients).profiles)) == pytest.approx(expected)
