"""Score found spans against gold ones, token by token and blind to type."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from deid.spans import Span

TOKEN = re.compile(r"[^\W_]+")
# Gold sets differ on whether these belong to an identifier, and none identifies anybody.
UNSCORED_WORDS = frozenset({"dr", "mr", "mrs", "ms", "miss", "mrn"})
UNSCORED_TYPE = "IGNORE"


def recased(text: str, case: str | None) -> str:
    """The text in upper or lower case, at the same length so that its spans still fit: ß stays ß."""
    if case is None:
        return text
    changed = map(str.upper if case == "upper" else str.lower, text)
    return "".join(new if len(new) == 1 else old for old, new in zip(text, changed, strict=True))


def scored_tokens(
    text: str, gold: Iterable[Span], found: Iterable[Span]
) -> Iterator[tuple[re.Match[str], str | None, str | None]]:
    """Each token that counts, with the type of the gold span and of the found span that touch it."""
    gold_types, found_types = _types_by_offset(gold), _types_by_offset(found)
    for token in TOKEN.finditer(text):
        word, offsets = token[0].lower(), range(*token.span())
        if word in UNSCORED_WORDS or (word == "s" and text[token.start() - 1 : token.start()] in ("'", "’")):
            continue
        truth = next((gold_types[offset] for offset in offsets if offset in gold_types), None)
        if truth != UNSCORED_TYPE:
            yield (
                token,
                truth,
                next((found_types[offset] for offset in offsets if offset in found_types), None),
            )


def _types_by_offset(spans: Iterable[Span]) -> dict[int, str]:
    return {offset: span.type for span in spans for offset in range(span.start, span.end)}


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


@dataclass
class Score:
    """Running counts over any number of texts. A share with nothing to divide by is None."""

    texts: int = 0
    tokens: int = 0
    leaking_texts: int = 0
    clean_texts: int = 0
    clean_texts_touched: int = 0
    gold: Counter[str] = field(default_factory=Counter)  # identifier tokens, by gold type
    caught: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)  # removed tokens, by found type
    rightly_removed: Counter[str] = field(default_factory=Counter)

    def add(self, text: str, gold: Iterable[Span], found: Iterable[Span]) -> None:
        pairs = [(truth, guess) for _, truth, guess in scored_tokens(text, gold, found)]
        self.texts += 1
        self.tokens += len(pairs)
        self.gold.update(truth for truth, _ in pairs if truth)
        self.caught.update(truth for truth, guess in pairs if truth and guess)
        self.removed.update(guess for _, guess in pairs if guess)
        self.rightly_removed.update(guess for truth, guess in pairs if truth and guess)
        self.leaking_texts += any(truth and not guess for truth, guess in pairs)
        if not any(truth for truth, _ in pairs):
            self.clean_texts += 1
            self.clean_texts_touched += any(guess for _, guess in pairs)

    @property
    def recall(self) -> float | None:
        return _share(self.caught.total(), self.gold.total())

    @property
    def precision(self) -> float | None:
        return _share(self.rightly_removed.total(), self.removed.total())

    def as_json(self) -> dict[str, Any]:
        return {
            "texts": self.texts,
            "tokens": self.tokens,
            "identifier_tokens": self.gold.total(),
            "removed_tokens": self.removed.total(),
            "recall": self.recall,
            "precision": self.precision,
            "leaking_texts": self.leaking_texts,
            "clean_texts": self.clean_texts,
            "clean_texts_touched": self.clean_texts_touched,
            "recall_by_class": {
                name: {"tokens": count, "recall": self.caught[name] / count}
                for name, count in self.gold.most_common()
            },
            "precision_by_class": {
                name: {"tokens": count, "precision": self.rightly_removed[name] / count}
                for name, count in self.removed.most_common()
            },
        }
