"""Learning that starts from rules or from another model, reads negation, and has to earn its place."""

import random
from dataclasses import replace

import pytest

from modeling.ml import files
from modeling.ml.baselines import fit_bag
from modeling.ml.data import Example, Task
from modeling.ml.dataset import UNLABELLED, Dataset
from modeling.ml.errors import ModelError
from modeling.ml.excerpts import excerpts
from modeling.ml.pool import Pool
from modeling.ml.presets import BAGS
from modeling.ml.rulebook import Rulebook
from modeling.ml.settings import Settings
from modeling.ml.training import train
from modeling.ml.vocabulary import Vocabulary

TASK = Task("effusion", ("0", "1"))
RULEBOOK = Rulebook.of(
    [{"key": "effusion", "labels": [{"code": "0"}, {"code": "1", "phrases": ["effusion"]}]}]
)
QUICK = Settings(embedding="random", width=16, max_epochs=3, baselines=())
FILLER = ["heart", "normal", "spine", "intact", "lungs", "clear", "aorta", "calcified", "ribs", "old"]


def reports(count, seed, findings=("effusion",)):
    """Every third report has a finding. None denies one."""
    chance, made = random.Random(seed), []
    for number in range(count):
        sentences = [" ".join(chance.sample(FILLER, 3)) for _ in range(3)] + ["no pneumothorax"] * (
            number % 2
        )
        if positive := number % 3 == 0:
            sentences.append(f"{chance.choice(['left', 'right', 'small'])} {chance.choice(findings)}")
        chance.shuffle(sentences)
        text = ". ".join(sentences).capitalize() + "."
        made.append(Example(text=text, patient=f"{seed}-{number}", labels={"effusion": str(int(positive))}))
    return made


def labels(model, *texts):
    return "".join(found["effusion"].label for found in model.predict(texts))


@pytest.fixture(scope="module")
def without_phrases():
    return train([TASK], reports(90, 1), reports(150, 2), settings=QUICK)


def test_negation_is_understood_with_no_phrases_and_no_negated_example(without_phrases):
    for model in (without_phrases, files.load(files.dump(without_phrases))):
        assert labels(model, "No left effusion.", "Left effusion is not seen.", "Effusion: none") == "000"
        assert labels(model, "Left effusion.", "No pneumothorax. Left effusion.") == "11"


def test_evidence_is_exact_and_shades_a_negated_word_only_with_its_cue(without_phrases):
    text = "Left effusion. There is no pneumothorax. The heart has not changed."
    found = without_phrases.predict([text], explain=True)[0]["effusion"]
    assert found.bias + found.evidence.weights.sum() + found.rest == pytest.approx(found.logit, abs=1e-4)
    shaded = [text[start:end] for start, end, _ in found.evidence]
    assert any("no pneumothorax" in each for each in shaded)
    assert all("no " in each for each in shaded if "pneumothorax" in each)
    assert all("not" in each for each in shaded if "changed" in each)


def test_a_key_sentence_lacks_what_its_report_lacks_and_says_nothing_of_its_other_findings():
    tasks = [Task(key, ("0", "1")) for key in ("effusion", "fracture", "nodule")]
    vocabulary = Vocabulary(["effusion", "fracture", "nodule", "clear", "."])
    examples = [
        Example(text="Effusion. Fracture.", labels={"effusion": "1", "fracture": "1", "nodule": "0"}),
        Example(text="Effusion. Clear.", labels={"effusion": "1", "fracture": "0"}),
        Example(text="Fracture. Clear.", labels={"effusion": "0", "fracture": "1", "nodule": "0"}),
        *[Example(text="Clear.", labels={task.key: "0" for task in tasks})] * 5,
    ]
    data = Dataset.build(tasks, examples, vocabulary)
    guide = fit_bag(BAGS["linear"], data, vocabulary, QUICK)
    found = excerpts(data, guide, data.reports.sentence_starts)
    targets = {
        (document.text, vocabulary.words[row[0]]): labels
        for document, row, labels in zip(
            found.reports.documents, found.reports.rows, found.targets.tolist(), strict=True
        )
    }
    assert targets["Effusion. Fracture.", "effusion"] == [1, UNLABELLED, 0]
    assert targets["Effusion. Fracture.", "fracture"] == [UNLABELLED, 1, 0]
    assert targets["Effusion. Clear.", "effusion"] == [1, 0, UNLABELLED]


def test_a_task_keeps_rules_that_no_model_beats():
    model = train([TASK], reports(30, 1), reports(12, 2), settings=replace(QUICK, rulebook=RULEBOOK))
    summary = model.summary.tasks["effusion"]
    assert (summary.model, summary.shows) == ("rules", "rules")
    assert "keeps its rules" in summary.reason


def test_a_model_passes_rules_that_miss_a_wording():
    training, dev = (reports(150, seed, ("effusion", "hydrothorax")) for seed in (1, 2))
    model = train([TASK], training, dev, settings=replace(QUICK, rulebook=RULEBOOK))
    assert model.summary.tasks["effusion"].shows == "model"
    assert labels(model, "Left hydrothorax.", "Left effusion.", "No effusion.") == "110"


@pytest.mark.parametrize("served", ["rules", "mean"])
def test_highlights_do_not_change_an_answer_that_rests_on_rules(served):
    model = train([TASK], reports(30, 1), reports(12, 2), settings=replace(QUICK, rulebook=RULEBOOK))
    model.heads = {"effusion": replace(model.heads["effusion"], served=served)}
    texts = ["Left effusion.", "No effusion.", "", "Left effusion."]
    plain, explained = (
        [
            (each["effusion"].label, each["effusion"].probabilities)
            for each in model.predict(texts, explain=how)
        ]
        for how in (False, True)
    )
    assert plain == explained


def test_a_model_of_random_labels_is_not_shown():
    chance = random.Random(0)
    noise = [replace(each, labels={"effusion": chance.choice("001")}) for each in reports(90, 1)]
    model = train([TASK], noise[:60], noise[60:], settings=replace(QUICK, model="context-linear"))
    assert model.summary.tasks["effusion"].shows == "nothing"
    assert model.suggest(["Left effusion."]) == [{}]


def test_a_network_learns_a_wording_that_only_another_model_labelled():
    settings, taught = replace(QUICK, model="context-nam"), reports(600, 3, ("effusion", "hydrothorax"))
    people = [TASK], reports(30, 1), reports(30, 2)
    texts = [each.text for each in reports(30, 4, ("hydrothorax",))]
    assert labels(train(*people, settings=settings, machine_labels=taught), *texts) == "100" * 10
    with pytest.raises(ModelError, match="another model's labels"):
        train(*people, settings=replace(QUICK, model="nam"), machine_labels=taught)


def test_the_pool_leaves_out_labelled_patients_and_prefers_another_model_to_the_rules():
    labelled = [Example(text="Clear.", patient="a")]
    corpus = [Example(text="Effusion.", patient="a"), Example(text="Left effusion.", patient="b")]

    def pooled(machine_labels):
        pool = Pool(RULEBOOK, labelled, machine_labels)
        list(pool.sampling(corpus))
        return [(each.text, each.labels) for each in pool.examples()]

    assert pooled([]) == [("Left effusion.", {"effusion": "1"})]
    taught = [replace(each, labels={"effusion": "0"}) for each in corpus]
    assert pooled(taught) == [("Left effusion.", {"effusion": "0"})]
