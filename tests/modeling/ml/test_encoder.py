import json
import random
import shutil
import sys

import numpy as np
import pytest

from modeling.ml import archive, files
from modeling.ml.data import Example, Task
from modeling.ml.encoder import Encoder, windows
from modeling.ml.encoder_source import ARCHITECTURES
from modeling.ml.errors import ModelError
from modeling.ml.presets import AUTO_MEMBERS
from modeling.ml.selection import choose
from modeling.ml.settings import Settings
from modeling.ml.training import train
from tests.harness.encoders import tiny_encoder

TASKS = [Task("bleed", ("0", "1"))]
LONG = "very calm normal alert " * 25


def examples(count, seed):
    """The one word that gives the label lies anywhere, and often past the first window."""
    chance, made = random.Random(seed), []
    for number in range(count):
        words = chance.choices(["normal", "very", "calm", "alert"], k=chance.randint(10, 60))
        words.insert(chance.randint(0, len(words)), "hemorrhage" if number % 2 else "normal")
        made.append(Example(text=" ".join(words), labels={"bleed": str(number % 2)}))
    return made


def fit(folder, **changes):
    settings = Settings(**{"model": "encoder", "encoder": folder, "baselines": (), **changes})
    return train(TASKS, examples(96, 1), examples(100, 2), settings=settings)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module", params=[False, True], ids=["frozen", "fine-tuned"])
def model(request, folder):
    return fit(folder, fine_tune=request.param)


@pytest.mark.parametrize("length", [0, 1, 32, 33, 56, 57, 500])
def test_windows_keep_each_piece_once(length):
    found = list(windows(length, 32))
    assert [piece for each in found for piece in range(length)[each.read][each.kept]] == list(range(length))
    assert all(each.read.stop - each.read.start <= 32 for each in found)


def test_it_finds_and_highlights_a_word_at_the_end_of_a_long_report(model):
    assert model.summary.tasks["bleed"].dev.accuracy >= 0.9
    text = LONG + "Hemorrhage"
    without, found = (each["bleed"] for each in model.predict([LONG, text], explain=True))
    assert (without.label, found.label) == ("0", "1")
    strongest = found.evidence.weights.argmax()
    assert text[found.evidence.starts[strongest] : found.evidence.ends[strongest]] == "Hemorrhage"


def test_highlights_add_up_to_the_answer_that_is_given_without_them(model):
    texts = [LONG + "hemorrhage, 1.5 cm.", "", " \n", "\u200b", "[SEP] [NAME] caf\u00e9 \ud800 \U0001f600 x"]
    for plain, explained in zip(model.predict(texts), model.predict(texts, explain=True), strict=True):
        found = explained["bleed"]
        assert found.logit == pytest.approx(plain["bleed"].logit, abs=1e-2)
        assert found.bias + found.rest + found.evidence.weights.sum() == pytest.approx(found.logit, abs=1e-2)


def test_only_fine_tuning_changes_the_encoder(model, folder):
    [scorer] = model.scorers["encoder"]
    same = np.allclose(scorer.encoder.features(["calm"]), Encoder.pretrained(folder).features(["calm"]))
    assert same != model.summary.settings["fine_tune"]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_saved_model_answers_the_same_without_its_folder(architecture, tmp_path):
    model = fit(tiny_encoder(tmp_path / "encoder", architecture), fine_tune=True, max_epochs=1)
    shutil.rmtree(tmp_path / "encoder")
    texts = [LONG, "hemorrhage"]
    loaded = files.load(model.save())
    assert loaded.probabilities(texts)["bleed"] == pytest.approx(
        model.probabilities(texts)["bleed"], abs=1e-5
    )


def test_a_shared_file_cannot_name_code_or_a_network_larger_than_its_weights(model):
    def with_config(**changes):
        members = files.model_members(model)
        description = json.loads(members["model.json"])
        description["scorers"][0]["values"]["config"] |= changes
        return files.load(archive.pack(files.KIND, members | {"model.json": archive.dump_json(description)}))

    loaded = with_config(attn_implementation="unknown", _attn_implementation_internal="unknown")
    assert loaded.predict(["calm"])[0]["bleed"].label == model.predict(["calm"])[0]["bleed"].label
    with pytest.raises(ModelError, match="damaged"):
        with_config(vocab_size=10**12)


def test_it_competes_in_auto(folder):
    found = fit(folder, model="auto", embedding="random", width=16, max_epochs=1).summary.tasks["bleed"]
    assert found.selection.keys() == {*AUTO_MEMBERS, "mean", "encoder", "mean-encoder"}


@pytest.mark.parametrize(("signal", "served"), [(5, {"encoder", "mean-encoder"}), (0, {"mean"})])
def test_auto_serves_it_only_if_it_is_clearly_better(signal, served):
    chance, truth = np.random.default_rng(0), np.arange(300) % 2
    logits = {name: np.eye(2)[truth] + chance.normal(size=(300, 2)) for name in AUTO_MEMBERS}
    logits["encoder"] = signal * np.eye(2)[truth] + chance.normal(size=(300, 2))
    assert choose(Settings(encoder="any"), logits, truth, np.arange(300)).winner in served


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer*"])
def test_an_incomplete_folder_is_refused(folder, tmp_path, lost):
    shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(ModelError, match="could not be loaded"):
        fit(str(tmp_path / "copy"))


def test_a_model_that_is_no_encoder_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(ModelError, match="is a gpt2 model"):
        fit(str(tmp_path))


def test_without_the_extra_it_says_what_to_install(model, folder, monkeypatch):
    content = model.save()
    monkeypatch.setitem(sys.modules, "transformers", None)
    for attempt in (lambda: fit(folder), lambda: files.load(content)):
        with pytest.raises(ModelError, match=r"overread\[transformers\]"):
            attempt()
