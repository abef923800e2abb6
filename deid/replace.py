"""Write a text again with its spans replaced."""

from collections.abc import Iterable
from datetime import date

from deid.relative_dates import RelativeDates
from deid.spans import GENERIC_TAG, TYPES, Known, Replacement, Result, Span, check_mode
from deid.surrogates import Surrogates


def replace_spans(
    text: str,
    spans: Iterable[Span],
    *,
    mode: str = "tags",
    patient_secret: bytes = b"",
    report_date: date | None = None,
    known: Iterable[Known] = (),
    day_first: bool = False,
) -> Result:
    """Replace each span by a typed tag, the generic tag or a surrogate.

    `patient_secret` fixes a patient's surrogates and date offset. Without one they differ on every call.
    The relative mode counts from `report_date`, and gives no distance for a date that is among the `known`.
    `day_first` says how to read 03/04/2021 where the text's other dates do not.
    """
    check_mode(mode)
    spans = sorted(spans)
    dates = [text[span.start : span.end] for span in spans if span.type == "DATE"]
    surrogates = Surrogates(patient_secret, dates, day_first=day_first) if mode == "surrogates" else None
    relative = (
        RelativeDates(text, spans, report_date, known, day_first=day_first) if mode == "relative" else None
    )
    pieces: list[str] = []
    replacements: list[Replacement] = []
    read = written = 0
    for span in spans:
        _check(span, read, len(text))
        if surrogates:
            stand_in = surrogates.stand_in(text[span.start : span.end], span.type)
        elif relative and span.type == "DATE":
            stand_in = relative.tag(span)
        else:
            stand_in = GENERIC_TAG if mode == "generic" else f"[{span.type}]"
        written += span.start - read
        replacements.append(Replacement(span.start, span.end, span.type, written, written + len(stand_in)))
        pieces += [text[read : span.start], stand_in]
        read, written = span.end, written + len(stand_in)
    return Result("".join(pieces) + text[read:], tuple(replacements))


def _check(span: Span, previous_end: int, length: int) -> None:
    if span.type not in TYPES:
        raise ValueError(f"Unknown identifier type {span.type!r}; choose one of {', '.join(TYPES)}.")
    if not 0 <= span.start < span.end <= length:
        raise ValueError(f"The span {span.start} to {span.end} is not within the text's {length} characters.")
    if span.start < previous_end:
        raise ValueError(f"The span {span.start} to {span.end} overlaps the one before it.")
