"""Sorts a study's answers into those that count toward each figure, and computes the figures."""

from dataclasses import replace

import numpy as np
from django.db.models import Q

from annotation.agreement.columns import columns, first_true, place_among
from annotation.agreement.readings import NO_GUIDELINE, Readings, load_readings
from annotation.models import Answer, FinalLabel, Round, Study, Task, User
from annotation.stats.anchoring import time_spent
from annotation.stats.arrays import MISSING, Ints, Mask, look_up, renumber
from annotation.stats.inputs import Comparison, Conditions, Names, TaskData
from annotation.stats.ratings import Ratings
from annotation.stats.shapes import Agreement, LeftOut
from annotation.stats.summary import summarise

_STANDINGS = [Q(retired="", independent=True), Q(retired=""), Q(retired=Answer.Retired.REREAD)]
# Places in that list. Whatever matches none of it was retired; exclusion comes from the report.
COUNTS, UNBLINDED, REPLACED, EXCLUDED, RETIRED = 0, 1, 2, 3, MISSING


def compute_agreement(study: Study) -> Agreement:
    readings, names = _with_names(study, load_readings(study))
    tasks = {key: summarise(_task_data(task, readings), names) for key, task in study.scheme.items()}
    # Suggestions are shown in first rounds only, so no other round is a fair comparison.
    first = readings.in_rounds(Round.Kind.FIRST) & ~readings.excluded
    seconds = time_spent(readings.seconds[first], readings.patient[first], readings.assisted[first])
    return {"tasks": tasks, "seconds": seconds}


def _with_names(study: Study, readings: Readings) -> tuple[Readings, Names]:
    """Readers are renumbered in the order of their names."""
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


def _task_data(task: Task, readings: Readings) -> TaskData:
    label, set_aside = _usable_labels(task, readings)
    finals = columns(
        task.final_labels.filter(current=True),
        report="report",
        label=place_among("label", task.names),
        single=first_true([Q(source=FinalLabel.Source.SINGLE)]),
    )
    final_place = look_up(finals["report"], np.arange(len(finals["report"])), readings.report)
    final = np.append(finals["label"], MISSING)[final_place]
    # A single reader's answer is the final label, and would only be compared with itself.
    shared = np.append(finals["single"], MISSING)[final_place] == MISSING

    def against(reference: Ints, chosen: Mask) -> Comparison:
        both = np.flatnonzero(chosen & (reference != MISSING))
        return Comparison(readings.annotator[both], readings.patient[both], label[both], reference[both])

    counted, repeated, gold, calibration = (
        readings.in_rounds(*kinds) & (label != MISSING)
        for kinds in (Round.DECIDING, [Round.Kind.REPEAT], [Round.Kind.GOLD], [Round.Kind.CALIBRATION])
    )
    everything = Ratings(readings.report, readings.patient, readings.annotator, label, len(task.names))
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
    return TaskData(
        title=task.title,
        ordinal=task.ordinal,
        labels=task.names,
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
        final_labels=[int((finals["label"] == place).sum()) for place in range(len(task.names))],
        left_out=left_out,
    )


def _usable_labels(task: Task, readings: Readings) -> tuple[Ints, dict[int, int]]:
    """Each reading's independent label or MISSING, and how many answers were set aside for each cause."""
    answers = columns(
        task.answers.filter(Q(independent=True) | Q(current=True)),
        annotation="annotation",
        label=place_among("label", task.names),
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
