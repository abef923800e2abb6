"""Classifying one chunk of a cohort."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from annotation.core.chunks import chunked
from annotation.jobs.pacing import Pace
from annotation.jobs.running import JobRun
from annotation.models import Study, Suggestion, SuggestionSource, TextVersion
from annotation.reading import suggestions
from annotation.reading.suggestions import Suggested
from modeling.cohorts.rows import RowLayout
from modeling.cohorts.runs import advance
from modeling.core.examples import documents_by_text, still_usable, usable_texts
from modeling.models import ClassificationChunk
from modeling.versions.predictions import classify, suggest_for_storing

STEP = 250
# On SQLite a reader waits for whichever write is in hand.
STEP_BESIDE_READERS = 100


def classify_chunk(run: JobRun) -> None:
    with run.publishing():
        chunk = ClassificationChunk.objects.get(pk=run.arguments["chunk"])
        classification = chunk.classification
        advance(classification)
    source, layout = classification.source, RowLayout(classification.tasks)
    texts = usable_texts(run.study).filter(current=True)
    in_range = texts.filter(report__gte=chunk.first_report, report__lte=chunk.last_report)
    columns = ("report", "pk", "report__patient", "report__patient__split")
    places = {place[1]: place for place in in_range.order_by("report").values_list(*columns)}

    parts, done = [layout.rows([], [])], 0
    for step in _steps(run.study, list(places)):
        run.progress(done, len(places), f"Classifying with {source.name}")
        suggested = _predict(run, source, step)
        found = [pk for pk in step if suggested.get(pk)]
        parts.append(layout.rows([places[pk] for pk in found], [suggested[pk] for pk in found]))
        done += len(step)

    rows = np.concatenate(parts)
    with run.publishing():
        # A patient may have withdrawn since their report was classified.
        chunk.rows = rows[np.isin(rows["text"], list(in_range.values_list("pk", flat=True)))].tobytes()
        chunk.done = True
        chunk.save(update_fields=["rows", "done"])
        run.finish()
        advance(classification)


def _steps(study: Study, text_ids: Sequence[int]) -> Iterator[list[int]]:
    pace = Pace(study)
    for step in chunked(text_ids, pace.step_size(STEP, STEP_BESIDE_READERS)):
        with pace.step():
            yield step


def _predict(run: JobRun, source: SuggestionSource, text_ids: list[int]) -> dict[int, Suggested]:
    """Predicts every text, and stores a suggestion wherever readers would be shown it."""
    texts = still_usable(text_ids)
    documents = documents_by_text(texts)
    if not (wanted := _wanting_suggestions(source, texts)):
        return {**classify(source, documents)}
    explained = suggest_for_storing(source.version, {pk: documents[pk] for pk in wanted & documents.keys()})
    if explained:
        packed = suggestions.pack_all(explained)
        with run.publishing():
            # Meanwhile a text may have been erased or hidden, or another version may have become active.
            kept = _wanting_suggestions(source, texts)
            suggestions.replace(source, {pk: packed[pk] for pk in packed if pk in kept})
    # Suggestions serve as the cohort's answers too, unless they leave a task out or give the rules' answer.
    as_they_are = all(each.categorical and not each.show_if for each in source.study.questions.values())
    answered = explained if as_they_are and not source.version.withheld else {}
    others = {pk: document for pk, document in documents.items() if pk not in answered}
    return {**answered, **classify(source, others)}


def _wanting_suggestions(source: SuggestionSource, texts: QuerySet[TextVersion]) -> set[int]:
    """The reports that need a stored suggestion from this version: none, unless it has been active."""
    source.refresh_from_db(fields=["activated_at"])
    if source.outside or source.activated_at is None:
        return set()
    as_new = SuggestionSource.objects.filter(study=source.study_id, activated_at__gte=source.activated_at)
    covered = Suggestion.objects.filter(text_version=OuterRef("pk"), source__in=list(as_new))
    return set(texts.filter(~Exists(covered)).values_list("pk", flat=True))
