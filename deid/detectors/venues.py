"""Care homes, hospitals and businesses named by everyday words: "from shady pines", "sent to mercy"."""

import re
from collections.abc import Iterator
from functools import cache

from deid import kinds as k
from deid.detectors.clinical import is_clinical_term
from deid.detectors.imaging import describes_images
from deid.detectors.places import listed_place
from deid.detectors.proper_names import is_joined, is_proper_noun, with_town
from deid.document import Document, Find
from deid.lexicon import cues

_LONGEST = 5
_NEVER = k.FUNCTION | k.DIGITS | k.KIN | k.STAFF | k.TITLE | k.MONTH
_HEAD = k.RESIDENCE | k.ORGANIZATION_HEAD
_PART = _HEAD | k.SCENERY | k.STREET | k.STRANGE | k.TITLE_CASE
_TOWN_ENDING = re.compile(
    r"...(?:ville|town|ton|burgh?|bury|boro|borough|field|wood|brook|dale|ford|port|view|crest|mont|haven|land)$"
)
_LEADS = frozenset({"w", "with", "called", "by"})
_FILLERS = frozenset({"assisted", "senior", "mobile", "trailer", "skilled", "memory", "urgent", "family"})


def find_venues(doc: Document) -> Iterator[Find]:
    leads = [i for i in doc.having(k.PLACING | k.CUE) if doc.kinds[i] & k.PLACING or doc.keys[i] in _LEADS]
    if "@" in doc.text:
        leads += [i - 1 for i, gap in enumerate(doc.gaps) if gap in (" @ ", " @")]
    for lead in leads:
        first = lead + 1 + (doc.keys[lead + 1] in ("the", "a"))
        if doc.has(first, _NEVER) or doc.claimed[first] or doc.gaps[first].strip() not in ("", "@", "/"):
            continue
        if find := _programme(doc, lead, first):
            yield find
            continue
        if _is_prose(doc, first):
            continue
        find = _chain(doc, first) or _named(doc, lead, first) or _hospital(doc, lead, first)
        find = find or _plural(doc, lead, first)
        if find := find or _practice(doc, lead, first) or _town(doc, lead, first) or _bare(doc, lead, first):
            yield find
    for i in doc.having(k.SCENERY | k.STRANGE | k.TOWN):
        if doc.claimed[i]:
            continue
        if find := _headed(doc, i) or _scenic_pair(doc, i) or _brand(doc, i):
            yield find
        elif doc.keys[i + 1] in cues("agencies") and _names_agency(doc, i):
            yield doc.find(i, i, "ORGANIZATION")


def _bare(doc: Document, lead: int, first: int) -> Find | None:
    """Everyday words where only a name can stand, in text of one case: "works at big sky tire"."""
    verb = doc.keys[lead - 1]
    is_led = verb in cues("work_verbs") or verb in cues("home_verbs") or verb in cues("visit_verbs")
    is_led = is_led or (doc.has(lead - 1, k.GIVEN | k.STRANGE) and doc.has(lead - 2, k.CUE))
    if (
        doc.is_cased(first)
        or lead + 1 < first
        or not (doc.keys[lead] == "attends" or (doc.keys[lead] == "at" and is_led))
    ):
        return None
    last = first
    while doc.gaps[last + 1] == " " and not doc.has(last + 1, _NEVER | k.CUE) and not doc.claimed[last + 1]:
        last += 1
        if last - first > 3:
            return None
    words = range(first, last + 1)
    if doc.has(first, k.SERVICE) and doc.keys[first] != "new":
        return None
    is_plain = any(
        doc.has(i, k.TECHNICAL | k.UNIT | k.LETTER | k.NUMBER_WORD)
        or doc.keys[i] in cues("common_places")
        or doc.keys[i].endswith(("ed", "ing", "ly"))
        for i in words
    )
    if (
        first == last
        or is_plain
        or doc.has(first, k.FIELD | k.CUE)
        or doc.keys[first] in cues("kinds_of_place")
    ):
        return None
    return with_town(doc, first, last, "ORGANIZATION")


def _programme(doc: Document, lead: int, first: int) -> Find | None:
    """Any two words that name a home or a programme: "at fresh start rehab", "resident of golden years"."""
    head = first + 2
    is_headed = doc.keys[head] in cues("programmes") and doc.gaps[head] == " "
    if not (is_headed or doc.phrase(lead - 1, lead) == "resident of"):
        return None
    if doc.is_cased(first) or lead + 1 < first or doc.gaps[first + 1] != " " or doc.claimed[first + 1]:
        return None
    is_plain = any(
        doc.has(i, _NEVER | k.TECHNICAL | k.CUE | k.FIELD | k.LETTER | k.NUMBER_WORD | _HEAD)
        or doc.has(first, k.UNIT)
        or (doc.has(i, k.SERVICE) and doc.keys[i] != "new")
        or doc.keys[i] in cues("kinds_of_care")
        or doc.keys[i] in cues("kinds_of_place")
        or doc.keys[i].endswith(("ed", "ing", "ly", "al", "ic"))
        for i in (first, first + 1)
    )
    is_named = _is_placed(doc, lead) if is_headed else doc.has(first, k.SCENERY)
    if is_plain or not is_named:
        return None
    return with_town(doc, first, head if is_headed else first + 1, "ORGANIZATION")


def _plural(doc: Document, lead: int, first: int) -> Find | None:
    """A care home named after its trees: "from the willows"."""
    is_name = doc.keys[first] in cues("homes_in_the_plural") and doc.keys[first - 1] == "the"
    is_alone = doc.ends_clause(first) or doc.has(first + 1, k.FUNCTION)
    if is_name and is_alone and doc.is_proper(first) and _is_placed(doc, lead):
        return doc.find(first, first, "ORGANIZATION")
    return None


def _scenic_pair(doc: Document, first: int) -> Find | None:
    """Two words of scenery before a word for a care home or its staff: "cedar ridge staff"."""
    last, after = first + 1, first + 2
    is_home = doc.keys[after] in cues("programmes") or doc.keys[after] in cues("of_a_home")
    if not (is_home and doc.has(first, k.SCENERY)) or doc.gaps[last] + doc.gaps[after] != "  ":
        return None
    is_plain = doc.keys[first] in cues("plain_scenery") or doc.has(first, k.SERVICE)
    is_name = doc.has(last, k.SCENERY | k.RESIDENCE) or doc.keys[last] in ("bend", "days", "years", "waters")
    if is_plain or not is_name or doc.claimed[last] or not doc.is_proper(first):
        return None
    return doc.find(first, after if doc.keys[after] in cues("programmes") else last, "ORGANIZATION")


def _brand(doc: Document, i: int) -> Find | None:
    """A chain whose name is no word needs no preposition before it."""
    is_word = doc.has(i, k.ORDINARY | k.ABBREVIATION | k.LISTED_NAME | k.EPONYM | k.TOWN)
    if doc.keys[i] not in cues("chains") or is_word or len(doc.keys[i]) < 5:
        return None
    return with_town(doc, i, i, "ORGANIZATION")


def _is_prose(doc: Document, first: int) -> bool:
    """A quick look that spares most prepositions in tidy text all the rules below."""
    kinds = doc.kinds[first] | doc.kinds[first + 1]
    is_marked = kinds & (k.PROPER | k.SCENERY | k.STRANGE | k.TOWN) or doc.keys[first] in _chains()
    return not is_marked and cues("practices").isdisjoint(doc.keys[first + 1 : first + 3])


def _headed(doc: Document, first: int) -> Find | None:
    """A name such as "sunshine peds" or "willow manor" needs no preposition before it."""
    head = first + 1
    is_scenic = doc.has(first, k.SCENERY)
    is_care = doc.has(head, k.FACILITY) or doc.keys[head] in cues("practices") or doc.keys[head] == "peds"
    is_care = is_care and is_scenic
    if (
        not (is_care or doc.keys[head] in cues("sure_residences"))
        or doc.gaps[head] != " "
        or doc.claimed[head]
    ):
        return None
    is_word = doc.keys[first] in cues("plain_scenery") or doc.has(first, k.GIVEN | k.MEDICAL | k.SERVICE)
    is_word = is_word or not (is_scenic or (is_proper_noun(doc, first) and not doc.has(head, k.FREQUENT)))
    if (
        is_word
        or doc.has(first, k.EPONYM)
        or doc.has(head, k.EPONYM_HEAD)
        or not doc.is_proper(head)
        or listed_place(doc, first)
    ):
        return None
    return with_town(doc, first, head, "HOSPITAL" if is_care else "ORGANIZATION")


def _names_agency(doc: Document, i: int) -> bool:
    is_name = is_proper_noun(doc, i) and len(doc.keys[i]) > 3 and not doc.has(i, k.FREQUENT)
    return is_name and doc.gaps[i + 1] == " "


def _town(doc: Document, lead: int, first: int) -> Find | None:
    """A town that no list has, known by its first word or its ending: "from east pellam", "in dunbrook"."""
    last = first + (doc.keys[first] in cues("place_openers") and doc.gaps[first + 1] == " ")
    if doc.keys[lead] not in ("in", "from", "near", "outside") or lead + 1 < first or doc.claimed[last]:
        return None
    if not doc.has(last, k.STRANGE) or listed_place(doc, first) or describes_images(doc, first, last):
        return None
    is_town = doc.has(last, k.UNLISTED) and _TOWN_ENDING.search(doc.keys[last])
    return (
        doc.find(first, last, "ADDRESS") if is_town or (first < last and is_proper_noun(doc, last)) else None
    )


@cache
def _chains() -> dict[str, int]:
    """The number of words in the longest chain's name that starts with each word."""
    names = sorted((name.split("_") for name in cues("chains")), key=len)
    return {opening: len(name) for name in names for opening in (name[0], name[0].removesuffix("s"))}


def _chain(doc: Document, first: int) -> Find | None:
    for last in reversed(range(first, first + _chains().get(doc.keys[first], 0))):
        name = "_".join(doc.keys[first : last + 1])
        if name in cues("chains") or f"{name}s" in cues("chains"):
            return doc.find(first, last, "ORGANIZATION")
    return None


def _is_placed(doc: Document, lead: int) -> bool:
    if doc.keys[lead] in ("at", "from", "attends", "outside", "behind", "near") or "@" in doc.gaps[lead + 1]:
        return True
    if doc.keys[lead] == "in" and doc.claimed[lead - 1]:
        return True
    verb = doc.keys[lead - 1]
    is_sent = verb in cues("care_verbs") or verb in cues("place_verbs") or verb in cues("home_verbs")
    return is_sent and doc.keys[lead] != "on"


def _hospital(doc: Document, lead: int, first: int) -> Find | None:
    if doc.keys[first] not in cues("hospital_names") or lead + 1 < first:
        return None
    is_source = doc.keys[first + 1] in cues("of_a_hospital") and doc.gaps[first + 1] == " "
    if is_source and doc.keys[first] not in cues("plain_scenery") and doc.is_proper(first):
        return doc.find(first, first, "HOSPITAL")
    if not _is_placed(doc, lead):
        return None
    if doc.keys[first + 1] in ("north", "south", "east", "west", "main", "downtown") and doc.is_spaced(
        first + 1
    ):
        return doc.find(first, first + 1, "HOSPITAL")
    after = first + 1
    if doc.keys[after] == "of" and is_proper_noun(doc, after + 1):
        return with_town(doc, first, after + 1, "HOSPITAL")
    is_alone = (
        doc.ends_clause(first) or doc.has(after, k.FUNCTION | k.DIGITS) or doc.keys[after] in ("ed", "er")
    )
    is_name = is_alone and not (
        doc.keys[first] in ("general", "regional") and doc.keys[after] in ("and", "or")
    )
    return with_town(doc, first, first, "HOSPITAL") if is_name and doc.is_proper(first) else None


def _practice(doc: Document, lead: int, first: int) -> Find | None:
    """Takes "at bluegrass cardiology", but not "at pediatric cardiology"."""
    last = first + 1 + (doc.keys[first + 1] not in cues("practices"))
    is_led = doc.keys[lead] in ("at", "from", "w", "with", "to")
    if doc.keys[last] not in cues("practices") or not is_led or lead + 1 < first:
        return None
    is_plain = k.SERVICE | k.TECHNICAL | k.ABBREVIATION | k.CUE | k.FIELD | k.DIGITS
    is_scenic = doc.has(first, k.SCENERY) or doc.has(last - 1, k.SCENERY)
    is_odd = doc.keys[lead] == "at" and (doc.has(first, k.TITLE_CASE) or not doc.has(first, k.COMMON))
    if not (is_scenic or is_odd) or doc.keys[first] in cues("kinds_of_place") - {"little"}:
        return None
    is_whole = all(doc.gaps[i] == " " and not doc.claimed[i] for i in range(first + 1, last + 1))
    is_name = is_whole and not doc.has(first, is_plain) and not doc.has(last - 1, k.FUNCTION)
    return with_town(doc, first, last, "HOSPITAL") if is_name else None


def _named(doc: Document, lead: int, first: int) -> Find | None:
    last = first
    while last - first < _LONGEST and _goes_on(doc, first, last + 1):
        last += 1
    if last == first:
        return None
    end = last
    while last > first and not doc.has(last, _HEAD | k.SCENERY):
        last -= 1
    is_cut = last < end and doc.has(last + 1, k.TITLE_CASE)
    if last == first or is_cut or not any(_is_distinctive(doc, first, i, last) for i in range(first, last)):
        return None
    is_placed = _is_placed(doc, lead)
    stands_out = doc.has(first, k.SCENERY) or (doc.has(last, k.TITLE_CASE) and is_proper_noun(doc, first))
    if not is_placed and not (stands_out and doc.has(last, k.RESIDENCE)):
        return None
    is_person = doc.kinds[first] & (k.GIVEN | k.SCENERY) == k.GIVEN and doc.has(last, k.FREQUENT)
    is_town = (place := listed_place(doc, first)) is not None and place[0] >= last
    is_landmark = doc.has(first, k.EPONYM) and doc.has(last, k.EPONYM_HEAD)
    if (
        is_person
        or is_town
        or is_landmark
        or is_clinical_term(doc, first, last)
        or describes_images(doc, first, last)
    ):
        return None
    is_care = doc.has(last, k.FACILITY | k.FACILITY_PART) or doc.keys[lead - 1] in cues("care_verbs")
    return with_town(doc, first, last, "HOSPITAL" if is_care else "ORGANIZATION")


def _goes_on(doc: Document, first: int, i: int) -> bool:
    if doc.has(first, k.TITLE_CASE) and not doc.has(i, k.CAPITAL):
        return False
    is_headed = doc.keys[i + 1] in cues("sure_residences") or doc.has(i + 1, k.FACILITY)
    is_headed = is_headed or (doc.has(first, k.SCENERY) and doc.has(i + 1, k.RESIDENCE))
    is_inside = i == first + 1 and is_headed and not doc.has(i, k.CUE | k.TECHNICAL)
    is_part = doc.has(i, _PART) or doc.keys[i] in _FILLERS or is_inside
    return is_part and is_joined(doc, i) and not doc.claimed[i] and not doc.has(i, _NEVER)


def _is_distinctive(doc: Document, first: int, i: int, last: int) -> bool:
    """Whether word i could tell one home or shop from another, as the "group" of "group home" cannot."""
    key = doc.keys[i]
    if key in cues("plain_scenery"):
        return doc.has(i + 1, k.SCENERY) and doc.keys[i + 1] not in cues("plain_scenery")
    if doc.has(i, k.SCENERY) or key in cues("hospital_names"):
        return i == first or not doc.has(first, k.SERVICE) or doc.has(first, k.TITLE_CASE)
    if is_proper_noun(doc, i):
        return i == first and (doc.is_proper(i) or doc.has(i, k.NAME_LIKE | k.TOWN))
    is_kind = doc.has(first, k.SERVICE) or doc.keys[first] in cues("kinds_of_place") - {"big", "little"}
    if doc.keys[last] in cues("sure_residences") and not doc.is_cased(i) and not is_kind:
        is_plain = doc.has(i, k.SERVICE | k.FIELD | k.CUE | k.TECHNICAL | k.ABBREVIATION | k.LETTER | _HEAD)
        is_plain = is_plain or key.endswith(("ing", "ed")) or key in cues("kinds_of_place")
        is_anatomy = (doc.has(last, k.EPONYM_HEAD) or doc.keys[last] == "place") and doc.has(
            i, k.COMMON | k.MEDICAL
        )  # "iliac crest"
        return not (is_plain or is_anatomy)
    is_plain = (
        doc.has(i, k.SERVICE | k.FIELD | k.CUE | _HEAD) or doc.kinds[i] & (k.MEDICAL | k.COMMON) == k.MEDICAL
    )
    return doc.has(i, k.TITLE_CASE) and doc.has(last, k.TITLE_CASE) and not is_plain
