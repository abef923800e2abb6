import itertools

import numpy as np
import pytest
from scipy.stats import rankdata

from annotation.stats.krippendorff import nominal_alpha, ordinal_alpha
from tests.annotation.stats.cases import bounds, from_matrix, published, slow_interval, synthetic


def test_published_values():
    profiles = published("four-raters-with-gaps").profiles
    assert round(nominal_alpha(profiles)["value"], 5) == 0.74342
    assert round(ordinal_alpha(profiles)["value"], 3) == 0.815
    assert nominal_alpha(profiles)["n"] == 11


@pytest.mark.parametrize("measure", [nominal_alpha, ordinal_alpha])
def test_value_and_interval_match_the_definition_over_pairs_of_answers(measure):
    def reference(rows):
        units = [row[row >= 0] for row in rows if (row >= 0).sum() >= 2]
        answers = np.concatenate(units)
        rank = dict(zip(answers, rankdata(answers), strict=True))
        gaps = np.array([[rank[a] - rank[b] for a in range(4)] for b in range(4)])
        distance = gaps**2 if measure is ordinal_alpha else gaps != 0
        within = sum(
            distance[pair] / (len(unit) - 1) for unit in units for pair in itertools.permutations(unit, 2)
        )
        return 1 - (len(answers) - 1) * within / distance[np.ix_(answers, answers)].sum()

    matrix, patients = synthetic(readers=3, labels=4, gaps=0.4)
    result = measure(from_matrix(matrix, 4, patients).profiles)
    assert bounds(result) == pytest.approx(slow_interval(reference, matrix, patients))
