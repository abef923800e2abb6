"""Scores by subgroup. They are made with the overall scores, so they are part of the same counted look."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from annotation.core.chunks import chunked
from annotation.models import Report
from modeling.ml.arrays import Floats, Integers
from modeling.ml.data import Example, Task
from modeling.ml.dataset import UNLABELLED, label_numbers
from modeling.ml.evaluation import across_labels
from modeling.ml.folds import linked_groups
from modeling.ml.intervals import Bootstrap
from modeling.study_report.characteristics import MOST_CATEGORIES, NOT_GIVEN, categories

Groups = Mapping[str, Mapping[str, Sequence[int]]]


def groups_of(examples: Sequence[Example]) -> Groups:
    """By column and then value, the places of its examples. One patient's own value is left out."""
    described = {
        public_id: categories(year, metadata)
        for chunk in chunked(example.id for example in examples)
        for public_id, year, metadata in Report.objects.filter(public_id__in=chunk).values_list(
            "public_id", "year", "metadata"
        )
    }
    groups = {}
    for column in sorted({column for found in described.values() for column in found}):
        places: defaultdict[str, list[int]] = defaultdict(list)
        for place, example in enumerate(examples):
            if (value := described.get(example.id, {}).get(column, NOT_GIVEN)) is not None:
                places[value].append(place)
        patients = Counter({value: len({examples[at].group for at in own}) for value, own in places.items()})
        kept = {value: places[value] for value, count in patients.most_common(MOST_CATEGORIES) if count > 1}
        if len(places) > 1 and 2 * sum(map(len, kept.values())) >= len(examples):
            groups[column] = dict(sorted(kept.items()))
    return groups


def score_subgroups(
    task: Task,
    examples: Sequence[Example],
    groups: Groups,
    probabilities: Floats,
    baseline: tuple[str, Floats] | None = None,
) -> dict[str, Any]:
    """One task's entry in `Scorecard.subgroups`."""
    truth, patients = label_numbers(task, examples), linked_groups(examples)

    def scores(rows: Integers) -> dict[str, Any]:
        own = Bootstrap(truth[rows], probabilities[rows], patients[rows])
        found = {
            "n": len(rows),
            "patients": len({examples[row].group for row in rows}),
            "accuracy": across_labels(own.accuracy(), truth[rows]),
            "macro_f1": across_labels(own.macro_f1(), truth[rows]),
        }
        if baseline:
            other = Bootstrap(truth[rows], baseline[1][rows], patients[rows]).macro_f1()
            found |= {
                "baseline": across_labels(other, truth[rows]),
                "difference": across_labels(own.macro_f1() - other, truth[rows]),
            }
        return found

    labelled = np.flatnonzero(truth != UNLABELLED)
    return {
        "baseline": baseline and baseline[0],
        "whole": scores(labelled),
        "groups": [
            {"column": column, "value": value, **scores(rows)}
            for column, values in groups.items()
            for value, places in values.items()
            if len(rows := np.intersect1d(labelled, places))
        ],
    }
