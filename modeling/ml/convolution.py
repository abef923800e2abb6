"""Convolution and max pooling over words, by projection tables.

A filter's response to a window is a sum of one projection per word, so each distinct word is projected once
and the convolution becomes a gather. Pooling passes gradient to one window per filter, so the backward pass
touches only those. A *slot* is one offset of one filter width: widths 2, 3, 4 and 5 make 14 slots.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from modeling.ml.arrays import Integers

_TOKENS_IN_CACHE = 2048


class Windows:
    """The layout of the slots. Filters are stored as rows, slot by slot."""

    def __init__(self, widths: Sequence[int], device: torch.device) -> None:
        self.widest = max(widths)
        self.slots = sum(widths)
        self.offsets = torch.tensor([offset for width in widths for offset in range(width)], device=device)
        self.owners = torch.tensor([i for i, width in enumerate(widths) for _ in range(width)], device=device)
        self._first_slots = torch.tensor(np.cumsum([0, *widths[:-1]]), dtype=torch.int32, device=device)

    def pad(self, rows: Sequence[Integers]) -> Integers:
        """Join reports into one sequence, each followed by a window of padding whose vector is zero.

        Further padding only repeats that window, so a report's result does not depend on its batch.
        """
        lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        padded = np.zeros((len(rows), lengths.max() + self.widest), np.int32)
        padded[np.arange(padded.shape[1]) < lengths[:, None]] = np.concatenate(rows)
        return padded

    def pool(self, table: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
        """Each filter's best response in each report, and where its window starts.

        `table` has a row for each word: its projection on every slot of every filter.
        """
        projections = table.view(len(table) * self.slots, -1)
        starts = words.shape[1] - self.widest + 1
        first_rows = words.int() * self.slots
        rows = torch.stack(
            [first_rows[:, at : at + starts] + slot for slot, at in enumerate(self.offsets.tolist())], dim=2
        )
        reports = len(words) if words.is_cuda else min(len(words), max(1, _TOKENS_IN_CACHE // starts))
        windows = torch.arange(reports * starts, dtype=torch.int32, device=words.device)
        bags = (windows[:, None] * self.slots + self._first_slots).flatten()
        best, winners = [], []
        for part in rows.split(reports):
            count = len(part) * starts * len(self._first_slots)
            responses = functional.embedding_bag(part.flatten(), projections, bags[:count], mode="sum")
            # As an image with its channels last, the maximum and its place are found by vector instructions.
            image = responses.view(len(part), starts, 1, -1).permute(0, 3, 1, 2)
            values, places = functional.max_pool2d(image, (starts, 1), return_indices=True)
            best.append(values.flatten(1))
            winners.append(places.flatten(1))
        return torch.cat(best), torch.cat(winners)


class PooledConvolution(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, vectors: Tensor, filters: Tensor, words: Tensor, windows: Windows) -> Tensor:
        best, winners = windows.pool(vectors @ filters.T, words)
        ctx.save_for_backward(vectors, filters, words, winners)
        ctx.windows = windows
        return best

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        vectors, filters, words, winners = ctx.saved_tensors
        windows: Windows = ctx.windows
        by_width = (len(words), -1, len(filters) // windows.slots)
        # For each report and row of `filters`: the word under it in the winning window, and its gradient.
        places = winners.view(by_width).index_select(1, windows.owners) + windows.offsets[:, None]
        chosen = words.gather(1, places.flatten(1)).long()
        weights = gradients[0].reshape(by_width).index_select(1, windows.owners).flatten(1)

        to_filters = functional.embedding_bag(
            chosen.T.contiguous(), vectors, per_sample_weights=weights.T.contiguous(), mode="sum"
        )
        chosen = chosen.flatten()
        order = _sorting_order(chosen, len(vectors))
        counts = torch.bincount(chosen, minlength=len(vectors))
        to_vectors = functional.embedding_bag(
            order % len(filters),
            filters,
            counts.cumsum(0) - counts,
            per_sample_weights=weights.flatten().index_select(0, order),
            mode="sum",
        )
        return to_vectors, to_filters, None, None


def _sorting_order(values: Tensor, limit: int) -> Tensor:
    if values.is_cuda:
        return values.argsort(stable=True)
    # numpy sorts short integers by radix, many times faster than torch does.
    return torch.from_numpy(values.numpy().astype(np.min_scalar_type(limit)).argsort(kind="stable"))
