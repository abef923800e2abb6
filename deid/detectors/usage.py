"""Tell from its use in a sentence that a word which looks like a name is a thing: "no Cullen", "Westley 2".

No list holds every eponym and brand, but people are not graded, negated or put before a noun.
"""

import re

from deid import kinds as k
from deid.detectors.imaging import describes_images
from deid.detectors.roles import cue_after, cue_before, in_family_history
from deid.document import Document
from deid.lexicon import cues

# The share of technical words from which a text is clinical. Elsewhere, an odd word is more likely a name.
_CLINICAL_SHARE = 0.04
_GRADE = re.compile(r"\d\d?[a-c]?|(?:i{1,3}|iv|vi{0,3})[a-c]?|[a-e]\d?")
_CAMEL_CASE = re.compile(r"(?!Mac|Van|Von|Del|Fitz)[A-Z][a-z]{2,}[A-Z]")
_ABOUT_PEOPLE = k.CUE | k.FIELD | k.PHONE_LABEL | k.ID_LABEL | k.ORGANIZATION_HEAD | k.STREET | k.MONTH


def is_used_as_thing(doc: Document, first: int, last: int) -> bool:
    if _is_usual_name(doc, first, last):
        return False
    if doc.share_of(k.TECHNICAL) < _CLINICAL_SHARE:
        return doc.keys[last + 1] in cues("results") and _has_result(doc, last)
    if describes_images(doc, first, last):
        return True
    if first == last and doc.has(first, k.UNLISTED) and (_is_slip(doc, first) or _is_brand(doc, first)):
        return True
    is_double = first < last and all(doc.gaps[i] == "-" for i in range(first + 1, last + 1))
    if is_double and not (_acts(doc, last) or (doc.has(first, k.GIVEN) and doc.has(last, k.GIVEN))):
        return _is_in_sentence(doc, first, last) or doc.gaps[first] == ", " or doc.has(first, k.EPONYM)
    if first < last and not is_double and any(doc.has(i, k.GIVEN) for i in (first, last)):
        return _has_result(doc, last)
    return _is_treated_as_term(doc, first, last)


def _is_treated_as_term(doc: Document, first: int, last: int) -> bool:
    return _is_qualified(doc, first) or _has_result(doc, last) or _qualifies_noun(doc, first, last)


def is_graded(doc: Document, i: int) -> bool:
    """Whether a grade follows, as in "Fisher 3" or "Salter II", rather than an age, a time or a date."""
    grade = i + 1 + (doc.keys[i + 1] in ("of", "about", "approx", "is", "was") and doc.has(i + 2, k.DIGITS))
    if (
        doc.gaps[i + 1] not in (" ", "-", "=", " = ")
        or doc.claimed[grade]
        or not _GRADE.fullmatch(doc.keys[grade])
    ):
        return False
    if doc.has(grade, k.LETTER) and (
        doc.gaps[grade + 1][:1] in (".", "/") or doc.has(grade, k.LOWER) or doc.has(i, k.GIVEN)
    ):
        return False  # an initial
    following = doc.keys[grade + 1] if doc.gaps[grade + 1] in (" ", "-", "", ":") else ""
    is_time = following in ("am", "pm") or doc.gaps[grade + 1] == ":"
    return not is_time and following not in ("y", "yo", "yr", "yrs", "year", "years", "m", "f", "yom", "yof")


def _is_usual_name(doc: Document, first: int, last: int) -> bool:
    """Whether this looks so much like somebody's name that no use excuses it."""
    words = range(first, last + 1)
    given = [i for i in words if doc.has(i, k.GIVEN) and doc.has(i, k.NAME_LIKE) and not doc.has(i, k.EPONYM)]
    if first == last:
        is_term = (
            doc.has(last + 1, k.IMAGING) or doc.gaps[first] == "-" or _is_treated_as_term(doc, first, last)
        )
        return bool(given) and doc.has(first, k.FREQUENT) and not is_term
    if all(doc.gaps[i] == "-" for i in words[1:]):
        return False
    if doc.has(first, k.GIVEN) and doc.has(first, k.FREQUENT) and doc.has(last, k.LETTER | k.STRANGE):
        return not doc.has(last, k.EPONYM) or doc.has(last, k.FREQUENT)
    is_turned = "," in doc.gaps[first + 1] and not doc.has(first, k.ABBREVIATION)
    if doc.claimed[first - 1] or doc.claimed[last + 1] or is_turned:
        return True  # a header, in which a name stands beside a date or a number
    is_initialled = doc.has(first, k.LETTER) and doc.gaps[first + 1][:1] == "." and doc.has(last, k.NAME_LIKE)
    is_full = any(doc.has(i, k.GIVEN) for i in words) and all(doc.has(i, k.FREQUENT) for i in words)
    is_listed = bool(given) and not any(doc.has(i, k.ORDINARY) and not doc.has(i, k.FREQUENT) for i in words)
    return is_initialled or is_full or is_listed


def _is_in_sentence(doc: Document, first: int, last: int) -> bool:
    """Whether other words stand beside these, which in a header or a signature they would not."""
    return (first > 0 and doc.gaps[first] == " ") or (
        last + 1 < doc.count and doc.gaps[last + 1] in (" ", "'s ")
    )


def _acts(doc: Document, last: int) -> bool:
    """Whether a verb follows, so that the words before it could be somebody who does something."""
    after = last + 1
    key = doc.keys[after]
    if doc.gaps[after] != " " or doc.has(after, k.EPONYM_HEAD) or key in cues("handling_verbs"):
        return False
    if key in ("is", "was", "has", "had", "will", "would", "can", "did", "does", "who"):
        return not _has_result(doc, last)
    is_present = key.endswith("s") and not key.endswith(("ss", "us", "is")) and doc.has(after, k.COMMON)
    return is_present or key.endswith("ed") or key in cues("irregular_verbs")


def _is_slip(doc: Document, i: int) -> bool:
    """Without capitals to go by, an unlisted word is far more often shorthand or a slip than a name."""
    if doc.has(i - 1, k.KIN) and in_family_history(doc, i):
        return True
    is_addressed = doc.has(i - 1, k.PLACING | k.CUE) and doc.keys[i - 1] not in (
        "of",
        "on",
        "home",
        "is",
        "was",
    )
    is_addressed = (
        (is_addressed and doc.has(i - 2, k.COMMON))
        or cue_before(doc, i).strength
        or cue_after(doc, i).strength
    )
    return not doc.has(i, k.TITLE_CASE) and not (_acts(doc, i) or is_addressed) and _is_in_sentence(doc, i, i)


def _is_brand(doc: Document, i: int) -> bool:
    """Takes "EndoCatch", "filled with Viscoat", and an unlisted word in a list of drugs."""
    if _acts(doc, i) or cue_before(doc, i).strength:
        return False
    is_means = doc.keys[i - 1] == "with" and doc.keys[i - 2] in cues("means_verbs")
    before, after = i - 1 - (doc.keys[i - 1] == "and"), i + 1 + (doc.keys[i + 1] == "and")
    is_listed = (doc.has(before, k.TECHNICAL) and doc.gaps[before + 1] == ", ") or (
        doc.has(after, k.TECHNICAL) and doc.gaps[i + 1] == ", " and doc.gaps[i] == ", "
    )
    is_site = doc.keys[i - 1] in ("in", "at", "from", "to")
    return is_means or is_listed or bool(_CAMEL_CASE.match(doc.words[i]) and not is_site)


def _is_qualified(doc: Document, first: int) -> bool:
    """Takes "negative Spurling", "s/p Roux" and "via Belmont", and the second of a pair."""
    before = first - 1
    if doc.keys[before] in ("or", "and") and doc.has(before - 1, k.STRANGE | k.EPONYM):
        before -= 2
    if doc.gaps[before + 1] not in (" ", "-") and doc.gaps[before + 1].strip() not in ("+", "(+)", "(-)"):
        return False
    is_marked = "+" in doc.gaps[first] and doc.gaps[first] != " + "
    return is_marked or not cues("thing_cues").isdisjoint(
        (doc.keys[before], "_".join(doc.keys[before - 1 : before + 1]))
    )


def _has_result(doc: Document, last: int) -> bool:
    after = last + 1
    if doc.gaps[after] not in (" ", "'s ", "'S ", "' ", ": "):
        return is_graded(doc, last) or doc.gaps[after].startswith((" (+)", " (-)", "+"))
    after += doc.keys[after] in ("is", "was", "are", "were")
    after += doc.keys[after] in ("not", "then", "also", "both", "still")
    key = doc.keys[after]
    # A person too can be "positive for flu", "given fluids" or "placed on oxygen".
    takes_object = doc.is_spaced(after + 1) and doc.keys[after + 1] in (
        "for",
        "on",
        "a",
        "the",
        "her",
        "him",
        "pt",
    )
    is_handled = key in cues("handling_verbs") and (
        doc.ends_clause(after) or doc.has(after + 1, k.FUNCTION | k.DIGITS)
    )
    is_on_side = doc.keys[after + 1] == "on" and key in cues("results")
    return is_graded(doc, last) or (
        (key in cues("results") or is_handled) and (is_on_side or not takes_object)
    )


def _qualifies_noun(doc: Document, first: int, last: int) -> bool:
    """Takes "Alger brush" and "Kunin's septa", but not "Okafor agrees" or "Maria's knee"."""
    noun = last + 1
    if doc.keys[noun] in ("and", "or") and doc.has(noun + 1, k.STRANGE | k.EPONYM) and doc.gaps[noun] == " ":
        noun += 2
    gap, key = doc.gaps[noun], doc.keys[noun]
    if gap not in (" ", "-", "'s ", "'S ") or doc.claimed[noun] or doc.is_label(noun):
        return False
    if gap[0] == "'":
        is_technical = doc.has(noun, k.EPONYM_HEAD) or doc.kinds[noun] & (k.MEDICAL | k.COMMON) == k.MEDICAL
        is_surname = doc.has(last, k.SURNAME) and doc.has(noun, k.EPONYM_HEAD)
        return is_technical and (is_surname or not doc.has(last, k.GIVEN)) and key not in cues("belongings")
    if doc.has(noun, k.EPONYM_HEAD):
        return True
    is_other = doc.has(noun, _ABOUT_PEOPLE | k.FUNCTION | k.DIGITS | k.LETTER | k.NAME_LIKE | k.HARMLESS)
    if is_other or _acts(doc, noun - 1) or key.endswith(("ed", "ing", "ly")) or key in cues("person_states"):
        return False
    return doc.has(noun, k.MEDICAL | k.ENGLISH | k.ABBREVIATION) and not (
        doc.has(last, k.GIVEN) and doc.has(last, k.FREQUENT)
    )
