"""Names of people: from titles, roles and header fields, from name lists, and from unlisted words."""

from collections.abc import Iterator

from deid import kinds as k
from deid.detectors.clinical import in_phrase
from deid.detectors.roles import Cue, Strength, cue_after, cue_before
from deid.detectors.spelling import looks_clinical
from deid.detectors.verdicts import Verdict, judge_name
from deid.document import Document, Find

LONGEST_NAME = 6
_NEVER = k.DIGITS | k.TITLE | k.FIELD | k.STAFF | k.KIN
# Words of grammar and of the calendar that are also given names.
_ALSO_GIVEN = frozenset({"will", "may", "april", "june", "august", "jan"})


def find_people(doc: Document) -> Iterator[Find]:
    previous, previous_type = -9, "NAME"
    for i in _openings(doc):
        if i <= previous or doc.claimed[i]:
            continue
        cue = cue_before(doc, i)
        if previous == i - 2 and doc.keys[i - 1] == "and" and not cue.strength:
            is_plural = "drs" in doc.keys[max(i - 6, 0) : i] and doc.has(i, k.FREQUENT)
            cue = Cue(Strength.TITLE if is_plural else Strength.HINT, previous_type)
        if not _can_open(doc, i, cue):
            continue
        last = _read_name(doc, i, cue)
        if find := _judge(doc, i, last, max(cue, cue_after(doc, last), key=lambda each: each.strength)):
            previous, previous_type = last, find.type
            yield find


def _openings(doc: Document) -> list[int]:
    """The words worth a closer look. Most lower-case ones are not, which is what keeps this quick."""
    listed = k.LISTED_NAME | k.EPONYM | k.TOWN | k.LETTER | k.PARTICLE
    introduces = k.TITLE | k.STAFF | k.KIN | k.FIELD
    kinds = doc.kinds
    return [
        i
        for i, kind in enumerate(kinds[: doc.count])
        if kind & k.STRANGE
        or (kinds[i - 1] & introduces and not kind & k.DIGITS)
        or (kind & listed and (kind & k.CAPITAL or not doc.cased or ":" in doc.gaps[i]))
    ]


def _is_initial(doc: Document, i: int) -> bool:
    if not doc.kinds[i] & k.LETTER or doc.gaps[i + 1][:1] in ("/", "-", "+", "&", "="):
        return False
    if doc.gaps[i + 1].startswith("."):
        return doc.is_proper(i) or bool(doc.kinds[i - 1] & k.LOWER and doc.kinds[i - 1] & k.NAME_LIKE)
    if doc.keys[i] in ("a", "i", "w", "x", "c") and not doc.ends_clause(i):
        return doc.is_proper(i) and bool(doc.kinds[i + 1] & k.STRANGE and doc.is_proper(i + 1))
    return doc.is_proper(i)


def _can_open(doc: Document, i: int, cue: Cue) -> bool:
    kind = doc.kinds[i]
    if kind & k.LETTER:
        return _is_initial(doc, i) and doc.gaps[i] not in ("/", "-", "&")
    if cue.strength == Strength.TITLE:
        if kind & k.TITLE_CASE:
            is_new_sentence = kind & (k.FUNCTION | k.KIN | k.FIELD) and not kind & k.LISTED_NAME
            return not (is_new_sentence or kind & k.TITLE or doc.is_label(i))
        if kind & (k.FUNCTION | _NEVER):
            return False
        is_rare = not kind & k.COMMON and not (kind & k.LOWER and doc.has(i - 1, k.TITLE_CASE))
        return is_rare or doc.has(i, k.STRANGE | k.FREQUENT | k.PARTICLE)
    if kind & k.STRANGE:
        return True
    if kind & k.HARMLESS and not (cue.strength and kind & k.LISTED_NAME):
        return False
    if kind & _NEVER or (kind & (k.FUNCTION | k.MONTH) and doc.keys[i] not in _ALSO_GIVEN):
        return False
    if cue.strength == Strength.FIELD:
        return not doc.is_label(i)
    if kind & k.PARTICLE:
        return bool(doc.kinds[i + 1] & (k.STRANGE | k.PARTICLE)) and doc.is_proper(i) and doc.keys[i] != "y"
    return bool(kind & (k.LISTED_NAME | k.EPONYM | k.TOWN)) and (doc.is_proper(i) or bool(cue.strength))


def _read_name(doc: Document, first: int, cue: Cue) -> int:
    """The last word of the longest name that can start at `first`."""
    last, has_comma = first, False
    for i in range(first + 1, first + LONGEST_NAME):
        gap = doc.gaps[i]
        if doc.claimed[i] or i >= doc.count:
            break
        if gap in (", ", ",") and not has_comma and _turns_at_comma(doc, first, i, cue):
            has_comma = True
        elif not (_joins(doc, i) and _continues(doc, first, i, cue)):
            break
        last = i
    while last > first and doc.kinds[last] & k.PARTICLE and not doc.kinds[last] & (k.FREQUENT | k.LETTER):
        last -= 1
    return last


def _joins(doc: Document, i: int) -> bool:
    gap = doc.gaps[i]
    if gap in (". ", "."):
        if doc.kinds[i] & k.LETTER and doc.kinds[i - 1] & k.LETTER:
            return True
        is_short = doc.kinds[i - 1] & k.LETTER or doc.keys[i - 1] == "st"
        # "Anna S. Reports pain" is two sentences.
        return bool(is_short and (doc.kinds[i] & (k.STRANGE | k.FREQUENT) or not doc.kinds[i] & k.ENGLISH))
    if gap in ("\n", "\r\n", " \n", "  ", "_"):  # a wrapped line, or columns
        is_named = doc.kinds[i - 1] & k.GIVEN and doc.kinds[i] & k.STRANGE
        return bool(is_named) and not doc.is_label(i)
    return gap in (" ", "-", "^") or (gap in (' "', '" ', " (", ") ") and _is_nickname(doc, i))


def _is_nickname(doc: Document, i: int) -> bool:
    inner = i if doc.gaps[i].startswith(" ") else i - 1
    is_enclosed = doc.gaps[inner] + doc.gaps[inner + 1] in (' "" ', " () ")
    return is_enclosed and bool(
        doc.kinds[inner - 1] & k.GIVEN and doc.kinds[inner + 1] & (k.STRANGE | k.FREQUENT)
    )


def _turns_at_comma(doc: Document, first: int, i: int, cue: Cue) -> bool:
    """Whether this is the comma of "SMITH, JOHN"."""
    kind = doc.kinds[i]
    if kind & (_NEVER | k.CREDENTIAL | k.HARMLESS) or doc.is_label(i) or cue.strength == Strength.TITLE:
        return False
    is_last = doc.ends_clause(i) or doc.has(i + 1, k.CREDENTIAL | k.LETTER)
    if kind & k.FUNCTION and not kind & k.LETTER and not (kind & k.GIVEN and is_last):
        return False
    if cue.strength == Strength.FIELD and i - first <= 3:
        return bool(kind & (k.STRANGE | k.GIVEN)) or (i == first + 1 and _is_initial(doc, i))
    same_case = kind & doc.kinds[first] & (k.CAPITAL | k.LOWER)
    is_given = kind & k.GIVEN and (kind & k.NAME_LIKE or (kind & k.FREQUENT and doc.kinds[first] & k.STRANGE))
    return bool(i == first + 1 and same_case and is_given and doc.kinds[first] & (k.STRANGE | k.FREQUENT))


def _continues(doc: Document, first: int, i: int, cue: Cue) -> bool:
    kind, before = doc.kinds[i], doc.kinds[i - 1]
    if kind & k.LETTER:
        is_degree = doc.gaps[i + 1] == "." and doc.keys[i] + doc.keys[i + 1] in ("md", "do", "rn")
        return not is_degree and (
            _is_initial(doc, i) or (doc.keys[i] == "y" and doc.kinds[i + 1] & k.STRANGE > 0)
        )
    if kind & (k.DIGITS | k.TITLE) or (kind & k.CREDENTIAL and not kind & k.TITLE_CASE):
        return False
    if kind & k.PARTICLE and doc.kinds[i + 1] & (k.STRANGE | k.PARTICLE | k.FREQUENT):
        return True
    if kind & k.LOWER and doc.kinds[first] & k.CAPITAL and not doc.kinds[first] & k.LETTER:
        return bool(kind & k.NAME_LIKE and kind & k.FREQUENT)
    if kind & k.STRANGE:
        is_acronym = kind & k.UPPER and before & k.TITLE_CASE and len(doc.keys[i]) < 4
        return not is_acronym and not (kind & k.UNLISTED and not cue.strength and looks_clinical(doc.keys[i]))
    if doc.is_label(i) and not kind & k.FREQUENT:
        return False
    # A surname may be any word, but only where one is still wanted.
    is_wanted = before & (k.GIVEN | k.LETTER | k.PARTICLE) or doc.gaps[i] in ("-", "^")
    is_wanted = is_wanted or (i == first + 1 and (before & k.UNLISTED or cue.strength >= Strength.FIELD))
    is_wanted = is_wanted or (cue.strength == Strength.FIELD and kind & k.TITLE_CASE)
    if not is_wanted or kind & _NEVER:
        return False
    if kind & (k.FUNCTION | k.MONTH | k.HARMLESS):
        return bool(kind & k.TITLE_CASE and kind & k.LISTED_NAME and not kind & k.COMMON) or (
            bool(kind & k.FREQUENT) and (bool(kind & k.TITLE_CASE) or doc.ends_clause(i))
        )
    if kind & k.TITLE_CASE:
        if kind & (k.SERVICE | k.FACILITY_PART | k.EPONYM_HEAD):
            return bool(kind & k.FREQUENT or (cue.strength and kind & k.SURNAME))
        fills_field = cue.strength == Strength.FIELD and doc.ends_line(i)
        is_listed = kind & (k.LISTED_NAME | k.EPONYM | k.TOWN)
        return bool(is_listed or fills_field or (cue.strength and not kind & k.MEDICAL))
    if kind & k.UPPER and before & k.TITLE_CASE:
        return bool(kind & k.FREQUENT) and len(doc.keys[i]) > 3
    if not kind & k.ORDINARY:
        return True
    if kind & k.FREQUENT:
        return doc.ends_clause(i) or not in_phrase(doc, i)
    is_rare = kind & k.LISTED_NAME and not kind & (k.COMMON | k.MEDICAL | k.ABBREVIATION)
    could_be = kind & k.SURNAME or not kind & (k.COMMON | k.MEDICAL | k.ABBREVIATION | k.SERVICE)
    return bool(is_rare or (cue.strength >= Strength.FIELD and doc.ends_clause(i) and could_be))


def _judge(doc: Document, first: int, last: int, cue: Cue) -> Find | None:
    verdict = judge_name(doc, first, last, cue)
    if verdict is Verdict.NO:
        return None
    find = doc.find(first, last, cue.type, doubtful=verdict is Verdict.PERHAPS)
    # An initial keeps its full stop unless that also ends the sentence.
    gap = doc.gaps[last + 1]
    goes_on = gap[:2] in (".,", ".)", ".'", ".?", ".;") or (
        gap == ". " and doc.has(last + 1, k.LOWER) and doc.cased
    )
    return find._replace(end=find.end + 1) if doc.has(last, k.LETTER) and goes_on else find
