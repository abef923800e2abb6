"""The baselines that read no word numbers: keyword patterns, ICD codes and the majority label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.data import Document, Task
from modeling.ml.dataset import Dataset
from modeling.ml.rules import Rules, code_pattern, keyword_pattern, plain_code
from modeling.ml.scorers import PlainReading, Reading, Scorer, Stored, log_prior
from modeling.ml.vocabulary import Encoded

Lists = Mapping[str, Sequence[str]]  # by label


def rule_lists(name: str, rules: Rules | None) -> Lists:
    """The lists that the named baseline uses; the majority label uses none."""
    if rules is None or name == "majority":
        return {}
    lists = rules.keywords if name == "keywords" else rules.codes
    return {label: entries for label, entries in lists.items() if entries}


@dataclass
class RuleScorer(Scorer):
    kind = "rules"

    name: str
    tasks: tuple[Task, ...]
    lists: list[Lists]
    unmatched: list[Floats]  # the logits of a report that matches nothing

    @classmethod
    def fit(cls, name: str, data: Dataset, rules: Mapping[str, Rules]) -> Self:
        lists = [rule_lists(name, rules.get(task.key)) for task in data.tasks]
        unmatched = [
            _unmatched(task, listed, data.cases(task)) for task, listed in zip(data.tasks, lists, strict=True)
        ]
        return cls(name, data.tasks, lists, unmatched)

    def _matches(self, entries: Sequence[str], document: Document) -> bool:
        if self.name == "keywords":
            return bool(keyword_pattern(tuple(entries)).search(document.text))
        return any(code_pattern(tuple(entries)).fullmatch(plain_code(code)) for code in document.codes)

    def read(self, reports: Encoded) -> Reading:
        by_task: dict[str, Floats] = {}
        for task, lists, unmatched in zip(self.tasks, self.lists, self.unmatched, strict=True):
            logits = by_task[task.key] = np.tile(unmatched, (len(reports), 1))
            for label, one_hot in zip(task.labels, np.eye(len(task.labels)), strict=True):
                if label in lists:
                    matches = [self._matches(lists[label], document) for document in reports.documents]
                    logits[np.array(matches, bool)] = one_hot
        return PlainReading(by_task)

    def store(self) -> Stored:
        unmatched = [logits.tolist() for logits in self.unmatched]
        return Stored({"name": self.name, "lists": self.lists, "unmatched": unmatched})

    @classmethod
    def restore(cls, tasks: Sequence[Task], stored: Stored) -> Self:
        values = stored.values
        return cls(values["name"], tuple(tasks), values["lists"], list(map(np.array, values["unmatched"])))


def _unmatched(task: Task, lists: Lists, cases: Integers) -> Floats:
    """The label for a report that matches nothing: the commonest one that has no list."""
    if not lists:
        return log_prior(cases)
    commonest = max(range(len(cases)), key=lambda label: (task.labels[label] not in lists, cases[label]))
    return np.asarray(np.eye(len(cases))[commonest])
