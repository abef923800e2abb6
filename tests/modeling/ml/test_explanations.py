from dataclasses import replace

import numpy as np
import pytest

from modeling.ml.data import Document
from modeling.ml.explanations import evidence_spans
from modeling.ml.presets import AUTO_MEMBERS, NETWORKS
from modeling.ml.scorers import Contributions
from modeling.ml.vocabulary import Vocabulary


@pytest.mark.parametrize("candidate", [*AUTO_MEMBERS, "mean", "svm"])
def test_contributions_and_bias_sum_to_the_logit(auto, synthetic, candidate, monkeypatch):
    monkeypatch.setattr(
        auto, "heads", {key: replace(head, served=candidate) for key, head in auto.heads.items()}
    )
    texts = [example.text for example in synthetic.examples(8, 3)] + ["", "hemorrhage", "zzz qqq"]
    for by_task in auto.predict(texts, explain=True, evidence_limit=None):
        for found in by_task.values():
            logs = np.log(list(found.probabilities.values()))
            assert found.logit == pytest.approx(logs.max() - logs.mean())
            assert found.bias + found.evidence.weights.sum() == pytest.approx(found.logit, abs=1e-4)


def test_evidence_is_the_strongest_phrases_and_the_rest_is_accounted_for(auto, synthetic):
    text = synthetic.examples(1, 3)[0].text
    whole = auto.predict([text], explain=True, evidence_limit=None)[0]["bleed"]
    cut = auto.predict([text], explain=True, evidence_limit=3)[0]["bleed"]
    assert list(cut.evidence) == sorted(whole.evidence, key=lambda span: -abs(span[2]))[:3]
    assert cut.rest == pytest.approx(whole.evidence.weights[3:].sum())


def test_evidence_tells_negation_apart_where_attention_cannot(nam, synthetic):
    weights = set()
    for example in synthetic.examples(12, 3):
        found = nam.predict([example.text], explain=True)[0]["bleed"]
        qualifier = {"0": "no", "1": "stable", "2": "new"}[example.labels["bleed"]]
        start = example.text.index(f"{qualifier} hemorrhage")
        inside = (found.evidence.ends > start) & (
            found.evidence.starts < start + len(f"{qualifier} hemorrhage")
        )
        assert inside[0]
        assert found.evidence.weights[inside].sum() > 0.5 * found.logit > 0
        weights |= {
            weight for start, end, weight in found.attention if example.text[start:end] == "hemorrhage"
        }
    assert len(weights) == 1


def test_neighbours_that_push_alike_are_one_phrase():
    vocabulary = Vocabulary([])
    texts = ["no new bleed . a b", "c d e f g h i"]
    reports = vocabulary.encode([Document(text=text) for text in texts], places=True)
    part = Contributions(np.array([-2, 3, 4, 4, 4, 1.0, *[1] * 6, 0]), np.zeros(2))
    found = [spans for spans, _, _ in evidence_spans(reports, [(1.0, part)], vocabulary, None)]
    phrases = [
        {text[a:b]: weight for a, b, weight in spans} for text, spans in zip(texts, found, strict=True)
    ]
    assert phrases == [{"no": -2, "new bleed": 7, ".": 4, "a": 4, "b": 1}, {"c d e f g": 5, "h": 1}]


def test_the_penalty_cools_words_that_say_nothing(synthetic, monkeypatch):
    def heat_of_filler():
        model = synthetic.train(synthetic.examples(300, 1), model="nam", max_epochs=6)
        return model.predict(["ventricles sulci midline orbits skull"], explain=True)[0][
            "bleed"
        ].attention.weights.mean()

    penalised = heat_of_filler()
    monkeypatch.setitem(NETWORKS, "nam", replace(NETWORKS["nam"], attention_penalty=0))
    assert 0 <= penalised < heat_of_filler() / 2


def test_a_suggestion_has_the_documented_shape(auto):
    text = "🧠 On [DATE]: new hemorrhage."
    shown = auto.predict([text], explain=True)[0]["bleed"].to_json()
    assert list(shown) == ["label", "probabilities", "attention", "evidence"]
    assert sum(shown["probabilities"].values()) == pytest.approx(1)
    assert [text[span["start"] : span["end"]] for span in shown["attention"]] == [
        "On",
        "[DATE]",
        "new",
        "hemorrhage",
    ]
    assert list(auto.predict([text])[0]["bleed"].to_json()) == ["label", "probabilities"]


def test_predictions_do_not_depend_on_how_reports_are_grouped(auto, synthetic):
    texts = ["", *(example.text for example in synthetic.examples(300, 3))]
    together = auto.predict(iter(texts), explain=True)
    assert len(together) == len(texts)
    for n in (0, 1, 255, 256, 300):
        alone = auto.predict([texts[n]], explain=True)[0]["bleed"]
        assert together[n]["bleed"].probabilities == pytest.approx(alone.probabilities, abs=1e-6)
        assert together[n]["bleed"].evidence.weights == pytest.approx(alone.evidence.weights, abs=1e-5)
        assert list(together[n]["bleed"].attention) == list(alone.attention)


def test_the_end_of_a_long_report_is_read(nam):
    text = "ventricles normal. " * 2000 + "new hemorrhage."
    found = nam.predict([text, text.replace("new", "stable")], explain=True)
    assert [each["bleed"].label for each in found] == ["2", "1"]
    assert found[0]["bleed"].evidence.starts[0] > len(text) - 40
