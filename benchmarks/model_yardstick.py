"""The networks as published: `Conv1d` over input padded to 800 tokens."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from modeling.ml.arrays import Integers
from modeling.ml.presets import NetworkPreset

PADDED_LENGTH = 800


class Yardstick(nn.Module):
    def __init__(self, preset: NetworkPreset, words: int, labels: int) -> None:
        super().__init__()
        self.preset = preset
        self.embedding = nn.Embedding(words, preset.width, padding_idx=0)
        self.convolutions = nn.ModuleList(
            nn.Conv1d(preset.width, preset.filters, w) for w in preset.filter_widths
        )
        features = preset.filters * len(preset.filter_widths)
        if preset.dense:
            self.dense = nn.Linear(features, preset.dense)
            features = preset.dense
        if preset.attention_filters:
            self.attention = nn.Conv1d(preset.width, preset.attention_filters, 1)
            features += preset.width
        self.embedding_dropout = nn.Dropout(preset.embedding_dropout)
        self.dropout = nn.Dropout(preset.dropout)
        self.head = nn.Linear(features, labels)

    def forward(self, rows: Sequence[Integers]) -> Tensor:
        words = torch.zeros(len(rows), PADDED_LENGTH, dtype=torch.int64)
        for padded, row in zip(words, rows, strict=True):
            padded[: len(row)] = torch.from_numpy(row[:PADDED_LENGTH])
        document = self.embedding_dropout(self.embedding(words)).transpose(1, 2)
        features = torch.cat([conv(document).relu().max(dim=2).values for conv in self.convolutions], dim=1)
        if self.preset.dense:
            features = self.dense(features).relu()
        if self.preset.attention_filters:
            attention = self.attention(document).tanh().max(dim=1).values
            attended = (document @ attention[:, :, None]).squeeze(2)
            if self.preset.scale_attention:
                attended = attended / (words != 0).sum(dim=1, keepdim=True).clamp(min=1).sqrt()
            features = torch.cat([features, attended], dim=1)
        return self.head(self.dropout(features))
