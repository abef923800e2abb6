"""The files and the detector options that `overread deid` and `overread deid-score` share."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

import deid
from annotation.core.errors import Invalid
from annotation.formats.cleaning import storable
from annotation.formats.decoding import TextFile
from annotation.formats.errors import FormatError
from annotation.formats.limits import REPORT_CHARACTERS
from annotation.formats.sources import Source

_TOO_LONG = f"its text is longer than {REPORT_CHARACTERS:,} characters"


def add_reading_arguments(parser: CommandParser) -> None:
    parser.add_argument("--day-first", action="store_true", help="read 03/04/2021 as 3 April")
    parser.add_argument(
        "--patterns-only",
        action="store_true",
        help="for text that is not in English: remove only patterns and known identifiers",
    )


def add_detector_arguments(parser: CommandParser) -> None:
    add_reading_arguments(parser)
    parser.add_argument("--always", action="append", default=[], metavar="TERM", help="a term to remove")
    parser.add_argument("--never", action="append", default=[], metavar="TERM", help="a term to keep")
    parser.add_argument("--transformer", metavar="MODEL", help="also use this model, by hub name or folder")
    parser.add_argument("--crf", action="store_true", help="also use the CRF tagger of release 1.0")
    parser.add_argument("--no-svm", action="store_true", help="keep what the false-alarm filter would drop")


def detector_options(given: Mapping[str, Any]) -> deid.Options:
    return deid.Options(
        mode=given.get("mode", "tags"),
        always=given["always"],
        never=given["never"],
        transformer=given["transformer"],
        crf=given["crf"],
        svm=not given["no_svm"],
        patterns_only=given["patterns_only"],
        day_first=given["day_first"],
    )


@contextmanager
def as_refusals() -> Iterator[None]:
    try:
        yield
    except (FormatError, deid.TransformerError) as error:
        raise Invalid(str(error)) from None


def _open(path: Path) -> TextFile:
    file = TextFile(Source.named(path.name, lambda: path.open("rb"), size=0))
    if not file.head().strip():
        raise FormatError(path.name, "it is empty")
    return file


def read_text(path: Path) -> str:
    with _open(path).open() as stream:
        text = stream.read(REPORT_CHARACTERS + 1)
    if len(text) > REPORT_CHARACTERS:
        raise FormatError(path.name, f"{_TOO_LONG}; give each report a line of a .jsonl file")
    return text


def read_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. Its text is exactly as given, since spans point into it."""
    for number, line in enumerate(_open(path).lines(), 1):
        if not line.strip(" \t\n\x1a"):
            continue
        try:
            value = json.loads(line.lstrip("\ufeff"), strict=False, parse_constant=lambda _: None)
        except (ValueError, RecursionError):
            raise FormatError(
                path.name, "it is not valid JSON; put one whole object on each line", number
            ) from None
        fields = {key.strip().lower(): item for key, item in value.items()} if isinstance(value, dict) else {}
        if not isinstance(fields.get("text"), str):
            raise FormatError(path.name, 'it must be an object with a string under "text"', number)
        if len(fields["text"]) > REPORT_CHARACTERS:
            raise FormatError(path.name, _TOO_LONG, number)
        yield number, fields


def as_line(document: Mapping[str, Any]) -> str:
    """One JSON line. Half of a surrogate pair, which UTF-8 cannot write, becomes a replacement mark."""
    return storable(json.dumps(document, ensure_ascii=False))
