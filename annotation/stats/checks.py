"""The share of errors that random checks find."""

from collections.abc import Sequence

from annotation.stats.intervals import exact_bounds, undefined
from annotation.stats.shapes import Statistic


def error_share(checks: Sequence[tuple[bool, float]]) -> Statistic:
    """Each check is whether it found an error, and the chance that it had of being drawn.

    The interval is Clopper and Pearson's. Unequal chances count for fewer checks, by Kish's formula.
    """
    if not checks:
        return undefined("No check has been read yet.")
    weights = [1 / chance for _, chance in checks]
    share = sum(1 / chance for wrong, chance in checks if wrong) / sum(weights)
    low, high = exact_bounds(share, round(sum(weights) ** 2 / sum(weight**2 for weight in weights)))
    return {"value": share, "low": low, "high": high, "n": len(checks)}
