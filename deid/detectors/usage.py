"""Tell from its use in a sentence that a word which looks like a name is a thing: "no Cullen", "Westley 2".

No list holds every eponym and brand, but people are not graded, negated or put before a noun.
"""

import re

from deid import kinds as k
from deid.detectors.imaging import describes_images
from deid.detectors.roles import cue_after, cue_before, in_family_history
from deid.document import Document
from deid.lexicon import cues

# A text is clinical when it has this share of technical words, and this many. Elsewhere, an odd word is more
# likely a name.
_CLINICAL_SHARE, _CLINICAL_WORDS = 0.03, 2
_GRADE = re.compile(r"\d\d?[a-c]?|(?:i{1,3}|iv|vi{0,3})[a-c]?|[a-e]\d?")
_AFTER_AGE_OR_TIME = frozenset({"y", "yo", "yr", "yrs", "year", "years", "m", "f", "yom", "yof", "am", "pm"})
_ABOUT_PEOPLE = k.CUE | k.FIELD | k.PHONE_LABEL | k.ID_LABEL | k.ORGANIZATION_HEAD | k.STREET | k.MONTH
_NO_NOUN = k.FUNCTION | k.DIGITS | k.LETTER | k.NAME_LIKE | k.HARMLESS
_NOT_BEFORE_NAMES = frozenset({"a", "an", "the", "of", "no", "and", "or", "vs", "on", "through", "via"})
_POSSESSIVES = ("'s ", "'S ", "' ")


def is_used_as_thing(doc: Document, first: int, last: int) -> bool:
    if _is_usual_name(doc, first, last):
        return False
    if doc.has(first - 1, k.KIN) and not doc.has(first, k.GIVEN) and in_family_history(doc, first):
        return True
    if first == last and doc.has(first, k.UNLISTED) and _is_among_terms(doc, first):
        return True
    if doc.share_of(k.TECHNICAL) < max(_CLINICAL_SHARE, _CLINICAL_WORDS / doc.count):
        is_named = doc.gaps[last + 1] == " " and doc.keys[last + 1] in cues("results") | cues("sure_heads")
        is_cited = "according" in doc.keys[max(first - 4, 0) : first - 1] and doc.has(
            first, k.EPONYM | k.TOWN
        )
        return (is_named or is_cited) and _is_treated_as_term(doc, first, last)
    if describes_images(doc, first, last):
        return True
    if first < last and all(is_rare_eponym(doc, i) for i in range(first, last + 1)):
        return True
    is_double = first < last and _is_hyphenated(doc, first, last)
    is_rare = not any(doc.has(i, k.GIVEN) for i in range(first, last + 1)) and not doc.has(last, k.FREQUENT)
    is_eponym = all(doc.has(i, k.EPONYM) for i in range(first, last + 1))
    if is_double and any(is_rare_eponym(doc, i) for i in range(first, last + 1)):
        return True
    if doc.phrase(last + 1, last + 2) == "et al" or (is_eponym and first == last and doc.is_label(last)):
        return True
    if (is_rare or is_double or first == last) and not _may_be_somebody(doc, first, last):
        return True
    if first < last and not is_double and doc.has(first, k.GIVEN):
        return _has_result(doc, last)
    return _is_treated_as_term(doc, first, last)


def _is_among_terms(doc: Document, i: int) -> bool:
    """Whether word i is in the middle of a list of drugs or devices: "on Trelegy, Breztri and Lasix"."""
    follows_term = doc.gaps[i] == ", " and doc.kinds[i - 1] & (k.TECHNICAL | k.CUE) == k.TECHNICAL
    return (
        follows_term
        and (doc.gaps[i + 1] == ", " or doc.keys[i + 1] == "and")
        and not cue_after(doc, i).strength
    )


def is_rare_eponym(doc: Document, i: int) -> bool:
    return doc.has(i, k.EPONYM) and not doc.has(i, k.FREQUENT)


def is_graded(doc: Document, i: int) -> bool:
    """Whether a grade follows, as in "Fisher 3" or "Salter II", rather than an age, a time or a date."""
    grade = i + 1 + (doc.keys[i + 1] in ("of", "about", "approx", "is", "was") and doc.has(i + 2, k.DIGITS))
    if doc.gaps[i + 1].strip() not in ("", "-", "=") or "\n" in doc.gaps[i + 1] or doc.claimed[grade]:
        return False
    gap = doc.gaps[grade + 1]
    is_initial = gap[:1] in (".", "/") or doc.has(grade, k.LOWER) or doc.has(i, k.GIVEN)
    is_age_or_time = gap == ":" or (gap in (" ", "-") and doc.keys[grade + 1] in _AFTER_AGE_OR_TIME)
    if is_age_or_time or (is_initial and doc.has(grade, k.LETTER)):
        return False
    return _GRADE.fullmatch(doc.keys[grade]) is not None


def _is_hyphenated(doc: Document, first: int, last: int) -> bool:
    return all(doc.gaps[i] == "-" for i in range(first + 1, last + 1))


def _is_usual_name(doc: Document, first: int, last: int) -> bool:
    """Whether this looks so much like somebody's name that no use excuses it."""
    words = range(first, last + 1)
    is_given = any(doc.kinds[i] & (k.GIVEN | k.NAME_LIKE | k.EPONYM) == k.GIVEN | k.NAME_LIKE for i in words)
    if first == last:
        if not (is_given and doc.has(first, k.FREQUENT)):
            return False
        is_compound = doc.has(last + 1, k.IMAGING) or doc.gaps[first] == "-"
        return not is_compound and not _is_treated_as_term(doc, first, last)
    if _is_hyphenated(doc, first, last):
        return doc.has(first, k.GIVEN) and doc.has(last, k.GIVEN) and is_given
    if doc.has(first, k.GIVEN) and doc.has(first, k.FREQUENT) and doc.has(last, k.LETTER | k.STRANGE):
        return not doc.has(last, k.EPONYM) or doc.has(last, k.FREQUENT)
    if "," in doc.gaps[first + 1] and doc.has(first, k.EPONYM) and _is_qualified(doc, first):
        return False  # "hx Lynch, Gardner"
    is_turned = "," in doc.gaps[first + 1] and not doc.has(first, k.ABBREVIATION)
    if doc.claimed[first - 1] or doc.claimed[last + 1] or is_turned:
        return True  # a header, in which a name stands beside a date or a number
    if doc.has(first, k.LETTER) and doc.gaps[first + 1].startswith("."):
        return doc.has(last, k.STRANGE)
    is_full = any(doc.has(i, k.GIVEN) for i in words) and all(doc.has(i, k.FREQUENT) for i in words)
    is_wordy = any(doc.has(i, k.ORDINARY) and not doc.has(i, k.FREQUENT) for i in words)
    return is_full or (is_given and not is_wordy)


def _may_be_somebody(doc: Document, first: int, last: int) -> bool:
    """Whether the words stand where a person or a place could.

    In clinical text, a rare word anywhere else is far more often a brand, shorthand or a slip.
    """
    if cue_before(doc, first).strength or cue_after(doc, last).strength:
        return True
    if acts(doc, last):
        return doc.keys[first - 1] not in ("is", "was", "were", "be", "been") or doc.has(first, k.TITLE_CASE)
    before, gap, gap_after = doc.keys[first - 1], doc.gaps[first], doc.gaps[last + 1]
    opens_line = first == 0 or "\n" in gap or "  " in gap or "\t" in gap or "|" in gap
    is_heading = opens_line and gap_after not in (" ", "-", *_POSSESSIVES)
    is_beside_identifier = doc.claimed[last + 1] or (doc.claimed[first - 1] and "." not in gap)
    is_signature = doc.ends_line(last) and gap != " " and not doc.has(first - 1, k.TECHNICAL)
    is_owner = gap_after in _POSSESSIVES and not doc.has(last + 1, k.FUNCTION | k.EPONYM_HEAD)
    if is_heading or is_beside_identifier or is_signature or is_owner:
        return True
    if not doc.text[doc.starts[first] : doc.ends[last]].isascii():
        return True
    if first < last and doc.gaps[last] == " ":
        are_odd = doc.has(first, k.STRANGE) and doc.has(last, k.STRANGE) and not doc.is_cased(last)
        return (are_odd or doc.has(last, k.TITLE_CASE)) and not doc.has(first - 1, k.TECHNICAL)
    if before == "with" and doc.keys[first - 2] in cues("means_verbs"):
        return False
    lead = first - 1 - (before == "the" and doc.keys[first - 2] in ("in", "at", "from", "near"))
    is_subject = gap_after == " " and doc.keys[last + 1] == "from" and doc.opens_sentence(first)
    is_told = (doc.has(first - 1, k.FUNCTION) and gap == " " and before not in _NOT_BEFORE_NAMES) or (
        gap == ", " and doc.has(first - 1, k.DIGITS) and gap_after.startswith(")")
    )
    if is_subject or (is_told and doc.has(last, k.FREQUENT) and not doc.has(last, k.EPONYM)):
        return True
    is_paired = before == "and" and bool(
        doc.claimed[first - 2] or doc.kinds[first - 2] & (k.NAME_LIKE | k.EPONYM) == k.NAME_LIKE
    )
    return gap == " " and (
        is_paired or (doc.keys[lead] in cues("before_people") and not doc.has(lead - 1, k.TECHNICAL))
    )


def acts(doc: Document, last: int) -> bool:
    """Whether a verb follows, so that the words before it could be somebody who does something."""
    after = last + 1 + (doc.keys[last + 1] in ("also", "then", "now", "still", "just", "never", "again"))
    key = doc.keys[after]
    if doc.gaps[after] != " " or doc.has(after, k.EPONYM_HEAD) or key in cues("handling_verbs"):
        return False
    if key in ("is", "was", "has", "had", "will", "would", "can", "did", "does", "who"):
        return not _has_result(doc, last)
    is_present = key.endswith("s") and not key.endswith(("ss", "us", "is")) and doc.has(after, k.COMMON)
    is_past = (key.endswith("ed") and key != "red") or key in cues("irregular_verbs")
    is_shorthand = key in cues("person_states") or doc.phrase(after, after + 1) == "c o"
    return is_present or is_past or is_shorthand or key.endswith("ing")


def has_own_verb(doc: Document, i: int) -> bool:
    """Whether word i is the subject of a verb that a person would be the subject of."""
    key, following = doc.keys[i + 1], doc.keys[i + 2]
    if doc.gaps[i + 1] != " " or key in cues("handling_verbs") or _has_result(doc, i):
        return False
    if key in ("is", "was"):
        is_clause = following in ("that", "to", "for") or doc.has(i + 2, k.DIGITS | k.TECHNICAL)
        return not is_clause
    if key in cues("auxiliaries") or key in cues("person_verbs"):
        return True
    is_past = key.endswith("ed") or (key in cues("irregular_verbs") and key != "left")
    is_present = key.endswith("s") and doc.has(i + 1, k.COMMON) and not doc.has(i + 1, k.MEDICAL)
    is_whole = doc.has(i + 2, k.FUNCTION | k.KIN) or (doc.ends_clause(i + 1) and doc.has(i - 1, k.KIN))
    return (is_past or is_present) and is_whole


def _is_treated_as_term(doc: Document, first: int, last: int) -> bool:
    return is_used_as_test(doc, first, last) or _qualifies_noun(doc, first, last)


def is_used_as_test(doc: Document, first: int, last: int) -> bool:
    """The narrower question for a town, which may well stand before a noun: "a Tulsa resident"."""
    return _is_qualified(doc, first) or _has_result(doc, last)


def _is_qualified(doc: Document, first: int) -> bool:
    """Takes "negative Spurling", "s/p Roux" and "+Murphy", and the second of a pair."""
    if doc.gaps[first].endswith(("+", "(+) ", "(-) ")):
        return True
    before = first - 1
    if doc.keys[before] in ("or", "and") and doc.has(before - 1, k.STRANGE | k.EPONYM):
        before -= 2
    words = (doc.keys[before], f"{doc.keys[before - 1]}_{doc.keys[before]}")
    return doc.gaps[before + 1] in (" ", "-") and not cues("thing_cues").isdisjoint(words)


def _has_result(doc: Document, last: int) -> bool:
    """Takes "Babinski absent", "Cordis was placed" and "Ranson 2"."""
    if is_graded(doc, last) or doc.gaps[last + 1].startswith((" (+)", " (-)", "+")):
        return True
    if doc.gaps[last + 1] not in (" ", ": ", *_POSSESSIVES):
        return False
    result = last + 1 + (doc.keys[last + 1] in ("is", "was", "are", "were"))
    result += doc.keys[result] in ("not", "then", "also", "both", "still")
    following = doc.keys[result + 1] if doc.is_spaced(result + 1) else ""
    # A person too can be "positive for flu", "given fluids" or "placed on oxygen".
    if doc.keys[result] in cues("results"):
        return following != "for"
    takes_object = following in ("on", "a", "the", "her", "him") or not doc.has(result + 1, _NO_NOUN)
    return doc.keys[result] in cues("handling_verbs") and not (following and takes_object)


def _qualifies_noun(doc: Document, first: int, last: int) -> bool:
    """Takes "Alger brush" and "Kunin's septa", but not "Okafor agrees" or "Maria's knee"."""
    noun = last + 1
    if doc.keys[noun] in ("and", "or") and doc.has(noun + 1, k.STRANGE | k.EPONYM) and doc.gaps[noun] == " ":
        noun += 2
    gap, key, is_head = doc.gaps[noun], doc.keys[noun], doc.has(noun, k.EPONYM_HEAD)
    if gap not in (" ", "-", *_POSSESSIVES) or doc.claimed[noun] or doc.is_label(noun):
        return False
    if gap in _POSSESSIVES:
        is_surname = not doc.has(last, k.GIVEN) or (is_head and doc.has(last, k.SURNAME))
        return is_surname and doc.has(noun, k.EPONYM_HEAD | k.TECHNICAL) and key not in cues("belongings")
    if is_head:
        return True
    if doc.has(noun, _ABOUT_PEOPLE | _NO_NOUN) or acts(doc, noun - 1) or key.endswith(("ed", "ly")):
        return False
    is_given_name = doc.has(last, k.GIVEN) and doc.has(last, k.FREQUENT)
    is_given_name = is_given_name and (doc.has(last, k.FEMALE) or doc.has(noun, k.COMMON | k.ABBREVIATION))
    return doc.has(noun, k.MEDICAL | k.ENGLISH | k.ABBREVIATION) and not is_given_name
