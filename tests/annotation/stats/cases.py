"""Ratings for the tests: published tables, synthetic readings, and slow reference calculations."""

import csv
from dataclasses import replace

import numpy as np
from scipy import stats

from annotation.stats.arrays import MISSING
from annotation.stats.inputs import AnswerPairs, Conditions, Names, TaskData
from annotation.stats.measures import measures
from annotation.stats.ratings import Ratings
from annotation.stats.summary import summarise
from annotation.stats.wording import LEFT_OUT
from tests.harness.corpora import corpus

NAMES = Names(*({number: f"{noun}{number}" for number in range(50)} for noun in ("r", "batch", "v")))
NOBODY = AnswerPairs(*[np.zeros(0, dtype=np.int64)] * 4)


def from_matrix(matrix, labels, patients=None):
    """A row per report and a column per reader, with MISSING for no answer."""
    table = np.asarray(matrix, dtype=np.int64)
    report, reader = np.nonzero(table != MISSING)
    patient = report if patients is None else np.asarray(patients, dtype=np.int64)[report]
    return Ratings(report, patient, reader, table[report, reader], labels)


def published_rows(name):
    """A published table as a row of label texts per subject, with "" for a gap."""
    path = corpus("pubmedqa/labels.csv" if name == "pubmedqa" else f"agreement/{name}.csv")
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    if name == "pubmedqa":
        answers = {(report, reader): answer for report, reader, answer in rows}
        return [[answers[row[0], "reader1"], answers[row[0], "reader2"]] for row in rows if row[1] == "final"]
    if name == "abstractors-table":
        return [
            [first, second]
            for first, *counts in rows
            for second, count in zip(header[1:], counts, strict=True)
            for _ in range(int(count))
        ]
    return rows


def published(name):
    rows = published_rows(name)
    labels = sorted({cell for row in rows for cell in row} - {""})
    matrix = [[labels.index(cell) if cell else MISSING for cell in row] for row in rows]
    return from_matrix(matrix, len(labels))


def from_counts(table):
    pairs = [cell for cell, count in np.ndenumerate(table) for _ in range(count)]
    return from_matrix(pairs, len(table))


def synthetic(reports=60, readers=2, labels=3, gaps=0.0, seed=0):
    """A matrix of answers, and a patient for each of its rows."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(labels, size=(reports, 1))
    matrix = np.where(
        rng.random((reports, readers)) < 0.7, truth, rng.integers(labels, size=(reports, readers))
    )
    matrix[:, 1:][rng.random((reports, readers - 1)) < gaps] = MISSING
    return matrix, rng.integers(reports // 2, size=reports)


def slow_jackknife(measure, matrix, patients):
    """The value and its variance, by really dropping each patient's rows."""
    left_out = np.array([measure(matrix[patients != patient]) for patient in np.unique(patients)])
    return measure(matrix), (len(left_out) - 1) * left_out.var()


def slow_interval(measure, matrix, patients):
    """The value, low and high that a coefficient should have."""
    value, variance = slow_jackknife(measure, matrix, patients)
    compared = len(np.unique(patients[(matrix != MISSING).sum(axis=1) >= 2]))
    half = stats.t.ppf(0.975, compared - 1) * np.sqrt(variance) / (1 - value**2)
    return value, np.tanh(np.arctanh(value) - half), np.tanh(np.arctanh(value) + half)


def headline(ratings):
    return measures(ratings, ordinal=False)


def bounds(statistic):
    return statistic["value"], statistic["low"], statistic["high"]


def conditions(ratings, **given):
    zeros = np.zeros_like(ratings.label)
    plain = Conditions(batch=zeros, guideline=zeros, day=zeros, assisted=zeros > 0, suggested=zeros + MISSING)
    return replace(plain, **{name: np.asarray(values) for name, values in given.items()})


def summary(ratings, **given):
    task = TaskData(
        title="Bleed",
        ordinal=True,
        labels={str(label): f"Label {label}" for label in range(ratings.labels)},
        ratings=ratings,
        conditions=conditions(ratings),
        final=NOBODY,
        gold=NOBODY,
        calibration=NOBODY,
        repeats=NOBODY,
        final_labels=[0] * ratings.labels,
        left_out=dict.fromkeys(LEFT_OUT, 0) | {"single_reads": int((~ratings.compared).sum())},
    )
    return summarise(replace(task, **given), NAMES)


def statistics_in(result, path=()):
    """Every statistic in a result, however deep, by its path."""
    if isinstance(result, dict) and "value" in result:
        yield path, result
    elif isinstance(result, dict | list):
        for key, part in result.items() if isinstance(result, dict) else enumerate(result):
            yield from statistics_in(part, (*path, key))
