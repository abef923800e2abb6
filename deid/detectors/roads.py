"""Roads as hurried notes give them: "418 chestnut", "off old mill rd", "5th and main", "I-95"."""

import re
from collections.abc import Iterator

from deid import kinds as k
from deid.detectors.addresses import is_house_number, with_rest
from deid.detectors.clinical import is_clinical_term
from deid.detectors.proper_names import is_joined
from deid.document import Document, Find
from deid.lexicon import cues
from deid.views import MASK

# Highways, exits and blocks. I-131 and its like are iodine.
_NUMBERED = re.compile(
    r"(?:i-?(?!1(?:23|25|31))|(?:interstate|(?:rural |state )?route|rte?\.?|us|sr|fm|cr|exit|lot"
    r"|(?:state|county) (?:road|rd))[ -]?)\d{1,4}[a-z]?\b(?![./]\d)"
    r"|(?:the )?(?:\d{1,4}0|[a-z]{3,9} hundred) (?:block|blk)(?: of)? "
    r"(?:[nsew] |north |south |east |west )?\w+",
    re.IGNORECASE,
)
_ORDINAL = re.compile(r"\d{1,3}(?:st|nd|rd|th)")
# In a note these are far more often a scan, a doctor or a part of the body than a kind of street.
_UNSURE_SUFFIXES = frozenset({"ct", "loop", "point", "run", "walk", "path", "close", "row", "ridge", "cv"})
# Every road has a number, a street word or a name within its first few words.
_SIGNS = k.DIGITS | k.NUMBER_WORD | k.STREET | k.SCENERY | k.STRANGE | k.TOWN
_NEVER = k.FUNCTION | k.UNIT | k.KIN | k.STAFF | k.MONTH | k.TITLE


def find_roads(doc: Document) -> Iterator[Find]:
    kinds = doc.kinds
    for lead in doc.having(k.PLACING):
        first = lead + 1
        if (
            doc.claimed[first]
            or not (kinds[first] | kinds[first + 1] | kinds[first + 2] | kinds[first + 3]) & _SIGNS
        ):
            continue
        is_grammar = doc.has(first, k.FUNCTION | k.UNIT) and not doc.has(first, k.LETTER)
        if doc.gaps[first] != " " or is_grammar or doc.is_quantity(first + (doc.keys[first] == "a")):
            continue
        if road := _NUMBERED.match(doc.text, doc.starts[first]):
            if doc.keys[lead] not in ("of", "for", "in") and not doc.unit_follows(road.end()):
                yield Find(*road.span(), "ADDRESS")
        elif last := _street_end(doc, lead) or _crossing_end(doc, lead) or _bare_street_end(doc, lead):
            yield from with_rest(doc, first, last)


def _is_street_name(doc: Document, i: int) -> bool:
    if doc.claimed[i] or doc.has(i, _NEVER):
        return False
    if doc.has(i, k.DIGITS):
        return bool(_ORDINAL.fullmatch(doc.keys[i]))
    is_name = doc.has(i, k.NAME_LIKE) or (doc.has(i, k.TOWN | k.UNLISTED) and not doc.has(i, k.MEDICAL))
    is_name = is_name or doc.keys[i] in ("mlk", "jfk", "fdr")
    return is_name or doc.has(i, k.SCENERY)


def _is_scene(doc: Document, lead: int) -> bool:
    """Whether the words before the preposition say where somebody lives or was found."""
    if doc.keys[lead] in ("address", "addr"):
        return True
    before = {doc.keys[lead - 1], doc.keys[lead - 2], doc.keys[lead]} - {"is", "was", "am", "up"}
    return not (before.isdisjoint(cues("place_verbs")) and before.isdisjoint(cues("home_verbs")))


def _street_end(doc: Document, lead: int) -> int | None:
    is_numbered = is_house_number(doc, lead + 1) and not doc.unit_follows(doc.ends[lead + 1])
    name = lead + 1 + is_numbered
    while name - lead < 6 and doc.has(name, k.NUMBER_WORD) and doc.keys[lead] == "at":  # a dictated number
        name += 1
        is_numbered = not doc.has(name, k.STREET)
    name -= doc.has(name, k.STREET) and doc.has(name - 1, k.NUMBER_WORD)
    name += doc.keys[name] in ("n", "s", "e", "w") and doc.gaps[name + 1] in (" ", ". ")
    for suffix in range(name + 1, name + 4):
        if not doc.is_spaced(suffix) or doc.has(suffix - 1, _NEVER) or doc.claimed[suffix - 1]:
            break
        if doc.has(suffix, k.STREET) and _names_street(doc, lead, name, suffix, is_numbered=is_numbered):
            return suffix
    if not (is_numbered and _is_street_name(doc, name)) or doc.keys[lead] in ("on", "of", "to", "for", "in"):
        return None
    last = name + (doc.is_spaced(name + 1) and _is_street_name(doc, name + 1))
    is_last = (
        doc.ends_clause(last) or doc.has(last + 1, k.FUNCTION) or doc.keys[last + 1] in cues("dwellings")
    )
    is_address = _is_scene(doc, lead) or (
        (doc.has(name, k.SCENERY) or name > lead + 2) and len(doc.keys[lead + 1]) > 1
    )
    return last if is_last and is_address else None


def _names_street(doc: Document, lead: int, name: int, suffix: int, *, is_numbered: bool) -> bool:
    key = doc.keys[suffix]
    if doc.has(suffix + 1, k.ORGANIZATION_HEAD | k.RESIDENCE) and is_joined(doc, suffix + 1):
        return False  # "Pine Street Inn"
    goes_on = doc.has(suffix + 1, k.STRANGE | k.MEDICAL) and not doc.has(suffix + 1, k.FUNCTION)
    if key in ("dr", "st") and doc.is_spaced(suffix + 1) and goes_on:
        return is_numbered and _is_scene(doc, lead)
    is_named = all(_is_street_name(doc, i) for i in range(name, suffix))
    if key in _UNSURE_SUFFIXES:
        is_sure = doc.has(suffix - 1, k.SCENERY) or _is_scene(doc, lead)
        return is_numbered and is_sure and not doc.has(suffix - 1, k.IMAGING)
    if is_named:
        return (is_numbered or doc.keys[lead] not in ("of", "to", "for", "in")) and not is_clinical_term(
            doc, name, suffix - 1
        )
    if key in cues("plain_streets") and _is_street_name(doc, name):
        return True
    is_short_form = key in ("rd", "st", "ln", "ave", "blvd", "dr", "hwy", "pkwy")
    is_last = doc.ends_clause(suffix) or doc.has(suffix + 1, k.FUNCTION)
    is_plain = any(doc.has(i, k.MEDICAL | k.ABBREVIATION | k.DIGITS | k.SERVICE) for i in range(name, suffix))
    if is_short_form and key != "dr" and doc.keys[lead] in ("on", "off", "near") and is_last and not is_plain:
        return True
    return _is_scene(doc, lead) and (is_numbered or is_short_form) and not doc.has(suffix - 1, k.DIGITS)


def _bare_street_end(doc: Document, lead: int) -> int | None:
    """A street with no number after a shop, a person or a home: "cvs on elm", "lives on maple"."""
    name, before = lead + 1, doc.keys[lead - 1]
    is_placed = (
        doc.gaps[lead].endswith(f"{MASK} ") or before in cues("home_verbs") or before in cues("chains")
    )
    if doc.keys[lead] != "on" or not is_placed or not doc.has(name, k.SCENERY):
        return None
    if doc.keys[name + 1] in ("st", "rd", "ave") and doc.gaps[name + 1] == " ":
        return name + 1
    is_plain = doc.keys[name] in cues("plain_scenery") or doc.has(name, k.RESIDENCE | k.STREET | k.SERVICE)
    is_last = doc.ends_clause(name) or doc.has(name + 1, k.FUNCTION)
    return name if is_last and doc.is_proper(name) and not is_plain else None


def _crossing_end(doc: Document, lead: int) -> int | None:
    """The last word of two streets that meet: "corner of 5th and Lamar", "found at elm & main"."""
    is_corner = doc.keys[lead - 1] in ("corner", "intersection", "junction") and doc.keys[lead] == "of"
    if not is_corner and doc.keys[lead] not in ("at", "near", "on", "from"):
        return None
    one = lead + 1
    if not _is_street_name(doc, one):
        return None
    joint = one + 1 + (doc.has(one + 1, k.STREET) and doc.is_spaced(one + 1))
    two = joint + (doc.keys[joint] == "and")
    if doc.gaps[two] not in ((" ",) if two > joint else (" & ", "/")):
        return None
    is_noun = doc.has(two, k.ENGLISH) and not doc.has(two, _NEVER | k.MEDICAL | k.CUE | k.DIGITS)
    if not (_is_street_name(doc, two) or (is_noun and doc.has(one, k.DIGITS) and _is_scene(doc, lead))):
        return None
    last = two + (doc.has(two + 1, k.STREET) and doc.is_spaced(two + 1))
    is_last = doc.ends_clause(last) or doc.has(last + 1, k.FUNCTION)
    are_ordinals = doc.has(one, k.DIGITS) and doc.has(two, k.DIGITS)  # "at 4th and 5th ribs"
    is_likely = doc.has(one, k.DIGITS | k.SCENERY) or doc.has(two, k.DIGITS | k.SCENERY)
    is_placed = _is_scene(doc, lead) or (is_last and not are_ordinals)
    return last if (is_corner and doc.keys[lead - 1] != "junction") or (is_likely and is_placed) else None
