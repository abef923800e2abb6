"""Labelled reports made ready for fitting."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.data import Example, Task
from modeling.ml.errors import ModelError
from modeling.ml.settings import MIN_TRAIN_REPORTS
from modeling.ml.vocabulary import Encoded, Vocabulary

UNLABELLED = -1


@dataclass(frozen=True, repr=False)
class Dataset:
    tasks: tuple[Task, ...]
    reports: Encoded
    targets: Integers  # a row for each report and a column for each task

    @classmethod
    def build(cls, tasks: Sequence[Task], examples: Sequence[Example], vocabulary: Vocabulary) -> Self:
        return cls.of(tasks, examples, vocabulary.encode(examples))

    @classmethod
    def of(cls, tasks: Sequence[Task], examples: Sequence[Example], encoded: Encoded) -> Self:
        return cls(tuple(tasks), encoded, np.stack([label_numbers(task, examples) for task in tasks], axis=1))

    def __len__(self) -> int:
        return len(self.reports)

    def take(self, chosen: Integers) -> Self:
        return type(self)(self.tasks, self.reports.take(chosen), self.targets[chosen])

    def joined(self, other: Self) -> Self:
        ours, theirs = self.reports, other.reports
        reports = Encoded([*ours.documents, *theirs.documents], [*ours.rows, *theirs.rows])
        return type(self)(self.tasks, reports, np.concatenate([self.targets, other.targets]))

    def only(self, tasks: Sequence[Task]) -> Self:
        """These tasks, and the reports that have a label for any of them."""
        targets = self.targets[:, [self.tasks.index(task) for task in tasks]]
        narrowed = type(self)(tuple(tasks), self.reports, targets)
        return narrowed.take(np.flatnonzero((targets != UNLABELLED).any(axis=1)))

    def labelled(self, task: Task) -> tuple[Integers, Integers]:
        """The reports that have a label for the task, and those labels."""
        column = self.targets[:, self.tasks.index(task)]
        rows = np.flatnonzero(column != UNLABELLED)
        return rows, column[rows]

    def cases(self, task: Task) -> Integers:
        return np.bincount(self.labelled(task)[1], minlength=len(task.labels))


def label_numbers(task: Task, examples: Sequence[Example]) -> Integers:
    numbers: dict[str | None, int] = {label: number for number, label in enumerate(task.labels)}
    return np.array([numbers.get(example.labels.get(task.key), UNLABELLED) for example in examples], np.int64)


def check_labels(tasks: Sequence[Task], examples: Iterable[Example]) -> None:
    for example in examples:
        for task in tasks:
            label = example.labels.get(task.key)
            if label is not None and label not in task.labels:
                raise ModelError(
                    f"Question {task.key} has no label {label!r}. Its labels are {', '.join(task.labels)}."
                )


def distinct(examples: Iterable[Example], *, without: Iterable[Example] = ()) -> list[Example]:
    """One example for each text, whatever order they came in.

    Where copies differ on a task the commonest label counts, and a tie leaves the task unlabelled.
    """
    taken = {example.digest for example in without}
    copies = defaultdict(list)
    for example in examples:
        if example.labels:
            copies[example.digest].append(example)
    return [_merged(copies[digest]) for digest in sorted(copies) if digest not in taken]


def _merged(copies: list[Example]) -> Example:
    if len(copies) == 1:
        return copies[0]
    labels = {}
    for key in sorted({key for copy in copies for key in copy.labels}):
        (label, votes), *others = Counter(c.labels[key] for c in copies if key in c.labels).most_common(2)
        if not others or others[0][1] < votes:
            labels[key] = label
    return replace(min(copies, key=lambda copy: (copy.group, copy.text, copy.codes)), labels=labels)


def trainable(tasks: Sequence[Task], examples: Sequence[Example]) -> tuple[list[Task], dict[str, str]]:
    """The tasks that can be learnt, each with only the labels seen; and for the others, why not."""
    ready, skipped = [], {}
    for task in tasks:
        cases = Counter(example.labels[task.key] for example in examples if task.key in example.labels)
        if cases.total() < MIN_TRAIN_REPORTS:
            skipped[task.key] = (
                f"Question {task.key} needs final labels on at least {MIN_TRAIN_REPORTS} different training "
                f"reports and has {cases.total()}: label {MIN_TRAIN_REPORTS - cases.total()} more."
            )
        elif len(cases) < 2:
            skipped[task.key] = (
                f"Question {task.key} needs at least 2 different labels, and every training report has the "
                f"label {next(iter(cases))}."
            )
        else:
            ready.append(Task(task.key, tuple(label for label in task.labels if label in cases)))
    return ready, skipped


def class_weights(cases: Integers) -> Floats:
    """The inverse square root of frequency, scaled so that the average report weighs one."""
    weights = np.maximum(cases, 1) ** -0.5
    return np.asarray(weights * max(cases.sum(), 1) / max((weights * cases).sum(), 1))


def fingerprint(*splits: Iterable[Example]) -> str:
    rows = [sorted((e.digest, e.group, sorted(e.labels.items())) for e in split) for split in splits]
    return hashlib.sha256(json.dumps(rows).encode("utf-8")).hexdigest()
