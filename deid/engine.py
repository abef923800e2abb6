"""Run the detectors and merge what they find."""

import re
from collections.abc import Iterable

from deid.spans import TAG_PATTERN, TYPES, Known, Options, Span

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_NAME = r"([A-Z][a-z'-]{1,30}(?: [A-Z]\.)?(?: [A-Z][a-z'-]{1,30})?)"
_PATTERNS = [
    ("EMAIL", r"\b([\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5})"),
    ("PHONE", r"(?<!\d)(\(?\d{3}\)?[ .-]?\d{3}[.-]\d{4})\b"),
    ("DATE", r"\b(\d{1,2}/\d{1,2}/\d{2,4}|\d{4}-\d\d-\d\d)\b"),
    ("DATE", rf"\b((?:\d\d? )?{_MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}})\b"),
    ("AGE", r"\b(9\d|1[01]\d)[ -]?(?:years?[ -]old|y/?o)\b"),
    ("ID", r"\b(\d{3}-\d\d-\d{4}|[A-Z]{0,4}-?\d{6,20})\b"),
    ("PROVIDER", rf"\bDr\.? {_NAME}"),
    ("PATIENT", rf"\b(?:Mrs?\.?|Ms\.?|Patient:|Name:) {_NAME}"),
]
DEFAULTS = Options()


def find_spans(text: str, *, known: Iterable[Known] = (), options: Options = DEFAULTS) -> list[Span]:
    """The identifiers in a text, sorted and not overlapping."""
    literals = [(item.type if item.type in TYPES else "OTHER", item.value) for item in known]
    literals += [("OTHER", term) for term in options.always]
    patterns = [(kind, rf"(?i)\b({re.escape(value)})\b") for kind, value in literals if value.strip()]
    masked = TAG_PATTERN.sub(lambda tag: "\0" * len(tag[0]), text)
    found = [
        Span(*match.span(1), kind)
        for kind, pattern in patterns + _PATTERNS
        for match in re.finditer(pattern, masked)
        if match[1] not in options.never
    ]
    merged: list[Span] = []
    for span in sorted(found):
        if merged and span.start < merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end), merged[-1].type)
        else:
            merged.append(span)
    return merged
