"""Point scores. Labels are numbered by their place in the task."""

from collections.abc import Sequence

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.results import Score


def confusion(truth: Integers, predicted: Integers, labels: int) -> Floats:
    """A row for each true label and a column for each predicted one."""
    cells = np.bincount(truth * labels + predicted, minlength=labels * labels)
    return cells.reshape(labels, labels).astype(np.float64)


def ratio(part: Floats, whole: Floats) -> Floats:
    """Divide, giving NaN where the whole is zero."""
    return np.asarray(np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=whole > 0))


def f1_scores(table: Floats) -> Floats:
    return ratio(2 * table.diagonal(), table.sum(axis=0) + table.sum(axis=1))


def macro_f1(table: Floats) -> float:
    """The mean over the labels that occur or are predicted."""
    return float(np.nanmean(f1_scores(table))) if table.any() else np.nan


def defined(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def can_score(truth: Integers) -> bool:
    """Whether two labels occur. On reports of one label, a model that finds nothing would score 1."""
    return len(np.unique(truth)) > 1


def score(truth: Integers, predicted: Integers, labels: Sequence[str]) -> Score:
    if not can_score(truth):
        return Score(n=len(truth), accuracy=None, macro_f1=None, f1=dict.fromkeys(labels))
    table = confusion(truth, predicted, len(labels))
    return Score(
        n=len(truth),
        accuracy=float(table.trace() / len(truth)),
        macro_f1=defined(macro_f1(table)),
        f1=dict(zip(labels, map(defined, f1_scores(table)), strict=True)),
    )
