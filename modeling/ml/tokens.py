"""Words, numbers, punctuation marks and de-identification tags, with their places in the text."""

import re
import unicodedata

import numpy as np

from modeling.ml.arrays import Integers

TAG = re.compile(r"\[[A-Z][A-Z_]*\]")
# Accents typed as separate marks belong to their word, and a decimal number is one token.
TOKEN = re.compile(rf"([0-9]++\.[0-9]++|\w[\w\u0300-\u036f]*+|{TAG.pattern}|\S)")


def split(text: str) -> list[str]:
    """The tokens as they are written."""
    return TOKEN.findall(text)


def locate(text: str) -> tuple[list[str], Integers]:
    """The tokens as they are written, and a row of start and end for each, in code points."""
    pieces = TOKEN.split(text)  # gap, token, gap, ..., gap
    edges = np.fromiter(map(len, pieces), np.int32, len(pieces)).cumsum(dtype=np.int32)
    return pieces[1::2], edges[:-1].reshape(-1, 2)


def normalise(token: str) -> str:
    """The word that a token stands for."""
    if token.isascii():
        return token if token[0] == "[" else token.lower()
    folded = unicodedata.normalize("NFKC", token).casefold()
    return "".join(folded.split()).encode("utf-8", "replace").decode("utf-8")


def is_punctuation(word: str) -> bool:
    return len(word) == 1 and not word.isalnum()
