import numpy as np
import pytest

from annotation.stats.arrays import MISSING, look_up, renumber


@pytest.mark.parametrize("span", [1, 40, 10**6, 2**56, 2**56 + 2**50, 2**62])
@pytest.mark.parametrize("size", [0, 1, 100])
def test_renumbering_matches_numpy_at_every_density(span, size):
    rng = np.random.default_rng(0)
    codes = rng.choice([0, span - 1, *rng.integers(span, size=20)], size) - 7
    for ours, expected in zip(renumber(codes), np.unique(codes, return_inverse=True), strict=True):
        assert ours.tolist() == expected.tolist()


def test_looking_up_marks_what_is_absent():
    keys, values = np.array([900, 5]), np.array([1, 2])
    assert look_up(keys, values, np.array([5, 6, 900, 5])).tolist() == [2, MISSING, 1, 2]
