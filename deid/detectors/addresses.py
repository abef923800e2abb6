"""Street addresses, post boxes and postal codes."""

import re
from collections.abc import Iterator

from deid import kinds as k
from deid.detectors.places import ZIP, listed_place, proper_run, with_state
from deid.detectors.proper_names import is_joined
from deid.document import Document, Find
from deid.lexicon import cues
from deid.views import MASK

_POSTCODE = re.compile(r"(?:[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b", re.I)
_BOX = re.compile(r"(?:p\.? ?o\.?|post office|(?:psc|unit|rr|hc) \d{1,5},?) box #?\d{1,6}", re.IGNORECASE)
_DWELLING = re.compile(
    r"\.?,?\s{1,3}(?:(?:apt|apartment|suite|ste|unit|flat|floor|bldg|lot)\.? ?#?|#)"
    r"(?:[a-z]?-?\d{1,5}[a-z]?|[a-z])\b",
    re.IGNORECASE,
)
_HOUSE = re.compile(r"\d{1,6}[a-z]?")
_STREET_ENDING = re.compile(r"(?:strasse|straat|gasse|weg|laan|gatan?|gade|vej|veien|vagen|katu|platz)$")
_COMPASS = frozenset({"n", "s", "e", "w", "ne", "nw", "se", "sw"})
_NEXT_PART = re.compile(r"\.?,?\s{0,9}")


def find_addresses(doc: Document) -> Iterator[Find]:
    for i in doc.having(k.STREET | k.DIGITS):
        if not doc.claimed[i] and not (doc.kinds[i] & k.DIGITS and doc.is_quantity(i)):
            yield from _around_street(doc, i) if doc.has(i, k.STREET) else _around_number(doc, i)
    if cues("address_labels").isdisjoint(doc.keys):
        return
    for i, key in enumerate(doc.keys):
        if key in cues("address_labels") and doc.is_label(i) and doc.keys[i - 1] not in ("email", "ip", "to"):
            yield from _to_end_of_field(doc, i + 1)


def is_house_number(doc: Document, i: int) -> bool:
    is_free = not doc.claimed[i] and doc.gaps[i] not in ("/", ".", ":")
    return is_free and doc.gaps[i + 1] in (" ", ", ") and bool(_HOUSE.fullmatch(doc.keys[i]))


def _around_street(doc: Document, suffix: int) -> Iterator[Find]:
    first = suffix
    while suffix - first < 4 and first > 0 and _in_street_name(doc, first - 1, suffix):
        first -= 1
    if first == suffix:
        return
    if is_house_number(doc, first - 1):
        if _is_numbered_street(doc, first, suffix):
            yield from with_rest(doc, first - 1, suffix)
    elif _is_bare_street(doc, suffix):
        while first < suffix - 1 and (not doc.has(first, k.TITLE_CASE) or doc.opens_sentence(first)):
            first += 1
        yield from with_rest(doc, first, suffix)


def _in_street_name(doc: Document, i: int, suffix: int) -> bool:
    gap = doc.gaps[i + 1]
    if doc.claimed[i] or not (gap in (" ", "-", "'s ") or (gap == ". " and len(doc.keys[i]) < 3)):
        return False
    if doc.has(i, k.DIGITS):
        return doc.keys[i].endswith(("st", "nd", "rd", "th"))
    is_word = not doc.has(i, k.FUNCTION | k.UNIT) and (doc.is_proper(i) or not doc.is_proper(suffix))
    return is_word or doc.keys[i] in _COMPASS


def _is_numbered_street(doc: Document, first: int, suffix: int) -> bool:
    """Takes "12 Alder Ct", but not "12 lead ST elevation" or "2 head CT"."""
    key, name = doc.keys[suffix], range(first, suffix)
    if key in cues("plain_streets"):
        return True
    if key in ("dr", "st") and doc.gaps[suffix + 1] in (" ", ". ") and doc.has(suffix + 1, k.STRANGE):
        return listed_place(doc, suffix + 1) is not None and doc.keys[first - 2] == "at"
    if doc.has(suffix, k.TITLE_CASE):
        return all(doc.has(i, k.CAPITAL | k.DIGITS) for i in name)
    if not doc.is_proper(suffix):
        return False
    is_named = all(doc.has(i, k.STRANGE | k.PLACE_START | k.DIGITS | k.LETTER) for i in name)
    is_followed = doc.gaps[suffix + 1].startswith((",", ".,")) and listed_place(doc, suffix + 1) is not None
    is_last = doc.ends_clause(suffix) or doc.has(suffix + 1, k.FUNCTION)
    is_clinical = key in ("ct", "loop", "point") and doc.has(suffix - 1, k.MEDICAL | k.EPONYM)
    has_dwelling = _DWELLING.match(doc.text, doc.ends[suffix]) is not None
    return is_followed or has_dwelling or (is_named and is_last and not is_clinical)


def _is_bare_street(doc: Document, suffix: int) -> bool:
    key, name = doc.keys[suffix], suffix - 1
    is_person = key == "lane" and doc.has(name, k.GIVEN)
    if (
        is_person
        or (doc.has(suffix + 1, k.FACILITY | k.RESIDENCE) and is_joined(doc, suffix + 1))
        or not doc.is_proper(suffix)
    ):
        return False
    is_placed = doc.keys[name - 1] in ("on", "at", "from", "off")
    if key in cues("plain_streets"):
        return is_placed or doc.has(name, k.STRANGE | k.TITLE_CASE | k.DIGITS)
    is_titled = doc.has(name, k.TITLE_CASE) and doc.has(suffix, k.TITLE_CASE)
    return is_placed and is_titled and key in ("st", "rd", "drive", "highway", "hwy")


def with_rest(doc: Document, first: int, last: int) -> Iterator[Find]:
    """A street, with its compass point and dwelling, and then its town."""
    for _ in range(2):
        is_part = doc.keys[last + 1] in _COMPASS or doc.has(last + 1, k.STREET)
        if doc.keys[last + 1] == "w" and doc.gaps[last + 2] in (" ", "/", "/ ") and not doc.is_cased(last):
            is_part = doc.keys[last + 2] in cues("dwellings")  # Otherwise it is short for "with".
        last += is_part and doc.gaps[last + 1] == " " and doc.is_proper(last + 1)
    is_last = doc.ends_clause(last + 1) or (doc.has(last + 2, k.FUNCTION) and doc.keys[last - 1] == "county")
    last += doc.gaps[last + 1] == " " and doc.keys[last + 1].isdigit() and is_last
    end = doc.ends[last]
    for _ in range(2):
        end = dwelling.end() if (dwelling := _DWELLING.match(doc.text, end)) else end
    yield Find(doc.starts[first], end, "ADDRESS")
    town = doc.covered(end - 1, end).stop
    if town < doc.count and doc.gaps[town] in (", ", " ") and (code := ZIP.match(doc.text, doc.starts[town])):
        yield Find(*code.span(), "ADDRESS")
        town += 1  # In Europe the code comes before the town.
    if town >= doc.count or doc.gaps[town] == ". " or not _NEXT_PART.fullmatch(doc.gaps[town]):
        return
    if not doc.is_proper(town) or doc.has(town, k.FUNCTION) or doc.is_label(town):
        return
    if place := listed_place(doc, town):
        yield from with_state(doc, town, *place)
    elif doc.has(town, k.STRANGE) and (doc.gaps[town] != " " or doc.has(town - 1, k.DIGITS)):
        yield from with_state(doc, town, proper_run(doc, town), "ADDRESS")


def _around_number(doc: Document, i: int) -> Iterator[Find]:
    start, key, before = doc.starts[i], doc.keys[i], doc.keys[i - 1]
    if key[0].isalpha():
        code = _POSTCODE.match(doc.text, start)
        if code and not doc.keys[i + 1].endswith(("st", "nd", "rd", "th", "hr", "lb", "hz")):
            yield Find(*code.span(), "ADDRESS")
    elif before == "box":
        for first in range(max(i - 3, 0), i - 1):
            if _BOX.match(doc.text, doc.starts[first]):
                yield from with_rest(doc, first, i)
                return
    elif before in cues("dwellings"):
        street = _street_before(doc, i - 1)
        is_sure = before not in ("suite", "flat") or doc.has(i + 1, k.STRANGE)
        if street is not None or (
            is_sure and doc.gaps[i] in (" ", ". ", " #") and not doc.unit_follows(doc.ends[i])
        ):
            yield from with_rest(doc, i - 1 if street is None else street, i)
    elif (
        len(key) == 5 and (code := ZIP.match(doc.text, start)) and (town := _town_before(doc, i)) is not None
    ):
        if (street := _street_before(doc, town)) is not None:
            yield doc.find(street, town - 1, "ADDRESS")
        yield from with_state(doc, town, i - 2, "ADDRESS")
    elif len(key) == 4 and before in ("nsw", "qld", "vic", "tas") and key.isdigit():
        yield doc.find(i - 1, i - 1, "REGION")
        yield doc.find(i, i, "ADDRESS")
    elif {before, doc.keys[i - 2]} & {"zip", "zipcode", "postcode", "postal"} and len(key) > 2:
        code = ZIP.match(doc.text, start)
        yield Find(start, code.end() if code else doc.ends[i], "ADDRESS")
    elif doc.has(i - 1, k.STRANGE | k.STREET) or doc.has(i + 1, k.STRANGE | k.STREET_PREFIX | k.TITLE_CASE):
        yield from _unsuffixed(doc, i)


def _unsuffixed(doc: Document, number: int) -> Iterator[Find]:
    """Streets with no English street word last: "12 Rue Cler", "Lindenstrasse 4", "Route 9"."""
    before = doc.keys[number - 1]
    if not _HOUSE.fullmatch(doc.keys[number]) or doc.unit_follows(doc.ends[number]):
        return
    is_road = before in ("highway", "hwy") or (before == "route" and doc.has(number - 1, k.TITLE_CASE))
    if doc.gaps[number] == " " and (is_road or _STREET_ENDING.search(before)):
        yield from with_rest(doc, number - 1 - is_house_number(doc, number - 2), number)
    elif is_house_number(doc, number):
        is_prefixed = doc.has(number + 1, k.STREET_PREFIX) and doc.has(
            number + 2, k.STRANGE | k.TITLE_CASE | k.PARTICLE
        )
        is_home = before in ("at", "is") and doc.keys[number - 2] in cues("home_verbs") | {"address"}
        if is_home or (is_prefixed and (doc.keys[number + 1] != "via" or doc.has(number + 1, k.TITLE_CASE))):
            last = proper_run(doc, number + 1 + doc.has(number + 2, k.PARTICLE))
            last += doc.gaps[last + 1] == " " and doc.keys[last + 1].isdigit()
            yield from with_rest(doc, number, last)


def _town_before(doc: Document, code: int) -> int | None:
    """The first word of the town in "Town, ST 12345"."""
    state, last = code - 1, code - 2
    if last < 0 or not (doc.has(state, k.STATE_CODE) and doc.is_proper(state)) or doc.gaps[code].strip():
        return None
    is_town = doc.has(last, k.STRANGE | k.TOWN) or (doc.has(last, k.CAPITAL) and "," in doc.gaps[state])
    is_label = doc.keys[state] == "id" and not doc.has(last, k.TOWN)
    if not is_town or is_label or doc.gaps[state] not in (", ", " ", ","):
        return None
    first = last
    while last - first < 2 and first and doc.is_spaced(first) and not doc.claimed[first - 1]:
        if doc.has(first - 1, k.FUNCTION) or not doc.has(first - 1, k.TITLE_CASE | k.STRANGE | k.PLACE_START):
            break
        first -= 1
    return first


def _street_before(doc: Document, part: int) -> int | None:
    """The house number of the street that comes before a dwelling or a town, whatever the street's form."""
    first = part
    while part - first < 7 and first and _NEXT_PART.fullmatch(doc.gaps[first]) and not doc.claimed[first - 1]:
        i = first - 1
        is_name = doc.is_proper(i) and not doc.has(i, k.FUNCTION | k.FIELD | k.DIGITS)
        if not (is_name or doc.has(i, k.PARTICLE | k.STREET_PREFIX) or _HOUSE.fullmatch(doc.keys[i])):
            break
        first = i
    return next((i for i in range(first, part - 1) if is_house_number(doc, i)), None)


def _to_end_of_field(doc: Document, first: int) -> Iterator[Find]:
    """Whatever follows "Address:", up to the end of its line or sentence, or the next label."""
    if first >= doc.count or doc.claimed[first] or doc.is_label(first) or MASK in doc.gaps[first]:
        return
    is_titled = doc.has(first, k.TITLE_CASE) and not doc.has(first, k.MEDICAL | k.SERVICE | k.COMMON)
    if doc.has(first, k.FUNCTION | k.FIELD) or not (
        is_titled or doc.has(first, k.DIGITS | k.STRANGE | k.PLACE_START)
    ):
        return
    last = first
    for i in range(first + 1, min(first + 14, doc.count)):
        is_abbreviated = doc.gaps[i] in (". ", "., ") and len(doc.keys[i - 1]) < 3
        if not (doc.gaps[i] in (" ", ", ", "-", " #", "/", "'s ") or is_abbreviated) or doc.claimed[i]:
            break
        is_prose = doc.has(i, k.FUNCTION) and not (
            doc.has(i, k.LETTER) or (doc.has(i, k.STATE_CODE) and doc.has(i, k.UPPER))
        )
        if is_prose or doc.is_label(i) or (doc.is_label(i + 1) and doc.has(i, k.FIELD | k.KIN)):
            break
        last = i
    yield doc.find(first, last, "ADDRESS")
