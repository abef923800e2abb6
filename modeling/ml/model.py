"""A trained model: per task, a calibrated blend of scorers, with the baselines that it was compared with."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from modeling.ml.arrays import Floats, softmax
from modeling.ml.contexts import Contexts
from modeling.ml.data import Document, Example, Progress, Task
from modeling.ml.dataset import UNLABELLED, check_labels, label_numbers
from modeling.ml.errors import ModelError
from modeling.ml.explanations import attention_spans, evidence_spans
from modeling.ml.phrase_scorer import PhraseReading, PhraseScorer
from modeling.ml.predictor import Choices, Predictor, Reports, Trainable, TrainingData
from modeling.ml.presets import PHRASES
from modeling.ml.results import Prediction, Score, Summary
from modeling.ml.scorers import Contributions, Reading, Scorer
from modeling.ml.scoring import score
from modeling.ml.settings import Settings
from modeling.ml.vocabulary import RESERVED, Encoded, Vocabulary

EVIDENCE_LIMIT = 20
CERTAIN = 1000.0  # the weight of uncalibrated rules, at which their label gets exactly 1 and the others 0
_CHUNK_REPORTS = 256
_CHUNK_CHARACTERS = 300_000


@dataclass(frozen=True)
class Head:
    task: Task
    learnt: Task  # with only the labels that training saw; the others get no probability
    served: str
    blends: dict[str, dict[str, float]]  # each candidate's and baseline's weights on the fitted models
    biases: Mapping[str, Sequence[float]] = field(default_factory=dict)  # by candidate, for each learnt label

    @property
    def by_rules(self) -> bool:
        return self.labels_only(self.served)

    def labels_only(self, candidate: str) -> bool:
        """Whether the candidate only marks a label, as rules do, and has no probabilities."""
        return self.blends[candidate] == {candidate: CERTAIN}

    def bias(self, candidate: str) -> Floats:
        return np.array(self.biases.get(candidate) or [0.0] * len(self.learnt.labels))

    def widen(self, probabilities: Floats) -> Floats:
        widened = np.zeros((len(probabilities), len(self.task.labels)))
        widened[:, [self.task.labels.index(label) for label in self.learnt.labels]] = probabilities
        return widened


@dataclass(repr=False, eq=False)
class Classifier(Predictor):
    vocabulary: Vocabulary
    scorers: dict[str, list[Scorer]]
    heads: dict[str, Head]
    # Whether evidence shades a negation with its cue. Models of release 1.0 keep the evidence that they gave.
    whole_negations: bool = field(default=True, kw_only=True)

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The tasks that it answers."""
        return tuple(head.task for head in self.heads.values())

    @property
    def names(self) -> list[str]:
        """Every candidate and baseline that it holds, for any task."""
        return list(dict.fromkeys(name for head in self.heads.values() for name in head.blends))

    @property
    def words(self) -> tuple[str, ...]:
        """Every word that it took from reports, commonest first."""
        return self.vocabulary.words[len(RESERVED) :]

    def scorer(self, name: str, head: Head) -> Scorer:
        return next(
            each for each in self.scorers[name] if any(task.key == head.task.key for task in each.tasks)
        )

    def labels_only(self, key: str, name: str | None = None) -> bool:
        """Whether a task's served or named model gives no probabilities, so its rows only mark a label."""
        return self.heads[key].labels_only(name or self.heads[key].served)

    def members(self, key: str) -> list[str]:
        return list(dict.fromkeys([self.heads[key].served, *self.heads[key].blends]))

    def choices(self, reports: Reports, *, model: str | None = None) -> dict[str, Choices]:
        return {
            key: Choices(
                self.heads[key].task, rows.argmax(axis=1), None if self.labels_only(key, model) else rows
            )
            for key, rows in self.probabilities(reports, model=model).items()
        }

    def attention_from(self, head: Head) -> str | None:
        if head.by_rules:
            return None
        members = (name for blend in head.blends.values() for name in blend)
        return next((name for name in members if self.scorer(name, head).has_attention), None)

    def evidence_from(self, head: Head) -> str | None:
        exact = all(self.scorer(name, head).has_evidence for name in head.blends[head.served])
        return head.served if exact else None

    def _passes(self, reports: Iterable[str | Document], *, explain: bool = False) -> Iterator["_Pass"]:
        if isinstance(reports, str):
            raise ModelError("Give a list of texts, even for a single report.")
        rules = self.scorers.get(PHRASES, ())
        rulebook = next((each.rulebook for each in rules if isinstance(each, PhraseScorer)), None)
        for chunk in _chunks(reports):
            if self.scorers.keys() == {PHRASES}:  # The rules read the text, and need no word numbers.
                encoded = Encoded(chunk, [np.empty(0, np.int32)] * len(chunk))
            else:
                encoded = self.vocabulary.encode(chunk, places=explain)
            yield _Pass(self, replace(encoded, contexts=Contexts(rulebook, reasons=explain)))

    def predict(
        self,
        reports: Iterable[str | Document],
        *,
        explain: bool = False,
        evidence_limit: int | None = EVIDENCE_LIMIT,
    ) -> list[dict[str, Prediction]]:
        """For each report, a prediction by task key."""
        results: list[dict[str, Prediction]] = []
        for each in self._passes(reports, explain=explain):
            by_task = [each.predict(head, explain, evidence_limit) for head in self.heads.values()]
            results += [dict(zip(self.heads, row, strict=True)) for row in zip(*by_task, strict=True)]
        return results

    def probabilities(
        self, reports: Iterable[str | Document], *, model: str | None = None
    ) -> dict[str, Floats]:
        """By task key, a row for each report and a column for each of the task's labels.

        `model` names a candidate or baseline in place of the served one; tasks without it are left out.
        """
        heads = [head for head in self.heads.values() if model is None or model in head.blends]
        rows: dict[str, list[Floats]] = {
            head.task.key: [np.empty((0, len(head.task.labels)))] for head in heads
        }
        for each in self._passes(reports):
            for head in heads:
                rows[head.task.key].append(each.probabilities(head, model or head.served))
        return {key: np.concatenate(parts) for key, parts in rows.items()}

    def score(self, examples: Sequence[Example], *, model: str | None = None) -> dict[str, Score]:
        """By task key, the score on the examples that have a label for the task."""
        check_labels(self.tasks, examples)
        scores = {}
        for key, probabilities in self.probabilities(examples, model=model).items():
            task = self.heads[key].task
            truth = label_numbers(task, examples)
            known = truth != UNLABELLED
            scores[key] = score(truth[known], probabilities[known].argmax(axis=1), task.labels)
        return scores


@dataclass(repr=False, eq=False)
class Model(Classifier, Trainable):
    """A classifier with the record of its training."""

    summary: Summary

    # These three import late, since the learning libraries are slow to load and the rules need none of them.
    @classmethod
    def fit(cls, data: TrainingData, settings: Settings, progress: Progress) -> "Model":
        from modeling.ml.training import train

        return train(
            data.tasks,
            data.train,
            data.dev,
            data.corpus,
            settings,
            progress,
            embeddings=data.embeddings,
            machine_labels=data.machine_labels,
        )

    def save(self) -> bytes:
        from modeling.ml import files

        return files.dump(self)

    @classmethod
    def load(cls, content: bytes) -> "Model":
        from modeling.ml import files

        return files.load(content)

    def suggest(
        self, reports: Iterable[str | Document], *, explain: bool = False
    ) -> list[dict[str, Prediction]]:
        """What readers may see. Where a model has not earned that, the rules answer or nothing does."""
        shows = {key: self.summary.tasks[key].shows for key in self.heads}
        heads = {
            key: replace(head, served=PHRASES) if shows[key] == "rules" else head
            for key, head in self.heads.items()
            if shows[key] != "nothing"
        }
        return (
            replace(self, heads=heads).predict(reports, explain=explain) if heads else [{} for _ in reports]
        )


def _chunks(reports: Iterable[str | Document]) -> Iterator[list[Document]]:
    chunk: list[Document] = []
    characters = 0
    for report in reports:
        chunk.append(Document(text=report) if isinstance(report, str) else report)
        characters += len(chunk[-1].text)
        if len(chunk) == _CHUNK_REPORTS or characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


class _Pass:
    """A chunk of reports, read at most once by each scorer."""

    def __init__(self, classifier: Classifier, reports: Encoded) -> None:
        self.classifier, self.reports = classifier, reports
        self._readings: dict[int, Reading] = {}

    def reading(self, name: str, head: Head) -> Reading:
        scorer = self.classifier.scorer(name, head)
        if id(scorer) not in self._readings:
            self._readings[id(scorer)] = scorer.read(self.reports)
        return self._readings[id(scorer)]

    def logits(self, head: Head, candidate: str) -> Floats:
        parts = [
            weight * self.reading(name, head).logits(head.learnt).astype(np.float64)
            for name, weight in head.blends[candidate].items()
        ]
        return np.asarray(np.sum(parts, axis=0) + head.bias(candidate))

    def probabilities(self, head: Head, candidate: str) -> Floats:
        if candidate == PHRASES:  # The rules may give a label that training never saw.
            return self.reading(PHRASES, head).logits(head.task)
        return head.widen(softmax(self.logits(head, candidate)))

    def predict(self, head: Head, explain: bool, evidence_limit: int | None) -> list[Prediction]:
        if head.by_rules and isinstance(reading := self.reading(head.served, head), PhraseReading):
            return reading.predictions(head.task, explain, evidence_limit)
        logits, labels = self.logits(head, head.served), head.learnt.labels
        best = logits.argmax(axis=1)
        # Adding one number to every logit changes nothing, so a label is measured against their mean.
        direction = np.eye(len(labels))[best] - 1 / len(labels)
        predictions = [
            Prediction(
                labels[label],
                dict(zip(head.task.labels, probabilities, strict=True)),
                logit,
                by_rules=head.by_rules,
            )
            for label, probabilities, logit in zip(
                best.tolist(),
                head.widen(softmax(logits)).tolist(),
                (logits * direction).sum(axis=1).tolist(),
                strict=True,
            )
        ]
        if explain and (source := self.classifier.attention_from(head)):
            weights = self.reading(source, head).attention(head.learnt)
            spans = attention_spans(self.reports, weights, self.classifier.vocabulary)
            for prediction, attention in zip(predictions, spans, strict=True):
                prediction.attention = attention
        if explain and self.classifier.evidence_from(head):
            parts = [
                (weight, self.reading(name, head).contributions(head.learnt, direction))
                for name, weight in head.blends[head.served].items()
            ]
            parts.append(
                (1.0, Contributions(np.zeros(len(self.reports.words)), direction @ head.bias(head.served)))
            )
            found = evidence_spans(
                self.reports,
                parts,
                self.classifier.vocabulary,
                evidence_limit,
                whole_negations=self.classifier.whole_negations,
            )
            for prediction, evidence in zip(predictions, found, strict=True):
                prediction.evidence, prediction.bias, prediction.rest = evidence
        return predictions
