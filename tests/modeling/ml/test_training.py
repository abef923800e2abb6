from dataclasses import replace

import numpy as np
import pytest

from modeling.ml import files, fitting
from modeling.ml.data import Example, Task
from modeling.ml.dataset import distinct
from modeling.ml.errors import ModelError
from modeling.ml.folds import assign_folds
from modeling.ml.presets import AUTO_MEMBERS
from modeling.ml.results import Summary
from modeling.ml.rules import Rules
from modeling.ml.selection import choose
from modeling.ml.settings import Settings
from modeling.ml.training import train


def relabelled(examples, key, label_of):
    """`label_of` takes an example's number and label, and gives its new label or None."""
    changed = []
    for number, example in enumerate(examples):
        labels = {**example.labels, key: label_of(number, example.labels[key])}
        changed.append(replace(example, labels={k: label for k, label in labels.items() if label}))
    return changed


def test_the_network_learns_word_order_which_a_bag_of_words_cannot(nam, synthetic):
    unseen = synthetic.examples(100, 3)
    assert min(score.accuracy for score in nam.score(unseen).values()) > 0.95
    assert max(score.accuracy for score in nam.score(unseen, model="svm").values()) < 0.6


def test_auto_records_its_contest(auto):
    summary = auto.summary
    assert Summary.from_json(summary.to_json()) == summary
    assert (summary.train_reports, summary.dev_reports, summary.has_patient_ids) == (300, 60, True)
    assert {"torch", "gensim", "scikit-learn"} <= summary.libraries.keys()
    for task in summary.tasks.values():
        assert task.selection.keys() == {*AUTO_MEMBERS, "mean"}
        assert {task.model, *task.others} == {*task.selection, "svm", "majority"}
        assert (task.chosen_by, task.attention_from, task.evidence_from) == ("dev", "context-nam", task.model)
        assert task.dev.macro_f1 == task.selection[task.model]["macro_f1"]


def test_a_candidate_that_beats_the_mean_is_served_and_otherwise_the_mean():
    chance, patients = np.random.default_rng(0), np.arange(400)
    truth = chance.integers(2, size=400)

    signal, noise = np.eye(2)[truth], chance.normal(size=(3, 400, 2))
    equals = dict(zip(AUTO_MEMBERS, signal + noise, strict=True))
    assert choose(Settings(), equals, truth, patients).winner == "mean"
    weak, strong = signal + 1.5 * noise[0], signal + 0.4 * noise[0]
    unequal = dict(zip(AUTO_MEMBERS, (weak, weak, strong), strict=True))
    assert choose(Settings(), unequal, truth, patients).winner == "context-linear"


def test_one_seed_gives_one_file_whatever_the_order_and_the_copies(synthetic):
    training = synthetic.examples(40, 1)
    first, shuffled, copied, reseeded = (
        synthetic.train(examples, model="nam", embedding="skipgram", max_epochs=1, seed=seed)
        for examples, seed in [
            (training, 0),
            (training[::-1], 0),
            (training + training[:9], 0),
            (training, 1),
        ]
    )
    assert files.dump(first) == files.dump(shuffled)
    weights = [files.model_members(model)["nam.0.safetensors"] for model in (first, copied, reseeded)]
    assert weights[0] == weights[1] != weights[2]


def test_copies_count_once_with_their_commonest_label():
    copies = [
        Example(text="No  bleed", labels={"a": "0", "b": "0"}),
        Example(text="no bleed", labels={"a": "0", "b": "1"}),
        Example(text="NO BLEED\n", labels={"a": "1", "c": "1"}),
    ]
    assert [example.labels for example in distinct(copies)] == [{"a": "0", "c": "1"}]
    assert distinct(copies[:1], without=copies[1:]) == []


def test_a_rare_label_turns_selection_to_folds_that_never_split_a_patient(synthetic, monkeypatch):
    fitted, fit = [], fitting.Fitter.fit

    def recording(self, name, data, dev, progress):
        if name == "context-linear":
            fitted.append({example.id for example in data.reports.documents})
        return fit(self, name, data, dev, progress)

    monkeypatch.setattr(fitting.Fitter, "fit", recording)
    training = synthetic.examples(60, 1)
    dev = relabelled(synthetic.examples(60, 2), "bleed", lambda n, label: label if n < 6 else "0")
    tasks = synthetic.train(training, dev, max_epochs=1).summary.tasks
    assert (tasks["bleed"].chosen_by, tasks["stroke"].chosen_by) == ("cross-validation", "dev")
    assert (
        "cross-validation over the training and validation sets, grouped by patient"
        in tasks["bleed"].notes[-1]
    )
    served, *folds = fitted
    assert served == {example.id for example in training}
    assert all(sum(example.id in fold for fold in folds) == 2 for example in training + dev)
    for fold in folds:
        inside, outside = (
            {e.patient for e in training + dev if (e.id in fold) == side} for side in (True, False)
        )
        assert not inside & outside


def test_folds_spread_a_rare_label_and_keep_shared_texts_together():
    examples = [Example(text=f"text {n}", patient=str(n), labels={"a": str(int(n < 5))}) for n in range(100)]
    examples.append(replace(examples[50], patient="60"))
    for seed in range(3):
        folds = assign_folds([Task("a", ("0", "1"))], examples, 5, seed)
        assert sorted(folds[:5]) == [0, 1, 2, 3, 4]
        assert folds[50] == folds[60] == folds[100]
        assert np.ptp(np.bincount(folds)) <= 2


@pytest.mark.parametrize("model", ["auto", "obeid-svm"])
def test_a_label_with_one_example_and_an_empty_dev_split_give_a_result(synthetic, model):
    training = relabelled(synthetic.examples(30, 1), "bleed", lambda n, label: "0" if n else "2")
    trained = synthetic.train(training, [], model=model, max_epochs=1)
    bleed = trained.summary.tasks["bleed"]
    assert (bleed.chosen_by, bleed.dev.n, bleed.dev.accuracy) == ("cross-validation", 0, None)
    assert bleed.train_cases == {"0": 29, "1": 0, "2": 1}
    assert bleed.notes[0] == "No training report has the label 1, so it is never suggested."
    for found in files.load(files.dump(trained)).predict(["hemorrhage", "zzz qqq", ""], explain=True):
        assert found["bleed"].probabilities["1"] == 0
        assert sum(found["bleed"].probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("model", ["nam", "linear", "obeid-forest"])
def test_reports_that_share_no_word_give_a_result(synthetic, small_forests, model):
    training = [Example(text=f"word{n}", labels={"bleed": str(n % 2)}) for n in range(12)]
    trained = synthetic.train(training, [], model=model, embedding="skipgram", max_epochs=1)
    assert trained.words == ()
    assert trained.predict(["word1"])[0]["bleed"].probabilities["1"] == pytest.approx(0.5, abs=0.2)


@pytest.mark.parametrize(
    ("label_of", "reason"),
    [
        (
            lambda n, label: "1",
            "needs at least 2 different labels, and every training report has the label 1",
        ),
        (
            lambda n, label: label if n < 7 else None,
            "at least 10 different training reports and has 7: label 3 more",
        ),
    ],
)
def test_a_task_that_cannot_be_trained_is_left_out(synthetic, label_of, reason):
    training = relabelled(synthetic.examples(40, 1), "stroke", label_of)
    trained = synthetic.train(training, model="svm")
    assert list(trained.predict(["no infarct"])[0]) == ["bleed"]
    assert reason in trained.summary.skipped["stroke"]
    with pytest.raises(ModelError, match=reason):
        train(synthetic.tasks[1:], training, [])


@pytest.mark.parametrize("shared", [True, False])
def test_tasks_may_lack_labels(synthetic, shared):
    training = relabelled(synthetic.examples(400, 1), "stroke", lambda n, label: label if n % 2 else None)
    trained = synthetic.train(training, model="cnn", shared_encoder=shared, max_epochs=4, width=32)
    assert len(trained.scorers["cnn"]) == (1 if shared else 2)
    assert sum(trained.summary.tasks["stroke"].train_cases.values()) == 200
    assert trained.summary.tasks["stroke"].dev.accuracy > 0.9


def test_class_weights_lift_a_rare_label(synthetic):
    training = relabelled(synthetic.examples(100, 1), "bleed", lambda n, label: "0" if n % 10 else "1")
    dev = synthetic.examples(20, 2)
    chances = []
    for weigh in (True, False):
        trained = synthetic.train(training, dev, model="cnn", weigh_classes=weigh, max_epochs=1)
        logits = (
            trained.scorers["cnn"][0]
            .read(trained.vocabulary.encode(dev))
            .logits(trained.heads["bleed"].learnt)
        )
        chances.append(np.exp(logits[:, 1] - logits[:, 0]).mean())
    assert chances[0] > 2 * chances[1]


def test_training_stops_when_dev_no_longer_improves_and_progress_only_rises(synthetic):
    noise = relabelled(synthetic.examples(60, 2), "bleed", lambda n, label: str(n % 3))
    told = []
    settings = synthetic.settings(model="cnn", max_epochs=40)
    train(
        synthetic.tasks[:1], synthetic.examples(60, 1), noise, None, settings, lambda *step: told.append(step)
    )
    assert 3 < sum("epoch" in message for _, message in told) < 15
    shares = [done for done, _ in told]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_an_unknown_label_is_named(synthetic):
    with pytest.raises(ModelError, match=r"Question bleed has no label '7'\. Its labels are 0, 1, 2\."):
        synthetic.train(relabelled(synthetic.examples(20, 1), "bleed", lambda n, label: "7"))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"model": "bert"}, "no model named 'bert'"),
        ({"baselines": ["auto"]}, "cannot be 'auto'"),
        ({"embedding": "glove"}, "no embedding named 'glove'"),
        ({"embedding": "file"}, "give both or neither"),
        ({"seed": -1}, "seed must be a whole number from 0"),
        ({"width": "200"}, "width must be a whole number"),
        ({"epochs": 3}, "no training setting named 'epochs'"),
    ],
)
def test_bad_settings_are_named(values, message):
    with pytest.raises(ModelError, match=message):
        Settings.from_json(values)


def test_settings_survive_json():
    settings = Settings(model="cnn", seed=3, rules={"ams": Rules({"1": ("coma",)}, {"1": ("R55",)})})
    assert Settings.from_json(settings.to_json()) == settings
