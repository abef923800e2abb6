import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from modeling.ml import archive, files
from modeling.ml.bundle import export_bundle, load_bundle
from modeling.ml.card import sharing_warnings
from modeling.ml.data import Task
from modeling.ml.errors import ModelError
from modeling.ml.evaluation import evaluate

SCHEME = {
    "tasks": [{"key": "bleed", "title": "Bleed <b>|", "labels": [{"code": "0", "name": "Not present"}]}]
}
TEXT = "Stable atrophy. New hemorrhage. No infarct."


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def bundled(model, **options):
    return export_bundle(model, name="Head CT", scheme=SCHEME, preprocessing={"deid": "tags"}, **options)


def shown(model):
    return {key: found.to_json() for key, found in model.predict([TEXT], explain=True)[0].items()}


def test_a_loaded_model_is_the_same_model(auto):
    content = files.dump(auto)
    loaded = files.load(content)
    assert (shown(loaded), loaded.summary) == (shown(auto), auto.summary)
    assert {name.rpartition(".")[2] for name in members_of(content)} == {"json", "txt", "safetensors"}


def test_no_file_holds_a_word_or_pair_of_one_patient(synthetic):
    training = synthetic.examples(60, 1)
    for n in (0, 1):
        training[n] = replace(
            training[n], text=f"{training[n].text} Zyxwvu said infarct hemorrhage", patient="mrn7734"
        )
    model = synthetic.train(training, embedding="skipgram", baselines=("obeid-tree",), max_epochs=1)
    stored = [*members_of(bundled(model)).values(), *members_of(model.embeddings.to_bytes()).values()]
    stored += members_of(files.model_members(model)["obeid-tree.0.skops"]).values()
    everything = b"".join(stored).lower()
    assert b"hemorrhage" in everything
    assert b"zyxwvu" not in everything
    assert b"mrn7734" not in everything
    (linear,) = model.scorers["context-linear"]
    words = linear.recoding.vocabulary(model.vocabulary).words
    pairs = {tuple(words[n] for n in divmod(key, len(words))) for key in linear.scorer.features.pairs}
    assert ("new", "hemorrhage") in pairs
    assert ("infarct", "hemorrhage") not in pairs


def test_damage_anywhere_is_refused(nam):
    content = files.dump(nam)
    flipped = bytearray(content)
    flipped[len(content) // 2] ^= 1
    for damaged in (b"", b"not a model", content[:-100], bytes(flipped)):
        with pytest.raises(ModelError, match="damaged, or is not an Overread model file"):
            files.load(damaged)
    with pytest.raises(ModelError, match="not an Overread model file"):
        files.load(archive.pack("embeddings", {}))


def test_an_edited_member_fails_its_checksum(nam):
    edited = io.BytesIO()
    with zipfile.ZipFile(edited, "w") as packed:
        for name, content in members_of(files.dump(nam)).items():
            packed.writestr(name, content.replace(b"hemorrhage\n", b"infarct\n"))
    with pytest.raises(ModelError, match="does not match its checksums"):
        files.load(edited.getvalue())


def test_parts_that_do_not_fit_are_refused_even_with_good_checksums(nam):
    members = files.model_members(nam)
    weights = archive.load_arrays(members["nam.0.safetensors"])
    for change in (
        {"vocabulary.txt": members["vocabulary.txt"] + b"extra\n"},
        {"nam.0.safetensors": archive.dump_arrays({**weights, "head": weights["head"] * np.nan})},
        {"nam.0.safetensors": archive.dump_arrays({**weights, "head": weights["head"][:1]})},
    ):
        with pytest.raises(ModelError, match="damaged"):
            files.load(archive.pack("model", members | change))


def test_an_unknown_kind_of_model_is_refused(nam):
    members = files.model_members(nam)
    members["summary.json"] = members["summary.json"].replace(b'"svm"', b'"transformer"')
    with pytest.raises(ModelError, match="a kind of model from another version"):
        files.load(archive.pack("model", members))


def test_a_tree_that_points_outside_itself_is_refused(synthetic):
    model = synthetic.train(model="obeid-tree")
    tree = next(iter(model.scorers["obeid-tree"][0].estimators.values())).tree_
    tree.children_left[0] = 10**6
    with pytest.raises(ModelError, match="damaged"):
        files.load(files.dump(model))


def test_a_file_past_the_limit_or_missing_is_refused(nam, monkeypatch, tmp_path):
    with pytest.raises(ModelError, match="cannot be opened"):
        files.load(tmp_path / "absent.zip")
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    with pytest.raises(ModelError, match="which is the limit"):
        files.load(files.dump(nam))


def test_a_bundle_carries_its_scheme_preprocessing_and_card(auto, synthetic):
    bundle = load_bundle(bundled(auto, evaluations={"test": evaluate(auto, synthetic.examples(30, 3))}))
    assert (bundle.name, bundle.scheme, bundle.preprocessing) == ("Head CT", SCHEME, {"deid": "tags"})
    assert shown(bundle.model) == shown(auto)
    for part in (r"## Bleed \<b\>\|", "| 0 | Not present |", "On 30 test reports", auto.summary.fingerprint):
        assert part in bundle.card
    bundle.check_fits([*synthetic.tasks, Task("other", ("0", "1"))])
    with pytest.raises(ModelError, match="the question stroke, which this study lacks"):
        bundle.check_fits(synthetic.tasks[:1])
    with pytest.raises(ModelError, match="the bundle has the labels 0, 1, 2 and this study has 0, 1"):
        bundle.check_fits([Task("bleed", ("0", "1"))])
    with pytest.raises(ModelError, match="not a bundle"):
        load_bundle(files.dump(auto))


def test_a_word_dropped_in_review_is_unknown_to_the_bundle(nam):
    content = bundled(nam, drop_words=["Orbits"])
    assert b"orbits" not in b"".join(members_of(content).values())
    dropped, unknown = load_bundle(content).model.probabilities(["new orbits", "new zzz"])["bleed"]
    np.testing.assert_allclose(dropped, unknown)


def test_a_model_that_holds_single_reports_is_not_shared(synthetic):
    with pytest.raises(ModelError, match="holds the word counts of single reports"):
        bundled(synthetic.train(model="svm", baselines=("obeid-svm",)))


def test_sharing_warns_when_patient_ids_are_missing(synthetic, nam):
    anonymous = [replace(example, patient=None) for example in synthetic.examples(20, 1)]
    assert "no patient id" in sharing_warnings(synthetic.train(anonymous, model="svm").summary)[-1]
    assert "no patient id" not in " ".join(sharing_warnings(nam.summary))


def test_python_loads_a_bundle_without_django(nam, tmp_path):
    (tmp_path / "bundle.zip").write_bytes(bundled(nam))
    program = (
        "import json, sys; from modeling.ml.bundle import load_bundle\n"
        "found = load_bundle(sys.argv[1]).model.predict([sys.argv[2]])[0]\n"
        "print(json.dumps([found['bleed'].label, 'django' in sys.modules]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / "bundle.zip", TEXT])
    assert json.loads(printed) == ["2", False]
