"""Classifying one chunk of a cohort, and taking in the reports that arrive later."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.core import change_times
from annotation.core.bulk import among
from annotation.core.chunks import chunked
from annotation.jobs.pacing import Pace
from annotation.jobs.running import JobRun
from annotation.models import Report, Study, Suggestion, SuggestionSource, TextVersion
from annotation.reading import suggestions
from annotation.reading.suggestions import Suggested
from modeling.cohorts.rows import RowLayout, Rows
from modeling.cohorts.run_queries import finished
from modeling.cohorts.runs import advance, chunk_for, request_take_in
from modeling.core.examples import documents_by_text, still_usable, usable_texts
from modeling.models import Classification, ClassificationChunk
from modeling.versions.predictions import classify, suggest_for_storing

STEP = 250
# On SQLite a reader waits for whichever write is in hand.
STEP_BESIDE_READERS = 100
_LOOKED_AHEAD = 5000


def classify_chunk(run: JobRun) -> None:
    with run.publishing():
        chunk = ClassificationChunk.objects.get(pk=run.arguments["chunk"])
        classification = chunk.classification
        advance(classification)
    rows = _classified(run, classification, chunk, RowLayout(classification.tasks).rows([], []))
    with run.publishing():
        _store(chunk, rows)
        run.finish()
        advance(classification)


def take_in(run: JobRun) -> None:
    """Classify the new texts of one chunk of the cohort in use. Another job follows while any are left."""
    with run.publishing():
        classification = finished(run.study).first()
        if classification is None or classification.pending_from is None:
            return
        texts = TextVersion.objects.filter(pk__gte=classification.pending_from, current=True)
        ours = texts.alias(owner=F("report__study_id") + 0).filter(owner=run.study.pk)
        pending = list(ours.order_by("pk").values_list("pk", "report")[:_LOOKED_AHEAD])
        marked = run.study.classifications.filter(pk=classification.pk)
        if not pending:
            marked.update(pending_from=None)
            return
        chunk = chunk_for(classification, pending[0][1])
    known = RowLayout(classification.tasks).read(chunk.rows)
    rows = _classified(run, classification, chunk, known)
    elsewhere = (pk for pk, report in pending if not chunk.first_report <= report <= chunk.last_report)
    with run.publishing():
        if marked.exists():
            _store(chunk, rows)
            # A script may have asked what had changed after these arrived and before they had a prediction.
            new = rows["report"][~np.isin(rows["text"], known["text"])].tolist()
            Report.objects.filter(pk__in=among(new)).update(changed_at=change_times.as_of(run.study))
            # An undo may have moved the mark back meanwhile.
            unmoved = marked.filter(pending_from=classification.pending_from)
            unmoved.update(pending_from=next(elsewhere, pending[-1][0] + 1))
        run.finish()
        request_take_in(run.study)


def _texts_of(chunk: ClassificationChunk) -> QuerySet[TextVersion]:
    texts = usable_texts(chunk.classification.study).filter(current=True)
    return texts.filter(report__gte=chunk.first_report, report__lte=chunk.last_report)


def _classified(run: JobRun, classification: Classification, chunk: ClassificationChunk, known: Rows) -> Rows:
    """The known rows, and a new one for each of the chunk's texts that they lack."""
    source, layout, have = classification.source, RowLayout(classification.tasks), set(known["text"].tolist())
    columns = ("report", "pk", "report__patient", "report__patient__split")
    places = {
        place[1]: place
        for place in _texts_of(chunk).order_by("report").values_list(*columns)
        if place[1] not in have
    }
    parts, done = [known], 0
    for step in _steps(run.study, list(places)):
        run.progress(done, len(places), f"Classifying with {source.name}")
        suggested = _predict(run, source, step)
        found = [pk for pk in step if suggested.get(pk)]
        parts.append(layout.rows([places[pk] for pk in found], [suggested[pk] for pk in found]))
        done += len(step)
    rows = np.concatenate(parts)
    return rows[np.argsort(rows["report"], kind="stable")]


def _store(chunk: ClassificationChunk, rows: Rows) -> None:
    # A patient may have withdrawn since their report was classified. An excluded report may yet be restored.
    served = TextVersion.objects.filter(
        report__gte=chunk.first_report, report__lte=chunk.last_report, current=True
    )
    chunk.rows = rows[np.isin(rows["text"], list(served.values_list("pk", flat=True)))].tobytes()
    chunk.done = True
    chunk.save(update_fields=["rows", "done"])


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
