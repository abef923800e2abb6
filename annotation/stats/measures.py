"""The figures that describe a set of ratings as a whole, pair by pair, and label by label."""

import numpy as np

from annotation.stats.cohen import asymptotic_interval, kappa_per_table, mean_kappa
from annotation.stats.fleiss import fleiss_kappa
from annotation.stats.gwet import gwet_ac1
from annotation.stats.inputs import Names, TaskData
from annotation.stats.intervals import undefined
from annotation.stats.krippendorff import nominal_alpha, ordinal_alpha
from annotation.stats.percent import disagreements, percent_agreement, percent_per_table
from annotation.stats.ratings import Ratings
from annotation.stats.shapes import Confusion, LabelAgreement, Measures, Pair, Statistic
from annotation.stats.specific import UNUSED, specific_agreement


def measures(ratings: Ratings, *, ordinal: bool) -> Measures:
    profiles = ratings.profiles
    result: Measures = {
        "n": profiles.n,
        "percent_agreement": percent_agreement(profiles),
        "cohen_kappa": mean_kappa(ratings.tables, profiles.n),
        "disagreements": disagreements(profiles),
        "fleiss_kappa": fleiss_kappa(profiles),
        "krippendorff_alpha": nominal_alpha(profiles),
        "gwet_ac1": gwet_ac1(profiles),
    }
    if ordinal:
        result["linear_kappa"] = mean_kappa(ratings.tables, profiles.n, "linear")
        result["quadratic_kappa"] = mean_kappa(ratings.tables, profiles.n, "quadratic")
        result["ordinal_alpha"] = ordinal_alpha(profiles)
    return result


def pairs(ratings: Ratings, names: Names, *, ordinal: bool) -> list[Pair]:
    tables = ratings.tables
    percents, kappas = percent_per_table(tables), kappa_per_table(tables)
    results: list[Pair] = [
        {
            "annotators": [names.readers[reader] for reader in pair],
            "n": kappas[place]["n"],
            "percent_agreement": percents[place],
            "cohen_kappa": kappas[place],
            "asymptotic_interval": asymptotic_interval(tables.counts[place]),
            "confusion": tables.counts[place].tolist(),
        }
        for place, pair in enumerate(ratings.pairs)
    ]
    if ordinal:
        linear, quadratic = kappa_per_table(tables, "linear"), kappa_per_table(tables, "quadratic")
        for place, result in enumerate(results):
            result["linear_kappa"], result["quadratic_kappa"] = linear[place], quadratic[place]
    return results


def confusion(ratings: Ratings, names: Names) -> Confusion:
    table = ratings.tables.counts.sum(axis=0)
    if len(ratings.pairs) == 1:
        annotators = [names.readers[reader] for reader in ratings.pairs[0]]
        return {"annotators": annotators, "counts": table.tolist()}
    # Across pairs, who is the row and who the column is an accident of their names.
    return {"annotators": None, "counts": (np.triu(table) + np.tril(table, -1).T).tolist()}


def label_agreement(task: TaskData) -> list[LabelAgreement]:
    ratings, profiles = task.ratings, task.ratings.profiles
    answers = np.bincount(ratings.label[ratings.compared], minlength=ratings.labels)

    def kappa(label: int) -> Statistic:
        if profiles.n and not answers[label]:
            return undefined(UNUSED, profiles.n)
        return mean_kappa(ratings.tables.against_rest(label), profiles.n)

    return [
        {
            "code": code,
            "name": name,
            "answers": int(answers[label]),
            "final_labels": task.final_labels[label],
            "specific_agreement": specific_agreement(profiles, label),
            "percent_agreement": percent_agreement(profiles.against_rest(label)),
            "cohen_kappa": kappa(label),
            "gwet_ac1": gwet_ac1(profiles.against_rest(label)),
        }
        for label, (code, name) in enumerate(task.labels.items())
    ]
