"""A model in the second seat of a train report's first round, in a study that has opted in."""

import random
from collections.abc import Collection

from django.db.models import Count, Q

from annotation.core import hooks
from annotation.core.locking import needs_lock
from annotation.models import Annotation, Assignment, ModelReading, Round, Split, Study, Suggestion
from annotation.questions import Values
from annotation.questions.base import BadAnswer
from annotation.reading import seats, suggestions

Outcome, State = ModelReading.Outcome, Assignment.State


def with_a_seat_left(round_ids: Collection[int], first: str) -> set[int]:
    """The rounds that a model may read, whose first seat is in this state and whose second is unclaimed."""
    rounds = Round.objects.filter(pk__in=round_ids, kind=Round.Kind.FIRST, report__patient__split=Split.TRAIN)
    counted = rounds.values("pk").annotate(
        seats=Count("assignments", filter=Q(assignments__state__in=[*Assignment.PENDING, State.DONE])),
        taken=Count("assignments", filter=Q(assignments__state=first)),
        left=Count("assignments", filter=Q(assignments__state__in=Assignment.UNCLAIMED)),
    )
    return set(counted.filter(seats=2, taken=1, left=1).values_list("pk", flat=True))


@needs_lock
def compare(study: Study, annotation: Annotation, answers: Values, *, unsure: bool) -> None:
    """Compare a blind first reading with the model's, and close the second seat if it stands.

    The caller then calls `settle`.
    """
    round_ = annotation.round
    if not with_a_seat_left([round_.pk], State.DONE) or ModelReading.objects.filter(round=round_).exists():
        return
    suggestion = suggestions.latest_for(round_.text_version_id)
    if not (suggestion and suggestion.source.active):
        suggestion = hooks.listener.suggest_now(study, round_.text_version) or suggestion
    agrees = _agrees(study, suggestion, answers) if suggestion else None
    if agrees is None:
        outcome = Outcome.UNANSWERED
    elif unsure or not agrees:
        outcome = Outcome.UNSURE if unsure else Outcome.DIFFERED
    else:
        outcome = Outcome.CHECKED if random.random() * 100 < study.check_percent else Outcome.STOOD
    study.model_readings.create(
        round=round_,
        source=suggestion.source if suggestion else None,
        outcome=outcome,
        check_percent=study.check_percent,
    )
    if outcome == Outcome.STOOD:
        round_.assignments.filter(state__in=Assignment.UNCLAIMED).update(state=State.CLOSED, lane=None)
        Round.objects.filter(pk=round_.pk).update(with_model=True)


def _agrees(study: Study, suggestion: Suggestion, answers: Values) -> bool | None:
    """Whether the model gave all of these answers, or None if it left one out or could not quote for it."""
    suggested, questions = suggestions.unpack(suggestion, 0), study.questions
    agreed = []
    for key in (key for key in answers if key in suggested and not suggested[key].get("unquoted")):
        try:
            labels = [questions[key].store(answers[key]), questions[key].encode(suggested[key]["label"])]
        except BadAnswer:  # The scheme has changed since the model answered.
            continue
        agreed.append(questions[key].consensus(labels, 2) is not None)
    # A model that differs on one question may rightly leave out those that follow from it.
    return None if all(agreed) and len(agreed) < len(answers) else all(agreed)


@needs_lock
def ask_a_person(study: Study, round_: Round) -> None:
    """Open the second seat again, for a reading that is no longer what the model agreed with.

    The caller then calls `settle`.
    """
    Round.objects.filter(pk=round_.pk).update(with_model=False)
    ModelReading.objects.filter(round=round_).update(outcome=Outcome.CORRECTED)
    done = list(round_.assignments.filter(state=State.DONE))
    if len(done) == 1:  # Otherwise a second reading has been imported since.
        seats.reopen(study, [round_.assignments.exclude(seat=done[0].seat).latest("pk")])
        seats.bar_exposed_readers(study, [round_.pk])
