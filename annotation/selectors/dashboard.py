"""Progress, backlog and pace."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from math import ceil

from django.db.models import Avg, Count, Max
from django.db.models.functions import TruncDate
from django.utils import timezone

from annotation.models import Assignment, Membership, Report, Role, Study

DAYS_SHOWN = 14
_PACE_DAYS = 7


@dataclass(frozen=True)
class ReaderPace:
    member: Membership
    recent: int = 0
    mean_seconds: float | None = None
    last_at: datetime | None = None


@dataclass(frozen=True)
class Dashboard:
    states: dict[str, int]
    readings_left: int
    daily: dict[date, int]
    readers: list[ReaderPace]

    @property
    def reports(self) -> int:
        return sum(self.states.values())

    @property
    def per_day(self) -> float:
        """Over the last week, or since reading began if that was later."""
        counts = list(self.daily.values())
        began = next((day for day, count in enumerate(counts) if count), len(counts) - 1)
        week = counts[max(began, len(counts) - _PACE_DAYS) :]
        return sum(week) / len(week)

    @property
    def days_left(self) -> int | None:
        return ceil(self.readings_left / self.per_day) if self.per_day and self.readings_left else None


def dashboard(study: Study) -> Dashboard:
    counted = dict(study.reports.values_list("state").annotate(Count("pk")))
    days = [timezone.localdate() - timedelta(days=ago) for ago in reversed(range(DAYS_SHOWN))]
    recent = study.annotations.filter(
        created_at__gte=timezone.make_aware(datetime.combine(days[0], time())), imported=False
    )
    daily = dict(recent.annotate(day=TruncDate("created_at")).values_list("day").annotate(Count("pk")))
    paces = {
        user_id: figures
        for user_id, *figures in recent.values_list("annotator").annotate(
            Count("pk"), Avg("seconds"), Max("created_at")
        )
    }
    members = study.memberships.select_related("user").order_by("user__username")
    return Dashboard(
        states={state: counted.get(state, 0) for state in Report.State.values},
        readings_left=Assignment.objects.filter(state=Assignment.State.OPEN, lane__study=study).count()
        + study.assignments.filter(state=Assignment.State.LEASED).count(),
        daily={day: daily.get(day, 0) for day in days},
        readers=[
            ReaderPace(member, *paces.get(member.user_id, ()))
            for member in members
            if member.holds(Role.ANNOTATOR) or member.readings
        ],
    )
