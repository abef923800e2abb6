"""A slow model's labels on the train pool, for a fast one to learn from. They never become final labels."""

from annotation.core.chunks import chunked
from annotation.models import Study, SuggestionSource
from modeling.core.examples import CHUNK, documents_by_text, still_usable, tasks_of, unlabelled_train_texts
from modeling.ml.data import Example, Progress
from modeling.versions.kinds import kind_of

MOST_TAUGHT = 10_000


def machine_labels(study: Study, teacher: SuggestionSource, progress: Progress) -> list[Example]:
    """Of a larger pool it takes a random sample, since public ids are random."""
    texts = unlabelled_train_texts(study).order_by("report__public_id")
    if teacher.outside:
        texts = texts.filter(suggestions__source=teacher)
    text_ids = list(texts.values_list("pk", flat=True)[:MOST_TAUGHT])
    model, allowed = kind_of(teacher).predictor(), {task.key: task.labels for task in tasks_of(study)}
    examples = []
    for number, chunk in enumerate(chunked(text_ids, CHUNK)):
        progress(number * CHUNK / len(text_ids), f"Taking the labels of {teacher.name}")
        documents = list(documents_by_text(still_usable(chunk)).values())
        # What has not earned the right to be shown to readers does not teach either.
        for document, predictions in zip(documents, model.suggest(documents), strict=True):
            labels = {
                key: each.label for key, each in predictions.items() if each.label in allowed.get(key, ())
            }
            if labels:
                examples.append(Example(text=document.text, patient=document.patient, labels=labels))
    return examples
