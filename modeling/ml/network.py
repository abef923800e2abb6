"""Shin's CNN, NAM and Obeid's CNN as one module, with a head for each task."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.ml.arrays import Floats, Integers
from modeling.ml.convolution import PooledConvolution, Windows
from modeling.ml.data import Task
from modeling.ml.presets import NetworkPreset
from modeling.ml.vocabulary import PADDING


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Network(nn.Module):
    """The logits of all tasks stand side by side; `columns` gives each task's."""

    def __init__(
        self, preset: NetworkPreset, tasks: Sequence[Task], vectors: Floats, seed: int, device: torch.device
    ) -> None:
        super().__init__()
        self.preset, self.tasks, self.device = preset, tuple(tasks), device
        self.windows = Windows(preset.filter_widths, device)
        self.random = torch.Generator(device).manual_seed(seed)
        sizes = [len(task.labels) for task in tasks]
        self.columns = {
            task.key: slice(end - size, end)
            for task, size, end in zip(tasks, sizes, accumulate(sizes), strict=True)
        }
        width, pooled, labels = vectors.shape[1], preset.filters * len(preset.filter_widths), sum(sizes)

        self.embedding = nn.Parameter(torch.tensor(vectors, dtype=torch.float32, device=device))
        self.filters = self._drawn(self.windows.slots * preset.filters, width, (3 * width) ** -0.5)
        self.filter_bias = self._zeros(pooled)
        if preset.dense:
            self.dense = self._drawn(preset.dense, pooled, pooled**-0.5)
            self.dense_bias = self._zeros(preset.dense)
        features = preset.dense or pooled
        self.head = self._drawn(labels, features, features**-0.5)
        self.head_bias = self._zeros(labels)
        if preset.attention_filters:
            self.attention_filters = self._drawn(len(tasks) * preset.attention_filters, width, width**-0.5)
            self.attention_bias = self._zeros(len(tasks) * preset.attention_filters)
            self.attention_head = self._drawn(labels, width, width**-0.5)

    def _drawn(self, rows: int, columns: int, bound: float) -> nn.Parameter:
        empty = torch.empty(rows, columns, device=self.device)
        return nn.Parameter(empty.uniform_(-bound, bound, generator=self.random))

    def _zeros(self, size: int) -> nn.Parameter:
        return nn.Parameter(torch.zeros(size, device=self.device))

    def _dropout(self, values: Tensor, rate: float) -> Tensor:
        if not (self.training and rate):
            return values
        noise = torch.rand(values.shape, generator=self.random, device=self.device)
        return values * noise.ge_(rate).div_(1 - rate)

    def tensor(self, array: Integers | Floats) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def forward(self, rows: Sequence[Integers]) -> tuple[Tensor, Tensor]:
        """Logits and the attention penalty, with gradients, from a table of just these reports' words."""
        padded = self.windows.pad(rows)
        if self.training and self.preset.embedding_dropout:
            # Dropout makes each position's vector different, so each is a word of its own.
            present, words = padded.ravel(), np.arange(padded.size).reshape(padded.shape)
        else:
            seen = np.bincount(padded.ravel()) > 0
            present, words = np.flatnonzero(seen), (seen.cumsum() - 1)[padded]
        vectors = functional.embedding(self.tensor(present), self.embedding, PADDING)
        vectors = self._dropout(vectors, self.preset.embedding_dropout)
        best = PooledConvolution.apply(vectors, self.filters, self.tensor(words), self.windows)  # type: ignore[no-untyped-call]
        logits = self.phrase_logits(self.activate(best))
        if not self.preset.attention_filters:
            return logits, logits.new_zeros(())
        cells = (np.arange(len(rows))[:, None] * len(present) + words).ravel()
        counts = np.bincount(cells, minlength=len(rows) * len(present)).reshape(len(rows), -1)
        scaled = counts * self.attention_scale(np.array([len(row) for row in rows]))[:, None]
        attention = self.word_attention(vectors)
        logits = logits + self.tensor(scaled.astype(np.float32)) @ self.word_shares(vectors, attention)
        occurrences = counts.sum(axis=0) * (present != PADDING)
        frequencies = self.tensor((occurrences / max(occurrences.sum(), 1)).astype(np.float32))
        # Negative attention costs more, so that a word that matters is a word that is highlighted.
        spent = frequencies @ functional.leaky_relu(attention, -3.0)
        return logits, self.preset.attention_penalty * spent.sum()

    def activate(self, best: Tensor) -> Tensor:
        return torch.relu(best + self.filter_bias)

    def phrase_logits(self, features: Tensor) -> Tensor:
        if self.preset.dense:
            features = torch.relu(functional.linear(features, self.dense, self.dense_bias))
        return functional.linear(self._dropout(features, self.preset.dropout), self.head, self.head_bias)

    def word_attention(self, vectors: Tensor) -> Tensor:
        """A row for each word and a column for each task. Attention depends on the word alone."""
        responses = functional.linear(vectors, self.attention_filters, self.attention_bias)
        return torch.tanh(responses.view(len(vectors), len(self.tasks), -1).max(dim=2).values)

    def word_shares(self, vectors: Tensor, attention: Tensor) -> Tensor:
        """What one occurrence of each word adds to each logit through the attention path, before scaling."""
        # Dropping inputs of the head, for the whole batch, spares forming each report's attention vector.
        kept = self._dropout(torch.ones_like(self.attention_head[0]), self.preset.dropout)
        by_label = torch.cat(
            [attention[:, i, None].expand(-1, len(task.labels)) for i, task in enumerate(self.tasks)], dim=1
        )
        return by_label * functional.linear(vectors, self.attention_head * kept)

    def attention_scale(self, lengths: Integers) -> Floats:
        """The factor that stops the attention path growing with length and drowning the phrases."""
        return np.asarray(np.maximum(lengths, 1) ** (-0.5 if self.preset.scale_attention else 0.0))
