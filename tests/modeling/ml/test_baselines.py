from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from modeling.ml import files
from modeling.ml.data import Document, Example, Task
from modeling.ml.errors import ModelError
from modeling.ml.features import Features
from modeling.ml.presets import BAGS, NETWORKS, OBEID_BASELINES, SHIN_BASELINES
from modeling.ml.rules import Rules, code_pattern, keyword_pattern, plain_code, shipped_rules
from modeling.ml.settings import Settings
from modeling.ml.training import train
from modeling.ml.vocabulary import Vocabulary

AMS = Task("ams", ("0", "1"))
COMPLAINTS = ("cough", "pain", "fever", "rash", "nausea")
TEXTS = ["the bleed, bleed bleeding", "the clear", "clear skull"]


def notes(start, count, kinds=("alert", "confused")):
    return [
        Example(
            text=f"Patient {kinds[n % len(kinds)]} with {COMPLAINTS[n % 5]}, visit {n}",
            labels={"ams": str(n % len(kinds))},
            codes=("R41.82",) if n % 4 == 1 else ("J18.9",),
        )
        for n in range(start, start + count)
    ]


def bag(name):
    vocabulary = Vocabulary(["bleed", "bleeding", "clear", "skull", "the", ","])
    reports = vocabulary.encode([Document(text=text) for text in TEXTS])
    return Features.fit(BAGS[name], reports, vocabulary).bag(reports).matrix.toarray()


def test_the_papers_representations():
    assert (len(SHIN_BASELINES), len(OBEID_BASELINES)) == (12, 6)
    assert bag("svm-tf")[0].tolist() == [2, 1, 0, 0]
    assert bag("svm-tfnorm")[0].tolist() == [2 / 3, 1 / 3, 0, 0]
    assert bag("svm-binary")[0].tolist() == [1, 1, 0, 0]
    assert bag("obeid-svm")[0].tolist() == [1, 0, 0]
    np.testing.assert_allclose(bag("svm-tfidf"), TfidfVectorizer().fit_transform(TEXTS).toarray())


@pytest.mark.parametrize("name", [name for name in BAGS if "forest" not in name or name == "forest-tfidf"])
def test_a_baseline_learns_three_labels(name):
    kinds = ("alert", "confused", "drowsy")
    task = Task("ams", ("0", "1", "2"))
    model = train(
        [task], notes(0, 45, kinds), notes(100, 15, kinds), settings=Settings(model=name, baselines=())
    )
    assert model.summary.tasks["ams"].dev.accuracy == 1


def test_the_lasso_gives_most_words_no_weight():
    model = train([AMS], notes(0, 40), notes(100, 20), settings=Settings(model="obeid-lasso", baselines=()))
    (head,) = model.scorers["obeid-lasso"][0].heads.values()
    assert 0 < np.count_nonzero(head.weights[:, 1]) <= 2 < len(head.weights)


def test_every_kind_of_model_answers_the_same_once_loaded(synthetic, small_forests):
    names = (
        *NETWORKS,
        "linear",
        "obeid-bayes",
        "obeid-tree",
        "obeid-forest",
        "obeid-svm",
        "obeid-mlp",
        "keywords",
        "icd",
    )
    settings = synthetic.settings(
        model="obeid-d50", baselines=names, rules=shipped_rules(), max_epochs=1, width=8
    )
    model = train([AMS], notes(0, 24), notes(100, 12), settings=settings)
    loaded, unseen = files.load(files.dump(model)), notes(200, 8)
    assert set(loaded.names) == set(names)
    for name in names:
        before, after = (each.probabilities(unseen, model=name)["ams"] for each in (model, loaded))
        assert np.ptp(before[:, 1]) > 0
        np.testing.assert_array_equal(before, after)
    found = loaded.predict(unseen, explain=True)[0]["ams"]
    assert (found.evidence, loaded.summary.tasks["ams"].evidence_from) == (None, None)


def test_keywords_codes_and_the_majority_are_scored_beside_the_model():
    settings = Settings(model="svm", rules=shipped_rules())
    others = train([AMS], notes(0, 21), notes(100, 20), settings=settings).summary.tasks["ams"].others
    assert {name: score.accuracy for name, score in others.items()} == {
        "majority": 0.5,
        "keywords": 1,
        "icd": 0.75,
    }
    assert others["majority"].f1["1"] == 0


def test_rules_need_their_lists_and_codes():
    with pytest.raises(ModelError, match="has no list"):
        train([AMS], notes(0, 20), [], settings=Settings(model="keywords"))
    uncoded = [replace(note, codes=()) for note in notes(0, 20)]
    with pytest.raises(ModelError, match="No training report has an ICD code"):
        train([AMS], uncoded, [], settings=Settings(model="icd", rules=shipped_rules()))
    with pytest.raises(ModelError, match="unknown label, 'yes'"):
        train([AMS], uncoded, [], settings=Settings(rules={"ams": Rules({"yes": ("coma",)})}))


@pytest.mark.parametrize(
    ("text", "found"),
    [("DISORIENTED.", True), ("loss of\nconsciousness", True), ("glaucoma", False), ("local exams", False)],
)
def test_shipped_keywords_match_whole_words(text, found):
    assert bool(keyword_pattern(shipped_rules()["ams"].keywords["1"]).search(text)) == found


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("R40.20", True),
        ("r4182 ", True),
        ("780.09", True),
        ("R55", True),
        ("R41.3", False),
        ("780.21", False),
    ],
)
def test_shipped_codes(code, found):
    assert bool(code_pattern(shipped_rules()["ams"].codes["1"]).fullmatch(plain_code(code))) == found


def test_keywords_are_text_and_bad_entries_are_named():
    assert keyword_pattern(("a+o (x3)",)).search("is A+O (x3) today")
    for keyword in ("*", "dis*ed", " ", "confus.*"):
        with pytest.raises(ModelError, match="is not a word or phrase"):
            Rules(keywords={"1": (keyword,)})
    with pytest.raises(ModelError, match="'R40-R41' is not an ICD code"):
        Rules(codes={"1": ("R40-R41",)})
