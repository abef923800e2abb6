"""Agreement on "tick all that apply": on each label as a yes or no, and on the whole set.

`ticks` has a row for each set that was given, and a column for each of the task's labels.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from annotation.stats.arrays import Floats, Mask, ratio
from annotation.stats.cohen import mean_kappa
from annotation.stats.gwet import gwet_ac1
from annotation.stats.intervals import NO_DOUBLE_READS, ONE_LABEL, coefficient, undefined
from annotation.stats.patient_sums import PatientSums
from annotation.stats.percent import percent_agreement
from annotation.stats.ratings import Ratings
from annotation.stats.shapes import Coefficients, LabelAgreement, Statistic
from annotation.stats.specific import UNUSED, specific_agreement

_PATIENTS_AT_ONCE = 2000


def set_coefficients(ratings: Ratings, ticks: Mask) -> Coefficients:
    ratings = ratings.take(ratings.compared)
    used, label = np.unique(ratings.label, return_inverse=True)
    ratings = replace(ratings, label=label, labels=len(used))
    return {
        "masi_alpha": _alpha(ratings, masi_distances(ticks[used])),
        "krippendorff_alpha": _alpha(ratings, 1 - np.eye(len(used))),
    }


def masi_distances(ticks: Mask) -> Floats:
    """Passonneau (2006): one less Jaccard's similarity times 1, 2/3 for a subset or 1/3 for an overlap."""
    shared, sizes = ticks @ ticks.T.astype(float), ticks.sum(axis=1)
    union = sizes[:, None] + sizes - shared
    weight = np.where(shared == np.minimum.outer(sizes, sizes), 2 / 3, 1 / 3)
    return np.where(shared == union, 0, 1 - weight * shared / np.maximum(union, 1))


def _alpha(ratings: Ratings, distance: Floats) -> Statistic:
    from scipy.sparse import csr_array

    if not len(ratings.label):
        return undefined(NO_DOUBLE_READS)
    sums, (first, second), ones = PatientSums(ratings.patient), ratings.couples, np.ones(len(ratings.label))
    others = np.bincount(ratings.report_index)[ratings.report_index[first]] - 1
    apart, answers = distance[ratings.label[first], ratings.label[second]], sums.of(ones)
    observed = ratio(sums.of(2 * apart / others, first), answers)

    # A patient takes away twice their distances to all answers, which counts those among their own double.
    given = csr_array((ones, (sums.place, ratings.label)), (sums.patients, ratings.labels))
    totals = np.bincount(ratings.label, minlength=ratings.labels)
    parts = (given[start : start + _PATIENTS_AT_ONCE] for start in range(0, sums.patients, _PATIENTS_AT_ONCE))
    own = np.concatenate([part.multiply(part @ distance).sum(axis=1) for part in parts])
    whole = totals @ distance @ totals - np.append(0, 2 * (given @ (distance @ totals)) - own)
    by_chance = ratio(whole, answers * (answers - 1))
    return coefficient(
        sums.estimate(1 - ratio(observed, by_chance), int(ratings.report_index.max()) + 1),
        by_chance=by_chance[0],
        lopsided=len(np.unique(ratings.label[first][apart < 1])) < 2,
        reason=ONE_LABEL,
    )


def tick_agreement(
    ratings: Ratings, ticks: Mask, names: Mapping[str, str], finals: Sequence[int]
) -> list[LabelAgreement]:
    """`finals` counts the final labels that are each set."""
    results: list[LabelAgreement] = []
    for column, (code, name) in enumerate(names.items()):
        ticked = replace(ratings, label=ticks[ratings.label, column].astype(np.int64), labels=2)
        profiles, answers = ticked.profiles, int(ticked.label[ticked.compared].sum())
        unused = profiles.n and not answers
        results.append(
            {
                "code": code,
                "name": name,
                "answers": answers,
                "final_labels": int(np.dot(finals, ticks[:, column])),
                "specific_agreement": specific_agreement(profiles, 1),
                "percent_agreement": percent_agreement(profiles),
                "cohen_kappa": undefined(UNUSED, profiles.n)
                if unused
                else mean_kappa(ticked.tables, profiles.n),
                "gwet_ac1": gwet_ac1(profiles),
            }
        )
    return results
