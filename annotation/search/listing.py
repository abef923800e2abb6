"""Showing reports in a list, on a page, by REST or by command."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.core.permissions import Actor
from annotation.models import Report, Study, TextVersion
from annotation.reading.disclosure import disclose_list
from annotation.search.filters import Filter
from annotation.search.finding import phrase_of
from annotation.text.markup import Excerpt, excerpt_of


@dataclass(frozen=True, repr=False)
class Listed:
    report: Report
    # Whether the actor could still read it blind, and so must not learn its state or labels.
    blind: bool
    text_version: int
    # These three are None while it is hidden for a leak, and `match` also if no phrase was sought.
    text: str | None
    excerpt: Excerpt | None
    match: tuple[int, int] | None

    @property
    def state(self) -> str:
        return Report.State.READING if self.blind else self.report.state


def listed(actor: Actor, study: Study, reports: Sequence[Report], wanted: Filter) -> list[Listed]:
    """The reports as rows of a list. The audit trail records that the actor saw them."""
    visible, phrase = disclose_list(actor, study, reports), phrase_of(wanted)
    served = TextVersion.objects.filter(report__in=reports, current=True)
    texts = {pk: (number, text) for pk, number, text in served.values_list("report", "number", "text")}
    rows = []
    # A patient may have been withdrawn since their report was found.
    for report in (report for report in reports if report.pk in texts):
        (number, text), blind = texts[report.pk], report.pk not in visible
        if report.hidden:
            rows.append(Listed(report, blind, number, None, None, None))
        else:
            match = phrase.find(text) if phrase else None
            rows.append(Listed(report, blind, number, text, excerpt_of(text, match), match))
    return rows
