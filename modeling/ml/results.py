"""What the library gives back."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from modeling.ml.arrays import Floats, Integers

Shows = Literal["model", "rules", "nothing"]


@dataclass(frozen=True, slots=True, eq=False)
class Spans:
    """Weighted stretches of a text, in code points."""

    starts: Integers
    ends: Integers
    weights: Floats

    def __len__(self) -> int:
        return len(self.weights)

    def __iter__(self) -> Iterator[tuple[int, int, float]]:
        return zip(self.starts.tolist(), self.ends.tolist(), self.weights.tolist(), strict=True)

    def to_json(self) -> list[dict[str, float]]:
        return [{"start": start, "end": end, "weight": round(weight, 4)} for start, end, weight in self]


@dataclass(slots=True, eq=False)
class Prediction:
    """One task's answer for one report. `logit` is the suggested label's, less the mean of all labels'.

    With evidence, `bias + evidence.weights.sum() + rest == logit`, where `rest` sums the phrases left out.
    """

    label: str
    probabilities: dict[str, float]
    logit: float
    attention: Spans | None = None  # in the text's order
    evidence: Spans | None = None  # strongest first, whatever the sign; phrases do not overlap
    bias: float = 0.0
    rest: float = 0.0
    by_rules: bool = False  # if so, the probabilities only mark the label with a 1, and are not to be shown

    def to_json(self) -> dict[str, Any]:
        shown: dict[str, Any] = {"label": self.label, "probabilities": self.probabilities}
        if self.by_rules:
            shown["by_rules"] = True
        if self.attention is not None:
            shown["attention"] = self.attention.to_json()
        if self.evidence is not None:
            shown["evidence"] = self.evidence.to_json()
        return shown


@dataclass(frozen=True)
class Score:
    """A figure is None where it is undefined, as F1 is for a label that neither occurs nor is predicted."""

    n: int
    accuracy: float | None
    macro_f1: float | None
    f1: Mapping[str, float | None]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class TaskSummary:
    model: str  # the candidate that is served
    chosen_by: str  # "dev" or "cross-validation"
    train_cases: Mapping[str, int]  # distinct texts, by label
    dev: Score
    others: Mapping[str, Score]  # on dev: the other candidates and the baselines
    selection: Mapping[str, Mapping[str, float]]  # the macro F1 and log loss that the candidates competed on
    attention_from: str | None
    evidence_from: str | None
    notes: tuple[str, ...] = ()
    shows: Shows = "model"  # what readers may be shown
    reason: str = ""  # why, in whole sentences; release 1.0 gave none

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        parsed = {
            "dev": Score(**values["dev"]),
            "others": {name: Score(**score) for name, score in values["others"].items()},
            "notes": tuple(values["notes"]),
        }
        return cls(**{**values, **parsed})


@dataclass(frozen=True)
class Summary:
    """The record of one training."""

    settings: Mapping[str, Any]
    fingerprint: str  # of the train and dev texts, patients and labels
    libraries: Mapping[str, str]
    device: str
    train_reports: int  # distinct texts
    dev_reports: int
    corpus_reports: int
    words: int
    has_patient_ids: bool
    tasks: Mapping[str, TaskSummary]
    skipped: Mapping[str, str] = field(default_factory=dict)  # why, for each task left out

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        tasks = {key: TaskSummary.from_json(task) for key, task in values["tasks"].items()}
        return cls(**{**values, "tasks": tasks})
