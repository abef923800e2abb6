"""From contributions by token position to spans of text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from modeling.ml.arrays import Floats
from modeling.ml.results import Spans
from modeling.ml.scorers import Contributions
from modeling.ml.vocabulary import Encoded, Vocabulary


def attention_spans(reports: Encoded, weights: Floats, vocabulary: Vocabulary) -> Iterator[Spans]:
    """Each report's words, punctuation aside, with their weights from 0 to 1."""
    kept = np.flatnonzero(~vocabulary.punctuation[reports.words])
    starts, ends = reports.edges[0][kept], reports.edges[1][kept]
    weights = np.maximum(weights[kept], 0)
    cuts = np.searchsorted(kept, [*reports.starts, len(reports.words)]).tolist()
    for low, high in pairwise(cuts):
        yield Spans(starts[low:high], ends[low:high], weights[low:high])


def evidence_spans(
    reports: Encoded, parts: Sequence[tuple[float, Contributions]], limit: int | None
) -> Iterator[tuple[Spans, float, float]]:
    """Each report's strongest phrases, its bias, and the sum of its other phrases.

    `parts` are the contributions of a blend's models, each with the model's weight in the blend.
    """
    longest = max(int(part.lengths.max(initial=1)) for _, part in parts)
    # A cell for each position and length, so that filters and models that chose one phrase add up.
    cells = np.bincount(
        np.concatenate([part.positions * longest + part.lengths - 1 for _, part in parts]),
        np.concatenate([scale * part.weights for scale, part in parts]),
    )
    used = np.flatnonzero(cells != 0)
    weights = cells[used]
    firsts, extra = np.divmod(used, longest)
    starts, ends = reports.edges[0][firsts], reports.edges[1][firsts + extra]
    weakness = -np.abs(weights)
    biases = np.sum([scale * part.bias for scale, part in parts], axis=0).tolist()
    totals = np.bincount(reports.owners[firsts], weights, len(reports)).tolist()
    cuts = np.searchsorted(firsts, [*reports.starts, len(reports.words)]).tolist()
    for (low, high), bias, total in zip(pairwise(cuts), biases, totals, strict=True):
        strongest = low + weakness[low:high].argsort()[:limit]
        shown = weights[strongest]
        yield Spans(starts[strongest], ends[strongest], shown), bias, total - float(shown.sum())
