"""A rulebook as a model: it predicts, shows its reasons, and is saved like any other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from modeling.ml.arrays import Floats
from modeling.ml.data import Task
from modeling.ml.results import Prediction, Spans
from modeling.ml.rulebook import Rulebook, Verdict
from modeling.ml.scorers import Contributions, Reading, Scorer, Stored
from modeling.ml.vocabulary import Encoded


@dataclass
class PhraseReading(Reading):
    reports: Encoded
    defaults: Mapping[str, str]
    labels: list[dict[str, str]]
    verdicts: Sequence[dict[str, Verdict]] = ()  # where reasons were asked for

    def logits(self, task: Task) -> Floats:
        """One for the rules' label and zero for the others."""
        given = np.array([labels[task.key] for labels in self.labels], dtype=str)
        return np.asarray(given[:, None] == np.array(task.labels), dtype=np.float64)

    def contributions(self, task: Task, direction: Floats) -> Contributions:
        """Each word's part in the answer.

        The bias votes for the default, and deciding words share the change.
        """
        bias = direction @ (np.array(task.labels) == self.defaults[task.key])
        gains = (direction * self.logits(task)).sum(axis=1) - bias
        weights = np.zeros(len(self.reports.words))
        for report in np.flatnonzero(gains).tolist():
            places = self.reports.starts[report] + np.array(self.verdicts[report][task.key].deciding_tokens)
            weights[places] = gains[report] / len(places)
        return Contributions(weights, bias)

    def predictions(self, task: Task, explain: bool, limit: int | None) -> list[Prediction]:
        """The answers in a model's shape: 1 for the label and 0 for the others, with no probability."""
        marks = {given: {label: float(label == given) for label in task.labels} for given in task.labels}
        answers = (labels[task.key] for labels in self.labels)
        predictions = [Prediction(label, marks[label].copy(), 0.0, by_rules=True) for label in answers]
        if explain:
            for prediction, verdicts in zip(predictions, self.verdicts, strict=True):
                prediction.evidence = _evidence(verdicts[task.key], limit)
                prediction.bias = -float(len(prediction.evidence.weights))
        return predictions


@dataclass
class PhraseScorer(Scorer):
    kind = "phrases"
    has_evidence = True

    rulebook: Rulebook
    tasks: tuple[Task, ...]

    def read(self, reports: Encoded) -> PhraseReading:
        rulebook, contexts, texts = self.rulebook, reports.contexts, [each.text for each in reports.documents]
        if not contexts.reasons:
            return PhraseReading(
                reports, rulebook.defaults, [contexts.labels(rulebook, text) for text in texts]
            )
        verdicts = [contexts.verdicts(rulebook, text) for text in texts]
        labels = [{key: verdict.label for key, verdict in each.items()} for each in verdicts]
        return PhraseReading(reports, rulebook.defaults, labels, verdicts)

    def store(self) -> Stored:
        return Stored(self.rulebook.only(task.key for task in self.tasks).to_json())

    @classmethod
    def restore(cls, tasks: Sequence[Task], stored: Stored) -> Self:
        return cls(Rulebook.from_json(stored.values), tuple(tasks))


def _evidence(verdict: Verdict, limit: int | None) -> Spans:
    """The mentions that decided the label, each with its cues. If none counts, those that were set aside."""
    matches = verdict.matches
    deciding = [match for match in matches if match.label == verdict.label]
    stretches: list[list[int]] = []
    for start, end in sorted((match.shown_start, match.shown_end) for match in deciding or matches):
        if stretches and start < stretches[-1][1]:
            stretches[-1][1] = max(stretches[-1][1], end)
        else:
            stretches.append([start, end])
    edges = np.array(stretches[:limit], np.int32).reshape(-1, 2)
    return Spans(edges[:, 0], edges[:, 1], np.ones(len(edges)))
