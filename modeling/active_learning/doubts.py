"""Which reports to read first while rules stand in for a model."""

from collections.abc import Sequence

import numpy as np

from modeling.ml.arrays import Floats
from modeling.ml.data import Document
from modeling.ml.rulebook import Rulebook, Verdict

# How strongly the other labels rival the rules' own. Only the order of these matters.
_HEDGED, _FOUND, _SET_ASIDE, _NO_MENTION = 0.9, 0.5, 0.1, 0.01


def doubts_of_rules(rulebook: Rulebook, documents: Sequence[Document]) -> dict[str, Floats]:
    """Weights by task key that rank reports by the rules' doubt. They are never shown as probabilities.

    Reports that hedge come first, and then those in which the rules found something, since cases are scarce.
    """
    rows: dict[str, list[list[float]]] = {task.key: [] for task in rulebook.tasks}
    for document in documents:
        verdicts = rulebook.read(document.text)
        for task in rulebook.tasks:
            verdict = verdicts[task.key]
            rival = _doubt(verdict, rulebook.defaults[task.key])
            rows[task.key].append([1.0 if label == verdict.label else rival for label in task.labels])
    return {key: np.array(found) for key, found in rows.items()}


def _doubt(verdict: Verdict, default: str) -> float:
    if verdict.unsure:
        return _HEDGED
    if verdict.label != default:
        return _FOUND
    return _SET_ASIDE if verdict.sightings else _NO_MENTION
