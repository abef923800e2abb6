"""Whether some words that could be a person's name are one."""

import re
from enum import Enum, auto

from deid import kinds as k
from deid.detectors.clinical import is_clinical_term
from deid.detectors.roles import Cue, Strength
from deid.detectors.spelling import looks_clinical
from deid.document import Document
from deid.lexicon import cues


class Verdict(Enum):
    NO = auto()
    PERHAPS = auto()
    YES = auto()


def judge_name(doc: Document, first: int, last: int, cue: Cue) -> Verdict:
    if cue.strength == Strength.TITLE:
        return Verdict.YES
    words = [i for i in range(first, last + 1) if not doc.has(i, k.LETTER)]
    if not words:
        return Verdict.NO
    if cue.strength and _fits_cue(doc, first, last, words, cue):
        return Verdict.YES
    if len(words) > 1:
        verdict = _several_words(doc, words)
    elif first < words[0]:
        verdict = _after_initial(doc, first, words[0])
    else:
        verdict = _one_word(doc, first, has_initial=first < last)
    if verdict is Verdict.NO or is_clinical_term(doc, first, last):
        return Verdict.NO
    if not doc.text[doc.starts[first] : doc.ends[last]].isascii():
        return Verdict.YES  # slips and brand names have no accents
    return Verdict.PERHAPS if _is_thing(doc, first, last) else verdict


def _is_thing(doc: Document, first: int, last: int) -> bool:
    """Whether grammar hints at an object named after somebody: "a Bard Parker", "Joseph scissors"."""
    has_article = doc.keys[first - 1] in ("a", "an", "the") or doc.gaps[first - 1].endswith("#")
    has_noun = first == last and doc.has(last + 1, k.EPONYM_HEAD) and doc.gaps[last + 1] == " "
    return has_noun or (has_article and doc.gaps[first] == " " and len(doc.keys[first - 1]) < 4)


def _is_graded(doc: Document, i: int) -> bool:
    """Whether a grade follows, as in "Fisher 3" or "Salter II"."""
    return doc.is_spaced(i + 1) and bool(
        re.fullmatch(r"\d\d?[a-c]?|(?:i{2,3}|iv|vi?)[a-c]?", doc.keys[i + 1])
    )


def _is_strange(doc: Document, i: int) -> bool:
    """Whether a word is a name or is nothing else that we know."""
    kind = doc.kinds[i]
    if kind & k.UNLISTED:
        return not looks_clinical(doc.keys[i]) and (len(doc.keys[i]) > 3 or bool(kind & k.TITLE_CASE))
    return bool(kind & k.NAME_LIKE) or bool(kind & (k.TOWN | k.EPONYM) and not kind & k.ORDINARY)


def _fits_cue(doc: Document, first: int, last: int, words: list[int], cue: Cue) -> bool:
    kinds = [doc.kinds[i] for i in words]
    if cue.strength == Strength.FIELD:
        if any(kind & k.STRANGE for kind in kinds) or any(_is_strange(doc, i) for i in words):
            return True
        if all(kind & k.LISTED_NAME for kind in kinds):
            return first < last or (bool(kinds[0] & k.FREQUENT) and doc.ends_clause(last))
        is_titled = all(kind & k.TITLE_CASE and not kind & (k.SERVICE | k.FACILITY_PART) for kind in kinds)
        is_prose = any(doc.keys[i].endswith(("ing", "ed")) for i in words[1:]) and doc.has(first, k.COMMON)
        fills_field = is_titled and not is_prose and doc.ends_line(last) and doc.is_label(first - 1)
        return first < last and (fills_field or (doc.has(first, k.GIVEN) and doc.ends_clause(last)))
    if is_clinical_term(doc, first, last) and not doc.gaps[last + 1].startswith("'"):
        return False
    if any(_is_strange(doc, i) and (doc.is_proper(i) or doc.kinds[i] & k.NAME_LIKE) for i in words):
        is_acronym = first == last and kinds[0] & k.UPPER and kinds[0] & (k.ABBREVIATION | k.UNLISTED)
        return not (is_acronym and doc.cased and len(doc.keys[first]) < 5)
    if kinds[0] & k.TITLE_CASE:
        is_nickname = doc.keys[first - 1] in ("by", "prefers", "called", "named") and cue.type == "NAME"
        is_name = (is_nickname or kinds[0] & (k.GIVEN | k.FREQUENT)) and (
            first < last or ":" not in doc.gaps[first]
        )
        return bool(is_name) and not (kinds[0] & k.FUNCTION and doc.gaps[first] != " ")
    is_given = kinds[0] & k.GIVEN and kinds[0] & k.FREQUENT and not kinds[0] & (k.FUNCTION | k.ABBREVIATION)
    is_kins = doc.kinds[first - 1] & k.KIN and doc.keys[first - 1] not in ("patient", "pt")
    is_staff = doc.has(last + 1, k.CREDENTIAL) and doc.keys[last + 1] in ("rn", "md")
    return bool(is_given and (first < last or is_kins or is_staff)) and not doc.cased


def _several_words(doc: Document, words: list[int]) -> Verdict:
    first, last = words[0], words[-1]
    is_compound = (
        len(words) == 2 and doc.gaps[last] == "-" and doc.has(last, k.EPONYM) and _is_graded(doc, last)
    )
    is_full_name = doc.has(first, k.GIVEN) and doc.has(last, k.FREQUENT) and doc.gaps[last] == " "
    are_eponyms = all(doc.has(i, k.EPONYM) for i in words)
    if is_compound or (are_eponyms and not is_full_name):
        return Verdict.NO
    strange = sum(_is_strange(doc, i) for i in words)
    is_titled = all(doc.has(i, k.TITLE_CASE | k.PARTICLE) for i in words)
    is_turned = any("," in doc.gaps[i] for i in words[1:])
    given, family = (doc.kinds[i] for i in ((last, first) if is_turned else (first, last)))
    is_usual = given & k.GIVEN and given & k.FREQUENT and not given & k.FUNCTION
    if given & k.GIVEN and strange and (given & k.NAME_LIKE or is_titled):
        return Verdict.YES
    if is_usual and strange:
        return Verdict.YES if family & k.NAME_LIKE else Verdict.PERHAPS
    if is_usual and family & k.FREQUENT:  # both are everyday words too: "Hope Little"
        return Verdict.YES if is_titled else Verdict.NO if given & family & k.COMMON else Verdict.PERHAPS
    if not strange or not (doc.has(first, k.STRANGE) or (is_titled and not doc.opens_sentence(first))):
        return Verdict.NO
    return Verdict.PERHAPS if doc.is_proper(first) or strange > 1 else Verdict.NO


def _after_initial(doc: Document, initial: int, word: int) -> Verdict:
    """Takes "J. Smith", but not "E. coli" or "vitamin D. Smith"."""
    is_lettered = doc.keys[initial - 1] in ("vitamin", "hepatitis", "type", "group", "class")
    if is_lettered or not doc.is_proper(word):
        return Verdict.NO
    if not doc.gaps[word].startswith("."):
        is_name = (
            doc.has(word, k.NAME_LIKE) and doc.has(word, k.FREQUENT) and not doc.has(initial, k.FUNCTION)
        )
        return Verdict.PERHAPS if is_name and not doc.has(word, k.EPONYM) else Verdict.NO
    if _is_strange(doc, word):
        return Verdict.YES
    return Verdict.PERHAPS if doc.has(word, k.TITLE_CASE) and doc.has(word, k.FREQUENT) else Verdict.NO


def _one_word(doc: Document, i: int, *, has_initial: bool) -> Verdict:
    kind, key = doc.kinds[i], doc.keys[i]
    if (
        has_initial
        and kind & k.GIVEN
        and not kind & k.FUNCTION
        and (kind & k.FREQUENT or not kind & k.EPONYM)
    ):  # "Anna S."
        is_dotted = doc.gaps[i + 2].startswith(".")
        if kind & k.NAME_LIKE or (is_dotted and kind & (k.TITLE_CASE | k.FREQUENT)):
            return Verdict.YES
    is_suffix = doc.gaps[i] == "-" and doc.has(i - 1, k.LETTER)  # X-Ray
    if is_suffix or not doc.is_proper(i) or not _is_strange(doc, i):
        return Verdict.NO
    if kind & k.EPONYM:
        owns_nothing = doc.gaps[i + 1].startswith("'") and (doc.ends_clause(i) or not kind & k.GIVEN)
        is_paired = doc.is_spaced(i + 1) and doc.has(i + 1, k.EPONYM)
        is_bare = key in cues("bare_eponyms") or owns_nothing or is_paired
        return Verdict.PERHAPS if kind & k.FREQUENT and not (is_bare or _is_graded(doc, i)) else Verdict.NO
    if not kind & k.TITLE_CASE:
        is_short = len(key) < (4 if kind & k.FREQUENT else 5)
        is_acronym = kind & k.ABBREVIATION or is_short or (doc.cased and not kind & k.NAME_LIKE)
        return Verdict.NO if is_acronym else Verdict.PERHAPS
    is_usual = kind & k.FREQUENT and len(key) > 2
    return Verdict.YES if is_usual else Verdict.PERHAPS
