"""Identifiers that came with the report, a study's own terms, and repeats of names already found."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from itertools import pairwise

from deid import kinds as k
from deid.dates import parse_date
from deid.detectors.clinical import in_phrase, is_clinical_term
from deid.detectors.roles import cue_after, cue_before
from deid.detectors.usage import acts
from deid.document import Document, Find, keys_of, plain
from deid.lexicon import cues, describe
from deid.spans import PEOPLE, TYPES, Known

# A shorter number, such as a row's id of 12, would take every dose and measurement with it.
SHORTEST_NUMBER = 4
_NOT_PART_OF_NAME = frozenset({"dr", "mr", "mrs", "ms", "miss", "md", "rn", "phd", "jr", "sr", "ii", "iii"})


class Terms:
    """Phrases to look for, whatever their case, accents and punctuation."""

    def __init__(self, terms: Iterable[tuple[tuple[str, ...], str]]) -> None:
        self._types = {keys: type for keys, type in terms if keys}
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for keys in self._types:
            self._lengths[keys[0]].add(len(keys))

    def matches(self, doc: Document) -> Iterator[tuple[int, int, str]]:
        """Each match's first word, last word and type."""
        if not self._types:
            return
        for i, key in enumerate(doc.keys[: doc.count]):
            for length in self._lengths.get(key, ()):
                if type := self._types.get(tuple(doc.keys[i : i + length])):
                    yield i, i + length - 1, type

    def find(self, doc: Document) -> list[Find]:
        return [doc.find(*match) for match in self.matches(doc)]


@lru_cache(maxsize=16)
def study_terms(terms: tuple[str, ...]) -> Terms:
    return Terms((keys_of(term), "OTHER") for term in terms)


class KnownIdentifiers:
    def __init__(self, known: Iterable[Known]) -> None:
        self._names: dict[str, str] = {}
        self._initials: set[str] = set()
        self._numbers: list[tuple[re.Pattern[str], str]] = []
        self._short_numbers: dict[str, str] = {}
        phrases: list[tuple[tuple[str, ...], str]] = []
        for item in known:
            type = item.type if item.type in TYPES else "OTHER"
            keys = keys_of(item.value)
            if type in PEOPLE:
                parts = [key for key in keys if key not in _NOT_PART_OF_NAME]
                self._initials |= {key[:1] for key in parts}
                # O'Neil may be typed "O Neil", and Anne-Marie "Annemarie".
                parts += [
                    *keys_of(item.value.replace("'", " ")),
                    *map("".join, pairwise(keys)),
                ]
                self._names |= {key: type for key in parts if len(key) > 1 and key not in _NOT_PART_OF_NAME}
            elif type in ("ID", "PHONE", "DATE", "AGE"):
                self._add_number(item.value, type)
                phrases.append((keys if len("".join(keys)) >= SHORTEST_NUMBER else (), type))
            else:
                parts = [item.value, *re.split(r"[,^\n]", item.value)] if type == "ADDRESS" else [item.value]
                phrases += [(keys_of(part), type) for part in parts if len(part.strip()) > 2]
        self._phrases = Terms(phrases)

    def _add_number(self, value: str, type: str) -> None:
        characters = "".join(filter(str.isalnum, plain(value)))
        if type == "DATE" and (day := parse_date(value)):
            self._numbers.append((_date_pattern(day), type))
        if len(characters) < SHORTEST_NUMBER:
            self._short_numbers[characters.lower()] = type
            return
        digits = "".join(filter(str.isdigit, characters))
        forms = {characters}
        if type == "PHONE" and len(digits) >= 7:
            forms |= {digits[-10:], digits[-7:]}
        elif type == "ID" and len(digits.lstrip("0")) > SHORTEST_NUMBER:
            forms.add(digits.lstrip("0"))
        for form in forms:
            # Separators may differ, zeros may pad it and a label may be glued on, but other digits may not.
            edges = [
                r"(?<!\d)0{0,12}" if form[0].isdigit() else r"\b",
                r"(?!\d)" if form[-1].isdigit() else r"\b",
            ]
            body = r"[-\s./()_]{0,2}" if len(form) > 5 else "-?"
            self._numbers.append((re.compile(body.join(form).join(edges), re.IGNORECASE), type))

    def find(self, doc: Document) -> Iterator[Find]:
        yield from self._phrases.find(doc)
        for pattern, type in self._numbers:
            yield from (Find(*match.span(), type) for match in pattern.finditer(doc.text))
        if not (self._names or self._short_numbers):
            return
        for i, key in enumerate(doc.keys[: doc.count]):
            if key in self._short_numbers and doc.keys[i - 1] in ("mrn", "id", "accession", "account"):
                yield doc.find(i, i, self._short_numbers[key])
            elif key in self._names and not self._is_plain_word(doc, i):
                first = i - (self._is_initial(doc, i - 1) and doc.gaps[i] in (". ", "."))
                last = i + (
                    self._is_initial(doc, i + 1) and doc.gaps[i + 1] == " " and doc.ends_clause(i + 1)
                )
                yield doc.find(first, last, self._names[key])
            elif doc.kinds[i] & k.DIGITS:  # a name glued to a number, as in a file name
                for part in re.split(r"\d+", key):
                    if len(part) > 2 and part in self._names:
                        yield doc.find(i, i, self._names[part])

    def _is_initial(self, doc: Document, i: int) -> bool:
        return doc.keys[i] in self._initials and doc.is_proper(i)

    def _is_plain_word(self, doc: Document, i: int) -> bool:
        """Whether "may" or the "white" of "white matter" is just that, in a report about May White."""
        kind = doc.kinds[i]
        if doc.kinds[i - 1] & k.TITLE or doc.keys[i - 1] in self._names or doc.keys[i + 1] in self._names:
            return False
        if kind & (k.FUNCTION | k.PARTICLE):
            return not kind & k.TITLE_CASE and not (kind & k.UPPER and doc.is_cased(i))
        return bool(kind & k.ENGLISH) and not kind & k.NAME_LIKE and in_phrase(doc, i)


def _date_pattern(day: date) -> re.Pattern[str]:
    """The forms of a date that only knowing it reveals; the date detector finds the usual ones."""
    d, m, y = f"0?{day.day}", f"0?{day.month}", f"(?:{day.year // 100})?{day.year % 100:02}"
    spaced = "|".join(r"[-/. ]".join(order) for order in ((m, d, y), (d, m, y), (y, m, d)))
    d, m = f"{day.day:02}", f"{day.month:02}"
    return re.compile(rf"(?<!\d)(?:{spaced}|{m}{d}{y}|{d}{m}{y}|{y}{m}{d})(?!\d)")


def find_repeats(doc: Document, finds: Iterable[Find]) -> Iterator[Find]:
    """Other mentions of the names and numbers that were surely found."""
    terms: dict[tuple[str, ...], str] = {}
    for find in finds:
        if find.doubtful or find.type == "DATE":
            continue
        words = doc.covered(find.start, find.end)
        keys = tuple(doc.keys[words.start : words.stop])
        if len(keys) > 8:
            continue
        if find.type in PEOPLE:
            for key in keys:
                is_name = len(key) > 1 and not describe(key)[1] & (k.FUNCTION | k.PARTICLE)
                if is_name and terms.get((key,), "NAME") == "NAME":
                    terms[key,] = find.type
            if len(keys) > 1:
                terms[keys] = find.type
        elif find.type in ("HOSPITAL", "ORGANIZATION", "ADDRESS", "ID") and len("".join(keys)) > 3:
            terms.setdefault(keys, find.type)
    counts = Counter(doc.keys) if terms else Counter()
    repeated = Terms((keys, type) for keys, type in terms.items() if keys and counts[keys[0]] > 1)
    for first, last, type in repeated.matches(doc):
        kind = doc.kinds[first]
        if first == last:
            is_word = kind & k.ORDINARY and not kind & k.NAME_LIKE
            stands_out = kind & k.TITLE_CASE or (doc.is_proper(first) and doc.opens_sentence(first))
            if kind & k.ENGLISH and doc.keys[first - 1] == "x" and in_phrase(doc, first):  # "x ray"
                continue
            if is_word and doc.opens_sentence(first) and _opens_phrase(doc, first):
                continue
            stands_out = stands_out or (kind & k.CASELESS and _acts_as_person(doc, first))
            if is_word and (not stands_out or in_phrase(doc, first)):
                continue
            is_acronym = (
                doc.is_cased(first) and kind & k.UPPER and kind & k.ABBREVIATION
            )  # the NG tube of Mr. Ng
            if is_acronym or (kind & k.EPONYM and is_clinical_term(doc, first, last)):
                continue
        yield doc.find(first, last, type)


def _opens_phrase(doc: Document, i: int) -> bool:
    """Whether a surname is an adjective here: "Bright red blood" in the note of Mr. Bright."""
    if doc.gaps[i + 1] == "-":
        return doc.has(i + 1, k.LOWER) and doc.has(i, k.TITLE_CASE)
    is_plain = doc.has(i + 1, k.COMMON) and not doc.has(i + 1, k.FUNCTION | k.CUE | k.TITLE_CASE)
    is_verb = (
        doc.keys[i + 1] in cues("handling_verbs")
        or doc.keys[i + 1].endswith(("ly", "s"))
        or acts(doc, i)
        or cue_after(doc, i).strength
    )
    return is_plain and doc.gaps[i + 1] == " " and not is_verb and doc.keys[i + 1] != "family"


def _acts_as_person(doc: Document, i: int) -> bool:
    """Whether a word that is somebody's name elsewhere in the text is used as a name here too."""
    if cue_before(doc, i).strength or cue_after(doc, i).strength or doc.gaps[i + 1].startswith("'"):
        return True
    is_noun = doc.keys[i - 1] in ("a", "an", "the", "no", "his", "her") or doc.has(i - 1, k.DIGITS | k.UNIT)
    is_alone = doc.ends_clause(i) or doc.has(i + 1, k.FUNCTION) or doc.keys[i + 1].endswith(("ed", "s"))
    is_word = doc.keys[i] in cues("seldom_names") or (
        doc.keys[i] in cues("irregular_verbs") and doc.has(i - 1, k.ORDINARY) and not doc.opens_sentence(i)
    )
    return is_alone and not is_noun and not is_word
