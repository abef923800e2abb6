"""A lead decides, for the whole study, the words that the de-identifier may have got wrong.

The words are read from the originals whenever they are asked for. Only the decisions are stored.
"""

from typing import Any

from django.db import transaction

from annotation.core.chunks import chunked
from annotation.core.errors import Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.deid_review.settings import checked_terms, deid_settings, update_deid_settings
from annotation.models import Original, Role, Study, TextVersion
from annotation.reading.disclosure import Shows, disclose
from annotation.text.span_edits import as_spans
from deid.document import keys_of
from deid.survey import Survey, Word

# One view reads no more than this, so that its time does not grow with the study's size.
REPORTS_AT_ONCE, CHARACTERS_AT_ONCE = 5000, 6_000_000
WORDS_SHOWN = 60
# The list that each decision puts a word on. "checked" changes no text, and only stops the word being shown.
DECISIONS = {"remove": "always", "keep": "never", "leave": "checked", "undo": ""}


def survey_words(*, actor: Actor, study: Study, after: int = 0) -> dict[str, Any]:
    """The words of the reports that follow the cursor `after`. This shows originals, and is audited."""
    require_role(actor, study, Role.LEAD)
    survey, read, next_after = _survey(study, after)
    settings, checked = deid_settings(study), checked_terms(study)
    removed, stayed = survey.removed(settings["always"]), survey.stayed([*settings["never"], *checked])
    lists = {"removed": _rows(removed, settings["never"]), "stayed": _rows(stayed, settings["always"])}
    shown = {example.source[0] for words in lists.values() for word, _ in words for example in word.examples}
    disclose(actor, study, "originals.surveyed", shown, Shows.TEXT, read=read, shown=len(shown))
    return {
        "reports": read,
        "next": next_after,
        "removed_total": len(removed),
        "stayed_total": len(stayed),
        **{name: [_described(word, decided) for word, decided in words] for name, words in lists.items()},
    }


def _survey(study: Study, after: int) -> tuple[Survey[tuple[int, str]], int, int | None]:
    ids = list(
        study.reports.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)[: REPORTS_AT_ONCE + 1]
    )
    survey: Survey[tuple[int, str]] = Survey()
    read = characters = 0
    for chunk in chunked(ids[:REPORTS_AT_ONCE], 200):
        texts = TextVersion.objects.filter(report__in=chunk, current=True).order_by("report")
        columns = ("report", "report__public_id", "report__patient", "spans", "original__sealed")
        for report, public_id, patient, spans, sealed in texts.values_list(*columns):
            if (original := Original(sealed=sealed).unseal()) is None:
                continue
            survey.add(original["text"], as_spans(spans), patient=patient, source=(report, public_id))
            read, characters = read + 1, characters + len(original["text"])
            if characters >= CHARACTERS_AT_ONCE and report != ids[-1]:
                return survey, read, report
    return survey, read, ids[-2] if len(ids) > REPORTS_AT_ONCE else None


def _rows(words: list[Word[Any]], decided: list[str]) -> list[tuple[Word[Any], bool]]:
    """The first words to judge, and then those whose decision has not yet reached the stored reports."""
    waiting = set(map(keys_of, decided))
    rows = [(word, keys_of(word.written) in waiting) for word in words]
    return [row for row in rows if not row[1]][:WORDS_SHOWN] + [row for row in rows if row[1]][:WORDS_SHOWN]


def _described(word: Word[tuple[int, str]], decided: bool) -> dict[str, Any]:
    return {
        "word": word.written,
        "type": word.type or None,
        "patients": len(word.patients),
        "mentions": word.mentions,
        "after_title": word.titled,
        "everyday": word.is_everyday,
        "decision": None if not decided else "keep" if word.type else "remove",
        "examples": [
            {"report": each.source[1], "before": each.before, "word": each.written, "after": each.after}
            for each in word.examples
        ],
    }


@transaction.atomic
def decide_word(*, actor: Actor, study: Study, word: str, decision: str) -> None:
    """Put a word on the list that `decision` names, and take it off the others."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    settings, keys = deid_settings(study), keys_of(word)
    if not keys:
        raise Invalid("A word needs a letter or a digit.", "word")
    lists = {"always": settings["always"], "never": settings["never"], "checked": checked_terms(study)}
    changes = {name: [term for term in terms if keys_of(term) != keys] for name, terms in lists.items()}
    if target := DECISIONS[decision]:
        changes[target].append(word)
    update_deid_settings(actor=actor, study=study, **changes)
