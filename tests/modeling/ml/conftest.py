import random

import pytest
import torch
from sklearn.ensemble import RandomForestClassifier

from modeling.ml import baselines
from modeling.ml.data import Example, Task
from modeling.ml.settings import Settings
from modeling.ml.training import train

FINDINGS = {"bleed": "hemorrhage", "stroke": "infarct"}
QUALIFIERS = {"0": "no", "1": "stable", "2": "new"}
FILLER = ["ventricles", "sulci", "normal", "midline", "orbits", "clear", "skull", "mild", "[DATE]", "1.5"]


class Synthetic:
    """Reports in which only word order gives the label."""

    tasks = (Task("bleed", ("0", "1", "2")), Task("stroke", ("0", "1", "2")))

    def examples(self, count, seed):
        chance = random.Random(seed)
        made = []
        for number in range(count):
            labels = {key: chance.choice("012") for key in FINDINGS}
            sentences = [" ".join(chance.sample(FILLER, 4))]
            for key, finding in FINDINGS.items():
                sentences += [
                    f"{word} {finding if label == labels[key] else chance.choice(FILLER)}"
                    for label, word in QUALIFIERS.items()
                ]
            chance.shuffle(sentences)
            text = ". ".join(sentences) + "."
            made.append(
                Example(id=f"{seed}-{number}", text=text, patient=f"{seed}-{number // 2}", labels=labels)
            )
        return made

    def settings(self, **changes):
        return Settings(**{"embedding": "random", "width": 16, "max_epochs": 2, "baselines": (), **changes})

    def train(self, training=None, dev=None, **changes):
        training = self.examples(60, 1) if training is None else training
        dev = self.examples(60, 2) if dev is None else dev
        return train(self.tasks, training, dev, settings=self.settings(**changes))


@pytest.fixture(scope="session")
def synthetic():
    return Synthetic()


@pytest.fixture(scope="session")
def auto(synthetic):
    return synthetic.train(synthetic.examples(300, 1), max_epochs=8, width=32, baselines=("svm", "majority"))


@pytest.fixture(scope="session")
def nam(synthetic):
    return synthetic.train(
        synthetic.examples(300, 1), model="nam", max_epochs=8, width=32, baselines=("svm",)
    )


@pytest.fixture
def small_forests(monkeypatch):
    """For tests of what is done with a forest, where each further tree only repeats the work."""

    def forest(*arguments, **options):
        return RandomForestClassifier(*arguments, **options).set_params(n_estimators=10)

    monkeypatch.setattr(baselines, "RandomForestClassifier", forest)


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """These networks are so small that threads would only wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
