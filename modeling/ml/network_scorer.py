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
from modeling.ml.vocabulary import PADDING, Encoded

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

    @cached_property
    def _winning_words(self) -> tuple[Integers, Floats]:
        """By report, slot and filter: the position in the winning window, and its word's projection."""
        network, reports = self.scorer.network, self.reports
        by_width = self.winners.reshape(len(reports), -1, network.preset.filters)
        places = by_width[:, network.windows.owners.tolist()] + network.windows.offsets.cpu().numpy()[:, None]
        places = places.reshape(len(reports), -1)
        # Padding projects to zero. It is given one position, past the end.
        inside = places < reports.lengths[:, None]
        positions = np.where(inside, places + reports.starts[:, None], len(reports.words))
        words = network.tensor(np.append(reports.words, PADDING)[positions])
        return positions, _array(self.scorer.projections.gather(0, words))

    def contributions(self, task: Task, direction: Floats) -> Contributions:
        """Each word's part in a logit.

        A filter adds its bias and a projection for each word of its phrase.
        """
        network, reports = self.scorer.network, self.reports
        columns = network.columns[task.key]
        gains = (self.features > 0) * (direction @ _array(network.head)[columns])
        bias = direction @ _array(network.head_bias)[columns] + gains @ _array(network.filter_bias)
        positions, projections = self._winning_words
        by_slot = gains.reshape(len(reports), -1, network.preset.filters)[:, network.windows.owners.tolist()]
        weights = np.bincount(
            positions.ravel(), projections.ravel() * by_slot.ravel(), len(reports.words) + 1
        )[:-1]
        if self.scorer.has_attention:
            scaled = direction * network.attention_scale(reports.lengths)[:, None]
            shares = _array(self.scorer.shares)[:, columns].take(reports.words, axis=0)
            weights += np.einsum("ij,ij->i", shares, scaled.take(reports.owners, axis=0))
        return Contributions(np.asarray(weights, np.float64), bias)
