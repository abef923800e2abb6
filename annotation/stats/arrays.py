"""Array types, and the two array operations that every measure uses."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

MISSING = -1
# Subtracting one patient from a floating-point total leaves dust where the exact answer is zero.
TINY = 1e-10


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Divide, with NaN wherever there is nothing to divide by."""
    divisor = np.asarray(bottom, dtype=np.float64)
    return np.asarray(top, dtype=np.float64) / np.where(divisor > TINY, divisor, np.nan)


def renumber(codes: Ints) -> tuple[Ints, Ints]:
    """Return the distinct codes in order, and each code's place among them."""
    if len(codes) and codes.min() >= 0 and codes.max() < 8 * len(codes):
        present = np.bincount(codes) > 0  # several times faster than sorting
        return np.flatnonzero(present), (np.cumsum(present) - 1)[codes]
    return np.unique(codes, return_inverse=True)
