"""A model that answers elsewhere, and is known here by the suggestions stored under its name."""

from collections.abc import Mapping
from typing import Any

from annotation.core.chunks import chunked
from annotation.models import SuggestionSource
from annotation.questions.targets import by_target
from annotation.reading.suggestions import unpack
from modeling.core.examples import tasks_of
from modeling.ml.data import Document, Task
from modeling.ml.predictor import Predictor, Reports
from modeling.ml.results import Prediction


class StoredModel(Predictor):
    """A model made of stored suggestions. It finds a report by `Document.text_id`, and knows no other."""

    def __init__(self, source: SuggestionSource) -> None:
        self.source = source

    @property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(tasks_of(self.source.study))

    def predict(self, reports: Reports, *, explain: bool = False) -> list[dict[str, Prediction]]:
        text_ids = [report.text_id if isinstance(report, Document) else None for report in reports]
        stored = {
            suggestion.text_version_id: self._predictions(unpack(suggestion))
            for chunk in chunked(filter(None, text_ids))
            for suggestion in self.source.suggestions.filter(text_version__in=chunk)
        }
        return [stored.get(text_id or 0, {}) for text_id in text_ids]

    def _predictions(self, suggested: Mapping[str, Mapping[str, Any]]) -> dict[str, Prediction]:
        return {
            key: Prediction(answer["label"], answer.get("probabilities", {}), logit=0.0)
            for key, answer in by_target(self.source.study.questions, suggested).items()
        }
