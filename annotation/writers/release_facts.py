"""What a release says about itself."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from annotation.questions import Question, question_of
from annotation.writers.shapes import Contents, Line


@dataclass
class Counts:
    """Counts taken from the lines as they are written, so that they cannot disagree with the data."""

    questions: Mapping[str, Question]
    reports: Counter[str] = field(default_factory=Counter)
    # By task, then by split or source.
    labels: defaultdict[str, defaultdict[str, Counter[str]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(Counter))
    )
    label_sources: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, line: Line) -> None:
        self.reports[line["split"]] += 1
        for key, value in line["labels"].items():
            question = self.questions[key]
            self.labels[key][line["split"]].update(question.codes(question.store(value)))
            self.label_sources[key][line["label_sources"][key]] += 1

    def as_dict(self) -> dict[str, Any]:
        return {
            "reports": dict(self.reports),
            "labels": {
                key: {split: dict(labels) for split, labels in splits.items()}
                for key, splits in self.labels.items()
            },
            "label_sources": {key: dict(sources) for key, sources in self.label_sources.items()},
        }


@dataclass(frozen=True, repr=False)
class Facts:
    study: str
    title: str
    name: str
    frozen_at: str
    description: str
    licence: str
    synthetic: bool
    contents: Contents
    selection: dict[str, Any]
    # As in the scheme file.
    tasks: list[dict[str, Any]]
    # {"version", "general", "by_task"}, or None if the study has no guideline.
    guideline: dict[str, Any] | None
    # By task: `n` and the headline statistics.
    agreement: dict[str, dict[str, Any]]
    # Those of `Counts`, and patients, readers, readings and what was left out.
    counts: dict[str, Any]
    # "consensus", "deidentification" (a mode, or None), "sections", "sampling"
    method: dict[str, Any]

    @property
    def questions(self) -> list[Question]:
        """Those whose answers the release holds."""
        return self.contents.asked(map(question_of, self.tasks))

    @property
    def stem(self) -> str:
        return f"{self.study}-{self.name}"
