"""Keeping identifiers out of the answers that people type."""

from collections.abc import Callable, Collection

import deid
from annotation.core import keys
from annotation.core.errors import Unavailable
from annotation.core.locking import needs_lock
from annotation.core.text_settings import text_settings
from annotation.models import Answer, FinalLabel, Ruling, Study, Suggestion, TextVersion
from annotation.questions import Value, Values
from annotation.reading.finals import settle
from annotation.text import suggestion_packing
from annotation.text.span_edits import phrase_pattern
from annotation.text.workers import id_identifiers


def deidentified(study: Study, report_id: int, answers: Values) -> dict[str, Value]:
    """Checked answers, with a tag in place of each identifier in their texts.

    Words copied from the served text stay. They have been judged in their context, and may be stand-ins.
    """
    texts = {
        key: value
        for key, value in answers.items()
        if study.scheme[key].question.may_identify and isinstance(value, str)
    }
    if not texts or not study.deidentify:
        return dict(answers)
    versions = TextVersion.objects.select_related("report__patient", "original")
    served = versions.get(report=report_id, current=True)
    known, options = _known_identifiers(served), text_settings(study).options
    mode = "generic" if options.mode == "generic" else "tags"

    def cleaned(text: str) -> str:
        found = deid.find_spans(text, known=known, options=options)
        spans = [
            span for span in found if not phrase_pattern([text[span.start : span.end]]).search(served.text)
        ]
        return deid.replace_spans(text, spans, mode=mode).text

    try:
        return {**answers, **{key: cleaned(text) for key, text in texts.items()}}
    except (ImportError, OSError, ValueError):
        raise Unavailable(
            "A typed answer could not be de-identified, so nothing was saved. Tell the study's lead."
        ) from None


def _known_identifiers(served: TextVersion) -> list[deid.Known]:
    """The report's ids, the identifiers that came with it, and those that were removed from its text."""
    sealed_ids = served.report.sealed_source_id, served.report.patient.sealed_source_id
    pairs = id_identifiers(*(keys.decrypt(sealed).decode() if sealed else "" for sealed in sealed_ids))
    if original := served.original.unseal():
        pairs += original["identifiers"]
        pairs += [(kind, original["text"][start:end]) for start, end, kind, *_ in served.spans]
    return [deid.Known(kind, value) for kind, value in pairs]


@needs_lock
def scrub_answers(study: Study, report_id: int, scrub: Callable[[str], str]) -> None:
    """Rewrite a report's typed answers, rulings, final labels and suggestions, the replaced ones too."""
    questions = {task.pk: task.question for task in study.scheme.values() if task.question.may_identify}
    changed = False
    for rows in (
        Answer.objects.filter(annotation__report=report_id),
        Ruling.objects.filter(adjudication__report=report_id).exclude(label=""),
        FinalLabel.objects.filter(report=report_id),
    ):
        for pk, task_id, label in rows.filter(task__in=questions).values_list("pk", "task", "label"):
            text = questions[task_id].decode(label)
            if isinstance(text, str) and (scrubbed := scrub(text)) != text:
                rows.filter(pk=pk).update(label=questions[task_id].store(scrubbed))
                changed = True
    _scrub_suggestions(report_id, [question.key for question in questions.values()], scrub)
    if changed:
        # Answers that differed only in the identifier now agree.
        settle(study, [report_id])


def _scrub_suggestions(report_id: int, keys: Collection[str], scrub: Callable[[str], str]) -> None:
    """A language model copies its typed answers from the text that it was sent."""
    prompted = Suggestion.objects.filter(text_version__report=report_id, source__prompted=True)
    for suggestion in prompted if keys else ():
        tasks = suggestion_packing.unpack(suggestion.packed)
        for key in tasks.keys() & keys:
            if isinstance(text := tasks[key]["label"], str):
                tasks[key]["label"] = suggestion.labels[key] = scrub(text)
        suggestion.packed = suggestion_packing.pack(tasks)
        suggestion.save(update_fields=["labels", "packed"])
