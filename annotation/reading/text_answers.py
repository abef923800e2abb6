"""Keeping identifiers out of the answers that people type."""

from collections.abc import Callable, Collection

from django.db.models import QuerySet

import deid
from annotation.core import keys
from annotation.core.errors import Unavailable
from annotation.core.locking import needs_lock
from annotation.core.text_settings import text_settings
from annotation.models import Answer, FinalLabel, Report, Ruling, Study, Suggestion, TextVersion
from annotation.questions import Value, Values
from annotation.reading.finals import settle
from annotation.text import suggestion_packing
from annotation.text.span_edits import phrase_pattern
from annotation.text.workers import id_identifiers

# How many of the patient's other reports lend their identifiers, the latest to arrive first.
_OTHER_REPORTS = 20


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
    """The report's ids, and the identifiers that came with or were removed from its patient's reports."""
    sealed_ids = served.report.sealed_source_id, served.report.patient.sealed_source_id
    pairs = id_identifiers(*(keys.decrypt(sealed).decode() if sealed else "" for sealed in sealed_ids))
    others = TextVersion.objects.filter(report__patient=served.report.patient_id, current=True)
    others = others.exclude(pk=served.pk).select_related("original").order_by("-pk")
    for version in (served, *others[:_OTHER_REPORTS]):
        if original := version.original.unseal():
            pairs += original["identifiers"] or ()
            pairs += [(kind, original["text"][start:end]) for start, end, kind, *_ in version.spans]
    return [deid.Known(kind, value) for kind, value in dict.fromkeys(map(tuple, pairs))]


@needs_lock
def scrub_answers(study: Study, reports: QuerySet[Report], scrub: Callable[[str], str]) -> set[int]:
    """Rewrite the reports' typed answers, rulings, final labels and suggestions, the replaced ones too.

    It gives the ids of the reports of which an answer or a label changed.
    """
    questions = {task.pk: task.question for task in study.scheme.values() if task.question.may_identify}
    changed: set[int] = set()
    if not questions:
        return changed
    for rows, report in (
        (Answer.objects.all(), "annotation__report"),
        (Ruling.objects.exclude(label=""), "adjudication__report"),
        (FinalLabel.objects.all(), "report"),
    ):
        typed = rows.filter(**{f"{report}__in": reports}, task__in=questions)
        for pk, report_id, task_id, label in typed.values_list("pk", report, "task", "label"):
            text = questions[task_id].decode(label)
            if isinstance(text, str) and (scrubbed := scrub(text)) != text:
                rows.filter(pk=pk).update(label=questions[task_id].store(scrubbed))
                changed.add(report_id)
    _scrub_suggestions(reports, [question.key for question in questions.values()], scrub)
    if changed:
        # Answers that differed only in the identifier now agree.
        settle(study, changed)
    return changed


def _scrub_suggestions(reports: QuerySet[Report], keys: Collection[str], scrub: Callable[[str], str]) -> None:
    """A language model copies its typed answers from the text that it was sent."""
    for suggestion in Suggestion.objects.filter(text_version__report__in=reports, source__prompted=True):
        tasks = suggestion_packing.unpack(suggestion.packed)
        for key in tasks.keys() & keys:
            if isinstance(text := tasks[key]["label"], str):
                tasks[key]["label"] = suggestion.labels[key] = scrub(text)
        suggestion.packed = suggestion_packing.pack(tasks)
        suggestion.save(update_fields=["labels", "packed"])
