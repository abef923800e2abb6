"""A version's suggestions for texts. Nothing here stores anything."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from annotation import audit
from annotation.core.errors import Invalid
from annotation.core.permissions import Actor, require_role
from annotation.formats import limits
from annotation.formats.record import Record, Skipped
from annotation.models import Role, Study, SuggestionSource
from annotation.questions.targets import by_question
from annotation.reports import storing
from annotation.studies.queries import text_settings
from modeling.core.errors import as_user_errors
from modeling.ml.data import Document
from modeling.models import ModelVersion
from modeling.versions.kinds import kind_of
from modeling.versions.queries import load, version_to_use

if TYPE_CHECKING:
    from modeling.ml.results import Prediction

_STORED = ("label", "probabilities", "by_rules", "attention", "evidence")
# By text version id, and then by task key.
Answers = dict[int, dict[str, Mapping[str, Any]]]


def suggest_for_storing(version: ModelVersion, documents: Mapping[int, Document]) -> Answers:
    """What readers may be shown, with highlights left as the arrays that the model gave."""
    with as_user_errors():
        predictions = load(version).suggest(documents.values(), explain=True)
    questions, targets = version.study.questions, version.study.targets
    return {
        # The highlights of several ticks are joined, for which they must be lists.
        text_id: by_question(
            questions,
            {
                key: each.to_json() if targets[key].tick else _stored(each)
                for key, each in tasks.items()
                if key in targets
            },
        )
        for text_id, tasks in zip(documents, predictions, strict=True)
    }


def classify(source: SuggestionSource, documents: Mapping[int, Document]) -> Answers:
    """The model's answer to each of its targets, whether or not readers may be shown it."""
    with as_user_errors():
        return _by_text(documents, kind_of(source).predictor().predict(documents.values()))


def _by_text(text_ids: Iterable[int], predictions: Sequence[Mapping[str, "Prediction"]]) -> Answers:
    return {
        text_id: {key: _stored(prediction) for key, prediction in tasks.items()}
        for text_id, tasks in zip(text_ids, predictions, strict=True)
    }


def _stored(prediction: "Prediction") -> dict[str, Any]:
    values = {name: getattr(prediction, name) for name in _STORED}
    return {name: value for name, value in values.items() if value is not None and value is not False}


def predict_records(
    study: Study, version: ModelVersion, records: Sequence[Record], *, explain: bool
) -> Iterator[dict[str, Any] | Skipped]:
    """A line of `overread predict` for each record, whose text is prepared just as an import would."""
    settings = text_settings(study)
    texts = [storing.prepare(storing.TextJob(record, settings, _secret(study, record))) for record in records]
    documents = [
        Document(text=text.text, codes=record.icd_codes)
        for record, text in zip(records, texts, strict=True)
        if text
    ]
    with as_user_errors():
        predictions = iter(load(version).predict(documents, explain=explain))
    marks = {key: {"withheld": True} for key in version.withheld}
    for record, text in zip(records, texts, strict=True):
        if text is None:
            yield Skipped(record.file, record.row, "de-identification failed, so the report was held back")
        else:
            answers = {
                key: {**each.to_json(), **marks.get(key, {})} for key, each in next(predictions).items()
            }
            joined = by_question(study.questions, answers)
            tasks = {key: {"source": version.source.name, **each} for key, each in joined.items()}
            yield {"id": record.source_id, "text": text.text, "suggestions": tasks}


def predict_posted(
    *, actor: Actor, study: Study, records: Sequence[Record], model: str | None, explain: bool
) -> list[dict[str, Any] | Skipped]:
    """For leads alone, since the de-identified text gives away the listed names and the date shifts."""
    require_role(actor, study, Role.LEAD)
    if sum(len(record.text) for record in records) > limits.REPORT_CHARACTERS:
        raise Invalid(f"Send at most {limits.REPORT_CHARACTERS:,} characters of text at a time.", "reports")
    version = version_to_use(study, model)
    lines = list(predict_records(study, version, records, explain=explain)) if records else []
    audit.record(actor, "model.predicted", study, source=version.source_id, texts=len(records))
    return lines


def _secret(study: Study, record: Record) -> bytes:
    if record.source_patient:
        return storing.patient_secret(storing.patient_lookup(study, record.source_patient))
    return storing.patient_secret(storing.report_lookup(study, record.source_id))
