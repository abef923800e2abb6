"""Recording readings and final labels that were made outside Overread.

A call takes a chunk of a few hundred entries, is harmless to repeat, and says of each whether it was
"created", "updated" or "unchanged". Answers are as in JSON; a task with no answer is left out.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.db import transaction

from annotation import audit
from annotation.core.locking import lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.core.validation import check_answers, check_task_keys
from annotation.models import (
    Adjudication,
    Annotation,
    Answer,
    Assignment,
    Batch,
    Report,
    Revision,
    Role,
    Round,
    Ruling,
    Study,
)
from annotation.questions import Value, Values
from annotation.questions.conditions import applicable, labels_of, ruled_out
from annotation.reading import seats
from annotation.reading.finals import settle
from annotation.reading.queueing import round_kinds
from annotation.reading.submitting import current_reading, revise
from annotation.reading.text_answers import deidentified

State = Assignment.State


@dataclass(frozen=True)
class OutsideLabels:
    """One annotator's answers for one report or, with no annotator, its final labels."""

    report_id: int
    answers: Values
    annotator_id: int | None = None
    assisted: bool = False
    seconds: float | None = None


@transaction.atomic
def record_labels(*, actor: Actor, study: Study, entries: Sequence[OutsideLabels]) -> list[str]:
    """Store imported labels, at most one entry per report and annotator. Keep a report's in one chunk."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    entries = [_checked(study, entry) for entry in entries]
    readings = {i: entry for i, entry in enumerate(entries) if entry.answers and entry.annotator_id}
    finals = {i: entry for i, entry in enumerate(entries) if entry.answers and not entry.annotator_id}
    changes = _record_readings(actor, study, readings) | _record_finals(actor, study, finals)
    if changes:
        settle(study, {entries[index].report_id for index in changes})
        audit.record(actor, "labels.imported", study, changed=len(changes))
    return [changes.get(index, "unchanged") for index in range(len(entries))]


def _checked(study: Study, entry: OutsideLabels) -> OutsideLabels:
    check_task_keys(study, entry.answers, "answers")
    answers = check_answers(study, entry.answers, list(entry.answers))
    return replace(entry, answers=deidentified(study, entry.report_id, answers))


def _record_finals(actor: Actor, study: Study, entries: Mapping[int, OutsideLabels]) -> dict[int, str]:
    report_ids = [entry.report_id for entry in entries.values()]
    rulings = Ruling.objects.filter(
        adjudication__report__in=report_ids, adjudication__kind=Adjudication.Kind.IMPORTED
    )
    # Compared with the last import, not the final label, so that a repeat undoes no ruling or retirement.
    imported = {
        (report_id, key): label
        for report_id, key, label in rulings.order_by("pk").values_list(
            "adjudication__report", "task__key", "label"
        )
    }
    revisions = dict(Report.objects.filter(pk__in=report_ids).values_list("pk", "revision"))
    changes, adjudications, new_rulings = {}, [], []
    for index, entry in entries.items():
        labels = {
            k: label
            for k, label in labels_of(study.questions, entry.answers).items()
            if imported.get((entry.report_id, k)) != label
        }
        if not labels:
            continue
        changes[index] = "updated" if any((entry.report_id, key) in imported for key in labels) else "created"
        adjudication = Adjudication(
            report_id=entry.report_id,
            kind=Adjudication.Kind.IMPORTED,
            actor=as_user(actor),
            report_revision=revisions[entry.report_id],
        )
        adjudications.append(adjudication)
        new_rulings += [
            Ruling(adjudication=adjudication, task=study.scheme[k], label=v) for k, v in labels.items()
        ]
    Adjudication.objects.bulk_create(adjudications)
    Ruling.objects.bulk_create(new_rulings)
    return changes


def _record_readings(actor: Actor, study: Study, entries: Mapping[int, OutsideLabels]) -> dict[int, str]:
    entries = _without_retired(study, entries)
    if not entries:
        return {}
    rounds = _rounds_for(actor, study, list(entries.values()))
    round_ids = {round_.pk for round_ in rounds.values()}
    annotations = {(a.round_id, a.annotator_id): a for a in Annotation.objects.filter(round__in=round_ids)}
    given = {
        (annotation_id, key, label)
        for annotation_id, key, label in Answer.objects.filter(
            annotation__round__in=round_ids, current=True
        ).values_list("annotation", "task__key", "label")
    }
    changes, new = {}, []
    for index, entry in entries.items():
        by_round: defaultdict[Round, dict[str, Value]] = defaultdict(dict)
        for key, value in entry.answers.items():
            by_round[rounds[entry.report_id, key]][key] = value
        for round_, answers in by_round.items():
            annotation = annotations.get((round_.pk, entry.annotator_id or 0))
            if annotation is None:
                new.append((round_, replace(entry, answers=answers)))
                changes[index] = "created"
            elif any(
                (annotation.pk, key, label) not in given
                for key, label in labels_of(study.questions, answers).items()
            ):
                before = current_reading(annotation)
                text_version = annotation.revisions.get(current=True).text_version
                revise(
                    study,
                    annotation,
                    replace(before, answers=applicable(study.questions, {**before.answers, **answers})),
                    text_version,
                    None,
                )
                changes[index] = "updated"
    _create_annotations(study, new)
    return changes


def _without_retired(study: Study, entries: Mapping[int, OutsideLabels]) -> dict[int, OutsideLabels]:
    """Drop retired answers, or importing an old file would fill a re-read with the answers it replaces."""
    answers = Answer.objects.filter(
        annotation__report__in={e.report_id for e in entries.values()}, current=True
    )
    retired = set(
        answers.exclude(retired="").values_list(
            "annotation__report", "annotation__annotator", "task__key", "label"
        )
    )
    kept = {
        index: {
            key: value
            for key, value in e.answers.items()
            if (e.report_id, e.annotator_id, key, study.scheme[key].question.store(value)) not in retired
        }
        for index, e in entries.items()
    }
    return {index: replace(entries[index], answers=labels) for index, labels in kept.items() if labels}


def _rounds_for(actor: Actor, study: Study, entries: list[OutsideLabels]) -> dict[tuple[int, str], Round]:
    """By report id and task key, the round that an outside answer joins, opened if there is none."""
    report_ids = {entry.report_id for entry in entries}
    rounds = {
        (round_.report_id, key): round_
        for round_ in Round.objects.filter(report__in=report_ids, kind__in=Round.DECIDING).order_by("number")
        for key in round_.tasks
        if key not in round_.retired_tasks
    }
    lacking = {e.report_id for e in entries if any((e.report_id, key) not in rounds for key in e.answers)}
    if lacking:
        batch, _ = study.batches.get_or_create(
            collects=Batch.Collects.IMPORTED_READINGS,
            defaults={
                "name": "Imported readings",
                "method": Batch.Method.CHOSEN,
                "readers": study.readers,
                "created_by": as_user(actor),
            },
        )
        tasks = {pk: [key for key in study.scheme if (pk, key) not in rounds] for pk in sorted(lacking)}
        kinds = round_kinds(tasks)
        batch.items.bulk_create(
            [batch.items.model(batch=batch, report_id=pk) for pk in tasks], ignore_conflicts=True
        )
        plans = [seats.RoundPlan(pk, kinds[pk], keys, seats=study.readers) for pk, keys in tasks.items()]
        for round_ in seats.open_rounds(study, batch, plans):
            rounds.update({(round_.report_id, key): round_ for key in round_.tasks})
    return rounds


def _create_annotations(study: Study, readings: list[tuple[Round, OutsideLabels]]) -> None:
    by_round = defaultdict(list)
    for seat in Assignment.objects.filter(round__in={round_.pk for round_, _ in readings}).order_by("seat"):
        by_round[seat.round_id].append(seat)

    replaced, annotations = [], []
    for round_, entry in readings:
        existing = by_round[round_.pk]
        own = [s for s in existing if s.state == State.LEASED and s.annotator_id == entry.annotator_id]
        free = next(iter(own or [seat for seat in existing if seat.state in Assignment.UNCLAIMED]), None)
        if free:
            free.state = State.CLOSED
            replaced.append(free.pk)
        not_asked = ruled_out(study.questions, labels_of(study.questions, entry.answers))
        seat = Assignment(
            study=study,
            round=round_,
            seat=free.seat if free else max(seat.seat for seat in existing) + 1,
            state=State.DONE,
            position=existing[0].position,
            annotator_id=entry.annotator_id,
            tasks=[*entry.answers, *(key for key in round_.tasks if key in not_asked)],
            text_version_id=round_.text_version_id,
        )
        existing.append(seat)
        annotations.append(
            Annotation(
                assignment=seat,
                study=study,
                report_id=round_.report_id,
                round=round_,
                annotator_id=entry.annotator_id or 0,
                text_version_id=round_.text_version_id,
                seconds=entry.seconds,
                assisted=entry.assisted,
                imported=True,
            )
        )
    Assignment.objects.filter(pk__in=replaced).update(state=State.CLOSED, lane=None)
    Assignment.objects.bulk_create(annotation.assignment for annotation in annotations)
    Annotation.objects.bulk_create(annotations)
    Revision.objects.bulk_create(
        Revision(annotation=a, text_version_id=a.text_version_id) for a in annotations
    )
    Answer.objects.bulk_create(
        Answer(annotation=annotation, task=study.scheme[key], label=label)
        for annotation, (_, entry) in zip(annotations, readings, strict=True)
        for key, label in labels_of(study.questions, entry.answers).items()
    )
    seats.relane(study, list(by_round))
