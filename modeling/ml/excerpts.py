"""Key sentences of the labelled reports, as further examples.

From whole reports alone, a model learns to need everything that usually comes with a finding. Its key
sentence, standing alone, teaches that the finding is enough.
"""

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.dataset import UNLABELLED, Dataset
from modeling.ml.scorers import Scorer
from modeling.ml.vocabulary import Encoded


def excerpts(data: Dataset, guide: Scorer, sentence_starts: Integers) -> Dataset:
    """From each report that lacks a task's commonest label, the sentence with `guide`'s weightiest word.

    As many sentences from reports with the commonest label balance them: those that look most like them.
    For every other task, a sentence has its report's label if that is the commonest, and otherwise none.
    `sentence_starts` are positions in `data.reports`.
    """
    reports, reading = data.reports, guide.read(data.reports)
    ends, owners = np.append(sentence_starts[1:], len(reports.words)), reports.owners[sentence_starts]
    has_several = np.bincount(owners, minlength=len(reports)) > 1
    # A finding that a report lacks is in none of its sentences, but one that it has may be in any of them.
    usual = [data.cases(task).argmax() for task in data.tasks]
    inherited = np.where(data.targets == usual, data.targets, UNLABELLED)
    chosen: dict[int, Integers] = {}
    for task in guide.tasks if has_several.any() else ():
        column, cases, labels = data.tasks.index(task), data.cases(task), np.eye(len(task.labels))
        commonest, truth = int(usual[column]), np.where(has_several, data.targets[:, column], UNLABELLED)
        for label in set(np.flatnonzero(cases).tolist()) - {commonest}:
            direction = np.tile(labels[label] - labels[commonest], (len(reports), 1))
            weights = np.maximum.reduceat(reading.contributions(task, direction).weights, sentence_starts)
            best = _heaviest_of_each(weights, owners)
            key = best[(truth[owners[best]] == label) & (weights[best] > 0)]
            lookalikes = best[truth[owners[best]] == commonest][: len(key)]
            for sentence in [*key.tolist(), *lookalikes.tolist()]:
                targets = chosen.setdefault(sentence, inherited[owners[sentence]].copy())
                targets[column] = truth[owners[sentence]]
    encoded = Encoded(
        [reports.documents[owners[sentence]] for sentence in chosen],
        [reports.words[sentence_starts[sentence] : ends[sentence]] for sentence in chosen],
    )
    return Dataset(data.tasks, encoded, np.array([*chosen.values()], np.int64).reshape(-1, len(data.tasks)))


def _heaviest_of_each(weights: Floats, owners: Integers) -> Integers:
    """Each report's heaviest sentence, the heaviest of all first."""
    order = np.argsort(-weights, kind="stable")
    return order[np.sort(np.unique(owners[order], return_index=True)[1])]
