"""Carrying what points at a report's old texts over to its new one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import QuerySet

from annotation.core.locking import needs_lock
from annotation.deid_review.text_drafts import Draft
from annotation.models import (
    Adjudication,
    Assignment,
    Exclusion,
    Report,
    Revision,
    Round,
    Study,
    Suggestion,
    TextVersion,
)
from annotation.reading import suggestions
from annotation.reading.text_answers import scrub_answers
from annotation.text.alignment import Alignment
from annotation.text.span_edits import outside, phrase_pattern
from deid import TAG_PATTERN


@needs_lock
def move_onto(new: TextVersion, draft: Draft, olds: Sequence[TextVersion]) -> None:
    """Move rounds, marks and outside suggestions from old text versions to the new one."""
    by_id = {old.pk: old for old in olds}
    # Closed rounds move too, since they can open again.
    if Round.objects.filter(text_version__in=olds).update(text_version=new):
        # A seat that is still held keeps its old text, which is how `submit` knows to send the reader back.
        done = Assignment.objects.filter(round__text_version=new, state=Assignment.State.DONE)
        done.filter(text_version__in=olds).update(text_version=new, suggestion=None)
    for revision in Revision.objects.filter(text_version__in=olds):
        if revision.marks:
            revision.marks = _moved(revision.marks, draft.alignment_from(by_id[revision.text_version_id]))
        revision.text_version = new
        revision.save(update_fields=["marks", "text_version"])
    if (previous := draft.source.version).pk in by_id:
        _copy_outside_suggestions(previous, new, draft)


def _moved(ranges: Iterable[Mapping[str, Any]], alignment: Alignment) -> list[dict[str, Any]]:
    places = ((item, alignment.move(item["start"], item["end"])) for item in ranges)
    return [{**item, "start": place[0], "end": place[1]} for item, place in places if place]


def _copy_outside_suggestions(old: TextVersion, new: TextVersion, draft: Draft) -> None:
    """Copy outside models' suggestions to the new text, since those models cannot be run again."""
    outside = Suggestion.objects.filter(text_version=old, source__outside=True).select_related("source")
    for suggestion in outside:
        alignment, tasks = draft.alignment_from(old), suggestions.unpack(suggestion)
        for task in tasks.values():
            del task["source"]
            for kind in task.keys() & {"attention", "evidence"}:
                task[kind] = _moved(task[kind], alignment)
        suggestions.store(suggestion.source, {new.pk: tasks})


@needs_lock
def scrub_typed(
    study: Study, reports: QuerySet[Report], always: Iterable[str], leaked: Mapping[str, str] | None = None
) -> set[int]:
    """Put tags for the terms that are `always` removed, and the `leaked` words, in notes and typed answers.

    It gives the ids of the reports whose answers changed.
    """
    classes = {**{term.lower(): "OTHER" for term in always}, **(leaked or {})}
    if not classes:
        return set()
    pattern = phrase_pattern(classes)

    def tag_for(words: str) -> str:
        return f"[{classes.get(' '.join(words.lower().split()), 'OTHER')}]"

    def scrub(text: str) -> str:
        # A listed term may be spelt like a tag that an earlier pass put in.
        tags = [tag.span() for tag in TAG_PATTERN.finditer(text)]
        return pattern.sub(
            lambda match: tag_for(match[0]) if outside(*match.span(), tags) else match[0], text
        )

    noted: list[QuerySet[Any]] = [
        Revision.objects.filter(annotation__report__in=reports),
        Adjudication.objects.filter(report__in=reports),
        Exclusion.objects.filter(report__in=reports),
    ]
    for rows in noted:
        for pk, note in rows.exclude(note="").values_list("pk", "note"):
            if (scrubbed := scrub(note)) != note:
                rows.filter(pk=pk).update(note=scrubbed)
    return scrub_answers(study, reports, scrub)
