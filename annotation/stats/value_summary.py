"""Everything that is reported about a task whose answers are not single labels.

Its question says which answers agree, and adds the coefficients of its kind.
"""

from collections.abc import Sequence

import numpy as np

from annotation.questions import Question
from annotation.stats.arrays import Floats, Ints, ratio, renumber
from annotation.stats.inputs import AnswerPairs, Names, TaskData
from annotation.stats.intervals import NO_DOUBLE_READS, proportion
from annotation.stats.notes import value_notes
from annotation.stats.patient_sums import PatientSums
from annotation.stats.ratings import Ratings
from annotation.stats.readers import NOTHING_TO_COMPARE, readers_in
from annotation.stats.shapes import Matches, ReaderMatches, ValueAgreement, ValueMeasures, ValuePair
from annotation.stats.summary import unassisted


def summarise_values(question: Question, task: TaskData, names: Names) -> ValueAgreement:
    ratings, labels = task.ratings, list(task.labels)
    overall, blind = value_measures(question, ratings, labels), unassisted(task)
    result: ValueAgreement = {
        "title": task.title,
        "kind": question.kind,
        **overall,
        **question.details(task),
        "unassisted": overall if blind is ratings else value_measures(question, blind, labels),
        "pairs": _pairs(question, ratings, labels, names),
        "readers": _readers(question, task, names),
        "left_out": task.left_out,
        "notes": [],
    }
    result["notes"] = value_notes(result)
    return result


def value_measures(question: Question, ratings: Ratings, labels: Sequence[str]) -> ValueMeasures:
    """A report with more readers counts once, with the share of its pairs of readers who agreed."""
    first, second = ratings.couples
    reports, report = renumber(ratings.report[first])
    agreeing = _agreeing(question, labels, ratings.label[first], ratings.label[second])
    shares, patient = np.bincount(report, agreeing) / np.bincount(report), np.zeros_like(reports)
    patient[report] = ratings.patient[first]
    return {
        **_matches(shares, patient, NO_DOUBLE_READS),
        "disagreements": int((shares < 1).sum()),
        **question.coefficients(ratings, labels),
    }


def _agreeing(question: Question, labels: Sequence[str], first: Ints, second: Ints) -> Floats:
    distinct, place = renumber(first * len(labels) + second)
    couples = (divmod(code, len(labels)) for code in distinct.tolist())
    return np.array([a == b or question.agree(labels[a], labels[b]) for a, b in couples], float)[place]


def _matches(shares: Floats, patient: Ints, reason: str) -> Matches:
    sums = PatientSums(patient)
    estimate = sums.estimate(ratio(sums.of(shares), sums.of(np.ones(len(shares)))), len(shares))
    return {"n": len(shares), "percent_agreement": proportion(estimate, reason)}


def _pairs(question: Question, ratings: Ratings, labels: Sequence[str], names: Names) -> list[ValuePair]:
    couples = np.array(ratings.couples)
    return [
        {
            "annotators": [names.readers[reader] for reader in pair],
            **value_measures(
                question, ratings.take(couples[:, ratings.pair_of_couple == place].ravel()), labels
            ),
        }
        for place, pair in enumerate(ratings.pairs)
    ]


def _readers(question: Question, task: TaskData, names: Names) -> list[ReaderMatches]:
    labels = list(task.labels)

    def against(comparison: AnswerPairs, reader: int, what: str) -> Matches:
        own = comparison.reader == reader
        agreeing = _agreeing(question, labels, comparison.label[own], comparison.reference[own])
        return _matches(agreeing, comparison.patient[own], NOTHING_TO_COMPARE[what])

    return [
        {
            "annotator": names.readers[reader],
            "answers": int((task.ratings.reader == reader).sum()),
            "final": against(task.final, reader, "final"),
            "gold": against(task.gold, reader, "gold"),
            "calibration": against(task.calibration, reader, "calibration"),
            "repeats": against(task.repeats, reader, "repeats"),
        }
        for reader in readers_in(task).tolist()
    ]
