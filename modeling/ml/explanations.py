"""From contributions by token position to spans of text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.results import Spans
from modeling.ml.scorers import Contributions
from modeling.ml.vocabulary import Encoded, Vocabulary

_LONGEST_PHRASE = 5
_UNEVEN = 2.0  # the ratio of weights at which two neighbours part


def attention_spans(reports: Encoded, weights: Floats, vocabulary: Vocabulary) -> Iterator[Spans]:
    """Each report's words, punctuation aside, with their weights from 0 to 1."""
    kept = np.flatnonzero(~vocabulary.punctuation[reports.words])
    starts, ends = reports.edges[0][kept], reports.edges[1][kept]
    weights = np.maximum(weights[kept], 0)
    cuts = np.searchsorted(kept, [*reports.starts, len(reports.words)]).tolist()
    for low, high in pairwise(cuts):
        yield Spans(starts[low:high], ends[low:high], weights[low:high])


def _phrase_starts(reports: Encoded, weights: Floats, vocabulary: Vocabulary) -> Integers:
    """Neighbouring words are one phrase while they push the same way about as hard."""
    before, after = weights[:-1], weights[1:]
    words = ~vocabulary.punctuation[reports.words]
    joined = np.zeros(len(weights), bool)
    joined[1:] = (
        (before * after > 0)
        & (np.abs(before) < _UNEVEN * np.abs(after))
        & (np.abs(after) < _UNEVEN * np.abs(before))
        & (words[:-1] & words[1:])
        & (reports.owners[:-1] == reports.owners[1:])
    )
    positions = np.arange(len(weights))
    into_run = positions - np.maximum.accumulate(positions * ~joined)
    return np.flatnonzero(into_run % _LONGEST_PHRASE == 0)


def _with_whole_negations(firsts: Integers, reports: Encoded) -> Integers:
    """Make one phrase of each negation, from its cue through all that it negates."""
    starts, ends = reports.negations[:, ::2].min(axis=1), reports.negations[:, 1::2].max(axis=1)
    opens = np.zeros(len(reports.words) + 1, bool)
    opens[np.concatenate([firsts, starts, ends])] = True
    return np.flatnonzero(opens[:-1] & ~reports.within(starts + 1, ends))


def evidence_spans(
    reports: Encoded,
    parts: Sequence[tuple[float, Contributions]],
    vocabulary: Vocabulary,
    limit: int | None,
    *,
    whole_negations: bool = False,
) -> Iterator[tuple[Spans, float, float]]:
    """Each report's strongest phrases, its bias, and the sum of its other phrases.

    `parts` are the contributions of a blend's models, each with the model's weight in the blend.
    """
    by_token = np.sum([scale * part.weights for scale, part in parts], axis=0)
    biases = np.sum([scale * part.bias for scale, part in parts], axis=0).tolist()
    totals = np.bincount(reports.owners, by_token, len(reports)).tolist()
    firsts = _phrase_starts(reports, by_token, vocabulary)
    if whole_negations:
        firsts = _with_whole_negations(firsts, reports)
    lasts = np.append(firsts, len(by_token))[1:] - 1
    weights = np.add.reduceat(by_token, firsts)
    used = np.flatnonzero(weights != 0)
    firsts, weights = firsts[used], weights[used]
    starts, ends = reports.edges[0][firsts], reports.edges[1][lasts[used]]
    weakness = -np.abs(weights)
    cuts = np.searchsorted(firsts, [*reports.starts, len(reports.words)]).tolist()
    for (low, high), bias, total in zip(pairwise(cuts), biases, totals, strict=True):
        strongest = low + weakness[low:high].argsort()[:limit]
        shown = weights[strongest]
        yield Spans(starts[strongest], ends[strongest], shown), bias, total - float(shown.sum())
