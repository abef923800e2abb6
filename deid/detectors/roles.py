"""The titles, roles and header fields that say a person's name stands beside them."""

import re
from enum import IntEnum
from typing import NamedTuple

from deid import kinds as k
from deid.document import Document
from deid.lexicon import cues

_LABEL_GAP = re.compile(r"(?:\(s\))?[ )]{0,2}(?::|=| -|\t| \|)[\s*_\"|]{0,30}|\": ?\"")
_DOCTORS = frozenset({"dr", "drs", "doctor", "prof", "professor"})


class Strength(IntEnum):
    NONE = 0
    HINT = 1  # a name often comes here: "her daughter ..."
    FIELD = 2  # a name nearly always does: "Attending: ..."
    TITLE = 3


class Cue(NamedTuple):
    strength: Strength
    type: str


NO_CUE = Cue(Strength.NONE, "NAME")


def cue_before(doc: Document, i: int) -> Cue:
    key, kind, gap = doc.keys[i - 1], doc.kinds[i - 1], doc.gaps[i]
    if kind & k.TITLE and gap in (" ", ". ", ".", ".  ", "  ", "\n", "\t", ".\n", ".\r\n"):
        # MR and MS are also a scan and a disease, and "ms" a unit.
        is_sure = key in ("dr", "drs", "mrs") or (kind & k.TITLE_CASE and (key != "doctor" or gap == " "))
        if key in ("mr", "ms") and not is_sure and "." in gap:
            is_sure = (
                not doc.has(i - 2, k.DIGITS)
                and doc.has(i, k.FREQUENT | k.LETTER)
                and doc.kinds[i - 1] & doc.kinds[i] & (k.UPPER | k.LOWER)
            )
        if not is_sure and doc.has(i, k.TITLE_CASE) and not doc.has(i, k.STRANGE) and key in ("mr", "ms"):
            return NO_CUE
        strength = Strength.TITLE if is_sure else Strength.HINT
        return Cue(strength, "PROVIDER" if key in _DOCTORS else "PATIENT")
    if key == "name" and gap.strip() == "?":
        return Cue(Strength.HINT, "NAME")
    is_label = gap != " " and bool(_LABEL_GAP.fullmatch(gap))
    if not is_label and gap not in (" ", ", ", " (", ",\n", ",\r\n", ",\n\n", ' "', "/ "):
        return NO_CUE
    strength = Strength.FIELD if is_label else Strength.HINT
    earlier, earlier_kind = doc.keys[i - 2], doc.kinds[i - 2]
    if key == "by" and earlier in cues("signing_verbs"):
        return Cue(Strength.FIELD if earlier.endswith("signed") else strength, "PROVIDER")
    if kind & k.STAFF or (kind & k.CREDENTIAL and key not in ("do", "pa", "rt") and gap != ", "):
        return Cue(strength, "PROVIDER")
    if key == "s" and gap == "/ ":  # /s/ marks a signature
        return Cue(Strength.FIELD, "PROVIDER")
    is_kins_field = is_label and not doc.opens_sentence(i - 1) and (earlier_kind | doc.kinds[i - 3]) & k.KIN
    if is_kins_field and not kind & (k.KIN | k.FIELD):  # "Parent at bedside:"
        return Cue(Strength.HINT, "PATIENT")
    if kind & k.KIN or (key == "other" and earlier == "significant"):
        return Cue(strength, "PATIENT")
    if key in ("with", "to", "w") and earlier in cues("talking_verbs"):
        return Cue(Strength.HINT, "NAME")
    if is_label and key in cues("name_labels"):
        is_staff = earlier_kind & k.STAFF or key == "cc"
        is_patients = key in ("name", "re", "surname") and not is_staff
        strength = Strength.FIELD if "name" in key or key == "by" else Strength.HINT
        return Cue(strength, "PROVIDER" if is_staff else "PATIENT" if is_patients else "NAME")
    if key in cues("naming_words") or (earlier, key) in (("name", "is"), ("goes", "by"), ("known", "as")):
        return Cue(Strength.HINT, "NAME")
    return NO_CUE


def cue_after(doc: Document, last: int) -> Cue:
    after = last + 1
    key, gap = doc.keys[after], doc.gaps[after]
    if gap not in (", ", " ", ",", " (", "., ", ". (", "  "):
        return NO_CUE
    is_dotted = doc.kinds[after] & k.LETTER and doc.gaps[after + 1] == "."
    if is_dotted and key + doc.keys[after + 1] in ("md", "do", "rn", "np", "pa"):
        return Cue(Strength.FIELD, "PROVIDER")
    if doc.kinds[after] & k.CREDENTIAL and doc.is_proper(after) and not doc.is_label(after):
        if key not in ("do", "pa", "rt", "rd", "np") or ("," in gap and doc.ends_clause(after)):
            return Cue(Strength.FIELD if "," in gap else Strength.HINT, "PROVIDER")
        return Cue(Strength.HINT, "PROVIDER") if doc.cased and key != "rt" else NO_CUE
    if key in ("mrn", "dob") or ("(" in gap and doc.kinds[after] & k.KIN):
        return Cue(Strength.HINT, "PATIENT")
    age = after + 2 if key == "is" else after + 1 if key == "a" else after
    is_age = re.fullmatch(r"\d{1,3}(?:year|yr|yo|y|yo[mf]|[mf])", doc.keys[age] + doc.keys[age + 1])
    return Cue(Strength.HINT, "PATIENT") if is_age else NO_CUE
