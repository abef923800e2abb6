"""Whether highlights tell the truth: the probability lost when the tokens they rank highest are blanked."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.data import Document
from modeling.ml.model import Model
from modeling.ml.results import Spans

BLANKED = 5
BLANK = " [BLANKED] "  # in no vocabulary


def token_weights(places: Integers, spans: Spans) -> Floats:
    """A phrase's weight is shared equally among its tokens."""
    covers = (places[:, :1] >= spans.starts) & (places[:, 1:] <= spans.ends)
    return np.asarray(covers @ (spans.weights / covers.sum(axis=0)))


def blanked(text: str, places: Integers, weights: Floats) -> str:
    for token in sorted(np.argsort(-weights, kind="stable")[:BLANKED], reverse=True):
        text = text[: places[token, 0]] + BLANK + text[places[token, 1] :]
    return text


def probability_lost(model: Model, texts: Sequence[str], seed: int) -> dict[str, float]:
    """The mean loss by ranking, over two-label tasks and reports given the second label."""
    random = np.random.default_rng(seed)
    lost = defaultdict(list)
    for text, by_task in zip(texts, model.predict(texts, explain=True), strict=True):
        places = model.vocabulary.encode([Document(text=text)], places=True).places[0]
        for task in model.tasks:
            found = by_task[task.key]
            if (found.label,) != task.labels[1:] or found.attention is None or found.evidence is None:
                continue
            rankings = {
                "evidence": token_weights(places, found.evidence),
                "attention": token_weights(places, found.attention),
                "chance": random.random(len(places)),
            }
            after = model.probabilities([blanked(text, places, weights) for weights in rankings.values()])
            for ranking, probability in zip(rankings, after[task.key][:, 1], strict=True):
                lost[ranking].append(found.probabilities[found.label] - probability)
    return {ranking: fmean(losses) for ranking, losses in lost.items()}
