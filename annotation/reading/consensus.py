"""The one rule that gives a task its final label or makes it a dispute."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotation.models import Adjudication, DisputedTask, FinalLabel, Study, Task
from annotation.questions.conditions import Questions, shows


class Vote(NamedTuple):
    label: str
    unsure: bool = False


class Decision(NamedTuple):
    """The latest ruling, imported final or reopening."""

    kind: str
    label: str


@dataclass(frozen=True)
class Final:
    label: str
    source: str


@dataclass(frozen=True)
class Disputed:
    kind: str
    gap: int


@dataclass(frozen=True)
class NotApplicable:
    """The final answer to the task's parent rules it out."""


@dataclass(frozen=True)
class Waiting:
    """The task has its label, which stands if the ruling on its parent lets it apply."""

    label: str


Outcome = Final | Disputed | NotApplicable | Waiting


def derive(
    task: Task,
    *,
    consensus: str,
    decision: Decision | None,
    votes: Sequence[Vote],
    calibration: bool = False,
    not_asked: int = 0,
    with_model: bool = False,
) -> Final | Disputed | None:
    """`votes` are the answers of the latest round for the task, and empty until that round is complete.

    `not_asked` counts the round's readers whose own answers ruled the task out. They agree with nobody.
    `with_model` says that a model's agreement stood in for the round's second reading.
    """
    if decision is not None:
        if decision.kind == Adjudication.Kind.REOPENED:
            return Disputed(DisputedTask.Kind.REOPENED, _gap(task, votes))
        if decision.kind == Adjudication.Kind.SECOND_LOOK:
            # With no gap it waits behind the readers' own disagreements, in the order it was sent.
            return Disputed(DisputedTask.Kind.SECOND_LOOK, 0)
        imported = decision.kind == Adjudication.Kind.IMPORTED
        return Final(
            decision.label, FinalLabel.Source.IMPORTED if imported else FinalLabel.Source.ADJUDICATED
        )
    if not votes:
        return Disputed(DisputedTask.Kind.FOLLOWS, 0) if not_asked else None
    if calibration:
        # Readers are still learning the guideline, so their answers decide nothing by themselves.
        return Disputed(DisputedTask.Kind.CALIBRATION, _gap(task, votes))

    readers = len(votes) + not_asked
    needed = readers // 2 + 1 if consensus == Study.Consensus.MAJORITY else readers
    label = task.question.consensus([vote.label for vote in votes], needed)
    if label is None:
        kind = DisputedTask.Kind.FOLLOWS if not_asked else DisputedTask.Kind.DISAGREEMENT
        return Disputed(kind, _gap(task, votes))
    if any(vote.unsure for vote in votes):
        return Disputed(DisputedTask.Kind.UNSURE, _gap(task, votes))
    alone = FinalLabel.Source.WITH_MODEL if with_model else FinalLabel.Source.SINGLE
    return Final(label, FinalLabel.Source.AGREED if len(votes) > 1 else alone)


def follow(
    questions: Questions, key: str, above: Outcome | None, own: Final | Disputed | None
) -> Outcome | None:
    """The outcome of a conditional task, from its parent's and the one that it would have by itself."""
    if isinstance(above, NotApplicable) or (
        isinstance(above, Final | Waiting) and not shows(questions, key, above.label)
    ):
        return NotApplicable()
    if above is None or isinstance(above, Final):
        return own
    # No label is final while it may turn out not to apply.
    return Waiting(own.label) if isinstance(own, Final) else own or Disputed(DisputedTask.Kind.FOLLOWS, 0)


def _gap(task: Task, votes: Sequence[Vote]) -> int:
    return task.question.gap([vote.label for vote in votes])
