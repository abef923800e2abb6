"""A patient's earlier reports, shown beside the one that is being read. Only their text is shown."""

from dataclasses import dataclass, field

from django.db.models import Q

from annotation.models import Assignment, Report, Study, TextVersion, User
from annotation.reading.disclosure import Shows, disclose
from annotation.writers.shapes import ShownReport


@dataclass(frozen=True, repr=False)
class EarlierReport:
    id: str
    text: str
    text_version: int
    days_before: int


@dataclass(frozen=True)
class History:
    # The latest first.
    reports: list[EarlierReport] = field(default_factory=list)
    # How many are past the study's limit.
    older: int = 0
    # How many of the patient's other reports may be earlier or later, for want of a date or a time.
    unordered: int = 0


def show_history(actor: User, study: Study, report: Report, seat: Assignment | None = None) -> History | None:
    """What to show beside the report, which is recorded. None, with no query, if the study shows nothing."""
    if not study.earlier_reports:
        return None
    others = Report.objects.filter(patient=report.patient_id, excluded=False, hidden=False).exclude(
        pk=report.pk
    )
    if report.day is None:
        return History(unordered=others.count())
    before, after = Q(day__lt=report.day), Q(day__gt=report.day)
    if report.minute is not None:
        before |= Q(day=report.day, minute__lt=report.minute)
        after |= Q(day=report.day, minute__gt=report.minute)
    earlier = list(others.filter(before).values_list("day", "minute", "pk"))
    ids = [pk for *_, pk in sorted(earlier, key=lambda row: (row[0], row[1] or 0, row[2]), reverse=True)]
    shown = ids[: study.earlier_reports]
    texts = TextVersion.objects.filter(report__in=shown, current=True, report__hidden=False)
    found = {
        pk: EarlierReport(public_id, text, number, report.day - day)
        for pk, public_id, day, text, number in texts.values_list(
            "report", "report__public_id", "report__day", "text", "number"
        )
        if day is not None
    }
    reports = [found[pk] for pk in shown if pk in found]
    if reports:
        versions = [[each.id, each.text_version] for each in reports]
        disclose(
            actor, study, "history.shown", list(found), Shows.TEXT, beside=report.public_id, texts=versions
        )
    if seat and reports:
        _note_on(seat, reports)
    return History(reports, len(ids) - len(shown), others.exclude(before | after).count())


def _note_on(seat: Assignment, reports: list[EarlierReport]) -> None:
    """Add to the assignment's record of the earlier reports that its reader was shown."""
    known = seat.earlier_shown or []
    shown = [ShownReport(id=each.id, text_version=each.text_version) for each in reports]
    if new := [each for each in shown if each not in known]:
        seat.earlier_shown = [*known, *new]
        Assignment.objects.filter(pk=seat.pk).update(earlier_shown=seat.earlier_shown)


def version_shown(user_id: int, report: Report) -> int | None:
    """The latest version of this report's text that a reader had beside another report."""
    seats = Assignment.objects.filter(round__report__patient=report.patient_id, annotator=user_id)
    shown = (each for listed in seats.values_list("earlier_shown", flat=True) for each in listed or ())
    return max((each["text_version"] for each in shown if each["id"] == report.public_id), default=None)
