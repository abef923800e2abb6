"""Opening rounds, and moving their seats between lanes. Callers then call `settle`."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Exists, Max, OuterRef

from annotation.core.bulk import insert
from annotation.core.chunks import chunked
from annotation.core.locking import needs_lock
from annotation.models import Assignment, Batch, Exposure, Round, Study, TextVersion
from annotation.reading.lanes import Lanes

State = Assignment.State


@dataclass(frozen=True)
class RoundPlan:
    report_id: int
    kind: str
    tasks: list[str]
    # Seats open to any eligible reader.
    seats: int = 0
    # Personal seats: user id to position in the queue.
    personal: Mapping[int, int] | None = None


def queue_position(batch: Batch) -> int:
    """A seat's place in the queue: calibration first, then batches in order, each shuffled."""
    ahead = 1 << 62 if batch.kind == Batch.Kind.CALIBRATION else 0
    return (batch.pk << 32) + random.getrandbits(32) - ahead


@needs_lock
def open_rounds(study: Study, batch: Batch, plans: Sequence[RoundPlan]) -> list[Round]:
    """One new round for each plan, on its report's current text. At most one plan per report."""
    report_ids = [plan.report_id for plan in plans]
    texts = dict(TextVersion.objects.filter(report__in=report_ids, current=True).values_list("report", "pk"))
    earlier = dict(Round.objects.filter(report__in=report_ids).values_list("report").annotate(Max("number")))
    exposures = defaultdict(list)
    for report_id, user_id, at in Exposure.objects.filter(report__in=report_ids).values_list(
        "report", "user", "last_at"
    ):
        exposures[report_id].append((user_id, at))

    def barred(plan: RoundPlan) -> list[int]:
        if plan.kind != Round.Kind.FIRST or plan.report_id not in exposures:
            return []
        # What someone saw before a task existed cannot sway their answer to it.
        asked_since = min(study.scheme[key].created_at for key in plan.tasks)
        return [user_id for user_id, at in exposures[plan.report_id] if at >= asked_since]

    rounds = Round.objects.bulk_create(
        Round(
            report_id=plan.report_id,
            number=earlier.get(plan.report_id, 0) + 1,
            kind=plan.kind,
            batch=batch,
            text_version_id=texts[plan.report_id],
            tasks=plan.tasks,
            open_tasks=plan.tasks,
            barred=barred(plan),
            assisted_seat=draw_assisted_seat(study, plan),
        )
        for plan in plans
    )
    lanes = Lanes(study)
    seats: list[tuple[int, int, int, int, int | None, bool]] = []
    for plan, round_ in zip(plans, rounds, strict=True):
        lane, position = lanes.get(batch.allowed_readers, round_.barred), queue_position(batch)
        seats += [(round_.pk, seat, lane, position, None, False) for seat in range(1, plan.seats + 1)]
        for seat, (user_id, position) in enumerate((plan.personal or {}).items(), 1):
            seats.append((round_.pk, seat, lanes.get([user_id]), position, user_id, True))
    insert(Assignment, "round_id seat lane_id position annotator_id personal", seats, study=study)
    return rounds


def draw_assisted_seat(study: Study, plan: RoundPlan) -> int | None:
    # It is chosen at random, or the fastest reader would always be the assisted one.
    if plan.kind != Round.Kind.FIRST or not plan.seats or random.random() * 100 < study.blind_percent:
        return None
    return random.randint(1, plan.seats)


@needs_lock
def cancel_rounds(round_ids: Iterable[int]) -> None:
    """Cancel rounds that nobody holds or has answered, keeping the record of what any reader was shown."""
    shown = Exists(Assignment.objects.filter(round=OuterRef("pk"), claimed_at__isnull=False))
    for chunk in chunked(round_ids):
        Round.objects.filter(~shown, pk__in=chunk).delete()
        Round.objects.filter(pk__in=chunk).update(tasks=[], open_tasks=[], open=False)
        Assignment.objects.filter(round__in=chunk).update(state=State.CLOSED, lane=None)


@needs_lock
def reseat(study: Study, batch: Batch, round_ids: Sequence[int]) -> None:
    """Give rounds that nobody has begun the number of seats that their batch now asks for."""
    doubled = set(random.sample(round_ids, round(len(round_ids) * batch.double_read_percent / 100)))
    for chunk in chunked(round_ids):
        unclaimed = Assignment.objects.filter(round__in=chunk, state__in=Assignment.UNCLAIMED)
        before = {seat.round: seat for seat in unclaimed.select_related("round")}
        unclaimed.delete()
        fresh = []
        for round_, old in before.items():
            count = batch.readers if round_.pk in doubled else 1
            plan = RoundPlan(round_.report_id, round_.kind, round_.tasks, seats=count)
            round_.assisted_seat = draw_assisted_seat(study, plan)
            place = {"state": old.state, "lane_id": old.lane_id, "position": old.position}
            fresh += [Assignment(study=study, round=round_, seat=seat + 1, **place) for seat in range(count)]
        Round.objects.bulk_update(before, ["assisted_seat"])
        Assignment.objects.bulk_create(fresh)


@needs_lock
def relane(study: Study, round_ids: Collection[int]) -> None:
    """Put the rounds' unclaimed seats in the lane of those who may now take them."""
    lanes = Lanes(study)
    for chunk in chunked(round_ids):
        taken, unclaimed = defaultdict(list), defaultdict(list)
        shared = Assignment.objects.filter(round__in=chunk, personal=False)
        for pk, round_id, state, annotator_id in shared.values_list("pk", "round", "state", "annotator"):
            if state in Assignment.UNCLAIMED:
                unclaimed[round_id].append(pk)
            elif state in (State.LEASED, State.DONE, State.SKIPPED):
                taken[round_id].append(annotator_id)
        moves = defaultdict(list)
        rounds = Round.objects.filter(pk__in=list(unclaimed))
        for round_id, only, barred in rounds.values_list("pk", "batch__allowed_readers", "barred"):
            moves[lanes.get(only, [*barred, *taken[round_id]])].extend(unclaimed[round_id])
        for lane_id, seat_ids in moves.items():
            Assignment.objects.filter(pk__in=seat_ids).update(lane=lane_id)


@needs_lock
def give_up(study: Study, seats: Sequence[Assignment], state: str) -> None:
    """End these holds. A fresh seat takes the place of each, unless it was personal and is not wanted."""
    if not seats:
        return
    Assignment.objects.filter(pk__in=[seat.pk for seat in seats]).update(state=state)
    reopen(study, [seat for seat in seats if not seat.personal or state == State.LAPSED])
    relane(study, {seat.round_id for seat in seats})


@needs_lock
def reopen(study: Study, seats: Iterable[Assignment]) -> None:
    """Open a fresh seat in the place of each. The caller then calls `relane` for those that are shared."""
    lanes = Lanes(study)
    Assignment.objects.bulk_create(
        Assignment(
            study_id=seat.study_id,
            round_id=seat.round_id,
            seat=seat.seat,
            lane_id=lanes.get([seat.annotator_id] if seat.personal and seat.annotator_id else []),
            position=seat.position,
            personal=seat.personal,
            annotator_id=seat.annotator_id if seat.personal else None,
        )
        for seat in seats
    )


@needs_lock
def bar_exposed_readers(study: Study, round_ids: Collection[int]) -> None:
    """Keep anyone who saw the answers out of rounds that open again."""
    rounds = list(Round.objects.filter(pk__in=round_ids).prefetch_related("report__exposures"))
    for round_ in rounds:
        seen = {e.user_id for e in round_.report.exposures.all() if e.last_at >= round_.created_at}
        round_.barred = sorted(seen | set(round_.barred))
    Round.objects.bulk_update(rounds, ["barred"])
    relane(study, round_ids)
