"""Progress, backlog and pace."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from math import ceil

from django.db.models import Max, Sum
from django.utils import timezone

from annotation.core.counts import reports_by_state
from annotation.models import Membership, Report, Role, Study, Tally

DAYS_SHOWN = 14
_PACE_DAYS = 7


@dataclass(frozen=True)
class ReaderPace:
    member: Membership
    recent: int = 0
    mean_seconds: float | None = None
    last_day: date | None = None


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
        """Readings per day over the last week, or since reading began if that was later."""
        counts = list(self.daily.values())
        began = next((day for day, count in enumerate(counts) if count), len(counts) - 1)
        week = counts[max(began, len(counts) - _PACE_DAYS) :]
        return sum(week) / len(week)

    @property
    def days_left(self) -> int | None:
        return ceil(self.readings_left / self.per_day) if self.per_day and self.readings_left else None


def dashboard(study: Study) -> Dashboard:
    counted = reports_by_state(study)
    daily = {timezone.localdate() - timedelta(days=ago): 0 for ago in reversed(range(DAYS_SHOWN))}
    since = timezone.make_aware(datetime.combine(min(daily), time())).timestamp() // Tally.PERIOD_SECONDS
    recent = Tally.objects.filter(kind=Tally.Kind.READINGS, owner=study.pk, period__gte=since, count__gt=0)
    for period, count in recent.values_list("period").annotate(Sum("count")):
        if (day := _day_of(period)) in daily:
            daily[day] += count
    paces = {
        int(user_id): (count, hundredths / 100 / count, _day_of(last))
        for user_id, count, hundredths, last in recent.values_list("key").annotate(
            Sum("count"), Sum("total"), Max("period")
        )
    }
    seats = Tally.objects.filter(kind=Tally.Kind.SEATS, owner__in=study.batches.values("pk"), key="left")
    members = study.memberships.select_related("user").order_by("user__username")
    return Dashboard(
        states={state: counted[state] for state in Report.State.values},
        readings_left=seats.aggregate(left=Sum("count"))["left"] or 0,
        daily=daily,
        readers=[
            ReaderPace(member, *paces.get(member.user_id, ()))
            for member in members
            if member.holds(Role.ANNOTATOR) or member.readings
        ],
    )


def _day_of(period: int) -> date:
    return datetime.fromtimestamp(period * Tally.PERIOD_SECONDS, timezone.get_current_timezone()).date()
