"""From a report's original text to the text that is served. Import and `predict` both come through here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

import deid
from annotation.text.sections import find_sections


@dataclass(frozen=True)
class TextSettings:
    """The part of a study's settings that shapes its text, in a form that other processes can be sent."""

    deidentify: bool = True
    options: deid.Options = field(default_factory=deid.Options)
    sections: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class PreparedText:
    text: str
    # As in `TextVersion.spans`.
    spans: list[tuple[int, int, str, int, int]]
    # The chosen sections that the report has. Empty where the text is served whole.
    sections: list[str]
    is_english: bool = True


def prepare_text(
    text: str,
    settings: TextSettings,
    *,
    identifiers: Iterable[tuple[str, str]] = (),
    patient_secret: bytes = b"",
    report_date: date | None = None,
    spans: Sequence[deid.Span] | None = None,
) -> PreparedText:
    """De-identify the whole text, so that a name in the header is known in the body, then cut its sections.

    `spans` are replaced as given, in place of those that the de-identifier would find.
    """
    known, options = [deid.Known(kind, value) for kind, value in identifiers], settings.options
    if spans is None:
        spans = deid.find_spans(text, known=known, options=options) if settings.deidentify else []
    result = deid.replace_spans(
        text,
        spans,
        mode=options.mode,
        patient_secret=patient_secret,
        report_date=report_date,
        known=known,
        day_first=options.day_first,
    )
    is_english = not settings.deidentify or deid.is_english(text)
    replaced = [(r.start, r.end, r.type, r.output_start, r.output_end) for r in result.replacements]

    found = find_sections(result.text) if settings.sections else []
    chosen = [section for section in found if section.key in settings.sections]
    if not chosen:
        return PreparedText(result.text, replaced, [], is_english)
    served = "\n\n".join(result.text[section.start : section.end].strip() for section in chosen)
    keys = list(dict.fromkeys(section.key for section in chosen))
    return PreparedText(served, replaced, keys, is_english)
