"""Sorts a study's answers into those that count toward each figure, and computes the figures."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.db.models import Expression, Q, QuerySet

from annotation.agreement.columns import Columns, columns, first_true, place_among
from annotation.agreement.readings import NO_GUIDELINE, Readings, load_readings
from annotation.models import Answer, FinalLabel, Round, Study, Task, User
from annotation.questions.conditions import ancestors
from annotation.second_reader.queries import agreement_note
from annotation.stats.anchoring import time_spent
from annotation.stats.arrays import MISSING, Ints, Mask, look_up, renumber
from annotation.stats.inputs import AnswerPairs, Conditions, Names, TaskData
from annotation.stats.ratings import Ratings
from annotation.stats.shapes import Agreement, LeftOut, TaskAgreement, ValueAgreement
from annotation.stats.summary import summarise
from annotation.stats.value_summary import summarise_values

_STANDINGS = [Q(retired="", independent=True), Q(retired=""), Q(retired=Answer.Retired.REREAD)]
# Places in that list. Whatever matches none of it was retired; exclusion comes from the report.
COUNTS, UNBLINDED, REPLACED, EXCLUDED, RETIRED = 0, 1, 2, 3, MISSING


def compute_agreement(study: Study) -> Agreement:
    readings, names = _with_names(study, load_readings(study))
    tasks: dict[str, TaskAgreement | ValueAgreement] = {}
    for key, task in study.scheme.items():
        data = _task_data(study, task, readings)
        tasks[key] = (
            summarise(data, names)
            if task.question.categorical
            else summarise_values(task.question, data, names)
        )
    if note := agreement_note(study):
        for summary in tasks.values():
            summary["notes"].append(note)
    # Suggestions are shown in first rounds only, so no other round is a fair comparison.
    first = readings.in_rounds(Round.Kind.FIRST) & ~readings.excluded
    seconds = time_spent(readings.seconds[first], readings.patient[first], readings.assisted[first])
    return {"tasks": tasks, "seconds": seconds}


def _with_names(study: Study, readings: Readings) -> tuple[Readings, Names]:
    """Attach the readers' names, and renumber the readers in that order."""
    ids, place = renumber(readings.annotator)
    usernames = dict(User.objects.filter(pk__in=ids.tolist()).values_list("pk", "username"))
    ordered = sorted(usernames.values(), key=str.casefold)
    ranks = np.array([ordered.index(usernames[pk]) for pk in ids.tolist()], dtype=np.int64)
    versions = {pk: f"Version {version}" for pk, version in study.guidelines.values_list("pk", "version")}
    names = Names(
        readers=dict(enumerate(ordered)),
        batches=dict(study.batches.values_list("pk", "name")),
        guidelines={NO_GUIDELINE: "Not recorded", **versions},
        sites={MISSING: "No site", **dict(enumerate(readings.sites))} if readings.sites else {},
    )
    return replace(readings, annotator=ranks[place]), names


def _with_labels(
    task: Task, rows: QuerySet[Any], places: dict[str, int], **others: str | Expression
) -> Columns:
    """The rows' columns, with each `label` as its place. `places` gains any stored answer that it lacks."""
    if task.question.categorical:
        return columns(rows, label=place_among("label", places), **others)
    found = list(rows.values_list("label", *others.values()))
    table = np.array([(places.setdefault(label, len(places)), *rest) for label, *rest in found], np.int64)
    return dict(zip(["label", *others], table.reshape(-1, 1 + len(others)).T, strict=True))


def _places(task: Task) -> dict[str, int]:
    return {code: place for place, code in enumerate(task.names)} if task.question.categorical else {}


def _task_data(study: Study, task: Task, readings: Readings) -> TaskData:
    places = _places(task)
    label, set_aside = _usable_labels(task, readings, places)
    finals = _with_labels(
        task,
        task.final_labels.filter(current=True),
        places,
        report="report",
        single=first_true([Q(source__in=[FinalLabel.Source.SINGLE, FinalLabel.Source.WITH_MODEL])]),
    )
    final_place = look_up(finals["report"], np.arange(len(finals["report"])), readings.report)
    final = np.append(finals["label"], MISSING)[final_place]
    # A single reader's answer is the final label, and would only be compared with itself.
    shared = np.append(finals["single"], MISSING)[final_place] == MISSING

    def against(reference: Ints, chosen: Mask) -> AnswerPairs:
        both = np.flatnonzero(chosen & (reference != MISSING))
        return AnswerPairs(readings.annotator[both], readings.patient[both], label[both], reference[both])

    counted, repeated, gold, calibration = (
        readings.in_rounds(*kinds) & (label != MISSING)
        for kinds in (Round.DECIDING, [Round.Kind.REPEAT], [Round.Kind.GOLD], [Round.Kind.CALIBRATION])
    )
    everything = Ratings(readings.report, readings.patient, readings.annotator, label, len(places))
    alone = _asked_of_one(study, task, readings, counted)
    counted &= ~alone
    ratings = everything.take(counted)
    left_out: LeftOut = {
        "single_reads": int((~ratings.compared).sum()),
        "excluded": set_aside[EXCLUDED],
        "retired": set_aside[RETIRED],
        "calibration": int(calibration.sum()),
        "gold": int(gold.sum()),
        "repeats": int(repeated.sum()),
        "earlier_rounds": set_aside[REPLACED],
        "after_unblinding": set_aside[UNBLINDED],
    }
    if task.question.show_if:
        left_out["not_applicable"] = int(alone.sum())
    return TaskData(
        title=task.title,
        ordinal=task.ordinal,
        labels={stored: task.question.display(stored) for stored in places},
        ratings=ratings,
        conditions=Conditions(
            batch=readings.batch[counted],
            site=readings.site[counted],
            guideline=readings.guideline[counted],
            day=readings.day[counted],
            assisted=readings.assisted[counted],
            suggested=readings.suggested[task.key][counted],
        ),
        final=against(final, counted & shared),
        gold=against(final, gold),
        calibration=against(final, calibration),
        repeats=against(_own_earlier_label(readings, ratings, repeated), repeated),
        final_labels=np.bincount(finals["label"][finals["label"] != MISSING], minlength=len(places)).tolist(),
        left_out=left_out,
    )


def _asked_of_one(study: Study, task: Task, readings: Readings, counted: Mask) -> Mask:
    """The answers whose co-readers were not asked the task. They must not pass for single reads."""
    if not task.question.show_if:
        return np.zeros_like(counted)
    root = study.scheme[[*ancestors(study.questions, task.key)][-1]]
    read = readings.in_rounds(*Round.DECIDING) & (_usable_labels(root, readings, _places(root))[0] != MISSING)
    report = renumber(readings.report)[1]
    alone = np.bincount(report, counted)[report] == 1
    return np.asarray(counted & alone & (np.bincount(report, read)[report] > 1))


def _usable_labels(task: Task, readings: Readings, places: dict[str, int]) -> tuple[Ints, dict[int, int]]:
    """Each reading's independent label or MISSING, and how many answers were set aside for each cause."""
    answers = _with_labels(
        task,
        task.answers.filter(Q(independent=True) | Q(current=True)),
        places,
        annotation="annotation",
        standing=first_true(_STANDINGS),
    )
    at = look_up(readings.id, np.arange(len(readings.id)), answers["annotation"])
    # An answer that arrived after the readings were loaded waits for the next computation.
    loaded = at != MISSING
    at = at[loaded]
    standing = np.where(readings.excluded[at], EXCLUDED, answers["standing"][loaded])
    label = np.full(len(readings.id), MISSING)
    label[at[standing == COUNTS]] = answers["label"][loaded][standing == COUNTS]
    causes = UNBLINDED, REPLACED, EXCLUDED, RETIRED
    return label, {cause: len(np.unique(at[standing == cause])) for cause in causes}


def _own_earlier_label(readings: Readings, ratings: Ratings, repeated: Mask) -> Ints:
    """For each repeat, the answer that the same reader gave to the same report when it counted."""
    readers = readings.annotator.max(initial=0) + 1
    earlier = np.full(len(repeated), MISSING)
    wanted = readings.report[repeated] * readers + readings.annotator[repeated]
    candidates = ratings.take(np.isin(ratings.report, readings.report[repeated]))
    earlier[repeated] = look_up(candidates.report * readers + candidates.reader, candidates.label, wanted)
    return earlier
