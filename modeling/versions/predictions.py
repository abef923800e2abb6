"""A version's suggestions for texts. Nothing here stores anything."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from annotation.formats.record import Record, Skipped
from annotation.models import Study
from annotation.reports import storing
from annotation.studies.queries import text_settings
from modeling.core.errors import as_user_errors
from modeling.ml.data import Document
from modeling.models import ModelVersion
from modeling.versions.queries import load

_STORED = ("label", "probabilities", "attention", "evidence")


def suggest(
    version: ModelVersion, documents: Iterable[Document], *, explain: bool
) -> list[dict[str, dict[str, Any]]]:
    """For each document, a suggestion by task key."""
    with as_user_errors():
        predictions = load(version).predict(documents, explain=explain)
    return [{key: prediction.to_json() for key, prediction in tasks.items()} for tasks in predictions]


def suggest_for_storing(
    version: ModelVersion, documents: Mapping[int, Document], *, explain: bool = True
) -> dict[int, dict[str, dict[str, Any]]]:
    """As `suggest`, by text version id, with highlights left as the arrays that the model gave."""
    with as_user_errors():
        predictions = load(version).predict(documents.values(), explain=explain)
    return {
        text_id: {
            key: {name: value for name in _STORED if (value := getattr(prediction, name)) is not None}
            for key, prediction in tasks.items()
        }
        for text_id, tasks in zip(documents, predictions, strict=True)
    }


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
    suggested = iter(suggest(version, documents, explain=explain))
    for record, text in zip(records, texts, strict=True):
        if text is None:
            yield Skipped(record.file, record.row, "de-identification failed, so the report was held back")
        else:
            tasks = {key: {"source": version.source.name, **task} for key, task in next(suggested).items()}
            yield {"id": record.source_id, "text": text.text, "suggestions": tasks}


def _secret(study: Study, record: Record) -> bytes:
    if record.source_patient:
        return storing.patient_secret(storing.patient_lookup(study, record.source_patient))
    return storing.patient_secret(storing.report_lookup(study, record.source_id))
