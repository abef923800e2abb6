"""A trained network at work: the whole vocabulary is projected once."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from modeling.ml.arrays import Floats, Integers
from modeling.ml.data import Task
from modeling.ml.network import Network, best_device
from modeling.ml.presets import NetworkPreset
from modeling.ml.scorers import Contributions, Reading, Scorer, Stored
from modeling.ml.vocabulary import Encoded

_BATCH_TOKENS = 16_384


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy()


def _by_length(lengths: Integers) -> Iterator[list[int]]:
    batch: list[int] = []
    for report in np.argsort(lengths, kind="stable").tolist():
        if batch and (len(batch) + 1) * lengths[report] > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(report)
    if batch:
        yield batch


class NetworkScorer(Scorer):
    kind = "network"

    def __init__(self, network: Network) -> None:
        self.network = network.eval().requires_grad_(False)
        self.tasks = network.tasks
        self.has_evidence = not network.preset.dense
        self.has_attention = bool(network.preset.attention_filters)

    @cached_property
    def projections(self) -> Tensor:
        return self.network.embedding @ self.network.filters.T

    @cached_property
    def attention(self) -> Tensor:
        return self.network.word_attention(self.network.embedding)

    @cached_property
    def shares(self) -> Tensor:
        return self.network.word_shares(self.network.embedding, self.attention)

    def read(self, reports: Encoded) -> Reading:
        network = self.network
        shape = (len(reports), len(network.filter_bias))
        best = torch.empty(shape, device=network.device)
        winners = torch.empty(shape, dtype=torch.int64, device=network.device)
        for batch in _by_length(reports.lengths + network.windows.widest):
            words = network.tensor(network.windows.pad([reports.rows[report] for report in batch]))
            best[batch], winners[batch] = network.windows.pool(self.projections, words)
        features = network.activate(best)
        logits = _array(network.phrase_logits(features))
        if self.has_attention and len(reports):
            words, starts = network.tensor(reports.words), network.tensor(reports.starts)
            sums = _array(functional.embedding_bag(words, self.shares, starts, mode="sum"))
            logits = logits + sums * network.attention_scale(reports.lengths)[:, None]
        return _NetworkReading(self, reports, logits, _array(features), winners.cpu().numpy())

    def store(self) -> Stored:
        weights = {name: _array(weight) for name, weight in self.network.state_dict().items()}
        return Stored(asdict(self.network.preset), weights)

    @classmethod
    def restore(cls, tasks: Sequence[Task], stored: Stored) -> Self:
        preset = NetworkPreset(**{**stored.values, "filter_widths": tuple(stored.values["filter_widths"])})
        if len(stored.arrays["filters"]) != sum(preset.filter_widths) * preset.filters:
            raise ValueError("the filters do not fit the architecture")
        network = Network(preset, tasks, stored.arrays["embedding"], 0, best_device())
        network.load_state_dict({name: torch.tensor(weight) for name, weight in stored.arrays.items()})
        return cls(network)


@dataclass
class _NetworkReading(Reading):
    scorer: NetworkScorer
    reports: Encoded
    all_logits: Floats
    features: Floats
    winners: Integers

    def logits(self, task: Task) -> Floats:
        return self.all_logits[:, self.scorer.network.columns[task.key]]

    def attention(self, task: Task) -> Floats:
        return _array(self.scorer.attention)[:, self.scorer.tasks.index(task)][self.reports.words]

    def contributions(self, task: Task, direction: Floats) -> Contributions:
        network, reports = self.scorer.network, self.reports
        columns = network.columns[task.key]
        pushes = self.features * (direction @ _array(network.head)[columns])
        widths = np.repeat(network.preset.filter_widths, network.preset.filters)
        lengths = np.minimum(widths, reports.lengths[:, None] - self.winners)
        # A filter that liked no phrase better than blank padding says the same of any such report.
        blank = lengths <= 0
        bias = direction @ _array(network.head_bias)[columns] + (pushes * blank).sum(axis=1)
        positions = (reports.starts[:, None] + self.winners)[~blank]
        if not self.scorer.has_attention:
            return Contributions(positions, lengths[~blank], pushes[~blank], bias)

        scaled = direction * network.attention_scale(reports.lengths)[:, None]
        shares = _array(self.scorer.shares)[:, columns].take(reports.words, axis=0)
        by_word = np.einsum("ij,ij->i", shares, scaled.take(reports.owners, axis=0))
        return Contributions(
            np.concatenate([positions, np.arange(len(by_word))]),
            np.concatenate([lengths[~blank], np.ones(len(by_word), np.int64)]),
            np.concatenate([pushes[~blank], by_word]),
            bias,
        )
