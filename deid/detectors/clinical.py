"""Tell a name inside a clinical term ("foramen of Monro", "Foley catheter") from an identifier."""

import re

from deid import kinds as k
from deid.document import Document
from deid.lexicon import cues, lexicon

_DOSE = re.compile(r" [\d./,-]{1,12} ?(?:mg|mcg|g|units?|ml|meq)\b| (?:p\.?o|prn|[bt]id|daily|iv)\b", re.I)
# What stands before a suture's, a tube's or a blade's maker.
_SIZE = re.compile(r"(?:\b\d-0|\d[ -](?:french|gauge)|\ba #\d\d?) \Z", re.IGNORECASE)
_TERM_GAPS = (" ", "-", "'s ", "'S ", "' ", "/", " & ")
_WRAPS = ("\n", "\r\n")


def in_phrase(doc: Document, i: int) -> bool:
    """Whether word i is part of a listed clinical phrase."""
    phrases = lexicon().phrases
    if doc.gaps[i + 1] in _TERM_GAPS and doc.phrase(i, i + 1) in phrases:
        return True
    if i and doc.gaps[i] in _TERM_GAPS and doc.phrase(i - 1, i) in phrases:
        return True
    return any(
        doc.phrase(first, first + length - 1) in phrases
        for length in (3, 4)
        for first in range(max(i - length + 1, 0), i + 1)
    )


def head_after(doc: Document, last: int) -> int | None:
    """The noun that a name ending at `last` qualifies, perhaps past a word or two: "Glasgow Coma Scale"."""
    for i in range(last + 1, last + 5):
        kind = doc.kinds[i]
        if doc.gaps[i] not in _TERM_GAPS and not (doc.gaps[i] in _WRAPS and kind & k.LOWER):
            return None
        if kind & k.EPONYM_HEAD:
            return i
        is_conjunction = doc.keys[i] == "and" and doc.kinds[i + 1] & k.EPONYM
        if not is_conjunction and (kind & (k.FUNCTION | k.DIGITS) or doc.keys[i].endswith(("ed", "ing"))):
            return None
    return None


def is_clinical_term(doc: Document, first: int, last: int) -> bool:
    """Whether the words from first to last, which look like a name or a place, are a clinical term."""
    if doc.keys[first - 1] == "of" and doc.keys[first - 2] in cues("of_heads") and first == last:
        return bool(doc.kinds[first] & k.EPONYM) or doc.keys[first - 2] not in ("area", "zone", "line")
    if all(in_phrase(doc, i) for i in range(first, last + 1)):
        return True
    if first == last and _DOSE.match(doc.text, doc.ends[last]) and not doc.has(last, k.FREQUENT):
        return True
    verb = first - 2 if doc.keys[first - 1] in ("on", "to") else first - 1
    if doc.phrase(verb, first - 1).replace(" ", "_") in cues("drug_cues") and doc.has(first, k.UNLISTED):
        return first == last and doc.gaps[first] == " "
    before = doc.text[max(doc.starts[first] - 12, 0) : doc.starts[first]]
    if _SIZE.search(before):
        return True
    head = head_after(doc, last)
    if head is None:
        return False
    if doc.keys[first - 1] in ("a", "an") and doc.gaps[first] == " " and "'" not in doc.gaps[last + 1]:
        return True
    is_sure = doc.keys[head] in cues("sure_heads")
    if first < last and doc.kinds[first] & k.GIVEN and doc.gaps[first + 1] != "-":
        both = doc.kinds[first] & doc.kinds[last] & k.EPONYM and not doc.kinds[first] & k.FREQUENT
        return bool(both or (is_sure and head == last + 1 and doc.gaps[head] == " "))
    if doc.kinds[last] & k.EPONYM or (head == last + 1 and first < last and doc.gaps[last] == "-"):
        return True
    if doc.gaps[last + 1].startswith("'"):
        return is_sure and head == last + 1 and doc.keys[head] != "score"
    return is_sure or (head == last + 1 and not doc.kinds[first] & k.FREQUENT) or _is_titled(doc, last, head)


def _is_titled(doc: Document, last: int, head: int) -> bool:
    return all(doc.kinds[i] & k.TITLE_CASE for i in range(last + 1, head + 1)) and not doc.is_label(head)
