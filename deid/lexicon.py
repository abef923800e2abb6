"""The word lists, loaded on first use, and what they say about a word."""

import gzip
import json
import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from deid import kinds as k

DATA = Path(__file__).parent / "data"

# Combining accents, soft hyphens and zero-width characters sit inside words without ending them.
_INSIDE = r"\u0300-\u036f\xad\u200b-\u200d\u2060\ufeff"
# O'Brien is one word, and a possessive s is none.
WORD = re.compile(
    rf"([^\W_](?<!\w'[sS]\b)[^\W_]*(?:(?=['{_INSIDE}])(?:[{_INSIDE}]+[^\W_]*|'(?![sS]\b)[^\W_]+)+|))"
)
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_NOT_NAMES = k.FUNCTION | k.HARMLESS | k.MONTH | k.HOLIDAY | k.TITLE | k.FIELD | k.KIN | k.STAFF


@dataclass(frozen=True)
class Lexicon:
    kinds: dict[str, int]
    towns: frozenset[str]  # those of several words; the others have the TOWN bit
    regions: frozenset[str]
    phrases: frozenset[str]
    lists: dict[str, frozenset[str]]


def fold(word: str) -> str:
    """A word's key: lower case, without accents or apostrophes."""
    if word.isascii():
        return word.lower().replace("'", "")
    letters = unicodedata.normalize("NFKD", word.casefold().translate(_PLAIN_LETTERS))
    return "".join(filter(str.isalnum, letters)).lower()


@cache
def lexicon() -> Lexicon:
    built = json.loads(gzip.decompress((DATA / "lexicon.json.gz").read_bytes()))
    kinds: dict[str, int] = {}
    for kind, keys in built["words"].items():
        kinds.update(dict.fromkeys(keys.split(), int(kind)))
    lists: dict[str, frozenset[str]] = {}
    for file in ("cues.toml", "clinical.toml"):
        tables = tomllib.loads((DATA / file).read_text("utf-8"))
        for name, words in tables["kinds"].items():
            for key in _checked(file, name, words):
                kinds[key] = kinds.get(key, 0) | getattr(k, name.upper())
        lists |= {name: _checked(file, name, words) for name, words in tables["lists"].items()}
    introducers = [key for key, kind in kinds.items() if kind & (k.TITLE | k.STAFF | k.KIN | k.CREDENTIAL)]
    for name in ("linking_words", "naming_words", "telling_verbs", "specialties"):
        introducers += [phrase.rpartition("_")[2] for phrase in lists[name]]
    for key in introducers:
        kinds[key] = kinds.get(key, 0) | k.CUE
    phrases = [*built["phrases"], *(phrase.replace("_", " ") for phrase in lists["phrases"])]
    return Lexicon(kinds, frozenset(built["towns"]), frozenset(built["regions"]), frozenset(phrases), lists)


def _checked(file: str, name: str, words: str) -> frozenset[str]:
    if not re.fullmatch(r"[a-z0-9_\s]+", words):
        raise ValueError(f"The list {name} in {file} may hold only lower-case words without accents.")
    return frozenset(words.split())


def keys_with(wanted: int, unwanted: int, shortest: int = 4) -> list[str]:
    """The listed words, in order, that have all of the `wanted` bits and none of the `unwanted`."""
    kinds = lexicon().kinds.items()
    return sorted(
        key for key, kind in kinds if kind & wanted == wanted and not kind & unwanted and len(key) >= shortest
    )


@cache
def cues(name: str) -> frozenset[str]:
    return lexicon().lists[name]


@lru_cache(maxsize=100_000)
def describe(word: str) -> tuple[str, int]:
    """A word's key and its bits."""
    key = fold(word)
    listed = lexicon().kinds
    kind = listed.get(key, 0)
    is_jargon = kind & (k.MEDICAL | k.ABBREVIATION) and not kind & (
        k.COMMON | k.LISTED_NAME | k.STREET | k.TITLE
    )
    is_eponym = kind & k.EPONYM and not kind & (k.FREQUENT | k.TOWN)
    if (
        is_eponym
        or (is_jargon and (len(key) > 6 or kind & k.ABBREVIATION or not kind & k.ENGLISH))
        or kind & k.IMAGING
    ):
        kind |= k.TECHNICAL
    if word.isupper():
        kind |= k.UPPER
    elif word[0].isupper() or (word[1:2] == "'" and not word.islower()):
        kind |= k.TITLE_CASE
    else:
        kind |= k.LOWER
    if not key.isalpha():
        return key, kind | k.DIGITS
    if len(key) == 1:
        return key, kind | k.LETTER
    if not key.strip("x"):  # another tool's mask
        return key, kind | k.FUNCTION
    if word.endswith(("'d", "'D", "'ed")):  # "eval'd"
        return key, kind | k.ENGLISH
    if kind & _NOT_NAMES:
        return key, kind
    if kind & k.LISTED_NAME:
        mostly_name = kind & k.CAPITALISED and kind & k.FREQUENT and len(key) > 2
        return key, kind | (k.NAME_LIKE if mostly_name or not kind & k.ORDINARY else 0)
    if kind & (k.ORDINARY | k.EPONYM | k.TOWN | k.CREDENTIAL | k.UNIT | k.FACILITY | k.STREET):
        return key, kind
    is_plural = key.endswith("s") and listed.get(key[:-1], 0) & (k.MEDICAL | k.ABBREVIATION | k.EPONYM)
    if is_plural or (word[:-1].isupper() and word[-1] == "s"):
        return key, kind | k.MEDICAL
    return key, kind | k.UNLISTED
