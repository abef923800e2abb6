"""The one way to show a person reports' text or answers.

`disclose` checks blindness, records the exposures and writes the audit event, so that no page can do one
without the others. Only a reader's own seat does not come here: `claiming` grants and records that.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import audit
from annotation.audit.report_index import ReportIndex
from annotation.core.chunks import chunked
from annotation.core.errors import WouldUnblind
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import Actor
from annotation.models import Exposure, FinalLabel, Report, Study, Suggestion, User
from annotation.reading import blindness
from annotation.reading.exposures import record_exposures

# Beyond this many reports, someone who does not read is recorded as having seen the whole study's labels.
RECORDED_SINGLY = 1000
_IDS_A_QUERY = 10_000

# Reports, or their primary keys.
Reports = Report | QuerySet[Report] | Collection[int]


class Shows(Enum):
    """What a person gets to see of each report. Each member may include those above it."""

    # Or the person's own answers. Neither unblinds anyone.
    TEXT = auto()
    # Its state and its final labels.
    OUTCOME = auto()
    ANSWERS = auto()
    SUGGESTIONS = auto()
    # A model's label for every report, also for those in the pool, which can then never be read blind.
    PREDICTIONS = auto()


@dataclass
class Disclosure:
    """A recorded disclosure, which a download can add to while it streams."""

    actor: Actor
    study: Study
    shows: Shows
    revision: int
    index: ReportIndex

    def extend(self, report_ids: Collection[int]) -> None:
        """Call between reading a chunk and sending it, to record reports and answers that came in late."""
        if isinstance(self.actor, User) and _revision(self.study) != self.revision:
            # It is too late to warn, but not to record what was seen.
            _expose(self.actor, self.study, Report.objects.filter(pk__in=report_ids), self.shows)
        self.index.add(report_ids)


def disclose(
    actor: Actor,
    study: Study,
    event: str,
    reports: Reports,
    shows: Shows,
    /,
    *,
    unblind: bool = False,
    withheld: Collection[int] = (),
    **details: object,
) -> Disclosure:
    """Check blindness, record the exposure and write the audit event. Call it before showing the reports.

    It refuses if the actor could still read one of them blind, unless they chose to `unblind`.
    `withheld` are those among them of which only the text is shown.
    """
    revision = _revision(study)
    if isinstance(actor, User) and shows != Shows.TEXT:
        if not unblind and blindness.is_annotator(actor, study):
            _refuse_if_blind(actor, study, reports, shows, withheld)
        for part in querysets_of(reports):
            _expose(actor, study, part.exclude(pk__in=withheld), shows)
    number = audit.record(actor, event, reports if isinstance(reports, Report) else study, **details)
    index = ReportIndex(study, number)
    if isinstance(reports, QuerySet):
        index.add(reports.values_list("pk", flat=True).iterator())
    elif not isinstance(reports, Report):
        index.add(reports)
    return Disclosure(actor, study, shows, revision, index)


def disclose_list(actor: Actor, study: Study, reports: Collection[Report]) -> set[int]:
    """For a list of reports with their states and final labels. Gives the ids whose outcome it may show."""
    ids = {report.pk for report in reports}
    # Not `study.reports`: SQLite would take a study to be smaller than the list, and walk all of it.
    blind = Report.objects.filter(blindness.blind_to(actor, study), pk__in=ids)
    withheld, named = set(blind.values_list("pk", flat=True)), [report.public_id for report in reports]
    disclose(actor, study, "reports.listed", ids, Shows.OUTCOME, withheld=withheld, reports=named)
    return ids - withheld


def querysets_of(reports: Reports) -> Iterator[QuerySet[Report]]:
    """The same reports in parts, each small enough for one query."""
    if isinstance(reports, QuerySet):
        yield reports
    else:
        for ids in chunked([reports.pk] if isinstance(reports, Report) else reports, _IDS_A_QUERY):
            yield Report.objects.filter(pk__in=ids)


def _revision(study: Study) -> int:
    return Study.objects.values_list("revision", flat=True).get(pk=study.pk)


def _telling(shows: Shows) -> Q:
    """Matches the reports of which this view would give something away."""
    if shows == Shows.OUTCOME:
        # To one of its readers, the bare fact of a dispute says what the other answered.
        return Q(state=Report.State.DISPUTED) | Q(Exists(FinalLabel.objects.filter(report=OuterRef("pk"))))
    if shows == Shows.SUGGESTIONS:
        suggested = Exists(Suggestion.objects.filter(text_version__report=OuterRef("pk")))
        return blindness.answered() | Q(suggested)
    return Q() if shows == Shows.PREDICTIONS else blindness.answered()


def _refuse_if_blind(
    user: User, study: Study, reports: Reports, shows: Shows, withheld: Collection[int]
) -> None:
    blind, when = blindness.blind_to(user, study), ""
    if shows == Shows.PREDICTIONS:
        seen = Exists(Exposure.objects.filter(report=OuterRef("pk"), user=user))
        blind, when = blind | Q(~seen, state=Report.State.POOL), ", now or after queueing"
    parts = (part.filter(_telling(shows), blind).exclude(pk__in=withheld) for part in querysets_of(reports))
    if count := sum(part.count() for part in parts):
        which = "this report" if isinstance(reports, Report) else f"{count:,} of these reports"
        raise WouldUnblind(
            f"You could still read {which} blind{when}. "
            f"If you go on, you will no longer be given {'it' if count == 1 else 'them'} to read."
        )


@allow_closed()
def _expose(user: User, study: Study, reports: QuerySet[Report], shows: Shows) -> None:
    reports = reports.filter(_telling(shows))
    if not blindness.is_annotator(user, study) and reports[RECORDED_SINGLY:].exists():
        # Their final reports matter only if they become an annotator, and `record_bulk_view` records them
        # then. This keeps a plain export from writing a row per report.
        study.memberships.filter(user=user).update(bulk_view_at=timezone.now())
        reports = reports.filter(blindness.answered()).exclude(state=Report.State.FINAL)
    for chunk in chunked(list(reports.values_list("pk", flat=True))):
        with transaction.atomic():
            lock(study)
            # A patient may have been withdrawn since the ids were read.
            remaining = Report.objects.filter(pk__in=chunk).values_list("pk", flat=True)
            record_exposures(user, study, list(remaining))
