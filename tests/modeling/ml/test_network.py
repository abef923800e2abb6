from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.model_yardstick import Yardstick
from modeling.ml.data import Document, Task
from modeling.ml.network import Network
from modeling.ml.network_scorer import NetworkScorer
from modeling.ml.presets import NETWORKS
from modeling.ml.vocabulary import Encoded

TASK = Task("bleed", ("0", "1", "2"))
WORDS = 300
CPU = torch.device("cpu")
PRESETS = ["nam", "nam-published", "cnn", "obeid-d50"]


def random_rows(*lengths):
    chance = np.random.default_rng(0)
    return [chance.integers(1, WORDS, length).astype(np.int32) for length in lengths]


def encoded(rows):
    return Encoded([Document(text="")] * len(rows), rows)


def in_our_layout(yardstick, part):
    """The yardstick's weights or gradients, under the network's names."""
    pooled = yardstick.head.in_features - (
        yardstick.preset.width if yardstick.preset.attention_filters else 0
    )
    found = {
        "embedding": part(yardstick.embedding.weight),
        "filters": torch.cat(
            [part(conv.weight).permute(2, 0, 1).flatten(0, 1) for conv in yardstick.convolutions]
        ),
        "filter_bias": torch.cat([part(conv.bias) for conv in yardstick.convolutions]),
        "head": part(yardstick.head.weight)[:, :pooled],
        "head_bias": part(yardstick.head.bias),
    }
    if yardstick.preset.dense:
        found |= {"dense": part(yardstick.dense.weight), "dense_bias": part(yardstick.dense.bias)}
    if yardstick.preset.attention_filters:
        found["attention_filters"] = part(yardstick.attention.weight)[:, :, 0]
        found["attention_bias"] = part(yardstick.attention.bias)
        found["attention_head"] = part(yardstick.head.weight)[:, pooled:]
    return found


def twins(name, device=CPU, **changes):
    torch.manual_seed(0)
    preset = replace(NETWORKS[name], width=12, filters=7, **changes)
    yardstick = Yardstick(preset, WORDS, len(TASK.labels)).eval()
    network = Network(preset, [TASK], np.zeros((WORDS, preset.width), np.float32), 0, device).eval()
    network.load_state_dict(in_our_layout(yardstick, torch.Tensor.detach))
    return yardstick, network


def assert_same_gradients(yardstick, network, rows):
    push = torch.randn(len(rows), len(TASK.labels))
    (yardstick(rows) * push).sum().backward()
    (network(rows)[0].cpu() * push).sum().backward()
    expected = in_our_layout(yardstick, lambda weight: weight.grad)
    for key, weight in network.named_parameters():
        assert expected[key].any()
        torch.testing.assert_close(weight.grad.cpu(), expected[key], atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("name", PRESETS)
def test_both_fast_paths_give_the_logits_of_the_published_network(name):
    yardstick, network = twins(name)
    rows = random_rows(0, 1, 3, 40, 254, 795)
    expected = yardstick(rows).detach().numpy()
    np.testing.assert_allclose(network(rows)[0].detach().numpy(), expected, atol=5e-5, rtol=1e-5)
    found = NetworkScorer(network).read(encoded(rows)).logits(TASK)
    np.testing.assert_allclose(found, expected, atol=5e-5, rtol=1e-5)


@pytest.mark.parametrize("name", PRESETS)
def test_gradients_are_those_of_the_published_network(name):
    assert_same_gradients(*twins(name), random_rows(1, 3, 40, 254, 700))


def test_gradients_hold_on_the_path_for_embedding_dropout():
    yardstick, network = twins("obeid-d50", dropout=0.0, embedding_dropout=1e-12)
    assert_same_gradients(yardstick, network.train(), random_rows(2, 30, 90))


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("name", PRESETS)
def test_gradients_on_cuda(name):
    assert_same_gradients(*twins(name, torch.device("cuda")), random_rows(1, 3, 40, 254, 700))


def test_a_result_does_not_depend_on_its_batch():
    scorer = NetworkScorer(twins("nam")[1])
    rows = random_rows(2, 9, 5000, 60, 17000)
    alone = [scorer.read(encoded([row])).logits(TASK)[0] for row in rows]
    np.testing.assert_allclose(scorer.read(encoded(rows)).logits(TASK), alone, atol=1e-5)
