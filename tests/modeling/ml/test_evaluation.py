import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from modeling.ml.arrays import softmax
from modeling.ml.calibration import calibrate
from modeling.ml.curves import learning_curve
from modeling.ml.data import Example, Task
from modeling.ml.differences import paired_difference
from modeling.ml.errors import ModelError
from modeling.ml.evaluation import compare, evaluate, evaluate_task
from modeling.ml.intervals import Bootstrap
from modeling.ml.scoring import score

TASK = Task("a", ("0", "1", "2"))


def simulated(count, seed=0):
    """Labels drawn from the probabilities themselves, which are therefore calibrated."""
    chance = np.random.default_rng(seed)
    logits = chance.integers(-3, 4, (count, 3)) + np.array([0.2, 0.1, 0])
    return (logits + chance.gumbel(size=logits.shape)).argmax(axis=1), logits


def examples_of(truth):
    return [Example(id=str(n), text=str(n), labels={"a": str(label)}) for n, label in enumerate(truth)]


def width(statistic):
    return statistic["high"] - statistic["low"]


def test_scores_agree_with_scikit_learn():
    truth, logits = simulated(300)
    probabilities, predicted = softmax(logits), logits.argmax(axis=1)
    found = evaluate_task(TASK, examples_of(truth), probabilities)
    precision, recall, f1, cases = metrics.precision_recall_fscore_support(truth, predicted)
    for n, label in enumerate(found["labels"].values()):
        auc = metrics.roc_auc_score(truth == n, probabilities[:, n])
        values = [label[measure]["value"] for measure in ("precision", "recall", "f1", "auc")]
        assert [*values, label["cases"]] == pytest.approx([precision[n], recall[n], f1[n], auc, cases[n]])
    point = score(truth, predicted, TASK.labels)
    assert [found["macro_f1"]["value"], point.macro_f1] == pytest.approx([f1.mean()] * 2)
    assert [found["accuracy"]["value"], point.accuracy] == pytest.approx([(truth == predicted).mean()] * 2)
    table = [list(row.values()) for row in found["confusion"].values()]
    assert table == metrics.confusion_matrix(truth, predicted).tolist()
    assert found["calibration"]["brier"] == pytest.approx(metrics.brier_score_loss(truth, probabilities))
    assert {int(error["id"]) for error in found["errors"]} == set(np.flatnonzero(truth != predicted))
    assert found["errors"][0]["probability"] == probabilities[truth != predicted].max()


def test_a_clinicians_scores_set_each_label_against_the_rest():
    truth, logits = simulated(300)
    found = evaluate_task(TASK, examples_of(truth), softmax(logits))
    tables = metrics.multilabel_confusion_matrix(truth, logits.argmax(axis=1))
    for label, ((tn, fp), (fn, tp)) in zip(found["labels"].values(), tables, strict=True):
        shown = [label[measure] for measure in ("sensitivity", "specificity", "ppv", "npv")]
        expected = [tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), tn / (tn + fn)]
        assert [each["value"] for each in shown] == pytest.approx(expected)
        assert all(each["low"] < each["value"] < each["high"] for each in shown)
    assert found["kappa"]["value"] == pytest.approx(metrics.cohen_kappa_score(truth, logits.argmax(axis=1)))
    assert 0.1 < width(found["kappa"]) < 0.2


def test_the_brier_score_of_two_labels_is_scikit_learns():
    truth, logits = simulated(100)
    truth, probabilities = truth % 2, softmax(logits[:, :2])
    found = evaluate_task(Task("a", ("0", "1")), examples_of(truth), probabilities)["calibration"]
    assert found["brier"] == pytest.approx(metrics.brier_score_loss(truth, probabilities[:, 1]))


def test_reports_with_no_positives_give_no_score():
    truth = np.zeros(30, int)
    found = evaluate_task(TASK, examples_of(truth), np.eye(3)[truth])
    for statistic in (found["accuracy"], found["macro_f1"], found["kappa"], found["labels"]["0"]["f1"]):
        assert statistic["value"] is None
        assert "has the same label" in statistic["reason"]
    assert found["labels"]["1"]["specificity"]["value"] == 1
    point = score(truth, truth, TASK.labels)
    assert (point.n, point.accuracy, point.macro_f1, point.f1["0"]) == (30, None, None, None)
    json.dumps(found, allow_nan=False)


def test_bare_labels_have_no_auc_calibration_or_probability():
    truth, logits = simulated(40)
    found = evaluate_task(TASK, examples_of(truth), np.eye(3)[logits.argmax(axis=1)], labels_only=True)
    assert (found["labels"]["1"]["auc"]["value"], found["calibration"]["brier"]) == (None, None)
    assert {error["probability"] for error in found["errors"]} == {None}


def test_a_paired_difference_is_sharper_than_either_score():
    truth, logits = simulated(300)
    examples, worse = examples_of(truth), logits.copy()
    spoilt = np.flatnonzero(logits.argmax(axis=1) == truth)[:12]
    worse[spoilt] = np.eye(3)[(truth[spoilt] + 1) % 3]
    found = paired_difference(TASK, examples, logits, worse)
    first, second = (evaluate_task(TASK, examples, softmax(each)) for each in (logits, worse))
    assert (found["n"], found["only_first_right"], found["only_second_right"]) == (300, 12, 0)
    assert 0 < found["accuracy"]["low"] < found["accuracy"]["value"] == pytest.approx(0.04)
    assert second["accuracy"]["high"] > first["accuracy"]["low"]
    for measure, difference in found["labels"]["1"].items():
        values = [each["labels"]["1"][measure]["value"] for each in (first, second)]
        assert difference["value"] == pytest.approx(values[0] - values[1])


def test_agreeing_on_a_few_reports_does_not_show_two_models_equal():
    truth, logits = simulated(10)
    accuracy = paired_difference(TASK, examples_of(truth), logits, logits)["accuracy"]
    assert accuracy == {"value": 0, "low": pytest.approx(-0.163, abs=1e-3), "high": -accuracy["low"]}
    json.dumps(paired_difference(TASK, [], logits[:0], logits[:0]), allow_nan=False)


def test_repeating_a_patients_report_does_not_narrow_the_interval():
    truth, logits = simulated(100)
    once = Bootstrap(truth, logits, np.arange(100))
    often = Bootstrap(np.tile(truth, 5), np.tile(logits, (5, 1)), np.tile(np.arange(100), 5))
    assert width(often.accuracy().statistic()) == pytest.approx(width(once.accuracy().statistic()), rel=0.1)
    assert width(often.auc(1).statistic()) > 0.75 * width(once.auc(1).statistic())


def test_a_few_right_answers_are_not_certainty_and_the_undefined_says_why():
    truth = np.array([0] * 20 + [1] * 5)
    found = evaluate_task(TASK, examples_of(truth), np.eye(3)[truth])
    assert found["labels"]["1"]["recall"] == {"value": 1, "low": pytest.approx(0.5655, abs=1e-4), "high": 1}
    assert found["labels"]["1"]["auc"]["low"] < 0.9
    assert found["macro_f1"]["low"] < 0.9
    assert found["kappa"]["low"] < 0.8
    assert found["labels"]["2"]["precision"] == {"value": None, "reason": "This label was never predicted."}
    assert [warning[:15] for warning in found["warnings"]] == ["Label 1 is on 5", "Label 2 is on 0"]


def test_no_reports_give_no_figures(nam):
    found = evaluate(nam, [])["bleed"]
    assert (found["n"], found["accuracy"]["value"], found["macro_f1"]["value"]) == (0, None, None)
    json.dumps(found, allow_nan=False)


def test_calibration_undoes_overconfidence():
    truth, logits = simulated(2000)
    scale = calibrate(4 * logits, truth).scale
    assert scale == pytest.approx(0.25, rel=0.1)
    before, after = (
        evaluate_task(TASK, examples_of(truth), softmax(4 * logits * s))["calibration"] for s in (1, scale)
    )
    assert after["expected_error"] < 0.03 < 0.1 < before["expected_error"]
    assert sum(each["n"] for each in after["bins"]) == 2000


def test_a_model_that_knows_nothing_says_so(nam, synthetic):
    assert nam.probabilities(synthetic.examples(50, 3), model="svm")["bleed"].max(axis=1).mean() < 0.5


def test_only_a_version_that_is_no_worse_may_take_over(nam, synthetic):
    dev, weak = synthetic.examples(60, 2), synthetic.train(model="svm")
    assert [compare(*pair, dev).no_worse for pair in [(nam, weak), (nam, nam), (weak, nam)]] == [
        True,
        True,
        False,
    ]
    assert "on the same 60 validation reports" in compare(nam, weak, dev + dev).reason
    narrow = replace(nam, heads={"bleed": nam.heads["bleed"]})
    for refused, reason in [
        (compare(narrow, weak, dev), "does not answer stroke"),
        (compare(nam, weak, []), "No validation"),
    ]:
        assert not refused.no_worse
        assert reason in refused.reason


def test_the_learning_curve_rises(synthetic):
    training, settings = synthetic.examples(80, 1), synthetic.settings(model="linear")
    points = learning_curve(synthetic.tasks, training, synthetic.examples(60, 2), None, settings)["bleed"]
    assert [point["reports"] for point in points] == [10, 20, 40, 80]
    assert points[0]["accuracy"]["value"] < points[-1]["accuracy"]["value"]
    assert "gain" not in points[0]
    gain = points[-1]["gain"]
    assert gain["value"] == pytest.approx(points[-1]["macro_f1"]["value"] - points[-2]["macro_f1"]["value"])
    assert gain["low"] <= gain["value"] <= gain["high"]
    with pytest.raises(ModelError, match="measured on validation reports"):
        learning_curve(synthetic.tasks, training, [], None, settings)
