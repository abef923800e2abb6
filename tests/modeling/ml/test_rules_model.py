"""Rules and keywords as models that need no labels."""

import pytest

from modeling.ml import files
from modeling.ml.data import Example, Task
from modeling.ml.errors import ModelError
from modeling.ml.rulebook import Rulebook
from modeling.ml.rules import Rules
from modeling.ml.settings import Settings
from modeling.ml.training import train
from modeling.ml.untrained import rules_model

EFFUSION = Task("effusion", ("0", "1"))
RULEBOOK = Rulebook.of(
    [{"key": "effusion", "labels": [{"code": "0"}, {"code": "1", "phrases": ["effusion*"]}]}]
)


def shaded(text, prediction):
    return [text[start:end] for start, end, _ in prediction.evidence]


@pytest.mark.parametrize(
    ("text", "label", "highlights"),
    [
        ("Small left EFFUSION.", "1", ["EFFUSION"]),
        ("🙂 There is no pleural effusion.", "0", ["no pleural effusion"]),
        ("Effusions are not seen.", "0", ["Effusions are not seen"]),
        ("Effusion: none", "0", ["Effusion: none"]),
        ("No right effusion. New left effusion.", "1", ["New left effusion"]),
        ("Clear lungs.", "0", []),
        ("", "0", []),
    ],
)
def test_a_highlight_covers_the_cue_with_the_finding(text, label, highlights):
    prediction = rules_model(RULEBOOK).predict([text], explain=True)[0]["effusion"]
    assert (prediction.label, shaded(text, prediction)) == (label, highlights)
    assert prediction.bias + prediction.evidence.weights.sum() + prediction.rest == prediction.logit


def test_rules_make_up_no_probability():
    model = rules_model(RULEBOOK)
    assert model.predict(["Effusion."])[0]["effusion"].by_rules
    assert model.probabilities(["Effusion.", "No effusion."])["effusion"].tolist() == [[0, 1], [1, 0]]


def test_saved_rules_answer_as_before():
    model, texts = rules_model(RULEBOOK), ["No effusion.", "Effusion is larger."]
    answers = [
        [found["effusion"].to_json() for found in each.predict(texts, explain=True)]
        for each in (model, files.load(files.dump(model)))
    ]
    assert answers[0] == answers[1]


def test_rules_train_on_no_labels_and_are_scored_on_dev():
    dev = [
        Example(text=text, labels={"effusion": label})
        for text, label in [("Effusion", "1"), ("Fluid", "1"), ("Clear", "0"), ("No effusion", "0")]
    ]
    other = Task("other", ("a", "b"))
    model = train([EFFUSION, other], [], dev, settings=Settings(model="rules", rulebook=RULEBOOK))
    assert model.summary.tasks["effusion"].dev.accuracy == 0.75
    assert list(model.summary.skipped) == ["other"]


def test_a_study_without_phrases_has_no_rules_to_train():
    with pytest.raises(ModelError, match="phrases"):
        train([EFFUSION], [], [], settings=Settings(model="rules"))


def test_keywords_need_no_labels_and_still_ignore_negation():
    settings = Settings(model="keywords", rules={"effusion": Rules(keywords={"1": ("effusion",)})})
    model = files.load(files.dump(train([EFFUSION], [], [], settings=settings)))
    found = [each["effusion"] for each in model.predict(["No effusion.", "Clear."])]
    assert [(each.label, each.by_rules) for each in found] == [("1", True), ("0", True)]


def test_settings_carry_rules_and_are_otherwise_as_they_were():
    assert "rulebook" not in Settings().to_json()
    assert Settings.from_json(Settings(rulebook=RULEBOOK).to_json()).rulebook == RULEBOOK
