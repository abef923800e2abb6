"""Names of people: from titles, roles and header fields, from name lists, and from unlisted words."""

import re
from collections.abc import Iterator

from deid import kinds as k
from deid.detectors.clinical import in_phrase
from deid.detectors.roles import NO_CUE, Cue, Strength, cue_after, cue_before
from deid.detectors.spelling import looks_clinical
from deid.detectors.usage import has_own_verb
from deid.detectors.verdicts import Verdict, is_apposed, is_introduced, judge_name
from deid.document import Document, Find
from deid.lexicon import cues, describe

LONGEST_NAME = 6
_NEVER = k.DIGITS | k.TITLE | k.FIELD | k.STAFF | k.KIN
_MAY_OPEN = k.LETTER | k.LISTED_NAME | k.TITLE_CASE | k.MONTH
# Words of grammar and of the calendar that are also given names.
_ALSO_GIVEN = frozenset({"will", "may", "april", "june", "august", "jan"})
_QUOTED = re.compile(r"""["'](?<!\w.)([^\W\d_][\w.-]{0,20}(?: [\w.-]{1,20}){0,2})[,.]?["']""")
_NICKNAMING = re.compile(
    r"\b(?:(?:goes|go|going|went) by|known(?: \w+){0,3} as|aka|a k a|alias|nicknamed?(?: is)?"
    r"|name(?: is| as)?"
    r"|prefers(?: to be called)?|be called|calls? (?:him|her|them|me)(?:self)?|(?:answers|responds) to)$"
)


def find_people(doc: Document) -> Iterator[Find]:
    previous, previous_type = -9, "NAME"
    for i in _openings(doc):
        if i <= previous or doc.claimed[i]:
            continue
        cue = cue_before(doc, i)
        if not cue.strength and previous >= i - 2 and previous_type:
            cue = _in_list(doc, previous, i, previous_type)
        if not _can_open(doc, i, cue):
            continue
        last = _read_name(doc, i, cue)
        if find := _judge(doc, i, last, _together(cue, cue_after(doc, last))):
            previous, previous_type = last, "" if find.doubtful else find.type
            yield find


def _in_list(doc: Document, previous: int, i: int, type: str) -> Cue:
    """The cue that one name gives to the next: "Ann and Hope", "Ruiz/Young", "Ann, Hope"."""
    is_next = previous == i - 1
    if doc.gaps[i] in (" & ", "/", " + ") if is_next else doc.keys[i - 1] == "and" and doc.gaps[i] == " ":
        is_plural = "drs" in doc.keys[max(i - 6, 0) : i] and doc.has(i, k.FREQUENT)
        return Cue(Strength.TITLE if is_plural else Strength.HINT, type)
    if not is_next and doc.keys[i - 1] == "to" and "from" in doc.keys[max(previous - 3, 0) : previous]:
        return Cue(Strength.HINT, type)
    is_listed = doc.gaps[i] in (", ", ' "', " (") and (doc.ends_clause(i) or doc.keys[i + 1] == "and")
    return Cue(Strength.FAINT, type) if is_next and is_listed else NO_CUE


def _together(before: Cue, after: Cue) -> Cue:
    if before.strength == after.strength == Strength.FAINT:
        return Cue(Strength.HINT, after.type if before.type == "NAME" else before.type)
    return after if after.strength > before.strength else before


def find_titled_names(doc: Document) -> Iterator[Find]:
    """The capitalised words after a title. This is a pattern in any language, and needs no word list."""
    for i in doc.having(k.TITLE):
        if (cue := cue_before(doc, i + 1)).strength == Strength.TITLE:
            last = i
            while last < i + 3 and doc.has(last + 1, k.CAPITAL) and (last == i or _joins(doc, last + 1)):
                last += 1
            if last > i and not doc.has(i + 1, k.TITLE) and not doc.claimed[i + 1]:
                yield doc.find(i + 1, last, cue.type)


def _openings(doc: Document) -> list[int]:
    """The words worth a closer look. Most lower-case ones are not, which is what keeps this quick."""
    listed = k.LISTED_NAME | k.EPONYM | k.TOWN | k.LETTER | k.PARTICLE
    introduces = k.TITLE | k.STAFF | k.KIN | k.FIELD
    wanted = listed | k.STRANGE
    kinds = doc.kinds
    return [
        i
        for i, kind in enumerate(kinds[: doc.count])
        if (kinds[i - 1] & introduces and not kind & k.DIGITS and (kind & _MAY_OPEN or not kind & k.FUNCTION))
        or (kind & k.TITLE_CASE and kinds[i - 1] & k.CUE)
        or (
            kind & wanted
            and (not kind & k.FUNCTION or kind & k.LETTER or doc.keys[i] in _ALSO_GIVEN or doc.gaps[i] != " ")
            and (kind & (k.STRANGE | k.PROPER) or kinds[i - 1] & k.CUE or ":" in doc.gaps[i])
        )
    ]


def _is_initial(doc: Document, i: int) -> bool:
    if not doc.kinds[i] & k.LETTER or doc.gaps[i + 1][:1] in ("/", "-", "+", "&", "="):
        return False
    if doc.gaps[i + 1].startswith("."):
        return doc.is_proper(i) or bool(doc.kinds[i - 1] & k.LOWER and doc.kinds[i - 1] & k.NAME_LIKE)
    is_with = (
        doc.keys[i] == "w" and doc.has(i + 1, k.GIVEN) and doc.has(i, k.LOWER) and not doc.claimed[i - 1]
    )
    before = doc.keys[i - 1]
    is_met = (
        before in cues("talking_verbs")
        or before in cues("meeting_verbs")
        or doc.phrase(i - 2, i - 1) == "f u"
    )
    if is_with or (doc.keys[i] in ("w", "c") and is_met):  # "discussed w"
        return False
    if doc.keys[i] in ("a", "i", "w", "x", "c") and not doc.ends_clause(i):
        return doc.is_proper(i) and bool(doc.kinds[i + 1] & k.STRANGE and doc.is_proper(i + 1))
    return doc.is_proper(i)


def _can_open(doc: Document, i: int, cue: Cue) -> bool:
    kind = doc.kinds[i]
    if kind & k.LETTER:
        is_article = (
            doc.keys[i] == "a"
            and doc.gaps[i + 1] == " "
            and cue.strength < Strength.FIELD
            and not doc.is_cased(i)
        )
        return _is_initial(doc, i) and doc.gaps[i] not in ("/", "-", "&") and not is_article
    if cue.strength == Strength.TITLE:
        if kind & k.TITLE_CASE:
            is_new_sentence = kind & (k.FUNCTION | k.KIN | k.FIELD) and not kind & k.LISTED_NAME
            return not (is_new_sentence or kind & k.TITLE or doc.is_label(i))
        if kind & (k.FUNCTION | _NEVER):
            return (
                bool(kind & k.FREQUENT) and not kind & k.FUNCTION and has_own_verb(doc, i)
            )  # "dr page is off"
        is_rare = not kind & k.COMMON and not (kind & k.LOWER and doc.has(i - 1, k.TITLE_CASE))
        is_possessive = doc.keys[i].endswith("s") and describe(doc.keys[i][:-1])[1] & k.FREQUENT
        is_surname = (
            kind & k.SURNAME
            and doc.keys[i - 1] == "dr"
            and doc.has(i + 1, k.PLACING)
            and not _is_verb(doc, i)
        )
        return bool(is_rare or is_possessive or is_surname) or doc.has(i, k.STRANGE | k.FREQUENT | k.PARTICLE)
    if kind & k.STRANGE:
        return True
    is_modal = doc.keys[i] in ("will", "may") and doc.gaps[i + 1] == " "
    if is_modal and doc.keys[i + 1] in cues("plan_verbs") and not doc.has(i + 1, k.TITLE_CASE):
        return False  # "cards will see", though See is a surname
    if doc.keys[i] in cues("person_verbs") and not kind & k.TITLE_CASE:
        return False
    if kind & k.HARMLESS and not (cue.strength and kind & k.LISTED_NAME):
        return False
    if kind & _NEVER or (kind & (k.FUNCTION | k.MONTH) and doc.keys[i] not in _ALSO_GIVEN):
        # "Patient: SON MILLS" is a name, and "Contact: son Miles" is not all one.
        is_own = cue == (Strength.FIELD, "PATIENT") and doc.keys[i - 1] in ("patient", "name", "pt")
        is_full = doc.gaps[i + 1] in (" ", ", ") and doc.has(i + 1, k.FREQUENT | k.STRANGE)
        return is_own and is_full and doc.has(i, k.LISTED_NAME) and not doc.has(i + 1, k.FUNCTION | k.FIELD)
    if cue.strength == Strength.FIELD:
        return not doc.is_label(i)
    if (
        kind & k.TITLE_CASE
        and cue.strength == Strength.HINT
        and doc.keys[i - 1] in ("by", "called", "aka", "as")
    ):
        return not kind & (k.MEDICAL | k.SERVICE) or bool(kind & k.LISTED_NAME)
    if cue.strength == Strength.HINT and (is_introduced(doc, i) or is_apposed(doc, i)):
        return True
    if kind & k.PARTICLE:
        return bool(doc.kinds[i + 1] & (k.STRANGE | k.PARTICLE)) and doc.is_proper(i) and doc.keys[i] != "y"
    return bool(kind & (k.LISTED_NAME | k.EPONYM | k.TOWN)) and (doc.is_proper(i) or bool(cue.strength))


def _is_verb(doc: Document, i: int) -> bool:
    key = doc.keys[i]
    return (
        key.endswith(("s", "ed", "ing"))
        or key in cues("irregular_verbs")
        or key in ("visit", "office", "note")
    )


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
        return not doc.is_label(i) and not doc.is_label(i + 1) and _is_carried_over(doc, i)
    return gap in (" ", "-", "^", "-\n") or (gap.strip() in ('"', "'", "(", ")") and _is_nickname(doc, i))


def _is_carried_over(doc: Document, i: int) -> bool:
    """Whether the first word of a line or a column is the rest of the name before it."""
    before, kind = doc.kinds[i - 1], doc.kinds[i]
    if before & k.GIVEN and kind & k.STRANGE:
        return True
    wants_more = before & (k.GIVEN | k.LETTER) or (doc.has(i - 2, k.TITLE) and not before & k.SURNAME)
    is_surname = kind & (k.STRANGE | k.SURNAME) and not kind & (k.FUNCTION | _NEVER | k.HARMLESS)
    # A new sentence would go on with its own verb or noun, and the rest of a name does not.
    goes_on = doc.ends_clause(i) or doc.has(i + 1, k.FUNCTION | k.CREDENTIAL) or cue_after(doc, i).strength
    is_alike = before & kind & (k.CAPITAL | k.LOWER)
    return bool(
        wants_more and is_surname and goes_on and is_alike and doc.keys[i] not in cues("seldom_names")
    )


def _is_nickname(doc: Document, i: int) -> bool:
    inner = i if doc.gaps[i].startswith(" ") else i - 1
    is_enclosed = doc.gaps[inner] + doc.gaps[inner + 1] in (' "" ', " () ", " '' ")
    is_between = doc.has(inner - 1, k.GIVEN | k.UNLISTED) and doc.has(inner + 1, k.STRANGE | k.FREQUENT)
    return (
        is_enclosed
        and is_between
        and not doc.has(inner, _NEVER | k.CREDENTIAL)
        and not doc.has(inner + 1, k.FUNCTION)
    )


def _turns_at_comma(doc: Document, first: int, i: int, cue: Cue) -> bool:
    """Whether this is the comma of "SMITH, JOHN"."""
    kind = doc.kinds[i]
    is_given_in_field = kind & k.GIVEN and cue.strength == Strength.FIELD and doc.has(i + 1, k.STRANGE)
    if (
        (kind & (_NEVER | k.CREDENTIAL | k.HARMLESS) and not is_given_in_field)
        or doc.is_label(i)
        or cue.strength == Strength.TITLE
    ):
        return False
    is_last = doc.ends_clause(i) or doc.has(i + 1, k.CREDENTIAL | k.LETTER)
    if kind & k.FUNCTION and not kind & k.LETTER and not (kind & k.GIVEN and is_last):
        return False
    if cue.strength == Strength.FIELD and i - first <= 3:
        return bool(kind & (k.STRANGE | k.GIVEN)) or (i == first + 1 and _is_initial(doc, i))
    if doc.has(first, k.ABBREVIATION) and len(doc.keys[i]) < 4 and kind & doc.kinds[first] & k.UPPER:
        return False  # "ANA, ENA"
    if doc.keys[i] in cues("seldom_names") and not kind & k.TITLE_CASE:
        return False
    same_case = kind & doc.kinds[first] & (k.CAPITAL | k.LOWER)
    is_given = kind & k.GIVEN and (kind & k.NAME_LIKE or (kind & k.FREQUENT and doc.kinds[first] & k.STRANGE))
    is_given = is_given or (kind & k.GIVEN and cue.strength and cue_after(doc, i).type == "PATIENT")
    return bool(i == first + 1 and same_case and is_given and doc.kinds[first] & (k.STRANGE | k.FREQUENT))


def _continues(doc: Document, first: int, i: int, cue: Cue) -> bool:
    kind, before = doc.kinds[i], doc.kinds[i - 1]
    if doc.gaps[i] not in (" ", "-") and _is_nickname(doc, i):
        return True
    if doc.keys[i] in ("jr", "sr", "ii", "iii"):
        return i - first > 1 and doc.gaps[i] == " " and doc.has(first, k.GIVEN) and not before & k.EPONYM
    if kind & k.LETTER:
        is_degree = doc.gaps[i + 1] in (".", " ") and doc.keys[i] + doc.keys[i + 1] in ("md", "do", "rn")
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
        is_acronym = is_acronym or (kind & k.UNLISTED and not re.search("[aeiouy]", doc.keys[i]))
        return not is_acronym and not (kind & k.UNLISTED and not cue.strength and looks_clinical(doc.keys[i]))
    if (doc.is_label(i) and not kind & k.FREQUENT) or (kind & k.CUE and not kind & k.FREQUENT):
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
    if doc.keys[i] in cues("seldom_names") and before & k.EPONYM and not cue.strength:
        return False  # "wells low"
    if kind & k.FREQUENT:
        return doc.ends_clause(i) or not in_phrase(doc, i)
    is_rare = kind & k.LISTED_NAME and not kind & (k.COMMON | k.MEDICAL | k.ABBREVIATION)
    could_be = kind & k.SURNAME or not kind & (k.COMMON | k.MEDICAL | k.ABBREVIATION | k.SERVICE)
    return bool(is_rare or (cue.strength >= Strength.FIELD and doc.ends_clause(i) and could_be))


def find_nicknames(doc: Document) -> Iterator[Find]:
    """Whatever stands in quotes after "goes by" or the like, since a nickname can be any word."""
    for quoted in _QUOTED.finditer(doc.text) if '"' in doc.text or "'" in doc.text else ():
        words = doc.covered(*quoted.span(1))
        before = doc.phrase(max(words[0] - 6, 0), words[0] - 1)
        is_kins = len(words) < 3 and doc.has(words[0] - 1, k.KIN) and not before.endswith(("pt", "patient"))
        is_kins = is_kins and doc.gaps[words[0]] in (' "', " '") and doc.is_proper(words[0])
        if (is_kins or _NICKNAMING.search(before)) and not doc.has(words[0], k.KIN | k.FIELD | k.FUNCTION):
            yield doc.find(words[0], words[-1], "NAME")


def _judge(doc: Document, first: int, last: int, cue: Cue) -> Find | None:
    verdict = judge_name(doc, first, last, cue)
    if verdict is Verdict.NO:
        return None
    find = doc.find(first, last, cue.type, doubtful=verdict is Verdict.PERHAPS)
    # An initial keeps its full stop unless that also ends the sentence.
    gap = doc.gaps[last + 1]
    goes_on = gap[:2] in (".,", ".)", ".'", ".?", ".;") or (
        gap == ". " and doc.has(last + 1, k.LOWER) and doc.is_cased(last)
    )
    return find._replace(end=find.end + 1) if doc.has(last, k.LETTER) and goes_on else find
