"""Finds a report's sections by their headings, which are listed in sections.toml."""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

from annotation.text.history import find_histories

_RULES = tomllib.loads(files(__package__).joinpath("sections.toml").read_text(encoding="utf-8"))

SECTIONS: dict[str, str] = {key: rule["title"] for key, rule in _RULES["sections"].items()}


def offered_to(built_in_scheme: str) -> list[str]:
    return [key for key, rule in _RULES["sections"].items() if built_in_scheme in rule.get("offered_to", ())]


@dataclass(frozen=True, slots=True)
class Section:
    """Offsets in code points. The heading is `start..body_start`; the key is "" if it only ends a section."""

    key: str
    start: int
    body_start: int
    end: int


class _Heading(NamedTuple):
    key: str
    start: int
    end: int
    listed: bool


_WITH_SUBHEADINGS = {key for key, rule in _RULES["sections"].items() if rule.get("subheadings")}
_LISTED = re.compile(
    "|".join(
        [
            f"(?P<{key}>{'|'.join(rule['headings'])})"
            for key, rule in _RULES["sections"].items()
            if key != "hpi"
        ]
        + _RULES["other"]
    ),
    re.IGNORECASE,
)
# A short phrase that opens a line or a sentence and is closed as headings are. Some exports flatten line
# breaks into commas or double spaces, so those open a phrase too.
_CANDIDATE = re.compile(
    r"""(?: (?P<line>^[ \t#*]{0,12}+) | [.,;!?:][ \t]{0,12}+ | [ \t]{2} )
        (?= (?P<name>[A-Za-z](?>(?:[A-Za-z0-9/&#]|-(?=\w)|[ ](?![ -])|\([A-Za-z]{1,5}\)){0,60}))
            (?P<close>[ *]{0,4}+(?:[:)]\*{0,2}|[-=]+(?=\s)|\.?\r?$|,)) )""",
    re.MULTILINE | re.VERBOSE,
)
_TRAILING_CAPITALS = re.compile(r"(?<![\w/])[A-Z][A-Z /&-]{1,59}+:")


def _headings(text: str) -> Iterator[_Heading]:
    for match in _CANDIDATE.finditer(text):
        name, close = match["name"].rstrip(), match["close"].strip(" *\r")
        opens_line = match["line"] is not None
        if close == ":":
            is_heading = True
        elif close in {",", "."}:
            is_heading = name.isupper() and len(name) > 4
        else:
            is_heading = opens_line
        if not is_heading:
            continue
        start, end = match.start("name"), match.end("close")
        if listed := _LISTED.fullmatch(name):
            yield _Heading(listed.lastgroup or "", start, end, listed=True)
        elif close == ":" and name.isupper() and len(name) > 3:
            yield _Heading("", start, end, listed=False)
    # Capitals and a colon mark a heading even in the middle of a sentence.
    for match in _TRAILING_CAPITALS.finditer(text):
        if listed := _LISTED.fullmatch(match[0][:-1].rstrip()):
            yield _Heading(listed.lastgroup or "", match.start(), match.end(), listed=True)


def _with_histories(text: str) -> list[_Heading]:
    """The headings in order, with none inside a history of present illness and one at its end."""
    histories = find_histories(text)
    # A history's own heading takes the place of the one that ends the history before it.
    bounds = {
        h.end: _Heading("", h.end, h.next_body_start, listed=True) for h in histories if h.end < len(text)
    }
    bounds |= {h.start: _Heading("hpi", h.start, h.body_start, listed=True) for h in histories}
    others = []
    for heading in _headings(text):
        index = bisect_right(histories, heading.start, key=lambda history: history.start)
        history = histories[index - 1] if index else None
        if history is None or heading.start >= history.next_body_start:
            others.append(heading)
        elif heading.start >= history.end and not bounds[history.end].key:
            bounds[history.end] = bounds[history.end]._replace(key=heading.key)
    return sorted([*bounds.values(), *others], key=lambda heading: heading.start)


def find_sections(text: str) -> list[Section]:
    """The report's sections in order. Text before the first heading belongs to none."""
    kept: list[_Heading] = []
    # Text that has been through HTML or a word processor has no-break spaces.
    for heading in _with_histories(text.replace("\xa0", " ")):
        if kept and heading.start < kept[-1].end:
            continue
        if heading.listed or not kept or kept[-1].key not in _WITH_SUBHEADINGS:
            kept.append(heading)
    ends = [heading.start for heading in kept[1:]] + [len(text)]
    return [
        Section(heading.key, heading.start, heading.end, end)
        for heading, end in zip(kept, ends, strict=False)
    ]
