"""Cross-validation folds that keep each patient, and each text, on one side."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from modeling.ml.arrays import Integers
from modeling.ml.data import Example, Task
from modeling.ml.dataset import label_numbers


def linked_groups(examples: Sequence[Example]) -> Integers:
    """A group number for each example. Patients who share a text are one group."""
    if not examples:
        return np.empty(0, np.int64)
    patients = np.unique([example.group for example in examples], return_inverse=True)[1]
    texts = np.unique([example.digest for example in examples], return_inverse=True)[1] + len(examples)
    links = coo_array((np.ones(len(examples)), (patients, texts)), shape=(2 * len(examples),) * 2)
    components = connected_components(links, directed=False)[1]
    return np.unique(components[patients], return_inverse=True)[1]


def assign_folds(tasks: Sequence[Task], examples: Sequence[Example], folds: int, seed: int) -> Integers:
    """A fold for each example, with every task's labels spread as evenly as the groups allow.

    Groups that hold rare labels are placed first, each in the fold that has least of what it brings.
    """
    groups = linked_groups(examples)
    columns = [
        label_numbers(task, examples) == number for task in tasks for number in range(len(task.labels))
    ]
    shares = np.zeros((groups.max() + 1, len(columns) + 1))
    np.add.at(shares, groups, np.stack([*columns, np.ones(len(examples))], axis=1))
    shares /= np.maximum(shares.sum(axis=0), 1)

    shuffled = np.random.default_rng(seed).permutation(len(shares))
    held = np.zeros((folds, shares.shape[1]))
    fold_of = np.zeros(len(shares), np.int64)
    for group in shuffled[np.argsort(-shares[shuffled].max(axis=1), kind="stable")]:
        fold_of[group] = np.argmin(held @ shares[group])
        held[fold_of[group]] += shares[group]
    return fold_of[groups]


def share_of_patients(examples: Sequence[Example], share: float, seed: int) -> list[Example]:
    """The reports of a random share of the patients. With one seed, a larger share contains a smaller."""
    groups = linked_groups(examples)
    ranks = np.random.default_rng(seed).permutation(groups.max() + 1)
    return [examples[row] for row in np.flatnonzero(ranks[groups] < share * len(ranks)).tolist()]
