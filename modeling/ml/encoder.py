"""A pretrained transformer that reads a report of any length, in overlapping windows."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.checkpoint import checkpoint

from modeling.ml.archive import Arrays
from modeling.ml.arrays import Floats, Integers
from modeling.ml.encoder_source import ARCHITECTURES, MAX_WEIGHTS, loading, read_config
from modeling.ml.errors import ModelError
from modeling.ml.network import best_device
from modeling.ml.scorers import Stored

WINDOW = 512  # in pieces, unless the encoder takes fewer
PIECES_AT_ONCE = 2048
_REMEMBERED_TEXTS = 20_000


@dataclass(frozen=True, repr=False)
class Pieces:
    """A text as the encoder's tokenizer splits it."""

    ids: list[int]
    ends: Integers  # in code points


@dataclass(frozen=True)
class Window:
    """A stretch of pieces that is read at once. Those outside `kept` are only context."""

    read: slice
    kept: slice  # counted from the window's start


def windows(length: int, size: int) -> Iterator[Window]:
    """Overlapping windows that between them keep each piece once."""
    margin, done = size // 8, 0
    while done < length:
        start = max(done - margin, 0)
        end = min(start + size, length)
        until = end if end == length else end - margin
        yield Window(slice(start, end), slice(done - start, until - start))
        done = until


def batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """The places of items of similar length, in groups that fit in memory."""
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[place] > PIECES_AT_ONCE:
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


def pool(states: Tensor) -> Tensor:
    """A report's features: its pieces' mean state, and their maximum, which length does not dilute."""
    if not len(states):
        return states.new_zeros(2 * states.shape[1])
    return torch.cat([states.mean(dim=0), states.amax(dim=0)])


class Encoder:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.device = best_device()
        self.network, self.tokenizer = network.float().to(self.device).eval(), tokenizer
        self.width: int = network.config.hidden_size
        # Nothing here uses BERT's own summary of a text, and many published models lack its weights.
        network.pooler = None
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a report is text.
        sample = tokenizer.encode("a")
        own = np.flatnonzero(np.equal(sample.special_tokens_mask, 0))
        self._before, self._after = sample.ids[: own[0]], sample.ids[own[-1] + 1 :]
        # RoBERTa and its kin reserve two positions.
        room = min(WINDOW, network.config.max_position_embeddings - 2)
        self.window = room - len(self._before) - len(self._after)
        # Training scores the same reports several times, and reading them is nearly all of its work.
        self._features: dict[str, Floats] = {}

    @classmethod
    def pretrained(cls, name: str) -> Self:
        """Load by hub name or folder. No code or pickle that comes with a model is run."""
        config = read_config(name)
        with loading(name):
            from transformers import AutoModel, AutoTokenizer

            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
            network, found = AutoModel.from_pretrained(
                name, config=config, use_safetensors=True, trust_remote_code=False, output_loading_info=True
            )
            if any(not key.startswith("pooler.") for key in found["missing_keys"]):
                raise ValueError("some weights are missing")
            # Without its files a tokenizer loads all the same, and knows only its special tokens.
            if not config.vocab_size / 2 <= tokenizer.get_vocab_size() <= config.vocab_size:
                raise ValueError("the tokenizer does not fit the weights")
        if network.num_parameters() > MAX_WEIGHTS:
            raise ModelError(f"The encoder {name} has over {MAX_WEIGHTS:,} weights. Choose a smaller one.")
        encoder = cls(network, tokenizer)
        encoder.freeze()
        return encoder

    def freeze(self) -> None:
        """End any training. Weights are rounded as they will be saved, so a saved model answers the same."""
        for weight in self.network.eval().requires_grad_(False).parameters():
            weight.copy_(weight.half())
        self._features.clear()

    def split(self, text: str) -> Pieces:
        found = self.tokenizer.encode(text.encode("utf-8", "replace").decode(), add_special_tokens=False)
        return Pieces(found.ids, np.array([end for _, end in found.offsets], np.int64))

    def states(self, reports: Sequence[Pieces]) -> list[Tensor]:
        """For each report, a row for each of its pieces."""
        parts = [
            (number, window)
            for number, report in enumerate(reports)
            for window in windows(len(report.ids), self.window)
        ]
        rows = [[*self._before, *reports[number].ids[window.read], *self._after] for number, window in parts]
        groups = list(batches([len(row) for row in rows]))
        read: dict[int, Tensor] = {}
        for group in groups:
            ids = [torch.tensor(rows[place], device=self.device) for place in group]
            padded = pad_sequence(ids, True, self.network.config.pad_token_id or 0)
            mask = pad_sequence([torch.ones_like(row) for row in ids], True)
            if self.network.training and len(groups) > 1:
                # Working a group out again for its gradient keeps a long report within memory.
                states = checkpoint(self._forward, padded, mask, use_reentrant=False)
            else:
                states = self._forward(padded, mask)
            read |= zip(group, states[:, len(self._before) :], strict=True)
        found = [[torch.empty((0, self.width), device=self.device)] for _ in reports]
        for place, (number, window) in enumerate(parts):
            found[number].append(read[place][window.kept])
        return [torch.cat(each) for each in found]

    def _forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.network(input_ids=ids, attention_mask=mask).last_hidden_state
        return states

    def read(self, texts: Sequence[str]) -> Iterator[tuple[int, Pieces, Tensor]]:
        """Each text's place, pieces and states, a few at a time and in no set order."""
        pieces = [self.split(text) for text in texts]
        for batch in batches([len(each.ids) + 2 for each in pieces]):
            for place, states in zip(batch, self.states([pieces[i] for i in batch]), strict=True):
                yield place, pieces[place], states

    def features(self, texts: Sequence[str]) -> Floats:
        """A row for each text."""
        known = {text: self._features.get(text) for text in texts}
        new = [text for text, features in known.items() if features is None]
        if len(self._features) + len(new) > _REMEMBERED_TEXTS:
            self._features.clear()
        for place, _, states in self.read(new):
            known[new[place]] = self._features[new[place]] = pool(states).cpu().numpy()
        return np.array([known[text] for text in texts], np.float32).reshape(len(texts), 2 * self.width)

    def store(self) -> Stored:
        """All of the encoder, so that a saved model needs neither the hub nor the folder."""
        config = json.loads(self.network.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)
        weights = {name: weight.half().cpu().numpy() for name, weight in self.network.named_parameters()}
        return Stored({"config": config, "tokenizer": self.tokenizer.to_str()}, weights)

    @classmethod
    def restore(cls, values: Mapping[str, Any], weights: Arrays) -> Self:
        given = values["config"]
        if given["model_type"] not in ARCHITECTURES:
            raise ValueError("an unknown architecture")
        with loading("in this file"):
            from tokenizers import Tokenizer
            from transformers import AutoConfig, AutoModel

        # A shared file may set the architecture's own options, but none that names code to fetch.
        usual = AutoConfig.for_model(given["model_type"]).to_dict()
        options = {key: given[key] for key in given.keys() & usual.keys() if not key.startswith("_")}
        config = AutoConfig.for_model(**options)
        with torch.device("meta"):
            outline = AutoModel.from_config(config)
        outline.pooler = None
        shapes = {name: tuple(weight.shape) for name, weight in outline.named_parameters()}
        if shapes != {name: weight.shape for name, weight in weights.items()}:
            raise ValueError("the weights do not fit the architecture")
        encoder = cls(AutoModel.from_config(config), Tokenizer.from_str(values["tokenizer"]))
        for name, weight in encoder.network.requires_grad_(False).named_parameters():
            weight.copy_(torch.tensor(weights[name]))
        return encoder
