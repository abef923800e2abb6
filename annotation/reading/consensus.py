"""The one rule that gives a task its final label or makes it a dispute."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotation.models import Adjudication, DisputedTask, FinalLabel, Study, Task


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


def derive(
    task: Task,
    *,
    consensus: str,
    decision: Decision | None,
    votes: Sequence[Vote],
    calibration: bool = False,
) -> Final | Disputed | None:
    """`votes` are the answers of the latest round for the task, and empty until that round is complete."""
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
        return None
    if calibration:
        # Readers are still learning the guideline, so their answers decide nothing by themselves.
        return Disputed(DisputedTask.Kind.CALIBRATION, _gap(task, votes))

    label, count = Counter(vote.label for vote in votes).most_common(1)[0]
    needed = len(votes) // 2 + 1 if consensus == Study.Consensus.MAJORITY else len(votes)
    if count < needed:
        return Disputed(DisputedTask.Kind.DISAGREEMENT, _gap(task, votes))
    if any(vote.unsure for vote in votes):
        return Disputed(DisputedTask.Kind.UNSURE, _gap(task, votes))
    return Final(label, FinalLabel.Source.AGREED if len(votes) > 1 else FinalLabel.Source.SINGLE)


def _gap(task: Task, votes: Sequence[Vote]) -> int:
    codes = list(task.names)
    ranks = [codes.index(vote.label) for vote in votes] or [0]
    steps = max(ranks) - min(ranks)
    return steps if task.ordinal else min(steps, 1)
