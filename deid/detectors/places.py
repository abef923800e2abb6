"""Towns, counties, states and countries, from the list of places and from phrases like "lives in"."""

import re
from collections.abc import Iterator

from deid import kinds as k
from deid.detectors.clinical import is_clinical_term
from deid.detectors.imaging import describes_images
from deid.detectors.roles import Strength, cue_before
from deid.detectors.usage import is_used_as_test, is_used_as_thing
from deid.document import Document, Find
from deid.lexicon import cues, lexicon

ZIP = re.compile(r"\d{5}(?:-\d{4})?(?![^\W_]|[./]\d)")
_PLACE_GAPS = (" ", "-", ". ", "'s ", "'S ")
_FILLINGS = frozenset({"fluid", "liquid", "ascites", "effusion", "collection"})
_SHORT_FORMS = {"st": "saint", "ft": "fort", "mt": "mount"}


def listed_place(doc: Document, first: int) -> tuple[int, str] | None:
    """The last word and the type of the longest listed place that starts here."""
    if not doc.has(first, k.PLACE_START | k.SAINT):
        return None
    words = lexicon()
    found = None
    name = doc.keys[first]
    for last in range(first, min(first + 5, doc.count)):
        if doc.claimed[last] or (last > first and doc.gaps[last] not in _PLACE_GAPS):
            break
        if last > first:
            name = f"{name} {doc.keys[last]}"
        in_full = _SHORT_FORMS.get(name[:2], "") + name[2:] if name[2:3] == " " else name
        if name in words.regions:
            found = last, "REGION"
        elif name in words.towns or in_full in words.towns or (last == first and doc.has(first, k.TOWN)):
            found = last, "ADDRESS"
    return found


def state_at(doc: Document, i: int) -> int | None:
    """The last word of a state's name or code that starts here, after a town."""
    if doc.gaps[i] not in (", ", " ", ",") or doc.claimed[i]:
        return None
    if not doc.has(i, k.STATE_CODE):
        place = listed_place(doc, i)
        return place[0] if place and place[1] == "REGION" else None
    if i + 1 < doc.count and ZIP.match(doc.text, doc.starts[i + 1]):
        return i
    is_word = doc.has(i, k.FUNCTION | k.CREDENTIAL) or doc.keys[i] in ("ct", "id", "mi", "ms")
    has_comma = "," in doc.gaps[i]
    if doc.is_cased(i):
        is_code = doc.has(i, k.UPPER) and (has_comma or not is_word)
    else:
        is_code = has_comma and (doc.ends_clause(i) or not is_word or doc.has(i + 1, k.FUNCTION))
        is_code = is_code or bool(
            doc.has(i - 1, k.STRANGE | k.TOWN)
            and not doc.has(i, k.FUNCTION)
            and doc.ends_clause(i)
            and (not is_word or doc.claimed[i - 2])
        )
    return i if is_code and not doc.is_label(i) else None


def with_state(doc: Document, first: int, last: int, type: str) -> Iterator[Find]:
    """A place, and the state and ZIP code after it."""
    yield doc.find(first, last, type)
    if (state := state_at(doc, last + 1)) is not None:
        yield doc.find(last + 1, state, "REGION")
        last = state
    if last + 1 < doc.count and doc.gaps[last + 1] in (" ", ", ", "  "):
        code = ZIP.match(doc.text, doc.starts[last + 1])
        if code and not doc.unit_follows(code.end()):
            yield Find(*code.span(), "ADDRESS")


def proper_run(doc: Document, first: int) -> int:
    """The last word of an unlisted place's name."""
    last = first
    while last < first + 3 and doc.is_spaced(last + 1) and not doc.claimed[last + 1]:
        if not doc.has(last + 1, k.TITLE_CASE | k.STRANGE) or doc.has(last + 1, k.FUNCTION | k.FIELD):
            break
        last += 1
    return last


def find_places(doc: Document) -> Iterator[Find]:
    for i in doc.having(k.PLACE_START | k.STRANGE | k.TITLE_CASE):
        if doc.kinds[i] & (k.FUNCTION | k.HARMLESS | k.MONTH) or doc.claimed[i]:
            continue
        is_home = doc.kinds[i - 1] & k.LEAD_IN != 0 and _follows_home_verb(doc, i)
        if not (is_home or doc.is_proper(i)):
            continue
        place = listed_place(doc, i)
        if place and _is_place(doc, i, *place, is_home=is_home):
            last, type = place
            last += doc.keys[last + 1] in ("county", "city") and doc.gaps[last + 1] == " "
            yield from with_state(doc, i, last, type)
        elif (is_home and _could_be_home(doc, i)) or (doc.keys[i + 1] == "county" and doc.has(i, k.STRANGE)):
            yield from with_state(doc, i, proper_run(doc, i), "ADDRESS")


def _follows_home_verb(doc: Document, i: int) -> bool:
    is_placed = doc.keys[i - 1] in ("in", "from", "to", "near", "of") and doc.gaps[i] == " "
    if doc.keys[i - 1] == "on":
        return doc.keys[i - 2] == "lives" and doc.has(i, k.TITLE_CASE)
    return is_placed and not cues("home_verbs").isdisjoint((doc.keys[i - 2], doc.keys[i - 3]))


def _could_be_home(doc: Document, i: int) -> bool:
    if doc.has(i, k.STRANGE):
        return doc.is_proper(i) or doc.has(i, k.NAME_LIKE)
    is_plain = doc.has(i, k.SERVICE | k.ORGANIZATION_HEAD | k.TITLE | k.FIELD | k.DIGITS)
    return doc.has(i, k.TITLE_CASE) and not is_plain and doc.keys[i - 2].startswith(("live", "resid"))


def _is_place(doc: Document, first: int, last: int, type: str, *, is_home: bool) -> bool:
    """Whether a listed place is meant, rather than a word, a person or a clinical term of the same name."""
    is_placed = (
        doc.keys[first - 1] in ("in", "from", "to", "at", "near", "of", "outside") and doc.gaps[first] == " "
    )
    has_state = "," in doc.gaps[last + 1] and state_at(doc, last + 1) is not None
    if has_state and doc.has(last + 1, k.CREDENTIAL) and not is_placed:
        return False  # "Jackson, MD"
    if first < last:
        is_place = _is_long_place(doc, first, last, type, is_cued=is_placed or has_state)
    elif doc.has(first, k.ORDINARY) and not doc.has(first, k.CAPITALISED):
        is_titled = doc.has(first, k.TITLE_CASE)
        is_addressed = has_state and (is_placed or (is_titled and not doc.has(first, k.MEDICAL)))
        is_place = is_addressed or (is_home and (is_titled or type == "REGION"))
        is_place = is_place or (is_titled and is_placed and type == "REGION")
    elif _is_part_of_name(doc, first):
        is_place = False
    elif is_home or has_state:
        is_place = True
    elif doc.has(first, k.EPONYM | k.MEDICAL | k.ABBREVIATION) or (
        doc.has(first, k.FREQUENT) and type != "REGION"
    ):
        is_sent = is_placed and (type == "REGION" or doc.keys[first - 2] in cues("care_verbs"))
        is_place = is_sent or (doc.keys[first - 1] in ("in", "near") and len(doc.keys[first]) > 3)
    else:
        is_place = (
            type == "REGION" or is_placed or (doc.has(first, k.CAPITALISED) and not doc.has(first, k.GIVEN))
        )
    if not is_place or cue_before(doc, first).strength >= Strength.FIELD:
        return False
    if is_home:
        return True
    if (
        not (has_state or is_placed)
        and type != "REGION"
        and doc.keys[first - 1] not in ("a", "an")
        and (is_used_as_test(doc, first, last) or (first == last and _is_stray(doc, first)))
    ):
        return False
    is_space = doc.has(first, k.EPONYM) and (
        doc.has(first - 2, k.TECHNICAL) or not _FILLINGS.isdisjoint(doc.keys[max(first - 9, 0) : first])
    )
    if is_space and not has_state:
        return False  # "fluid in Douglas"
    is_anatomy = doc.keys[first - 1] in ("to", "of")
    is_located = has_state or (is_placed and not is_anatomy)
    return not is_clinical_term(doc, first, last) and (is_located or not describes_images(doc, first, last))


def _is_stray(doc: Document, i: int) -> bool:
    """Whether a town's name stands in clinical text where no place would: "rochester low risk"."""
    is_local = doc.keys[i - 1] in ("our", "the") or doc.has(i + 1, k.ORGANIZATION_HEAD | k.KIN | k.STAFF)
    return not is_local and is_used_as_thing(doc, i, i)


def _is_long_place(doc: Document, first: int, last: int, type: str, *, is_cued: bool) -> bool:
    if not doc.is_proper(last):
        return False
    is_person = doc.has(first, k.GIVEN) and doc.has(first, k.FREQUENT)
    is_prose = not doc.has(last, k.TITLE_CASE) and all(doc.has(i, k.ENGLISH) for i in range(first, last + 1))
    return type == "REGION" or is_cued or not (is_person or is_prose)


def _is_part_of_name(doc: Document, i: int) -> bool:
    """Whether a neighbour shows that this is the Austin of "Austin Reyes"."""

    def is_name(j: int, kind: int) -> bool:
        return doc.has(j, kind) and doc.is_proper(j) and not doc.has(j, k.FUNCTION) and not doc.claimed[j]

    if doc.gaps[i] in (" ", "-", ". ") and is_name(i - 1, k.STRANGE | k.GIVEN | k.LETTER):
        return True
    if doc.has(i - 1, k.KIN | k.STAFF | k.TITLE) and doc.gaps[i] in (" ", ", ", ". "):
        return True
    follower = k.STRANGE | k.LETTER | (k.FREQUENT if doc.has(i, k.GIVEN) else 0)
    return doc.is_spaced(i + 1) and is_name(i + 1, follower) and state_at(doc, i + 1) is None
