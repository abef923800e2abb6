import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from modeling.ml import embeddings
from modeling.ml.data import Task
from modeling.ml.errors import ModelError
from modeling.ml.experiments.cells import ExperimentData, run_cell
from modeling.ml.experiments.plan import plan, uses_originals
from modeling.ml.experiments.tables import combine
from modeling.ml.rules import Rules


def through_json(value):
    return json.loads(json.dumps(value, allow_nan=False))


def run(experiment, options, data):
    cells = through_json(plan(experiment, through_json(options)))
    return cells, [through_json(run_cell(cell, data)) for cell in cells]


def rows(table):
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


@pytest.fixture(scope="module")
def data(synthetic):
    train, dev, test = (synthetic.examples(count, seed) for count, seed in [(60, 1), (20, 2), (20, 3)])
    return ExperimentData(tasks=synthetic.tasks, train=train, dev=dev, test=test)


@pytest.fixture(scope="module")
def leaky(data):
    """Two labels, and originals in which a name gives the label away."""

    def binary(examples):
        return [replace(e, labels={"bleed": str(int(e.labels["bleed"] == "2"))}) for e in examples]

    train, dev, test = map(binary, (data.train, data.dev, data.test))
    originals = {e.id: f"{e.text} Dr {('Ash', 'Birch')[int(e.labels['bleed'])]}" for e in train + dev + test}
    rules = {"bleed": Rules({"1": ("new hemorrhage",)})}
    tasks = [Task("bleed", ("0", "1"))]
    return ExperimentData(tasks=tasks, train=train, dev=dev, test=test, originals=originals, rules=rules)


@pytest.fixture
def learnt_vectors(monkeypatch):
    """The words and the passes of each run of word2vec."""
    calls = []

    def recording(corpus, *arguments, **options):
        calls.append({"words": corpus.counts, **options})
        return embeddings.word2vec(corpus, *arguments, **options)

    monkeypatch.setattr("modeling.ml.experiments.cells.word2vec", recording)
    return calls


def test_the_default_plans_are_the_papers():
    runs = [run["settings"]["model"] for cell in plan("shin") for run in cell["runs"]]
    assert (len(runs), runs.count("cnn"), runs.count("nam")) == (12 + 30 + 12, 24 + 6, 12)
    cells = plan("obeid")
    assert (len(cells), len({cell["title"] for cell in cells}), cells[0]["folds"]) == (12 * 2 * 5, 120, 5)


def test_shin(data):
    options = {
        "baselines": ["svm-tfidf", "logistic-tf"],
        "methods": ["cbow"],
        "widths": [8],
        "corpus_shares": [0.5, 1],
        "max_epochs": 1,
    }
    cells, results = run("shin", options, data)
    agreement = {"bleed": {"value": 0.9, "low": 0.8, "high": 0.95}}
    outcome = through_json(combine(cells, results[::-1], agreement, {"bleed": "Bleed", "stroke": "Stroke"}))
    tables = {table["key"]: rows(table) for table in outcome["tables"]}
    assert [len(found) for found in tables.values()] == [8, 2, 2, 2, 2]
    assert 20 < tables["cnn"][0]["Corpus reports"] < tables["cnn"][1]["Corpus reports"] == 80
    assert sorted(row["Train reports"] for row in tables["training-size"]) == [30, 60]
    human, _, _, nam = tables["comparison"][:4]
    assert (human["Model"], human["Accuracy"], human["Accuracy, low"]) == ("Human agreement", 0.9, 0.8)
    assert (nam["Task"], nam["n"], list(tables["baselines"][0])) == (
        "Bleed",
        20,
        ["Model", "Bleed", "Stroke", "Mean"],
    )
    assert outcome["tables"][1]["note"] == "Accuracy on dev (Bleed, n = 20; Stroke, n = 20)."
    assert outcome["warnings"][0].startswith("Bleed has a small sample: 20 validation reports")
    best = max(results[-1]["runs"][-2:], key=lambda run: run["dev"]["bleed"])
    assert nam["Accuracy"] == best["test"]["bleed"]["value"]
    assert nam["Chosen on dev"].endswith(f"attention filters {best['settings']['attention_filters']}")
    assert all(
        len(s["values"]) == len(plot["categories"]) for plot in outcome["plots"] for s in plot["series"]
    )


def test_obeid_pairs_the_texts_on_the_same_grouped_folds(leaky):
    cells, results = run("obeid", {"models": ["obeid-bayes", "keywords", "icd"], "repeats": 2}, leaky)
    assert "Birch" not in json.dumps(results)
    found = [result["tasks"]["bleed"] for result in results if result["tasks"]]
    assert [each["folds"] for each in found] == [found[0]["folds"], found[1]["folds"]] * 4
    assert found[0]["folds"] != found[1]["folds"]
    assert len(set(zip(found[0]["patients"], found[0]["folds"], strict=True))) == 50

    scores, differences = map(rows, combine(cells, results)["tables"])
    logits = np.concatenate([each["logits"] for each in found[2:4]])
    assert (scores[1]["Model"], scores[1]["Text"]) == ("Naive Bayes", "de-identified")
    assert scores[1]["AUC"] == pytest.approx(
        roc_auc_score(found[0]["truth"] * 2, logits[:, 1] - logits[:, 0])
    )
    bayes, keywords = differences
    assert bayes["AUC, low"] < bayes["AUC"] < bayes["AUC, high"] < -0.2
    assert (keywords["AUC"], keywords["AUC, low"], keywords["AUC, high"]) == (0, 0, 0)


def test_obeid_runs_a_network_on_several_labels(data):
    options = {"models": ["obeid-d50"], "texts": ["de-identified"], "folds": 2, "repeats": 1, "max_epochs": 1}
    outcome = combine(*run("obeid", options, data))
    assert [row["Task"] for table in outcome["tables"] for row in rows(table)] == ["bleed", "stroke"]
    assert all(row["AUC"] > 0.5 for row in rows(outcome["tables"][0]))


def test_the_original_text_keeps_names_and_ids_that_only_one_patient_has(leaky):
    examples = [*leaky.train, *leaky.dev, *leaky.test]
    data = replace(leaky, originals={e.id: f"{e.text} MRN 7{n:05}" for n, e in enumerate(examples)})
    cells, results = run("obeid", {"models": ["obeid-bayes"], "repeats": 1}, data)
    scores, differences = combine(cells, results, titles={"bleed": "Acute bleed"})["tables"]
    original, deidentified = rows(scores)
    assert (original["Task"], original["n"], rows(differences)[0]["n"]) == ("Acute bleed", 100, 100)
    assert original["Vocabulary"] == deidentified["Vocabulary"] + 101
    assert "replaced 200 of 1,800 tokens (11.1%)" in differences["note"]


@pytest.mark.parametrize(
    ("texts", "original"), [(["original", "de-identified"], True), (["de-identified"], False)]
)
def test_obeid_learns_its_vectors_on_the_originals_where_it_may(leaky, learnt_vectors, texts, original):
    options = {"models": ["obeid-w2v"], "texts": texts, "folds": 2, "repeats": 1, "max_epochs": 1}
    cell = plan("obeid", options)[-1]
    assert (cell["text"], uses_originals(cell)) == ("de-identified", original)
    cell["settings"]["width"] = 4
    run_cell(cell, leaky)
    assert ("birch" in learnt_vectors[0]["words"]) == original


def test_every_share_of_shins_corpus_gets_the_same_passes(data, learnt_vectors, monkeypatch):
    monkeypatch.setattr(embeddings, "_ONE_PASS_TOKENS", 8000)
    options = {"methods": ["cbow"], "widths": [4], "corpus_shares": [0.25, 1], "max_epochs": 1}
    for cell in plan("shin", options)[-2:]:
        run_cell({**cell, "runs": cell["runs"][:1]}, data)
    assert [each["passes"] for each in learnt_vectors] == [2, 2]


def test_no_model_of_an_experiment_weighs_classes():
    settings = [run["settings"] for cell in plan("shin") for run in cell["runs"]]
    assert not any(each["weigh_classes"] for each in settings + [cell["settings"] for cell in plan("obeid")])


def test_unfinished_or_mixed_results_are_refused(leaky):
    cells, results = run("obeid", {"models": ["majority"], "repeats": 1}, leaky)
    with pytest.raises(ModelError, match="Only 1 of the experiment's 2 cells"):
        combine(cells, results[:1] * 2)
    with pytest.raises(ModelError, match="changed while the experiment ran"):
        combine(cells, [results[0], run_cell(cells[1], replace(leaky, dev=[]))])
    with pytest.raises(ModelError, match="100 of the labelled reports have no original text"):
        run_cell(cells[0], replace(leaky, originals={}))
    with pytest.raises(ModelError, match="needs final labels in all three sets"):
        run_cell(plan("shin")[0], replace(leaky, test=[]))


@pytest.mark.parametrize(
    ("experiment", "options", "message"),
    [
        ("kim", {}, "no experiment named 'kim'"),
        ("shin", {"folds": 3}, "no option named 'folds'"),
        ("shin", {"widths": []}, "needs a list"),
        ("shin", {"widths": [0]}, "width must be a whole number"),
        ("shin", {"corpus_shares": [2]}, "at most 1"),
        ("obeid", {"models": ["auto"]}, "cannot be 'auto'"),
        ("obeid", {"folds": 1}, "2 to 20 folds"),
    ],
)
def test_bad_options_are_named(experiment, options, message):
    with pytest.raises(ModelError, match=message):
        plan(experiment, options)
