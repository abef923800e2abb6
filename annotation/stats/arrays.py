"""Array types, and the few array operations that the measures share."""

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
    """Return the distinct codes in order, and each code's place among them.

    This is `np.unique` with its inverse, which would otherwise take half the time of a whole summary.
    """
    if not len(codes):
        return codes, codes
    lowest = codes.min()
    steps = codes - lowest
    span, index_bits = int(steps.max()) + 1, len(codes).bit_length()
    if span < 4 * len(codes):
        present = np.zeros(span, dtype=bool)
        present[steps] = True
        distinct, places = np.flatnonzero(present), np.empty(span, dtype=np.int64)
        places[distinct] = np.arange(len(distinct))
        return distinct + lowest, places[steps]
    if span > 1 << 63 - index_bits:
        return np.unique(codes, return_inverse=True)
    # Sorting values is several times faster than sorting indices, so each index rides in the low bits.
    packed = np.sort(steps << index_bits | np.arange(len(codes)))
    ordered = packed >> index_bits
    starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
    places = np.empty_like(codes)
    places[packed & (1 << index_bits) - 1] = np.arange(len(starts)).repeat(np.diff(starts, append=len(codes)))
    return ordered[starts] + lowest, places


def look_up(keys: Ints, values: Ints, wanted: Ints) -> Ints:
    """The value of each wanted key, or MISSING where there is none."""
    distinct, places = renumber(np.concatenate([keys, wanted]))
    table = np.full(len(distinct), MISSING)
    table[places[: len(keys)]] = values
    return table[places[len(keys) :]]
