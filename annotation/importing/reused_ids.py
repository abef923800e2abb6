"""Telling corrections from other reports that reuse the stored ones' ids, as row numbers do."""

import re
from collections.abc import Sequence

from annotation.deid_review.text_drafts import TextOrigin, current_texts
from annotation.formats.errors import UnclearColumn
from annotation.formats.record import Record
from annotation.formats.reports import ReportFiles
from annotation.models import Study
from annotation.reports import storing

# One or two reports may well be rewritten whole.
_FEWEST = 3
_ROW_NUMBER = re.compile(r"[0-9]{1,6}")


def check_corrections(study: Study, site: str, files: ReportFiles, first: Sequence[Record]) -> None:
    """Ask, or warn, if most of the first records would replace a stored report with an unrelated text.

    A record that names its patient is left alone, since it can only correct that patient's report.
    """
    alone = [r for r in first if not (r.source_patient or r.is_addendum or r.lineage or r.issued)]
    plans = [plan for plan in storing.plan(study, alone, site) if plan.owner]
    stored = _stored_words(study, [plan.lookup for plan in plans])
    unrelated = [
        plan.record
        for plan in plans
        if plan.job and plan.lookup in stored and _is_unrelated(_words(plan.record.text), plan.lookup, stored)
    ]
    if len(unrelated) < _FEWEST or 2 * len(unrelated) <= len(stored):
        return
    file = unrelated[0].file
    cause = (
        f"{len(unrelated)} of its first {len(first)} reports have a stored report's id but a quite different "
        "text, and would replace it as corrections. If the ids only number the rows, give these reports ids "
        "of their own, or name their site"
    )
    is_confirmed = files.choices.id or files.choices.complete
    if (
        files.mapped_tables
        and not is_confirmed
        and all(_ROW_NUMBER.fullmatch(r.source_id) for r in unrelated)
    ):
        raise UnclearColumn(file, f"{cause}. If they are corrections, confirm the id column (--id COLUMN)")
    files.understood.note(f"{file}: {cause}. Undoing this import brings the stored texts back.")


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _stored_words(study: Study, lookups: list[str]) -> dict[str, set[str]]:
    texts = current_texts(study).filter(report__lookup__in=lookups)
    return {text.report.lookup: _words(TextOrigin(text).text) for text in texts}


def _is_unrelated(new: set[str], lookup: str, stored: dict[str, set[str]]) -> bool:
    """Reports that follow a template share most words, so a text that is more like another's counts too."""
    own = stored[lookup]
    likeness = {key: len(new & old) / (len(new | old) or 1) for key, old in stored.items()}
    return 2 * len(new & own) < min(len(new), len(own)) or likeness[lookup] < max(likeness.values())
