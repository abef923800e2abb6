"""Finding the other reports that hold what a mend removed, and removing it from them all."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from annotation.core.errors import Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.deid_review.text_versions import remove_listed_terms
from annotation.deid_review.words import decide_word
from annotation.models import Job, Report, Role, Study, TextVersion
from annotation.reading.disclosure import Shows, disclose
from annotation.text.span_edits import listed_spans

# Each term is one scan of the study's texts, which stops at this many reports.
MAX_TERMS, MAX_COUNTED = 20, 1000
_CONTEXT = 60


@dataclass(frozen=True, repr=False)
class Recurrence:
    """A term, how many other reports hold it, and its place in the first of them."""

    term: str
    reports: int
    report: str
    before: str
    after: str


def find_elsewhere(*, actor: Actor, study: Study, report: Report, terms: Iterable[str]) -> list[Recurrence]:
    """Older text versions count too, since a round that began before a correction still serves one."""
    require_role(actor, study, Role.LEAD)
    texts = TextVersion.objects.filter(report__study=study).exclude(report=report)
    found, shown = [], set()
    for term in sorted(terms, key=len, reverse=True)[:MAX_TERMS]:
        word = max(term.split(), key=len)
        # SQLite ignores the case of ASCII letters alone.
        holds = Q(text__icontains=word) | Q(text__icontains=word.upper()) | Q(text__icontains=word.title())
        places: dict[int, tuple[str, str, int, int]] = {}
        for pk, public_id, text in (
            texts.filter(holds).values_list("report", "report__public_id", "text").iterator()
        ):
            if spans := listed_spans(text, [term]):
                places.setdefault(pk, (public_id, text, spans[0].start, spans[0].end))
            if len(places) == MAX_COUNTED:
                break
        if places:
            shown.add(first := min(places))
            public_id, text, start, end = places[first]
            before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
            found.append(Recurrence(" ".join(text[start:end].split()), len(places), public_id, before, after))
    if shown:
        disclose(actor, study, "leak.found_elsewhere", shown, Shows.TEXT, shown=len(shown))
    return found


@transaction.atomic
def remove_everywhere(*, actor: Actor, study: Study, terms: Sequence[str]) -> Job:
    """Put the terms on the list of those always removed, and take them out of every stored report."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    if not 0 < len(terms) <= MAX_TERMS:
        raise Invalid(f"Choose from 1 to {MAX_TERMS} terms to remove.", "terms")
    for term in terms:
        decide_word(actor=actor, study=study, word=term, decision="remove")
    return remove_listed_terms(actor=actor, study=study)
