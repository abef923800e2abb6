"""Hospitals and other organisations whose names hold a word like "Hospital", "Health" or "Inc"."""

from collections.abc import Iterator

from deid import kinds as k
from deid.detectors.clinical import head_after, is_clinical_term
from deid.detectors.imaging import describes_images
from deid.detectors.places import listed_place
from deid.detectors.proper_names import (
    is_distinctive,
    is_joined,
    is_proper_noun,
    read_back,
    read_forward,
    with_town,
)
from deid.document import Document, Find
from deid.lexicon import cues

_PROFESSIONS = ("radiolog", "cardiolog", "rheumatolog", "obstetric", "surgeons", "physicians", "emergency")


def find_organizations(doc: Document) -> Iterator[Find]:
    for i in doc.positions("lady"):
        if doc.phrase(i - 1, i + 1) == "our lady of":
            name = min(i + 2 + (doc.keys[i + 2] == "the"), doc.count - 1)
            yield with_town(doc, i - 1, read_forward(doc, name), "HOSPITAL")
    for i in doc.having(k.ORGANIZATION_HEAD):
        if not doc.claimed[i] and (find := _around_head(doc, i)):
            yield find


def _around_head(doc: Document, head: int) -> Find | None:
    last = head
    while last - head < 4 and _continues_head(doc, last + 1):
        last += 1
    is_incorporated = doc.keys[last] in cues("legal_forms")
    is_firm = is_incorporated or any(doc.has(i, k.FACILITY) for i in range(head, last + 1))
    first = read_back(doc, head)
    if first >= head - 1 and _is_short_name(doc, head):
        return with_town(doc, head - 1, last, "HOSPITAL")
    end = (_of_phrase(doc, last) if is_firm or doc.has(last, k.COMPANY) else None) or last
    if (
        first == end
        or _is_equipment(doc, first, last, is_firm=is_firm)
        or _is_something_else(doc, first, head, last, is_firm=is_firm)
    ):
        return None
    if is_incorporated:
        is_name = doc.is_proper(first)
    else:
        is_name = (
            _is_facility(doc, first, head, end) if is_firm else _is_loosely_headed(doc, first, head, end)
        )
    return (
        with_town(doc, first, end, "ORGANIZATION" if doc.has(last, k.COMPANY) else "HOSPITAL")
        if is_name
        else None
    )


def _continues_head(doc: Document, i: int) -> bool:
    is_head = doc.has(i, k.FACILITY) or (doc.has(i, k.ORGANIZATION_HEAD) and doc.is_proper(i))
    return is_head and is_joined(doc, i) and not doc.claimed[i]


def _is_placed(doc: Document, first: int) -> bool:
    opening = first - 1 if doc.keys[first - 1] in ("the", "our") else first
    is_inside = doc.keys[opening - 1] == "in" and opening == first and doc.has(first + 1, k.FACILITY)
    return is_inside or doc.keys[opening - 1] in ("at", "to", "from", "visited") or "@" in doc.gaps[opening]


def _is_short_name(doc: Document, head: int) -> bool:
    """Takes "admitted to Harbor General", whatever the first word is."""
    is_last = doc.ends_clause(head) or doc.has(head + 1, k.FUNCTION | k.FACILITY)
    is_ending = doc.keys[head] in cues("short_name_endings") and doc.is_proper(head) and doc.is_spaced(head)
    return is_ending and is_last and _is_placed(doc, head - 1) and not doc.has(head - 1, k.FUNCTION)


def _is_something_else(doc: Document, first: int, head: int, last: int, *, is_firm: bool) -> bool:
    follows_title = doc.has(first - 1, k.TITLE) and doc.gaps[first] in (" ", ". ")
    is_owned = (
        doc.gaps[head].startswith("'") and not doc.has(head, k.TITLE_CASE) and doc.has(first - 1, k.LETTER)
    )
    if doc.keys[last + 1] == "of" and doc.keys[last + 2].startswith(_PROFESSIONS):
        return True  # a college that issues guidelines
    if follows_title or is_owned:
        return True  # "Dr. Okoye's clinic" holds a person's name
    if is_firm:
        return doc.keys[last + 1] in ("course", "stay", "day") and doc.is_spaced(last + 1)
    is_department = doc.keys[first] == "general" and doc.keys[last] in cues("plain_parts")
    if (
        is_department
        or doc.is_label(last)
        or (doc.keys[last] == "county" and doc.keys[first - 1] in ("in", "of"))
    ):
        return True
    return head_after(doc, last) is not None and is_clinical_term(doc, first, last)


def _is_equipment(doc: Document, first: int, last: int, *, is_firm: bool) -> bool:
    """Whether this is a maker, a method or a part of the body: "Acme Medical Systems", "sphenoid wing"."""
    is_site = doc.keys[first - 1] in ("at", "from", "in") and not doc.has(first, k.MEDICAL)
    is_hospital = is_firm and doc.keys[last] not in ("center", "centre", "healthcare", *cues("legal_forms"))
    return not (is_site or is_hospital) and not doc.ends_line(last) and describes_images(doc, first, last)


def _is_facility(doc: Document, first: int, head: int, last: int) -> bool:
    """Takes "Valley Hospital", but not "outside hospital" or "Neurology Clinic"."""
    words = [i for i in range(first, last + 1) if doc.is_proper(i)]
    if any(is_proper_noun(doc, i) for i in words):
        return True
    distinctive = [i for i in words if is_distinctive(doc, i)]
    if not distinctive:
        return False
    is_titled = doc.has(first, k.CAPITAL) and doc.has(head, k.TITLE_CASE)
    is_heading = doc.has(head, k.UPPER) and doc.opens_sentence(first)
    return is_titled or is_heading or _is_placed(doc, first) or len(distinctive) > 1


def _is_loosely_headed(doc: Document, first: int, head: int, last: int) -> bool:
    """Words like "Health" and "Group" are everywhere, so the rest of the name must carry it."""
    words = range(first, last + 1)
    is_titled = doc.has(first, k.CAPITAL) and doc.has(head, k.TITLE_CASE)
    is_placed = _is_placed(doc, first)
    if is_titled and first < head and doc.keys[last] in cues("short_name_endings") and doc.ends_clause(last):
        return doc.has(first, k.SCENERY | k.STRANGE | k.TOWN)
    if any(is_proper_noun(doc, i) and doc.is_proper(i) for i in words):
        if doc.gaps[head].startswith("'"):
            return doc.has(first, k.SAINT)
        is_person = doc.has(first, k.GIVEN) and doc.has(head, k.FREQUENT) and head == last and not is_placed
        place = listed_place(doc, first)
        is_local = place is not None and not doc.has(first, k.FREQUENT) and doc.keys[first - 1] == "our"
        return (is_titled or is_placed or is_local) and not is_person
    if not any(is_distinctive(doc, i) for i in words[:-1]):
        return False
    if is_titled:
        return (
            is_placed or last > head or doc.has(last, k.COMPANY) or doc.keys[last] in ("group", "associates")
        )
    is_ending = doc.keys[last] in cues("short_name_endings") or doc.keys[last] in ("health", "med", "medical")
    is_named = all(doc.has(i, k.PLACE_START | k.STATE_CODE | k.ORGANIZATION_HEAD) for i in words)
    is_firm = is_ending or last > head or doc.has(last, k.COMPANY)
    return is_placed and not doc.is_cased(head) and is_named and is_firm


def _of_phrase(doc: Document, head: int) -> int | None:
    """The last word of "... of the Lakes" or "... for Sick Children"."""
    if doc.keys[head + 1] not in ("of", "for") or doc.gaps[head + 1] != " ":
        return None
    first = head + 2 + (doc.keys[head + 2] == "the")
    if doc.gaps[first] != " " or first >= doc.count or doc.claimed[first]:
        return None
    is_titled = (
        doc.has(head, k.TITLE_CASE) and doc.has(first, k.TITLE_CASE) and not doc.has(first, k.TITLE | k.MONTH)
    )
    if doc.keys[head + 1] == "for":
        is_name = is_titled and not doc.has(head - 1, k.CAPITAL) and doc.has(first + 1, k.TITLE_CASE)
        return read_forward(doc, first) if is_name else None
    if place := listed_place(doc, first):
        return read_forward(doc, place[0])
    return read_forward(doc, first) if is_titled or is_proper_noun(doc, first) else None
