"""Words, numbers, punctuation marks and de-identification tags, with their places in the text."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

TAG = re.compile(r"\[[A-Z][A-Z_]*\]")
# Accents typed as separate marks belong to their word, and a decimal number is one token.
TOKEN = re.compile(rf"([0-9]++\.[0-9]++|\w[\w\u0300-\u036f]*+|{TAG.pattern}|\S)")
_VISIBLE = np.array([not chr(code).isspace() for code in range(0x3002)])  # the last space is U+3000


def split(text: str) -> list[str]:
    """The tokens as they are written."""
    return TOKEN.findall(text)


def locate(text: str, lengths: NDArray[np.integer]) -> NDArray[np.integer]:
    """A row of start and end, in code points, for each of the text's tokens, given their lengths.

    Tokens cover every character but white space, so counting those characters finds them.
    """
    characters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    visible = np.flatnonzero(_VISIBLE.take(characters, mode="clip"))
    starts = visible[lengths.cumsum() - lengths]
    return np.stack([starts, starts + lengths], axis=1, dtype=np.int32)


def normalise(token: str) -> str:
    """The word that a token stands for."""
    if token.isascii():
        return token if token[0] == "[" else token.lower()
    folded = unicodedata.normalize("NFKC", token).casefold()
    return "".join(folded.split()).encode("utf-8", "replace").decode("utf-8")


def is_punctuation(word: str) -> bool:
    return len(word) == 1 and not word.isalnum()
