"""Organisations known by their setting alone: "St. Anne's", "transferred to UCSD", "Employer: Acme"."""

from collections.abc import Iterator

from deid import kinds as k
from deid.detectors.clinical import is_clinical_term
from deid.detectors.imaging import describes_images
from deid.detectors.places import listed_place
from deid.detectors.proper_names import is_distinctive, is_joined, is_proper_noun, read_forward, with_town
from deid.detectors.roles import Strength, cue_before
from deid.document import Document, Find
from deid.lexicon import cues, lexicon

_NEVER = k.FUNCTION | k.TITLE | k.DIGITS | k.FIELD | k.MONTH | k.HARMLESS | k.KIN | k.STAFF


def find_affiliations(doc: Document) -> Iterator[Find]:
    for i in doc.having(k.SAINT | k.STRANGE | k.TOWN | k.PROPER):
        if doc.kinds[i] & _NEVER or doc.claimed[i]:
            continue
        if doc.gaps[i] == " " and not (doc.kinds[i] | doc.kinds[i - 1] | doc.kinds[i - 2]) & (
            k.SAINT | k.LEAD_IN
        ):
            continue
        if doc.kinds[i] & k.SAINT and _is_saints(doc, i):
            yield with_town(doc, i, read_forward(doc, i + 1), "HOSPITAL")
        elif setting := _setting(doc, i):
            type, is_sure = setting
            if _can_open(doc, i, is_sure=is_sure):
                last = read_forward(doc, i, to_clause_end=is_sure)
                if not _is_something_else(doc, i, last):
                    yield with_town(doc, i, last, type)


def _is_saints(doc: Document, i: int) -> bool:
    name = i + 1
    is_usual = doc.has(name, k.GIVEN) and doc.has(name, k.FREQUENT) and not doc.has(name, k.FUNCTION)
    is_possessive = lexicon().kinds.get(doc.keys[name].removesuffix("s"), 0) & k.GIVEN  # "st marks"
    is_usual = is_usual or bool(
        is_possessive
        and doc.keys[name].endswith("s")
        and doc.has(i - 1, k.PLACING)
        and not doc.has(name, k.FUNCTION)
    )
    if not (is_usual or is_proper_noun(doc, name)) or not (is_joined(doc, name) and doc.is_proper(name)):
        return False
    is_surname = doc.has(i - 1, k.TITLE | k.NAME_LIKE) and doc.gaps[i] in (" ", ". ")
    return not (is_surname or doc.claimed[name] or is_clinical_term(doc, i, name))


def _setting(doc: Document, i: int) -> tuple[str, bool] | None:
    """What the words before say stands here, and whether surely."""
    gap, before = doc.gaps[i], doc.keys[i - 1]
    if gap == " ":
        lead = i - 2 if before == "the" else i - 1
        return (
            _after_preposition(doc, lead, has_article=before == "the") if doc.has(lead, k.LEAD_IN) else None
        )
    if gap == " (" and before in ("employer", "school", "workplace"):
        return "ORGANIZATION", True
    if gap.strip(" \t") == ":":
        if before in cues("company_labels"):
            return "ORGANIZATION", before == "employer" or doc.has(i, k.STRANGE | k.TOWN)
        return ("HOSPITAL", before != "site") if before in cues("facility_labels") else None
    if gap == ", " and doc.has(i, k.TITLE_CASE) and _follows_doctor(doc, i - 1):
        return "ORGANIZATION", False
    return ("HOSPITAL", False) if gap == " @ " else None


def _after_preposition(doc: Document, lead: int, *, has_article: bool) -> tuple[str, bool] | None:
    preposition, verb = doc.keys[lead], doc.keys[lead - 1]
    if preposition in ("at", "for", "by") and verb in cues("work_verbs"):
        return "ORGANIZATION", not has_article and (preposition == "at" or doc.is_cased(lead))
    if preposition in ("to", "from") and verb in cues("care_verbs"):
        return "HOSPITAL", False
    if preposition == "attends":
        return "ORGANIZATION", False
    if preposition not in ("at", "visited") or has_article:
        return None
    is_examined = verb in cues("exam_words") or doc.claimed[lead - 1] or doc.gaps[lead] != " "
    is_anatomy = not is_examined and describes_images(doc, lead, lead + 1)
    return None if is_anatomy else ("HOSPITAL", False)


def _follows_doctor(doc: Document, last: int) -> bool:
    """Whether a doctor's name ends here, and then more than one capitalised word closes the line."""
    is_named = any(cue_before(doc, i).strength == Strength.TITLE for i in (last, last - 1) if i > 0)
    end = read_forward(doc, last + 1)
    is_person = doc.has(last + 1, k.GIVEN) and doc.has(last + 1, k.NAME_LIKE)
    return is_named and not is_person and (end > last + 1 or doc.has(end, k.UNLISTED)) and doc.ends_line(end)


def _can_open(doc: Document, i: int, *, is_sure: bool) -> bool:
    if is_proper_noun(doc, i):
        return doc.is_proper(i) and len(doc.keys[i]) > 2 and not doc.gaps[i + 1].startswith(("/", "+"))
    if doc.is_spaced(i + 1) and doc.is_proper(i) and doc.is_proper(i + 1) and is_proper_noun(doc, i + 1):
        return doc.has(i, k.TITLE_CASE | k.PLACE_START | k.CREDENTIAL) or not doc.has(i, k.MEDICAL)
    if is_sure:
        return is_distinctive(doc, i) and (doc.has(i, k.TITLE_CASE) or doc.is_label(i - 1))
    if not doc.has(i, k.TITLE_CASE) or doc.has(i, k.SERVICE | k.ORGANIZATION_HEAD):
        return False
    if doc.has(i + 1, k.TITLE_CASE) and doc.is_spaced(i + 1):
        return is_distinctive(doc, i) or not doc.has(
            i + 1, k.SERVICE | k.FIELD | k.EPONYM_HEAD | k.FACILITY_PART
        )
    is_department = doc.has(i, k.ABBREVIATION) or doc.keys[i].endswith(("y", "ics", "o"))
    is_sent = doc.keys[i - 2] in cues("care_verbs") and not is_department
    return doc.has(i - 1, k.LOWER) and (is_sent or (is_distinctive(doc, i) and not doc.has(i, k.MEDICAL)))


def _is_something_else(doc: Document, first: int, last: int) -> bool:
    place = listed_place(doc, first)
    if place and place[0] >= last:
        return not (doc.keys[first - 1] == "at" or doc.is_label(first - 1))
    is_alone = first == last or doc.has(first + 1, k.EPONYM_HEAD)
    is_eponym = is_alone and doc.has(first, k.EPONYM) and not doc.has(first, k.FREQUENT)
    is_doctor = doc.has(last + 1, k.CREDENTIAL) and doc.gaps[last + 1] in (" ", ", ")
    is_unit = doc.keys[last] in ("team", "service", "floor", "unit", "track", "suite", "room", "area")
    return is_eponym or is_doctor or is_unit or is_clinical_term(doc, first, last)
