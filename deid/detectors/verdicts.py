"""Whether some words that could be a person's name are one."""

import re
from enum import Enum, auto

from deid import kinds as k
from deid.detectors.clinical import in_phrase, is_clinical_term
from deid.detectors.roles import Cue, Strength, cue_after, cue_before, in_family_history
from deid.detectors.spelling import looks_clinical
from deid.detectors.usage import has_own_verb, is_graded, is_rare_eponym, is_used_as_thing
from deid.document import Document
from deid.lexicon import cues

_USUAL_GIVEN = k.GIVEN | k.FREQUENT
_NICKNAMING = frozenset({"by", "prefers", "called", "named", "aka", "as"})


class Verdict(Enum):
    NO = auto()
    PERHAPS = auto()
    YES = auto()


def judge_name(doc: Document, first: int, last: int, cue: Cue) -> Verdict:
    if cue.strength == Strength.TITLE:
        return Verdict.YES
    words = [i for i in range(first, last + 1) if not doc.has(i, k.LETTER)]
    if not words:
        return Verdict.NO
    if doc.gaps[first] == "-" and doc.has(first - 1, k.LETTER) and len(words) == 1:  # X-Ray
        return Verdict.NO
    if cue.strength and _fits_cue(doc, first, last, words, cue):
        return Verdict.YES
    if first == last and (_is_subject(doc, first) or _is_owner(doc, first)):
        return Verdict.YES
    if re.fullmatch(r"[IV]{2,3}[a-c]", doc.words[first]):  # segment IVa
        return Verdict.NO
    if len(words) > 1:
        verdict = _several_words(doc, words)
    elif first < words[0]:
        verdict = _after_initial(doc, first, words[0])
    else:
        verdict = _one_word(doc, first, has_initial=first < last)
    if verdict is Verdict.NO or is_clinical_term(doc, first, last):
        return Verdict.NO
    if is_used_as_thing(doc, first, last):
        return Verdict.PERHAPS
    if not doc.text[doc.starts[first] : doc.ends[last]].isascii():
        return Verdict.YES  # slips and brand names have no accents
    return Verdict.PERHAPS if _is_thing(doc, first, last) else verdict


def _is_subject(doc: Document, i: int) -> bool:
    """Whether a given name that is also a word does something, with no article: "hunter tolerated it"."""
    kind = doc.kinds[i]
    is_word = kind & (k.COMMON | k.MEDICAL | k.ABBREVIATION) and not kind & k.FREQUENT
    is_word = is_word and doc.keys[i + 1] not in ("can", "will", "states", "says", "wants")
    if not kind & k.GIVEN or is_word or kind & (k.FUNCTION | k.MONTH | k.SERVICE | k.CUE | k.EPONYM):
        return False
    is_first = doc.opens_sentence(i) or "," in doc.gaps[i] or doc.keys[i - 1] in cues("conjunctions")
    is_placed = is_first and doc.keys[i] not in cues("seldom_names") and has_own_verb(doc, i)
    return is_placed and not is_used_as_thing(doc, i, i)


def _is_owner(doc: Document, i: int) -> bool:
    """Whether a usual given name owns an everyday thing, with no article: "bob's truck"."""
    is_given = doc.kinds[i] & (_USUAL_GIVEN | k.EPONYM | k.MONTH | k.FUNCTION | k.CUE) == _USUAL_GIVEN
    if not is_given or doc.gaps[i + 1] not in ("'s ", "'S ") or doc.keys[i - 1] in ("a", "an", "the"):
        return False
    return doc.has(i + 1, k.COMMON) and not doc.has(i + 1, k.EPONYM_HEAD | k.TECHNICAL | k.FUNCTION)


def is_apposed(doc: Document, i: int) -> bool:
    """Whether a word stands between a role and its verb, as only a name does: "wife dot is driving"."""
    role = doc.keys[i - 1]
    if (
        not doc.has(i - 1, k.KIN | k.STAFF | k.CREDENTIAL)
        or doc.gaps[i] != " "
        or role in cues("loose_roles")
    ):
        return False
    kind = doc.kinds[i]
    is_word: int = kind & (k.COMMON | k.MEDICAL | k.ABBREVIATION) and not kind & k.GIVEN
    is_word = is_word or kind & (k.FUNCTION | k.CUE | k.SERVICE | k.FIELD | k.HARMLESS | k.DIGITS | k.LETTER)
    is_initials = kind & k.UNLISTED and len(doc.keys[i]) == 2 and doc.keys[i].endswith("j")  # "grandson tj"
    if is_word or doc.keys[i] in cues("seldom_names") or doc.keys[i].endswith(("ly", "ing", "ed")):
        return False
    if is_initials or (kind & k.GIVEN and doc.claimed[i + 1] and doc.has(i - 1, k.KIN)):
        return True
    is_placed = kind & k.GIVEN and doc.keys[i + 1] in ("in", "at", "who", "and") and doc.gaps[i + 1] == " "
    is_named = is_placed or has_own_verb(doc, i) or cue_after(doc, i).strength
    return bool(is_named) and not looks_clinical(doc.keys[i]) and not in_family_history(doc, i)


def _is_thing(doc: Document, first: int, last: int) -> bool:
    """Whether grammar hints at an object named after somebody: "a Bard Parker", "Joseph scissors"."""
    has_article = doc.keys[first - 1] in ("a", "an", "the") or doc.gaps[first - 1].endswith("#")
    has_noun = first == last and doc.has(last + 1, k.EPONYM_HEAD) and doc.gaps[last + 1] == " "
    return has_noun or (has_article and doc.gaps[first] == " " and len(doc.keys[first - 1]) < 4)


def _is_strange(doc: Document, i: int) -> bool:
    """Whether a word is a name or is nothing else that we know."""
    kind = doc.kinds[i]
    if kind & k.UNLISTED and doc.keys[i] == doc.keys[i].upper():
        return 1 < len(doc.keys[i]) <= 4  # In a script with no spaces, a longer run is a sentence.
    if kind & k.UNLISTED:
        return not looks_clinical(doc.keys[i]) and (len(doc.keys[i]) > 3 or bool(kind & k.TITLE_CASE))
    return bool(kind & k.NAME_LIKE) or bool(kind & (k.TOWN | k.EPONYM) and not kind & k.ORDINARY)


def _fits_cue(doc: Document, first: int, last: int, words: list[int], cue: Cue) -> bool:
    if cue.strength == Strength.FIELD:
        return _fills_field(doc, first, last, words, cue)
    if is_clinical_term(doc, first, last) and not doc.gaps[last + 1].startswith("'"):
        return False
    if cue.strength == Strength.HINT:
        return _fits_hint(doc, first, last, words, cue)
    if doc.keys[first - 1] == "the" and doc.gaps[first] == " ":
        return False
    is_acronym = first == last and doc.has(first, k.ABBREVIATION) and not doc.has(first, k.TITLE_CASE)
    is_acronym = is_acronym and not (
        doc.kinds[first] & _USUAL_GIVEN == _USUAL_GIVEN and not doc.is_cased(first)
    )
    if is_acronym or is_rare_eponym(doc, first) or is_used_as_thing(doc, first, last):
        return False
    is_asked = doc.keys[first - 1] in cues("telling_verbs") and len(doc.keys[first]) > 4
    if is_asked and doc.has(first, k.UNLISTED) and _is_strange(doc, first):
        return True
    return doc.has(words[0], k.NAME_LIKE) or _is_word_name(doc, words[0], last, cue)


def _fills_field(doc: Document, first: int, last: int, words: list[int], cue: Cue) -> bool:
    kinds = [doc.kinds[i] for i in words]
    if any(kind & k.STRANGE for kind in kinds) or any(_is_strange(doc, i) for i in words):
        return True
    if all(kind & k.LISTED_NAME for kind in kinds):
        is_usual = doc.has(words[0], k.FREQUENT | k.GIVEN) and not doc.has(words[0], k.FACILITY_PART)
        is_last = doc.ends_clause(last) or doc.gaps[last + 1] == "/" or doc.is_label(last + 1)
        return first < last or (is_usual and (is_last or _is_word_name(doc, first, last, cue)))
    is_titled = all(kind & k.TITLE_CASE and not kind & (k.SERVICE | k.FACILITY_PART) for kind in kinds)
    is_prose = any(doc.keys[i].endswith(("ing", "ed")) for i in words[1:]) and doc.has(first, k.COMMON)
    is_whole = is_titled and not is_prose and doc.ends_line(last) and doc.is_label(first - 1)
    return first < last and (is_whole or (doc.has(first, k.GIVEN) and doc.ends_clause(last)))


def _fits_hint(doc: Document, first: int, last: int, words: list[int], cue: Cue) -> bool:
    kind = doc.kinds[words[0]]
    if first == last and is_apposed(doc, first):
        return True
    is_signed = first < words[0] and "." in doc.gaps[words[0]] and doc.has(last + 1, k.CREDENTIAL)
    if is_signed and kind & k.SURNAME:  # "j. doe md"
        return True
    is_flanked = cue_before(doc, first).strength and cue_after(doc, last).strength
    if first == last and kind & k.UNLISTED and is_flanked:
        return not looks_clinical(doc.keys[first])
    if (
        first == last
        and doc.keys[first - 1] == "by"
        and doc.keys[first - 2] in cues("handling_verbs")
        and is_rare_eponym(doc, first)
    ):
        return False  # "placed by Seldinger"
    if any(_is_strange(doc, i) and (doc.is_proper(i) or doc.kinds[i] & k.NAME_LIKE) for i in words):
        is_acronym = first == last and kind & k.UPPER and kind & (k.ABBREVIATION | k.UNLISTED)
        return not (is_acronym and doc.is_cased(first) and len(doc.keys[first]) < 5)
    if kind & k.TITLE_CASE and not (kind & k.FUNCTION and doc.gaps[first] != " "):
        is_nickname = doc.keys[first - 1] in _NICKNAMING and cue.type == "NAME" and not kind & k.HARMLESS
        is_name = (is_nickname or kind & (k.GIVEN | k.FREQUENT)) and not kind & k.FACILITY_PART
        if (is_name and (first < last or ":" not in doc.gaps[first])) or is_introduced(doc, first):
            return True
    return _is_word_name(doc, words[0], last, cue)


def is_introduced(doc: Document, i: int) -> bool:
    """Whether a word has a capital for no reason but that it follows a role: "her son Legend"."""
    role = i - 3 if doc.keys[i - 1] == "and" else i - 1
    is_role = doc.has(role, k.KIN | k.STAFF | k.CREDENTIAL) and not doc.has(role, k.TITLE_CASE)
    if not is_role or doc.keys[role] in cues("loose_roles"):
        return False
    is_term = doc.has(i, k.TECHNICAL) and (doc.has(i, k.ENGLISH) or len(doc.keys[i]) > 5)
    is_plain = is_term or doc.has(
        i, k.SERVICE | k.HARMLESS | k.FUNCTION | k.CUE | k.FIELD | k.ORGANIZATION_HEAD
    )
    return doc.has(i, k.TITLE_CASE) and doc.gaps[i] == " " and not is_plain and not in_family_history(doc, i)


def _is_word_name(doc: Document, i: int, last: int, cue: Cue) -> bool:
    """Whether an everyday word beside a cue is a name: "wife rose states", but not "pt rose from a chair"."""
    kind, key, following = doc.kinds[i], doc.keys[i], doc.kinds[last + 1]
    stands_out = kind & k.TITLE_CASE and not doc.opens_sentence(i)
    is_surname = stands_out and kind & k.SURNAME and not kind & (k.MEDICAL | k.HARMLESS)
    if not kind & (k.GIVEN | k.FREQUENT) and not is_surname:
        return False
    before, after = cue_before(doc, i), cue_after(doc, last)
    is_bracketed = before.strength and doc.gaps[i].endswith("(") and doc.gaps[last + 1].startswith(")")
    if is_bracketed and kind & k.FREQUENT and not kind & k.ABBREVIATION and key not in cues("seldom_names"):
        return True
    if kind & (k.FUNCTION | k.MONTH):  # "Will" and "May"
        is_subject = doc.keys[last + 1] in ("is", "was", "has", "had", "who", "at", "and") or (
            after.strength and doc.keys[last + 1].endswith(("s", "ed", "aware", "here"))
        )
        is_full = i < last and doc.has(last, k.STRANGE)
        return bool(is_subject or is_full or stands_out or (cue.strength and doc.ends_clause(last)))
    is_shorthand = (
        kind & k.ABBREVIATION and not kind & k.TITLE_CASE and (len(key) < 4 or not kind & k.FREQUENT)
    )
    is_usual = kind & k.GIVEN and kind & (k.FREQUENT | k.FEMALE) and before.strength >= Strength.HINT
    if is_shorthand and not (
        is_usual and (before.type == "PATIENT" or (len(key) > 2 and doc.ends_clause(i)))
    ):
        return False
    if key in cues("seldom_names") or (kind & (k.SERVICE | k.CUE) and not kind & k.FEMALE):
        is_marked = stands_out or (before.strength and after.strength) or doc.has(last, k.STRANGE)
        return bool(is_marked and kind & k.FREQUENT and cue.strength > Strength.FAINT)
    is_verb = key in cues("irregular_verbs") and not (stands_out or after.strength or doc.ends_clause(i))
    if i == last and (in_phrase(doc, i) or (is_verb and before.type != "PATIENT")):
        return False
    if stands_out or (i < last and doc.has(last, k.STRANGE | k.FREQUENT)):
        return True
    if kind & k.LOWER and doc.is_cased(i) and not (before.strength and kind & k.GIVEN):
        return False
    # A relative goes by a given name, and what follows "pt" is mostly a verb.
    if before.type == "PATIENT" and not doc.has(i - 1, k.TITLE):
        is_patient = doc.keys[i - 1] in ("pt", "pts", "patient", "child", "baby", "infant")
        return bool(kind & k.GIVEN and (after.strength or not (is_patient or in_family_history(doc, i))))
    if not before.strength and doc.keys[i - 1] in ("a", "an", "the", "no", "of") and doc.gaps[i] == " ":
        return False
    # A noun or an adjective would go on to the rest of its phrase.
    is_last = doc.ends_clause(last) or following & (k.FUNCTION | k.DIGITS | k.CUE) or after.strength
    return bool(is_last or (kind & k.GIVEN and cue.strength > Strength.FAINT))


def _several_words(doc: Document, words: list[int]) -> Verdict:
    first, last = words[0], words[-1]
    is_compound = (
        len(words) == 2 and doc.gaps[last] == "-" and doc.has(last, k.EPONYM) and is_graded(doc, last)
    )
    is_full_name = doc.has(first, k.GIVEN) and doc.has(last, k.FREQUENT) and doc.gaps[last] == " "
    are_eponyms = all(doc.has(i, k.EPONYM) for i in words)
    if is_compound or (are_eponyms and not is_full_name):
        return Verdict.NO
    strange = sum(_is_strange(doc, i) for i in words)
    is_titled = all(doc.has(i, k.TITLE_CASE | k.PARTICLE) for i in words)
    is_turned = any("," in doc.gaps[i] for i in words[1:])
    given, family = (doc.kinds[i] for i in ((last, first) if is_turned else (first, last)))
    is_usual = given & k.GIVEN and given & k.FREQUENT and not given & k.FUNCTION
    if given & k.GIVEN and strange and (given & k.NAME_LIKE or is_titled):
        return Verdict.YES
    if is_usual and strange:
        return Verdict.YES if family & k.NAME_LIKE else Verdict.PERHAPS
    if is_usual and family & k.FREQUENT:  # both are everyday words too: "Hope Little"
        return Verdict.YES if is_titled else Verdict.NO if given & family & k.COMMON else Verdict.PERHAPS
    if not strange or not (doc.has(first, k.STRANGE) or (is_titled and not doc.opens_sentence(first))):
        return Verdict.NO
    return Verdict.PERHAPS if doc.is_proper(first) or strange > 1 else Verdict.NO


def _after_initial(doc: Document, initial: int, word: int) -> Verdict:
    """Takes "J. Smith", but not "E. coli" or "vitamin D. Smith"."""
    is_lettered = doc.keys[initial - 1] in ("vitamin", "hepatitis", "type", "group", "class")
    if is_lettered or not doc.is_proper(word):
        return Verdict.NO
    if not doc.gaps[word].startswith("."):
        is_name = (
            doc.has(word, k.NAME_LIKE) and doc.has(word, k.FREQUENT) and not doc.has(initial, k.FUNCTION)
        )
        return Verdict.PERHAPS if is_name and not doc.has(word, k.EPONYM) else Verdict.NO
    if _is_strange(doc, word):
        return Verdict.YES
    is_written_so = doc.has(word, k.TITLE_CASE) or doc.keys[word] not in cues("seldom_names")
    return Verdict.PERHAPS if is_written_so and doc.has(word, k.FREQUENT) else Verdict.NO


def _one_word(doc: Document, i: int, *, has_initial: bool) -> Verdict:
    kind, key = doc.kinds[i], doc.keys[i]
    if (
        has_initial
        and kind & k.GIVEN
        and not kind & k.FUNCTION
        and (kind & k.FREQUENT or not kind & k.EPONYM)
    ):  # "Anna S."
        is_dotted = doc.gaps[i + 2].startswith(".")
        if kind & k.NAME_LIKE or (is_dotted and kind & (k.TITLE_CASE | k.FREQUENT)):
            return Verdict.YES
    is_given = (
        kind & k.GIVEN
        and kind & k.FREQUENT
        and kind & k.NAME_LIKE
        and not kind & (k.MEDICAL | k.ABBREVIATION | k.COMMON)
    )
    if not (doc.is_proper(i) or is_given) or not _is_strange(doc, i):
        return Verdict.NO
    if kind & k.EPONYM:
        owns_nothing = doc.gaps[i + 1].startswith("'") and (doc.ends_clause(i) or not kind & k.GIVEN)
        is_paired = doc.is_spaced(i + 1) and doc.has(i + 1, k.EPONYM)
        is_bare = key in cues("bare_eponyms") or owns_nothing or is_paired
        return Verdict.PERHAPS if kind & k.FREQUENT and not (is_bare or is_graded(doc, i)) else Verdict.NO
    if not kind & k.TITLE_CASE:
        is_short = len(key) < (3 if is_given else 4 if kind & k.FREQUENT else 5)
        is_acronym = kind & k.ABBREVIATION or is_short or (doc.is_cased(i) and not kind & k.NAME_LIKE)
        return Verdict.NO if is_acronym else Verdict.PERHAPS
    is_usual = kind & k.FREQUENT and len(key) > 2
    return Verdict.YES if is_usual else Verdict.PERHAPS
