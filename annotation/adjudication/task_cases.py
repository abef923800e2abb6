"""What an adjudicator is shown about each task of a disputed report."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.adjudication.queries import AnonymousReading
from annotation.models import (
    Adjudication,
    Dispute,
    DisputedTask,
    FinalLabel,
    Ruling,
    Study,
    Task,
    TextVersion,
)


@dataclass(frozen=True)
class TaskCase:
    task: Task
    # The kind of dispute, or "" for a task that is not disputed.
    kind: str
    # The letters of the readers who gave each label, by the label's name.
    answers: dict[str, list[str]]
    # Each reader and a phrase that they marked.
    phrases: list[tuple[str, str]]
    # The task's final label or, where that is being reconsidered, the one that it had.
    final: FinalLabel | None
    reason_for_ruling: str
    reason_for_reopening: str


def task_cases(
    study: Study, dispute: Dispute, readings: Sequence[AnonymousReading], text: TextVersion
) -> list[TaskCase]:
    """What the dispute page shows for each task, in the scheme's order."""
    kinds = dict(dispute.tasks.values_list("task", "kind"))
    finals = {final.task_id: final for final in dispute.report.final_labels.order_by("pk")}
    rulings = Ruling.objects.filter(adjudication__report=dispute.report_id, retired=False).order_by("pk")
    notes: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for task_id, kind, note in rulings.values_list("task", "adjudication__kind", "adjudication__note"):
        notes[task_id][kind] = note

    cases = []
    for key, task in study.scheme.items():
        kind, final, answers = kinds.get(task.pk, ""), finals.get(task.pk), defaultdict(list)
        for reading in readings:
            if key in reading.answers:
                answers[task.question.display(reading.answers[key])].append(reading.letter)
        reconsidered = kind in (DisputedTask.Kind.REOPENED, DisputedTask.Kind.SECOND_LOOK)
        cases.append(
            TaskCase(
                task,
                kind,
                dict(answers),
                phrases=[
                    (reading.reader, text.text[mark["start"] : mark["end"]])
                    for reading in readings
                    for mark in reading.marks_in(text)
                    if mark["task"] == key
                ],
                final=final if final and (final.current or reconsidered) else None,
                reason_for_ruling=notes[task.pk].get(Adjudication.Kind.RULING, ""),
                reason_for_reopening=notes[task.pk].get(Adjudication.Kind.REOPENED, ""),
            )
        )
    return cases
