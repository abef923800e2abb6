import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.stats.planner import plan
from annotation.stats.plots import forest_plot, time_plot
from tests.annotation.stats.cases import bounds, from_matrix, statistics_in, summary

quick = settings(max_examples=30, derandomize=True, deadline=None, database=None)


@st.composite
def studies(draw):
    readers, labels = draw(st.integers(2, 4)), draw(st.integers(2, 4))
    row = st.lists(st.integers(-1, labels - 1), min_size=readers, max_size=readers)
    matrix = np.array(draw(st.lists(row, min_size=1, max_size=25)))
    patients = draw(st.lists(st.integers(0, 12), min_size=len(matrix), max_size=len(matrix)))
    return matrix, labels, np.array(patients)


def figures(result, rename=lambda path: path):
    return {rename(path): bounds(statistic) for path, statistic in statistics_in(result)}


def assert_same(first, second):
    assert first.keys() == second.keys()
    for path, numbers in first.items():
        assert numbers == pytest.approx(second[path], abs=1e-8), path


@quick
@given(studies(), st.data())
def test_renaming_readers_changes_no_figure(study, data):
    matrix, labels, patients = study
    order = data.draw(st.permutations(range(matrix.shape[1])))

    def by_original_name(columns):
        result = summary(from_matrix(matrix[:, columns], labels, patients))
        original = {f"r{place}": column for place, column in enumerate(columns)}
        result["readers"].sort(key=lambda reader: original[reader["annotator"]])
        result["pairs"].sort(key=lambda pair: sorted(original[name] for name in pair["annotators"]))
        return figures(result)

    assert_same(by_original_name(sorted(order)), by_original_name(order))


@quick
@given(studies(), st.data())
def test_reordering_reports_and_answers_changes_no_figure(study, data):
    matrix, labels, patients = study
    order = data.draw(st.permutations(range(len(matrix))))
    moved = from_matrix(matrix[order], labels, 1000 - patients[order])
    moved = moved.take(np.array(data.draw(st.permutations(range(len(moved.label)))), dtype=int))
    assert_same(figures(summary(from_matrix(*study))), figures(summary(moved)))


@quick
@given(studies(), st.data())
def test_permuting_nominal_labels_changes_no_figure(study, data):
    matrix, labels, patients = study
    order = data.draw(st.permutations(range(labels)))
    before = summary(from_matrix(*study), ordinal=False)
    after = summary(from_matrix(np.array([*order, -1])[matrix], labels, patients), ordinal=False)
    after["labels"] = [after["labels"][label] for label in order]
    del before["readers"], after["readers"]  # a lean between two labels follows their order
    assert_same(figures(before), figures(after))


@quick
@given(studies())
def test_every_figure_has_an_interval_around_it_or_a_reason(study):
    result = summary(from_matrix(*study))
    assert json.dumps(result, allow_nan=False) == json.dumps(summary(from_matrix(*study)))
    for path, statistic in statistics_in(result):
        value, low, high = bounds(statistic)
        if value is None:
            assert statistic["reason"], path
        else:
            assert low <= value <= high <= 1, path
            assert low < high, path
            assert statistic["n"] >= statistic["patients"] > 0, path
    assert plan(result, 0.2)["more"] > 0
    assert "nan" not in forest_plot([result]).inline() + time_plot(result).inline()
