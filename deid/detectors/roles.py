"""The titles, roles, header fields and verbs that say a person's name stands beside them."""

import re
from enum import IntEnum
from typing import NamedTuple

from deid import kinds as k
from deid.document import Document
from deid.lexicon import cues
from deid.views import MASK

_LABEL_GAP = re.compile(r"(?:\(s\))?[ )]{0,2}(?::|=| -|\t| \|)[\s*_\"|]{0,30}|\": ?\"")
_PHRASE_GAP = re.compile(r"""(?:'[sS] (?=\()|[,.]? {1,2}|/ ?|- ?|,(?:\r?\n){0,2}|)(?:["'(]|\(")?""")
_DOCTORS = frozenset({"dr", "drs", "dra", "dott", "doctor", "prof", "professor"})
_OWNERS = frozenset({"the", "his", "her", "their", "pt", "pts", "patient", "patients", "our", "my"})
_ROOMS = frozenset({"bed", "room", "rm", "bay"})
_TRAINEE = re.compile(r"ms[1-4]|pgy\d|fy[12]|st[1-8]")
_AGE = re.compile(r"\d{1,3}(?:year|yr|yo|y|yo[mf]|[mf])")


class Strength(IntEnum):
    NONE = 0
    FAINT = 1  # a name comes here, and so do many other words: "per ...", "... states"
    HINT = 2  # a name often comes here: "her daughter ..."
    FIELD = 3  # a name nearly always does: "Attending: ..."
    TITLE = 4


class Cue(NamedTuple):
    strength: Strength
    type: str


NO_CUE = Cue(Strength.NONE, "NAME")
_FAINT = Cue(Strength.FAINT, "NAME")


def cue_before(doc: Document, i: int) -> Cue:
    kind, gap = doc.kinds[i - 1], doc.gaps[i]
    if i and kind & k.TITLE and gap in (" ", ". ", ".", ".  ", "  ", "\n", "\t", ".\n", ".\r\n", ", "):
        return _after_title(doc, i)
    if gap != " " and _LABEL_GAP.fullmatch(gap):
        return _after_label(doc, i)
    if doc.keys[i - 1] == "name" and gap.strip() == "?":
        return Cue(Strength.HINT, "NAME")
    if gap.endswith(("--", "-- ", "~", "\n-", " -")) and (doc.ends_line(i) or doc.ends_line(i + 1)):
        return _FAINT  # a signature
    if kind & k.DIGITS and doc.keys[i - 2] in _ROOMS and doc.has(i, k.STRANGE | k.FREQUENT):
        return Cue(Strength.HINT if doc.has(i, k.NAME_LIKE) else Strength.FAINT, "PATIENT")  # a handover list
    if kind & k.DIGITS and _TRAINEE.fullmatch(doc.keys[i - 1]) and gap in (" ", ": "):
        return Cue(Strength.HINT, "PROVIDER")
    if kind & k.STAFF and gap in (f" #{MASK} ", f" {MASK} "):  # "interpreter #4471 Mei"
        return _FAINT
    is_bracketed = gap == " (" and doc.gaps[i + 1].startswith(")")
    if (
        is_bracketed
        and doc.kinds[i] & (k.GIVEN | k.FREQUENT | k.MEDICAL | k.EPONYM) == k.GIVEN | k.FREQUENT
        and not kind & k.CUE
    ):
        return _FAINT
    if gap == "-" and kind & k.EPONYM:  # Child-Pugh
        return NO_CUE
    if kind & k.CUE and _PHRASE_GAP.fullmatch(gap) and ("." not in gap or not kind & k.ENGLISH):
        return _in_phrase(doc, i)
    return NO_CUE


def _after_title(doc: Document, i: int) -> Cue:
    key, kind, gap = doc.keys[i - 1], doc.kinds[i - 1], doc.gaps[i]
    # MR and MS are also a scan and a disease, and "ms" a unit.
    is_sure = key in ("dr", "drs", "mrs") or (kind & k.TITLE_CASE and (key != "doctor" or gap == " "))
    if key in ("mr", "ms") and not is_sure and "." in gap:
        is_sure = (
            not doc.has(i - 2, k.DIGITS)
            and doc.has(i, k.FREQUENT | k.LETTER)
            and doc.kinds[i - 1] & doc.kinds[i] & (k.UPPER | k.LOWER)
        )
    if key in ("mr", "ms") and not is_sure and not doc.is_cased(i) and doc.has(i, k.FREQUENT):
        is_last = doc.ends_clause(i) or doc.has(i + 1, k.FUNCTION) or doc.keys[i + 1] in cues("person_verbs")
        is_last = is_last or doc.keys[i + 1] in ("going", "waiting", "needs", "coming")
        is_sure = is_last and not doc.has(i - 2, k.DIGITS) and not doc.has(i, k.FUNCTION | k.IMAGING)
    if not is_sure and doc.has(i, k.TITLE_CASE) and not doc.has(i, k.STRANGE) and key in ("mr", "ms"):
        return NO_CUE
    if gap == ", ":
        return Cue(Strength.HINT, "PROVIDER") if key == "doctor" else NO_CUE
    is_scan = key in ("mr", "ms") and doc.has(i, k.UNLISTED) and doc.is_cased(i)
    strength = Strength.TITLE if is_sure else Strength.FAINT if is_scan else Strength.HINT
    return Cue(strength, "PROVIDER" if key in _DOCTORS else "PATIENT")


def _after_label(doc: Document, i: int) -> Cue:
    key, kind, earlier, earlier_kind = doc.keys[i - 1], doc.kinds[i - 1], doc.keys[i - 2], doc.kinds[i - 2]
    is_qualified = doc.gaps[i - 1] == " "
    if key == "by" and earlier in cues("signing_verbs"):
        return Cue(Strength.FIELD, "PROVIDER")
    if kind & k.STAFF or (kind & k.CREDENTIAL and key not in ("do", "pa", "rt")):
        return Cue(Strength.FIELD, "PROVIDER")
    if kind & k.KIN or (key == "other" and earlier == "significant"):
        return _FAINT if in_family_history(doc, i) else Cue(Strength.FIELD, "PATIENT")
    if not doc.opens_sentence(i - 1) and (earlier_kind | doc.kinds[i - 3]) & k.KIN and not kind & k.FIELD:
        return Cue(Strength.HINT, "PATIENT")  # "Parent at bedside:"
    if key == "name" and is_qualified and (earlier in cues("named_things") or _is_clinical(earlier_kind)):
        return NO_CUE
    if key in cues("name_labels"):
        is_staff = earlier_kind & k.STAFF or key == "cc"
        is_patients = key in ("name", "re", "surname") and not is_staff
        strength = Strength.FIELD if "name" in key or key == "by" else Strength.HINT
        return Cue(strength, "PROVIDER" if is_staff else "PATIENT" if is_patients else "NAME")
    if key in cues("specialties") and not doc.opens_sentence(i - 1):
        return Cue(Strength.FAINT, "PROVIDER")
    return _in_phrase(doc, i)


def _is_clinical(kind: int) -> bool:
    return kind & (k.MEDICAL | k.COMMON | k.KIN | k.STAFF | k.FIELD | k.LISTED_NAME) == k.MEDICAL


def in_family_history(doc: Document, i: int) -> bool:
    """Whether a heading such as "FHx" stands shortly before, so that a relative is followed by a disease."""
    before = doc.keys[max(i - 16, 0) : i]
    return any(key in ("fh", "fhx", "fmh", "famhx", "fmhx") for key in before) or bool(
        re.search(r"\bfam(?:ily)? (?:medical )?(?:history|hx)\b", " ".join(before))
    )


def _in_phrase(doc: Document, i: int) -> Cue:
    key, kind, gap = doc.keys[i - 1], doc.kinds[i - 1], doc.gaps[i]
    earlier = doc.keys[i - 2] if "\n" not in doc.gaps[i - 1] else ""
    if key == "by" and earlier in cues("signing_verbs"):
        is_step = earlier == "followed" and doc.keys[i - 3] not in ("is", "was", "being", "pt", "patient")
        return Cue(
            Strength.FIELD if earlier.endswith("signed") else Strength.FAINT if is_step else Strength.HINT,
            "PROVIDER",
        )
    if key in ("s", "es") and gap == "/ " and doc.gaps[i - 1].endswith("/"):  # /s/ marks a signature
        return Cue(Strength.FIELD, "PROVIDER")
    if kind & k.CREDENTIAL and gap == ", " and doc.claimed[i - 2] and doc.ends_line(i):
        return Cue(Strength.HINT, "PROVIDER")  # "Varga MD, Ilse"
    if kind & k.STAFF or (kind & k.CREDENTIAL and key not in ("do", "pa", "rt") and gap != ", "):
        return Cue(Strength.HINT, "PROVIDER")
    if kind & k.KIN or (key == "other" and earlier == "significant"):
        return Cue(Strength.HINT, "PATIENT")
    if key == "name" and earlier in ("first", "last", "middle", "family", "maiden") and gap == " ":
        is_name = doc.has(i, k.FREQUENT) and not doc.has(i, k.FUNCTION | k.FIELD)
        return Cue(Strength.TITLE if is_name else Strength.HINT, "NAME")
    if key in cues("naming_words") or f"{earlier}_{key}" in cues("naming_words"):
        return Cue(Strength.HINT, "NAME")
    if key == "as" and "known" in doc.keys[max(i - 6, 0) : i - 2] and doc.has(i, k.TITLE_CASE):
        return Cue(Strength.HINT, "NAME")
    if key in cues("specialties") or key in ("pa", "rt", "sw", "cm", "ems"):
        is_measure = doc.has(i - 2, k.DIGITS) and key == "cm"
        return NO_CUE if is_measure or "," in gap or "." in gap else Cue(Strength.FAINT, "PROVIDER")
    if gap.strip() not in ("", "/", '"'):
        return NO_CUE
    if key in ("with", "to", "w") and (earlier in cues("talking_verbs") or doc.phrase(i - 3, i - 2) == "s o"):
        return Cue(Strength.HINT, "NAME")
    if key in ("is", "was") and doc.has(i - 2, k.KIN | k.STAFF) and earlier not in _OWNERS:
        return Cue(Strength.HINT, "PATIENT" if doc.has(i - 2, k.KIN) else "PROVIDER")
    if key == "is" and (earlier in cues("specialties") or earlier in ("pt", "patient", "cm", "sw")):
        return _FAINT
    is_done_by = key == "by" and (
        earlier in cues("bringing_verbs")
        or (doc.has(i - 2, k.DIGITS) and (len(earlier) > 2 or doc.claimed[i - 2] or doc.gaps[i - 2] == ":"))
        or (doc.kinds[i] & (k.GIVEN | k.ENGLISH | k.CASELESS) == k.GIVEN | k.CASELESS)
    )
    is_met = key in ("with", "w", "from") and (
        earlier in cues("meeting_verbs") or doc.phrase(i - 3, i - 2) == "f u"
    )
    return _FAINT if is_done_by or is_met or key in cues("telling_verbs") else NO_CUE


def cue_after(doc: Document, last: int) -> Cue:
    after = last + 1
    key, kind, gap = doc.keys[after], doc.kinds[after], doc.gaps[after]
    if gap in ("'s ", "'S "):
        return _FAINT if kind & k.KIN or key in ("office", "team", "house", "phone", "cell") else NO_CUE
    if gap not in (", ", " ", ",", " (", "(", "., ", ". (", "  ", " - ", "/", '" '):
        return NO_CUE
    is_dotted = kind & k.LETTER and doc.gaps[after + 1] == "."
    if is_dotted and key + doc.keys[after + 1] in ("md", "do", "rn", "np", "pa"):
        return Cue(Strength.FIELD, "PROVIDER")
    if kind & k.CREDENTIAL and (doc.is_proper(after) or key in ("rn", "md")) and not doc.is_label(after):
        if key not in ("do", "pa", "rt", "rd", "np") or ("," in gap and doc.ends_clause(after)):
            is_view = key in ("pa", "rt") and doc.has(last, k.ORDINARY)  # "Chest, PA"
            return Cue(Strength.FIELD if "," in gap and not is_view else Strength.HINT, "PROVIDER")
        is_sure = doc.is_cased(after) and key != "rt" and not doc.has(after + 1, k.IMAGING)
        is_sure = is_sure and not (key == "pa" and doc.has(last, k.MEDICAL))
        return Cue(Strength.HINT, "PROVIDER") if is_sure else _FAINT if key in ("pa", "np") else NO_CUE
    if kind & k.DIGITS and _TRAINEE.fullmatch(key):
        return Cue(Strength.HINT, "PROVIDER")
    if key in ("mrn", "dob") or ("(" in gap and kind & k.KIN):
        return Cue(Strength.HINT, "PATIENT")
    age = after + 2 if key == "is" else after + 1 if key == "a" else after
    unit = doc.keys[age + 1] if doc.gaps[age + 1] in (" ", "-") else ""
    if doc.has(age, k.DIGITS) and (_AGE.fullmatch(doc.keys[age] + unit) or _AGE.fullmatch(doc.keys[age])):
        return Cue(Strength.HINT, "PATIENT")
    return _described(doc, after)


def _described(doc: Document, after: int) -> Cue:
    """The cue in "Rose, his wife", "Young from cardiology", "Hope states" and "Bill at bedside"."""
    key, gap = doc.keys[after], doc.gaps[after]
    role = after
    while role < after + 3 and doc.keys[role] in _OWNERS | {
        "from",
        "of",
        "in",
        "charge",
        "triage",
        "who",
        "is",
    }:
        role += 1
    is_set_off = (role > after or gap != " ") and not doc.is_label(role)
    if is_set_off and doc.has(role, k.KIN | k.STAFF) and key not in ("of", "in", "from"):
        return Cue(Strength.FAINT, "PATIENT" if doc.has(role, k.KIN) else "PROVIDER")
    if doc.keys[role] in cues("specialties") and (key in ("from", "in", "of") or "(" in gap):
        return Cue(Strength.FAINT, "PROVIDER")
    room = after + 1 + (doc.keys[after + 1] in _ROOMS)
    if key == "in" and doc.keys[room].isdigit() and doc.keys[room + 1] in cues("auxiliaries") | {"is"}:
        return _FAINT  # "Brown in 3 can go"
    is_acting = key in cues("person_verbs") or f"{key}_{doc.keys[after + 1]}" in cues("person_verbs")
    return _FAINT if is_acting and gap in (" ", '" ') else NO_CUE
