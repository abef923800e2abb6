"""Invented stand-ins for identifiers. The same secret and the same identifier give the same stand-in."""

import hmac
import re
import secrets
from collections.abc import Sequence
from functools import cache
from string import ascii_lowercase, digits

from deid import kinds as k
from deid.dates import LEAP_YEAR, cased_like, is_day_first, parse_date, shift_date
from deid.document import keys_of, plain
from deid.lexicon import WORD, describe, keys_with
from deid.spans import PEOPLE
from deid.views import unescaped

# Whole weeks, so that the weekdays left in the text still fit their dates.
WEEKS_BACK = range(5, 105)
_STATES = {"OH": "Ohio", "IA": "Iowa", "UT": "Utah", "VT": "Vermont", "NV": "Nevada", "AZ": "Arizona"}
_KEPT_IN_PLACES = k.FACILITY | k.COMPANY | k.STREET | k.FUNCTION
_PLAIN_WORDS = frozenset({"medical", "health", "apt", "suite", "unit", "box", "po", "county", "group"})


@cache
def _names(wanted: int, unwanted: int) -> list[str]:
    return keys_with(wanted, unwanted | k.ORDINARY | k.EPONYM | k.MONTH)


class Surrogates:
    """One patient's stand-ins. The text's `dates` tell its year, and whether days come before months."""

    def __init__(self, secret: bytes, dates: Sequence[str], *, day_first: bool = False) -> None:
        # Without a secret anybody could undo the shift, so an unrepeatable one is drawn.
        self._secret = secret or secrets.token_bytes(32)
        self._days = -7 * WEEKS_BACK[self._number("offset") % len(WEEKS_BACK)]
        self._day_first = is_day_first(dates, default=day_first)
        self._year = max((day.year for day in map(parse_date, dates) if day), default=LEAP_YEAR)

    def stand_in(self, original: str, type: str) -> str:
        """A surrogate, or the type's tag where none can be made."""
        text = plain(unescaped(original).text)
        new: str | None = None
        if type in PEOPLE:
            new = WORD.sub(lambda word: self._name(word[0]), text)
        elif type in ("HOSPITAL", "ORGANIZATION", "ADDRESS"):
            new = WORD.sub(lambda word: self._place_word(word[0]), text)
        elif type == "DATE":
            new = shift_date(text, self._days, day_first=self._day_first, year=self._year)
        elif type in ("ID", "PHONE"):
            number, *extension = re.split(r"(?i)(?<=\d)(,? ?(?:x|ext\.?|extension) ?)(?=\d+$)", text)
            new = self._scrambled(number) + (
                extension[0] + self._scrambled(extension[1]) if extension else ""
            )
        elif type == "AGE":
            new = "90+"
        elif type == "REGION":
            code = self._pick(
                [code for code in _STATES if text.title() not in (code.title(), _STATES[code])], text
            )
            new = cased_like(text, code if len(text) == 2 else _STATES[code])
        elif type in ("EMAIL", "URL"):
            name = self._pick(_names(k.SURNAME | k.FREQUENT, k.GIVEN), text)
            new = f"{name}@example.org" if type == "EMAIL" else f"https://example.org/{name}"
        return new if new and keys_of(new) != keys_of(original) else f"[{type}]"

    def _number(self, purpose: str) -> int:
        return int.from_bytes(hmac.digest(self._secret, purpose.encode("utf-8"), "sha256"))

    def _pick(self, choices: Sequence[str], original: str) -> str:
        key = " ".join(keys_of(original))
        index = self._number(f"pick {key}") % len(choices)
        return choices[index - 1] if choices[index] == key else choices[index]

    def _name(self, word: str) -> str:
        """Word by word, so that "SMITH, JOHN" and "Mr. Smith" stay the same person."""
        kind = describe(word)[1]
        if kind & k.DIGITS:
            return self._scrambled(word)
        if kind & k.LETTER:
            return cased_like(word, self._pick(ascii_lowercase, word))
        if not kind & k.GIVEN:
            choices = _names(k.SURNAME | k.FREQUENT, k.GIVEN)
        elif kind & k.FEMALE:
            choices = _names(k.GIVEN | k.FREQUENT | k.FEMALE, 0)
        else:
            choices = _names(k.GIVEN | k.FREQUENT, k.FEMALE)
        return cased_like(word, self._pick(choices, word))

    def _place_word(self, word: str) -> str:
        key, kind = describe(word)
        if kind & _KEPT_IN_PLACES or key in _PLAIN_WORDS:
            return word
        if kind & k.DIGITS or len(key) < 3:
            return self._scrambled(word)
        return cased_like(word, self._pick(_names(k.TOWN | k.SURNAME, k.GIVEN), word))

    def _scrambled(self, text: str) -> str:
        """Other digits and letters in the same layout."""
        key = "".join(keys_of(text))
        characters = []
        position = 0
        for character in text:
            if character.isalnum():
                alphabet = digits if character.isdigit() else ascii_lowercase
                new = alphabet[self._number(f"scramble {position} {key[:64]}") % len(alphabet)]
                character = new.upper() if character.isupper() else new
                position += 1
            characters.append(character)
        return "".join(characters)
