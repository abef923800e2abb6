"""What a column's name, or a value's spelling, suggests that it is. The names are in column_names.toml."""

import re
import tomllib
from importlib.resources import files

from annotation.formats.table import column_key
from deid import kinds
from deid.lexicon import WORD, describe

_DATA = tomllib.loads(files(__package__).joinpath("column_names.toml").read_text(encoding="utf-8"))
_PATTERNS = {meaning: re.compile(pattern, re.VERBOSE) for meaning, pattern in _DATA["patterns"].items()}
_WORDS = {meaning: frozenset(words.split()) for meaning, words in _DATA["words"].items()}
_WORD_OF_NAME = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])|\d+")
_NAME_SHAPE = re.compile(r"(?:[^\W\d_]|[ ,.^'’-]){2,80}")
_NEVER_A_NAME = kinds.FUNCTION | kinds.KIN | kinds.FIELD | kinds.SERVICE | kinds.ORGANIZATION_HEAD


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD_OF_NAME.findall(name)]


def is_named(name: str, *meanings: str) -> bool:
    key = column_key(name.replace("#", "no"))
    return len(key) <= 60 and any(_PATTERNS[meaning].fullmatch(key) for meaning in meanings)


def mentions(name: str, *meanings: str) -> bool:
    words = words_of(name)
    return any(not _WORDS[meaning].isdisjoint(words) for meaning in meanings)


def has_name_shape(value: str) -> bool:
    return bool(_NAME_SHAPE.fullmatch(value)) and len(words_of(value)) <= 6


def _kinds_of_words(value: str) -> list[int]:
    return [describe(word)[1] for word in WORD.findall(value) if len(word) > 1]


def could_be_person(value: str) -> bool:
    """Whether a value may be a person's name, given that its column is named as if it were."""
    if not has_name_shape(value):
        return False
    plain = [
        mentions(word, "not_a_person")
        or kind & _NEVER_A_NAME
        or (kind & kinds.MEDICAL and not kind & kinds.LISTED_NAME)
        for word in WORD.findall(value)
        if len(word) > 1
        for kind in _kinds_of_words(word)
    ]
    return 2 * sum(map(bool, plain)) < len(plain) or ("," in value and not all(plain))


def is_full_name(value: str) -> bool:
    """Whether a value is a person's name on its own evidence, as "Stone, Hunter" is."""
    if not has_name_shape(value) or mentions(value, "not_a_person"):
        return False
    words = _kinds_of_words(value)
    return (
        len(words) >= 2
        and all(
            kind & (kinds.LISTED_NAME | kinds.UNLISTED | kinds.TITLE | kinds.CREDENTIAL) for kind in words
        )
        and not any(kind & kinds.ORGANIZATION_HEAD for kind in words)
        and any(kind & (kinds.GIVEN | kinds.TITLE) for kind in words)
    )


def names_a_reader(name: str) -> bool:
    """Whether a sheet's title or part of a column's name is "Reader 2", "Dr Lee" or "Ann"."""
    if is_named(name, "named_reader"):
        return True
    if not has_name_shape(spaced := name.replace("_", " ")) or mentions(name, "not_a_person", "attribute"):
        return False
    words = _kinds_of_words(spaced.title())
    return not any(kind & kinds.MONTH for kind in words) and any(
        kind & (kinds.NAME_LIKE | kinds.TITLE) or (kind & kinds.GIVEN and kind & kinds.FREQUENT)
        for kind in words
    )
