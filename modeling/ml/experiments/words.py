"""The words of the labelled notes, counted as Obeid et al. 2019 count them."""

from collections import Counter
from collections.abc import Sequence

from annotation.text import tokens
from modeling.ml.data import Document
from modeling.ml.vocabulary import Vocabulary


def every_word(documents: Sequence[Document]) -> Vocabulary:
    """A vocabulary with even the names and ids that occur once. No model that holds it may be saved."""
    written = {token for document in documents for token in tokens.split(document.text)}
    return Vocabulary(sorted(set(map(tokens.normalise, written))))


def replaced_tokens(originals: Sequence[Document], deidentified: Sequence[Document]) -> dict[str, int]:
    """How many tokens the originals have, punctuation aside, and how many of them de-identification took."""
    total = replaced = 0
    for original, served in zip(originals, deidentified, strict=True):
        before = _words(original)
        total += before.total()
        replaced += (before - _words(served)).total()
    return {"tokens": total, "replaced": replaced}


def _words(document: Document) -> Counter[str]:
    words = map(tokens.normalise, tokens.split(document.text))
    return Counter(word for word in words if not tokens.is_punctuation(word))
