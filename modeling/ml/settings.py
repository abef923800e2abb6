"""How to train. The defaults serve every corpus."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import PurePath
from typing import Any, Self

from modeling.ml.errors import ModelError
from modeling.ml.presets import (
    AUTO,
    AUTO_MEMBERS,
    EMBEDDING_METHODS,
    ENCODER,
    MODEL_NAMES,
    NETWORKS,
    NetworkPreset,
)
from modeling.ml.rulebook import Rulebook
from modeling.ml.rules import Rules

MIN_TRAIN_REPORTS = 10
MIN_DEV_CASES = 10
_LIMITS = {"seed": (0, 2**32 - 1), "width": (1, 2000), "attention_filters": (1, 200), "max_epochs": (1, 1000)}


@dataclass(frozen=True, kw_only=True)
class Settings:
    model: str = AUTO
    seed: int = 0
    baselines: tuple[str, ...] = ("svm", "majority", "keywords", "icd")  # scored beside the model
    rules: Mapping[str, Rules] = field(default_factory=dict)  # by task key
    rulebook: Rulebook = field(default_factory=Rulebook)  # phrases and starter rules
    # These three override the preset's.
    embedding: str | None = None
    width: int | None = None
    attention_filters: int | None = None
    vectors_file: str | None = None
    shared_encoder: bool = True  # one network for all tasks, rather than one each
    weigh_classes: bool = True
    max_epochs: int = 40
    encoder: str | None = None  # a pretrained encoder's hub name or folder; with `auto`, it competes
    fine_tune: bool = False  # train the encoder itself, rather than only a linear head on it

    def __post_init__(self) -> None:
        for name in (self.model, *self.baselines):
            if name not in MODEL_NAMES:
                raise ModelError(f"There is no model named {name!r}. Choose from {', '.join(MODEL_NAMES)}.")
        if AUTO in self.baselines:
            raise ModelError("A baseline must be one model, so it cannot be 'auto'.")
        if not self.encoder and (self.fine_tune or ENCODER in (self.model, *self.baselines)):
            raise ModelError("Name the pretrained encoder, by its hub name or its folder.")
        if self.encoder and ENCODER not in (*self.members, *self.baselines):
            raise ModelError(f"A pretrained encoder goes with the model {ENCODER} or {AUTO}.")
        if self.embedding not in (None, *EMBEDDING_METHODS):
            raise ModelError(
                f"There is no embedding named {self.embedding!r}. Choose from {', '.join(EMBEDDING_METHODS)}."
            )
        if (self.embedding == "file") != bool(self.vectors_file):
            raise ModelError("The 'file' embedding and a file of vectors go together: give both or neither.")
        for name, (low, high) in _LIMITS.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and low <= value <= high):
                raise ModelError(f"The {name.replace('_', ' ')} must be a whole number from {low} to {high}.")

    @property
    def members(self) -> tuple[str, ...]:
        """The models whose answers may be served."""
        if self.model != AUTO:
            return (self.model,)
        return (*AUTO_MEMBERS, ENCODER) if self.encoder else AUTO_MEMBERS

    @property
    def starts_from_rules(self) -> bool:
        """Whether the model builds on the rules.

        Only `auto` and its members do; the papers' models do not.
        """
        return self.model in (AUTO, *AUTO_MEMBERS)

    def network(self, name: str) -> NetworkPreset:
        preset = NETWORKS[name]
        return replace(
            preset,
            embedding=self.embedding or preset.embedding,
            width=self.width or preset.width,
            attention_filters=preset.attention_filters
            and (self.attention_filters or preset.attention_filters),
        )

    def to_json(self) -> dict[str, Any]:
        values = dict(json.loads(json.dumps(asdict(self))))
        if not self.rulebook:
            del values["rulebook"]
        if not self.encoder:
            del values["encoder"], values["fine_tune"]
        return values

    def recorded(self) -> dict[str, Any]:
        """The settings to store in a model's file, without the rules or the location of the vectors."""
        vectors_file = self.vectors_file and PurePath(self.vectors_file).name
        return replace(self, rulebook=Rulebook(), vectors_file=vectors_file).to_json()

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        fields = dict(values)
        if unknown := sorted(fields.keys() - cls.__dataclass_fields__.keys()):
            raise ModelError(f"There is no training setting named {unknown[0]!r}.")
        if "baselines" in fields:
            fields["baselines"] = tuple(fields["baselines"])
        fields["rules"] = {key: Rules.from_json(rules) for key, rules in fields.get("rules", {}).items()}
        if "rulebook" in fields:
            fields["rulebook"] = Rulebook.from_json(fields["rulebook"])
        return cls(**fields)
