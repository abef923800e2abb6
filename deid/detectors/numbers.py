"""E-mail and web addresses, phone numbers and identifying numbers."""

import re
from collections.abc import Iterator

from deid import kinds as k
from deid.document import Document, Find
from deid.lexicon import cues

# Each pattern starts at a literal or at a word's start and has bounded repeats, so time stays linear.
_MAIL_HOST = re.compile(r"@[\w-]{1,63}(?:\.[\w-]{1,63}){0,6}\.[^\W\d_]{2,24}")
_MAILBOX = re.compile(r"\w[\w.+%'-]{0,63}\Z")
# An account on social media. In shorthand "@home" is a place and "@0900hrs" a time, so it needs more.
_HANDLE = re.compile(
    r"@(?<![^\s(:].)(?:[a-z]{2,30}[_\d]|[a-z]{2,30}\.[a-z])[\w.]{0,30}(?<!\.)", re.IGNORECASE
)
_URL = re.compile(r"""(?:(?:https?|ftp)://|www\.)[^\s<>"\ufffc]{0,2000}[\w/]""", re.IGNORECASE)
_BARE_HOST = re.compile(r"\.(?:com|org|net|edu|gov|io|info|nhs\.uk|co\.uk)\b(?:/[\w./?=&%-]{0,500}\w)?", re.I)
_HOST_START = re.compile(r"\w[\w.-]{1,100}\Z")
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_HEX = "[0-9a-f]{1,4}"
_NETWORK = re.compile(
    rf"(?:{_OCTET}(?:\.{_OCTET}){{3}}|{_HEX}(?::{_HEX}){{5,7}}|(?:{_HEX}:){{1,6}}(?::{_HEX}){{1,6}})(?!\w|\.\d)",
    re.IGNORECASE,
)
_EXTENSION = r"(?:,? ?(?:x|ext\.?|extension) ?\d{1,6})?(?![^\W_])"
_PHONE = re.compile(
    rf"(?:(?:001|1)[ .-]\(?)?\d{{3}}(?:\)[ -]?| ?[./-] ?| )\d{{3}}(?: ?[.-] ?| )\d{{4}}{_EXTENSION}"
    rf"|0\d{{2,4}}\)? \d{{3,4}} ?\d{{3,4}}{_EXTENSION}",
    re.IGNORECASE,
)
_LOOSE_PHONE = re.compile(rf"\d(?:[ .()-]{{0,2}}\d){{3,14}}{_EXTENSION}", re.IGNORECASE)
_CODE = re.compile(r"[^\W_]+(?:[-_./][^\W_]+){0,15}")
_LONGEST_CODE = 64  # a longer one is judged by its beginning
_GROUPS = re.compile(r"(?: \d{2,6}(?![^\W_]|[-./:]\d)){1,5}(?: [A-D]\b)?")
_SPACED_NUMBER = re.compile(r"(?:\d{3} \d\d \d{4}|\d{4}(?: \d{4}){3})(?!\d)")
_LABEL_GAP = re.compile(r'[ \t.)#*"|]{0,30}(?:[:=-][ \t#(*"]{0,30}(?:\r?\n[ \t]{0,9})?|\()?')
_LAST_FOUR = re.compile(
    r"(?:last (?:four|4)|end(?:ing|s)(?: in)?)(?: (?:digits|of|ssn|social|is|are)){0,4}[ :#]{1,3}\Z", re.I
)
_CLINICAL_CODE = re.compile(
    r"""(?:rs|nct|nm_|np_|isrctn)\d.*|[cgpmr]\..*            # variants, transcripts and trials
    |[a-z]\d\d\.\w{1,4}                                      # ICD-10
    |[\d./-]+(?:mg|mcg|g|ml|cc|mm|cm|iu|u|units?|k|hz|ms|hrs?|h|fr|gy|cgy|mmhg|am|pm)(?:/.*)?
    |.*\d/(?:ul|ml|mm3|mcl|l|dl|hpf|min|day|cumm)
    |[\d.]+(?:x[\d.]+)+[a-z]{0,2}                            # sizes
    |g\d+p[\d-]+(?:[a-z]\d+)*|[ypcr]{0,2}t\d[a-d]?n[\dx].*   # parity, tumour stage
    |[ctls]\d\d?(?:[-/][ctls]?\d\d?)+                        # spinal levels
    |\d\d?[pq]\d.*|s1q3t3|hla.*|cyp\d.*|cha2ds2.*""",
    re.IGNORECASE | re.VERBOSE,
)
_LONG_CODE = re.compile(
    r"""(?<![.\d])\d{6}|^[a-z]{1,6}[-_]?\d{5}|\d{3}-\d\d-\d{4}|^\d{5}[-_]?[a-z]{1,3}\d|^\d{5,}-\d{1,4}$
    |[a-z]-?\d{2,4}-\d{4}|^\d{2,4}-[a-z]{1,4}-?\d{3}|(?:\d{3,}-){2}\d{3}|^(?:20)?\d\d-\d{5}|^1\.[23]\.\d+\.\d+\.\d+\.\d
    |^(?=(?:.*\d){4})(?=.{9})(?:[\d-]*[a-z][a-z-]*\d){3}""",
    re.IGNORECASE | re.VERBOSE,
)


def find_web_addresses(doc: Document) -> Iterator[Find]:
    text = doc.text
    for host in _MAIL_HOST.finditer(text):
        if box := _MAILBOX.search(text, max(host.start() - 64, 0), host.start()):
            yield Find(box.start(), host.end(), "EMAIL")
    yield from (Find(*handle.span(), "URL") for handle in (_HANDLE.finditer(text) if "@" in text else ()))
    if "://" in text or "www" in doc.keys:
        yield from (Find(*match.span(), "URL") for match in _URL.finditer(text))
    for ending in _BARE_HOST.finditer(text):
        if name := _HOST_START.search(text, max(ending.start() - 100, 0), ending.start()):
            yield Find(name.start(), ending.end(), "URL")


def find_numbers(doc: Document) -> Iterator[Find]:
    read = 0
    for i in doc.having(k.DIGITS):
        if doc.claimed[i] or doc.starts[i] < read or doc.is_quantity(i):
            continue
        first = i
        while i - first < 3 and first and doc.gaps[first] in ("-", "_") and _is_prefix(doc, first - 1):
            first -= 1
        code = _CODE.match(doc.text, doc.starts[first])
        read = code.end() if code else read
        if find := _phone(doc, i) or (code and _identifier(doc, first, code)):
            read = max(read, find.end)
            yield find


def _is_prefix(doc: Document, i: int) -> bool:
    is_word = doc.kinds[i] & k.ENGLISH and len(doc.keys[i]) > 4 and not doc.kinds[i] & k.UPPER
    return not (doc.claimed[i] or is_word or doc.kinds[i] & k.DIGITS)


def _is_spaced_prefix(doc: Document, i: int) -> bool:
    """Whether word i could be the letters of "member ID ZCS 448120"."""
    is_letters = doc.is_proper(i) and not doc.has(i, k.DIGITS)
    is_letters = is_letters and len(doc.keys[i]) <= (4 if doc.has(i, k.UNLISTED) else 3)
    is_letters = is_letters and (not doc.has(i, k.FUNCTION) or doc.words[i] == "A")
    return i > 0 and is_letters and doc.gaps[i + 1] == " " and not doc.claimed[i]


def _label(doc: Document, first: int, kind: int) -> int | None:
    """The word of this kind that introduces the value at `first`: "MRN: ", "policy number is "."""
    i = first - 1
    if i < 0 or not _LABEL_GAP.fullmatch(doc.gaps[first]):
        return None
    if doc.keys[i] in ("is", "was", "at", "of", "on") and doc.gaps[i] in (" ", "# ", " # "):
        i -= 1
    if kind == k.PHONE_LABEL and doc.keys[i] in ("number", "no", "back", "me", "us", "her", "him"):
        i -= 1
    is_marked = (
        kind == k.ID_LABEL and doc.gaps[first].startswith("#") and doc.has(i, k.ABBREVIATION | k.UPPER)
    )
    return (
        i
        if doc.kinds[i] & kind or (is_marked and len(doc.keys[first]) > 2 and not doc.keys[first].isdigit())
        else None
    )


def _phone(doc: Document, i: int) -> Find | None:
    start, gap = doc.starts[i], doc.gaps[i]
    if re.fullmatch(r"(?:x|ext)\d{4,5}", doc.keys[i]):
        return doc.find(i, i, "PHONE")
    label = _label(doc, i, k.PHONE_LABEL)
    match = _PHONE.match(doc.text, start)
    named = i - 1 if doc.keys[i - 1] in ("number", "no") else i
    if match and label is None and _label(doc, named, k.ID_LABEL) is not None:
        return Find(start, match.end(), "ID")
    if not match and (match := _LOOSE_PHONE.match(doc.text, start)):
        digits = sum(map(str.isdigit, match[0]))
        if gap.endswith("+"):
            is_phone = digits >= 9
        elif label is not None:
            is_short_line = doc.keys[label] in cues("short_line_labels")
            is_phone = doc.keys[label] != "x" and (digits >= 7 or is_short_line)
        else:
            is_kins = any(doc.has(j, k.KIN | k.PHONE_LABEL) for j in range(i - 3, i))
            form = r"[2-9]\d\d[-. ]?\d{4}" if is_kins else r"[2-9]\d\d-\d{4}"
            is_phone = bool(re.fullmatch(form, match[0])) and not match[0].endswith("00")
        if not is_phone or (label is None and doc.unit_follows(match.end())):
            return None
    if not match:
        return None
    opens = gap.endswith("+") or (gap.endswith("(") and ")" in match[0].partition("(")[0])
    return Find(start - opens, match.end(), "PHONE")


def _identifier(doc: Document, first: int, code: re.Match[str]) -> Find | None:
    value, (start, end) = code[0][:_LONGEST_CODE], code.span()
    if match := _NETWORK.match(doc.text, start):
        return Find(start, match.end(), "URL")
    if match := _SPACED_NUMBER.match(doc.text, start):
        return Find(start, match.end(), "ID")
    if (
        len(value) == 4
        and _LAST_FOUR.search(doc.text, max(start - 40, 0), start)
        and not doc.unit_follows(end)
    ):
        return Find(start, end, "ID")
    if len(value) < 3 and _label(doc, first, k.ID_LABEL) is None:
        return None
    system = first - 2 if doc.keys[first - 1] in ("code", "number", "no", "ct") else first - 1
    if doc.keys[system] in cues("code_systems") and len(value) < 12:
        return None
    label = _label(doc, first, k.ID_LABEL)
    if label is None and _is_spaced_prefix(doc, first - 1):
        label = _label(doc, first - 1, k.ID_LABEL)
        start = doc.starts[first - 1] if label is not None and _is_labelled(doc, label, code) else start
    if label is not None and _is_labelled(doc, label, code):
        groups = _GROUPS.match(doc.text, end)
        is_grouped = groups and len(value) <= 4 and not doc.unit_follows(groups.end())
        return Find(start, groups.end() if groups and is_grouped else end, "ID")
    is_somebodys = doc.gaps[first].endswith("#") and doc.has(first - 1, k.STRANGE | k.STAFF)
    if is_somebodys and re.fullmatch(r"\d{3}[1-9]", value) and not doc.unit_follows(end):
        return Find(start, end, "ID")
    if len(value) < 5 or _CLINICAL_CODE.fullmatch(value):
        return None
    is_decimal_range = re.fullmatch(r"\d+\.\d+[-/]\d+(?:\.\d+)?", value)
    if is_decimal_range or (value[0].isdigit() and len(value) < 9 and doc.unit_follows(end)):
        return None
    is_count = re.fullmatch(r"[1-9]\d{1,3}000(?:[-/]\d+000)?", value) or doc.gaps[first].endswith((">", "<"))
    is_numbered = "#" in doc.gaps[first] and re.search(r"\d{5}", value)
    return Find(start, end, "ID") if is_numbered or (_LONG_CODE.search(value) and not is_count) else None


def _is_labelled(doc: Document, label: int, code: re.Match[str]) -> bool:
    value = code[0][:_LONGEST_CODE]
    digits = sum(map(str.isdigit, value))
    gap = doc.gaps[label + 1]
    if gap.count(".") == 1 and doc.kinds[label] & k.COMMON and doc.keys[label] != "no":
        return False
    is_qualified = doc.kinds[label - 1] & k.ID_LABEL and doc.is_spaced(label)
    if doc.keys[label] in cues("weak_id_labels") and not is_qualified:
        is_marked = "#" in gap or (":" in gap and doc.keys[label] not in ("plan", "ref", "reference"))
        is_range = re.fullmatch(
            r"(?!\d\d-\d{4})[\d.]{1,3}[-/][\d.]{1,4}|\d{3}0[-/]\d{3}0|\d+\.\d+-[\d.]+|\d+\.\d+|(?:19|20)\d\d",
            value,
        )
        is_clinical = is_range or _CLINICAL_CODE.fullmatch(value) or doc.unit_follows(code.end())
        is_mixed = len(value) >= 6 and value.isalnum() and not value.isdigit()
        is_mixed = is_mixed or (doc.keys[label] in ("plate", "card") and doc.has(label + 1, k.UNLISTED))
        return digits >= (3 if is_marked or is_mixed else 5) and len(value) >= 4 and not is_clinical
    if len(value) < 4:
        is_grouped = _GROUPS.match(doc.text, code.end())
        return bool(is_grouped or (digits == 3 and not doc.unit_follows(code.end())))
    return digits >= 2 or (len(value) >= 6 and not re.match(r"\d+-[a-z]{3}", value))
