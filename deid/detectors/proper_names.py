"""Where an organisation's name begins and ends, and which of its words set it apart."""

from deid import kinds as k
from deid.detectors.places import listed_place, state_at
from deid.detectors.spelling import looks_clinical
from deid.document import Document, Find
from deid.lexicon import cues

LONGEST = 7
_ENDS_NAME = k.FUNCTION | k.TITLE | k.DIGITS | k.KIN | k.MONTH


def is_joined(doc: Document, i: int) -> bool:
    gap = doc.gaps[i]
    if gap in (". ", "."):
        return doc.keys[i - 1] in ("st", "mt", "med", "univ", "gen", "ft") or doc.has(i - 1, k.LETTER)
    return gap in (" ", "-", "'s ", "'S ", "' ", " & ") or (
        gap == ", " and doc.keys[i] in cues("legal_forms")
    )


def is_proper_noun(doc: Document, i: int) -> bool:
    """Whether a word names something, whatever its case."""
    if doc.has(i, _ENDS_NAME | k.SERVICE | k.HARMLESS | k.LETTER):
        return False
    if doc.has(i, k.UNLISTED):
        return not looks_clinical(doc.keys[i])
    is_seldom_a_word = doc.has(i, k.CAPITALISED) or not doc.has(i, k.ORDINARY)
    return doc.has(i, k.NAME_LIKE) or (doc.has(i, k.TOWN | k.EPONYM) and is_seldom_a_word)


def is_distinctive(doc: Document, i: int) -> bool:
    """Whether a word could tell one facility from another, as "Cardiology" and "outside" cannot."""
    key = doc.keys[i]
    if is_proper_noun(doc, i) or doc.has(i, k.SAINT):
        return True
    if doc.has(i, _ENDS_NAME | k.SERVICE | k.STAFF | k.FIELD | k.LETTER) or key in cues("plain_parts"):
        return False
    if doc.has(i, k.FACILITY | k.COMPANY):
        return key in ("memorial", "university")
    if doc.has(i, k.STATE_CODE) and doc.is_proper(i):
        return key not in ("ct", "ms", "mi", "md", "pa")
    if doc.has(i, k.FACILITY_PART | k.PLACE_START | k.LISTED_NAME):
        return True
    if doc.has(i, k.MEDICAL) or not doc.has(i, k.ENGLISH):
        return False
    return doc.has(i, k.TITLE_CASE) or not key.endswith(("ed", "ing", "ly", "ic", "ics", "ist"))


def read_back(doc: Document, head: int) -> int:
    """The first word of the name that a word like "Hospital" belongs to."""
    by_capitals = doc.is_cased(head) and (doc.has(head - 1, k.TITLE_CASE) or not doc.has(head, k.UPPER))
    first = head
    while head - first < LONGEST and first > 0 and is_joined(doc, first) and not doc.claimed[first - 1]:
        link = first - 2 if doc.keys[first - 1] == "the" else first - 1
        if _links(doc, link):
            first = link - 1
        elif _precedes(doc, first - 1, by_capitals=by_capitals):
            first -= 1
        else:
            break
    while first < head and not _can_lead(doc, first, by_capitals=by_capitals):
        first += 1
    return first - (doc.phrase(first - 1, first) == "our lady")


def _links(doc: Document, i: int) -> bool:
    """Whether this is the "and" or the "of" inside a name."""
    if i <= 0 or doc.gaps[i] != " " or doc.claimed[i - 1]:
        return False
    if doc.keys[i] == "of":
        return doc.keys[i - 1] in ("university", "lady", "sisters", "city")
    is_pair = doc.keys[i] == "and" and doc.has(i + 1, k.FACILITY_PART | k.SERVICE)
    return is_pair and is_proper_noun(doc, i - 1) and doc.is_proper(i - 1)


def _precedes(doc: Document, i: int, *, by_capitals: bool) -> bool:
    if doc.has(i, _ENDS_NAME):
        return False
    if by_capitals:
        return doc.has(i, k.CAPITAL) or (doc.has(i + 1, k.LOWER) and not doc.has(i, k.COMMON | k.STRANGE))
    is_part = doc.has(i, k.SERVICE | k.ORGANIZATION_HEAD | k.LETTER | k.CREDENTIAL | k.STREET)
    is_field = doc.keys[i].endswith(("logy", "pedic", "iatric", "iatry")) or doc.keys[i] == "elementary"
    return is_part or is_field or is_distinctive(doc, i) or doc.keys[i - 1] in ("at", "from")


def _can_lead(doc: Document, i: int, *, by_capitals: bool) -> bool:
    """A sentence's first word has a capital whatever it is, and in one case nothing marks the start."""
    if by_capitals and (not doc.opens_sentence(i) or doc.is_label(i - 1)):
        return doc.has(i, k.CAPITAL)
    if (place := listed_place(doc, i)) and place[0] > i:
        return True
    is_placed = doc.keys[i - 1] in ("at", "from") or (
        doc.keys[i - 1] == "to" and doc.keys[i - 2] in cues("care_verbs")
    )
    if is_placed:
        return is_distinctive(doc, i) or not doc.has(i, k.SERVICE | k.ORGANIZATION_HEAD | k.MEDICAL | k.FIELD)
    is_verb = doc.has(i, k.COMMON) and not doc.has(i, k.PLACE_START | k.FREQUENT | k.ORGANIZATION_HEAD)
    return is_distinctive(doc, i) and (not is_verb or doc.keys[i - 1] == "the")


def read_forward(doc: Document, first: int, *, to_clause_end: bool = False) -> int:
    """The last word of the name that starts here."""
    last = first
    while last - first < LONGEST and is_joined(doc, last + 1) and not doc.claimed[last + 1]:
        i = last + 1
        if i >= doc.count or doc.has(i, _ENDS_NAME | k.FIELD) or doc.is_label(i):
            break
        is_name = doc.has(i, k.ORGANIZATION_HEAD | k.UNLISTED) or is_proper_noun(doc, i)
        is_name = is_name or (
            (doc.gaps[i] == " & " or doc.has(i, k.STREET)) and doc.has(i, k.FREQUENT | k.STREET)
        )
        is_rest = to_clause_end and not doc.has(first, k.TITLE_CASE) and last - first < 3
        if not (doc.has(i, k.TITLE_CASE) or (doc.is_proper(i) and (is_name or is_rest))):
            break
        last = i
    return last


def with_town(doc: Document, first: int, last: int, type: str) -> Find:
    """A facility's name takes in the town that tells it from its namesakes."""
    town = last + 1 + (doc.keys[last + 1] == "in" and doc.gaps[last + 1] == " ")
    place = listed_place(doc, town) if doc.gaps[town] in (" ", ", ", "'s ", " - ") else None
    if place and doc.is_proper(town) and not doc.has(town, k.FUNCTION):
        is_person = doc.is_spaced(place[0] + 1) and doc.has(place[0] + 1, k.STRANGE)
        if (place[0] > town or is_proper_noun(doc, town)) and not is_person:
            last = place[0]
            last = state_at(doc, last + 1) or last
    elif "," in doc.gaps[last + 1] and not doc.has(last + 1, k.CREDENTIAL | k.FACILITY_PART | k.SERVICE):
        last = state_at(doc, last + 1) or last
    find = doc.find(first, last, type)
    return find._replace(end=find.end + 2) if doc.gaps[last + 1][:2] in ("'s", "'S") else find
