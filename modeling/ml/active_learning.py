"""Choosing the unlabelled reports that a model would learn most from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from annotation.text import likeness
from modeling.ml.arrays import Floats
from modeling.ml.data import Document, Example, Progress, Task, silent
from modeling.ml.model import Classifier
from modeling.ml.rulebook import Rulebook
from modeling.ml.settings import Settings
from modeling.ml.training import shortfall, train

QUICK_MODEL = "context-linear"
# On its turn, a label takes from its closest few calls the one that the other labels doubt most.
_SHORTLIST = 5
# Added to a label's cases, so that a label seen once does not take every turn.
_PRIOR_CASES = 10


def quick_model(
    tasks: Sequence[Task],
    labelled: Sequence[Example],
    dev: Sequence[Example],
    progress: Progress = silent,
    *,
    rulebook: Rulebook | None = None,
) -> Classifier | None:
    """A model that takes seconds to fit, or None while no task has rules or can be learnt."""
    settings = Settings(model=QUICK_MODEL, baselines=(), rulebook=rulebook or Rulebook())
    if shortfall(tasks, labelled, settings):
        return None
    return train(tasks, labelled, dev, None, settings, progress)


def choose(
    tasks: Sequence[Task],
    candidates: Sequence[Document],
    probabilities: Mapping[str, Floats],
    labelled: Sequence[Example],
    taken: Iterable[Document],
    size: int,
    seed: int,
) -> list[int]:
    """The places of up to `size` candidates, none nearly a copy of another or of a report already `taken`.

    Labels take turns to pick a close call of their own, a rare label more often than a common one.
    `probabilities` are as `Classifier.probabilities` gives them. With none, the choice is at random.
    """
    order = np.random.default_rng(seed).permutation(len(candidates))  # This also settles ties.
    closeness, rarity = _close_calls(tasks, probabilities, labelled, len(candidates))
    closeness = closeness[:, order]
    overall = rarity @ closeness
    left, turns, seen = np.ones(len(order), bool), np.zeros(len(rarity)), _Seen(taken)
    rankings = np.argsort(-closeness, axis=1, kind="stable")
    chosen: list[int] = []
    while len(chosen) < size and left.any():
        label = np.argmax(rarity / (turns + 0.5))
        shortlist = rankings[label][left[rankings[label]]][:_SHORTLIST]
        pick = shortlist[overall[shortlist].argmax()]
        left[pick] = False
        if seen.add_if_new(candidates[order[pick]].text):
            chosen.append(int(order[pick]))
            turns[label] += 1
    return chosen


def _close_calls(
    tasks: Sequence[Task], probabilities: Mapping[str, Floats], labelled: Sequence[Example], reports: int
) -> tuple[Floats, Floats]:
    """For each label, a row that is 1 where it ties with its best rival and 0 where the model is sure.

    A task's commonest label needs no row, since its close calls are those of the others.
    """
    rows, rarity = [], []
    for task in tasks:
        if (found := probabilities.get(task.key)) is None:
            continue
        cases = Counter(example.labels.get(task.key) for example in labelled)
        by_cases = sorted(enumerate(task.labels), key=lambda label: -cases[label[1]])
        for column, label in by_cases[1:]:
            own, rival = found[:, column], np.delete(found, column, axis=1).max(axis=1)
            if own.any():
                rows.append(2 * np.minimum(own, rival) / (own + rival))
                rarity.append(1 / (cases[label] + _PRIOR_CASES))
    return (np.array(rows), np.array(rarity)) if rows else (np.zeros((1, reports)), np.ones(1))


class _Seen:
    """Texts that readers have had or will have, indexed by the hashes of their sketches."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._earlier = [likeness.pack(likeness.sketch(document.text)) for document in documents]
        hashes = np.frombuffer(b"".join(self._earlier), "<u4")
        owners = np.repeat(np.arange(len(self._earlier)), [len(packed) // 4 for packed in self._earlier])
        order = np.argsort(hashes)
        self._hashes, self._owners = hashes[order], owners[order]
        self._added: list[likeness.Sketch] = []

    def add_if_new(self, text: str) -> bool:
        sketch = likeness.sketch(text)
        if likeness.first_near_duplicate(sketch, enumerate(self._rivals(sketch))):
            return False
        self._added.append(sketch)
        return True

    def _rivals(self, sketch: likeness.Sketch) -> Iterator[likeness.Sketch]:
        yield from self._added
        hashes = np.fromiter(sketch, "<u4")
        starts, ends = self._hashes.searchsorted(hashes, "left"), self._hashes.searchsorted(hashes, "right")
        # A near-copy lacks at most a fifth of the hashes, so the rarest fifth and one more will find it.
        rarest = np.argsort(ends - starts)[: round((1 - likeness.NEAR_DUPLICATE) * len(hashes)) + 1]
        owners = np.concatenate([self._owners[starts[each] : ends[each]] for each in rarest])
        for owner in np.unique(owners).tolist():
            yield likeness.unpack(self._earlier[owner])
