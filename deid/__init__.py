"""Find the identifiers in clinical text and replace them. Needs neither Django nor torch."""

from collections.abc import Iterable
from datetime import date

from deid.detectors.transformer import TransformerError, check_transformer, load_transformer
from deid.engine import DEFAULTS, find_spans
from deid.language import is_english
from deid.replace import replace_spans
from deid.spans import MODES, TAG_PATTERN, TYPES, Known, Options, Replacement, Result, Span

__all__ = [
    "MODES",
    "TAG_PATTERN",
    "TYPES",
    "Known",
    "Options",
    "Replacement",
    "Result",
    "Span",
    "TransformerError",
    "check_transformer",
    "deidentify",
    "find_spans",
    "is_english",
    "load_transformer",
    "replace_spans",
]


def deidentify(
    text: str,
    *,
    known: Iterable[Known] = (),
    options: Options = DEFAULTS,
    patient_secret: bytes = b"",
    report_date: date | None = None,
) -> Result:
    """Find a text's identifiers and replace them as `options.mode` says."""
    known = tuple(known)
    return replace_spans(
        text,
        find_spans(text, known=known, options=options),
        mode=options.mode,
        patient_secret=patient_secret,
        report_date=report_date,
        known=known,
        day_first=options.day_first,
    )
