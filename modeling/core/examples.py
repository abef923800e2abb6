"""The study's reports and final labels, as the learning library takes them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from django.db.models import BooleanField, Exists, ExpressionWrapper, Max, OuterRef, Q, QuerySet

from annotation.core.bulk import among, id_chunks
from annotation.core.chunks import chunked
from annotation.core.errors import NotFound
from annotation.models import FinalLabel, ModelReading, Split, Study, TextVersion
from annotation.questions import question_of
from annotation.questions.base import titles_with_keys
from annotation.questions.targets import NO, YES, Target, targets_of
from annotation.reading.answers import final_labels
from modeling.ml.data import Document, Example, Task

# By text version id, and then by task key.
Labels = Mapping[int, Mapping[str, str]]
CHUNK = 500
NOTHING_TO_CLASSIFY = "No question of this study has labels. Numbers and texts are left to language models."


def tasks_of(study: Study) -> list[Task]:
    return [Task(key, tuple(task.names)) for key, task in study.targets.items()]


def as_choices(task: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """A task of a scheme as one for each of its targets. A label's phrases argue for its tick."""
    labels = {label["code"]: label for label in task["labels"]}
    return [
        {
            "key": target.key,
            "title": target.title,
            "ordinal": False,
            "labels": [
                {"code": NO, "name": target.names[NO]},
                {**labels[target.tick], "code": YES, "name": target.names[YES]},
            ],
        }
        if target.tick
        else task
        for target in targets_of(question_of(task))
    ]


def target_named(study: Study, key: str = "") -> Target:
    """With no key, the first."""
    targets = study.targets
    if not targets:
        raise NotFound(NOTHING_TO_CLASSIFY)
    if key and key not in targets:
        raise NotFound(f"Models answer no such question. They answer: {titles_with_keys(targets.values())}.")
    return targets[key or next(iter(targets))]


def usable_texts(study: Study) -> QuerySet[TextVersion]:
    return _usable(TextVersion.objects.filter(report__study=study))


def still_usable(text_ids: Sequence[int]) -> QuerySet[TextVersion]:
    """The texts among these that may still be used. Filtering by study too would make SQLite scan it all."""
    return _usable(TextVersion.objects.filter(pk__in=among(text_ids)))


def _usable(texts: QuerySet[TextVersion]) -> QuerySet[TextVersion]:
    return texts.filter(report__hidden=False, report__excluded=False).exclude(text="")  # Blanked by a mend.


def unlabelled_train_texts(study: Study) -> QuerySet[TextVersion]:
    labelled = Exists(final_labels(study).filter(report=OuterRef("report")))
    return usable_texts(study).filter(~labelled, current=True, report__patient__split=Split.TRAIN)


def last_report_id(study: Study) -> int:
    return study.reports.aggregate(last=Max("pk"))["last"] or 0


def _read_by_a_model() -> Exists:
    readings = ModelReading.objects.exclude(outcome=ModelReading.Outcome.UNANSWERED)
    return Exists(readings.filter(round__report=OuterRef("report")))


def scorable_labels(study: Study) -> QuerySet[FinalLabel]:
    """The final labels that may score a model: none of a report that had a model as its second reader.

    Leaving out only those that it agreed with would keep just the hard reports.
    """
    return (
        final_labels(study).exclude(_read_by_a_model()) if study.second_reader_since else final_labels(study)
    )


def labels_in(study: Study, split: str, *, to_score: bool = False) -> Labels:
    """The final labels on the served texts of one split."""
    rows = (scorable_labels(study) if to_score else final_labels(study)).filter(
        report__patient__split=split, report__hidden=False, report__text_versions__current=True
    )
    labels: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for text_id, key, label in rows.order_by("report", "task").values_list(
        "report__text_versions", "task__key", "label"
    ):
        for target in study.scheme[key].targets if key in study.scheme else ():
            labels[text_id][target.key] = target.code_in(label)
    return dict(labels)


def examples_by_text(labels: Labels, split: str) -> dict[int, Example]:
    """By text version id, in the order of `labels`. Texts of other splits are left out."""
    found = {}
    for chunk in chunked(labels, CHUNK):
        texts = still_usable(chunk).filter(report__patient__split=split)
        unscored = set(texts.filter(_read_by_a_model()).values_list("pk", flat=True))
        for text_id, public_id, fields in _rows(texts):
            scorable = text_id not in unscored
            found[text_id] = Example(**fields, labels=labels[text_id], id=public_id, scorable=scorable)
    return {text_id: found[text_id] for text_id in labels if text_id in found}


def examples_in(study: Study, split: str) -> list[Example]:
    return list(examples_by_text(labels_in(study, split), split).values())


def examples_to_score(study: Study, split: str, unseen: Collection[str] = ()) -> dict[int, Example]:
    """By text version id. Dev is joined by the train labels of the tasks that a model has never seen."""
    examples = examples_by_text(labels_in(study, split), split)
    if split == Split.DEV and unseen:
        kept = {
            text_id: {key: label for key, label in labels.items() if key in unseen}
            for text_id, labels in labels_in(study, Split.TRAIN, to_score=True).items()
        }
        examples |= examples_by_text(
            {text_id: labels for text_id, labels in kept.items() if labels}, Split.TRAIN
        )
    return examples


def documents_by_text(texts: QuerySet[TextVersion]) -> dict[int, Document]:
    return {text_id: Document(**fields) for text_id, _, fields in _rows(texts)}


def corpus_chunks(study: Study, last_report: int) -> Iterator[dict[int, Document]]:
    """Every report outside the test split, labelled or not, by text version id."""
    texts = usable_texts(study).filter(current=True).exclude(report__patient__split=Split.TEST)
    for chunk in id_chunks(study.reports.filter(pk__lte=last_report), CHUNK):
        yield documents_by_text(texts.filter(report__in=chunk).order_by("report"))


def corpus(study: Study, last_report: int) -> Iterator[Document]:
    for chunk in corpus_chunks(study, last_report):
        yield from chunk.values()


def _rows(texts: QuerySet[TextVersion]) -> Iterator[tuple[int, str, dict[str, Any]]]:
    known = ExpressionWrapper(Q(report__patient__sealed_source_id__isnull=False), BooleanField())
    for text_id, public_id, text, codes, patient, is_known in texts.values_list(
        "pk", "report__public_id", "text", "report__icd_codes", "report__patient__public_id", known
    ):
        fields = {"text": text, "patient": patient if is_known else None, "codes": (*codes,)}
        yield text_id, public_id, {**fields, "text_id": text_id}
