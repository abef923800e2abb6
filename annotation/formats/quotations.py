"""The words that an outside model gives for an answer: quoted, as offsets, or both."""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from annotation.formats.errors import BadValue
from annotation.formats.table import Structured, Table, column_key, value_of

MOST_QUOTATIONS = 200
_LONGEST_CELL = 100_000
_WORDS = ("quotations", "quotation", "quotes", "quote", "evidence")
_PLACES = ("offsets", "spans", "span")
_TEXT_KEYS = ("text", *_WORDS)
# A spreadsheet may have grouped its thousands.
_WHOLE_NUMBER = re.compile(r"[0-9]{1,9}|[0-9]{1,3}[,.\s][0-9]{3}")
_RANGES = re.compile(r"[0-9]{1,9} ?[-:,] ?[0-9]{1,9}(?:[\s;|,]+[0-9]{1,9} ?[-:,] ?[0-9]{1,9})*")


@dataclass(frozen=True, slots=True, repr=False)
class Quotation:
    """It has words, a place, or both. A place that makes no sense is kept as an empty one."""

    words: str = ""
    place: tuple[int, int] | None = None
    weight: float = 1


@dataclass(frozen=True)
class QuotationColumns:
    """The keys of one task's columns. Each may be empty."""

    words: str
    places: str
    start: str
    end: str

    @classmethod
    def find(cls, table: Table, task: str, taken: Sequence[str], *, only_task: bool) -> "QuotationColumns":
        """They are named as in `bleed_quote`, or just `quote` in a table that answers a single task."""
        patterns = [f"{task}.{{}}", f"suggestions.{task}.{{}}", f"{{}}.{task}", *["{}"] * only_task]

        def named(*names: str) -> str:
            keys = (column_key(pattern.format(name)) for pattern in patterns for name in names)
            return next((key for key in keys if key in table.columns and key not in taken), "")

        start, end = (
            named(edge, *(f"{word}.{edge}" for word in (*_WORDS, *_PLACES))) for edge in ("start", "end")
        )
        words = named(*_WORDS, *(f"{word}.text" for word in _WORDS))
        return cls(words, named(*_PLACES), *((start, end) if start and end else ("", "")))

    @property
    def used(self) -> list[str]:
        return [key for key in (self.words, self.places, self.start, self.end) if key]

    def read(self, cells: Mapping[str, str]) -> list[Quotation]:
        quoted = [_quotation(item) for item in _items(cells.get(self.words, ""))] if self.words else []
        placed = [_quotation(item) for item in _ranges(cells.get(self.places, ""))] if self.places else []
        if self.start and any(edges := [value_of(cells.get(key, "")) for key in (self.start, self.end)]):
            placed.append(_quotation(edges))
        if len(quoted) == len(placed):
            found = [Quotation(one.words, other.place) for one, other in zip(quoted, placed, strict=True)]
        else:
            # Words can be checked against the report, and bare offsets cannot.
            found = quoted or placed
        if len(found) > MOST_QUOTATIONS:
            raise BadValue(f"it has more than {MOST_QUOTATIONS} quotations for one question")
        return found


def _items(cell: str) -> list[Any]:
    """A cell holds a list as JSON or Python writes it, or a quotation on each line."""
    listed: Any = cell.items if isinstance(cell, Structured) else None
    if len(cell) > _LONGEST_CELL:
        raise BadValue(f"its quotations for one question have more than {_LONGEST_CELL:,} characters")
    if cell.lstrip().startswith(("[", "{", "(")):
        for parse in (json.loads, ast.literal_eval):
            with suppress(MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
                listed = parse(cell.strip()) if listed is None else listed
    if isinstance(listed, dict):
        return [listed]
    if not isinstance(listed, list | tuple):
        listed = re.split(r"[\r\n|]", cell)
    elif len(listed) == 2 and all(_offset(item) is not None for item in listed):
        return [listed]
    return [item for item in listed if (value_of(item) if isinstance(item, str) else item)]


def _ranges(cell: str) -> Iterator[Any]:
    if re.fullmatch(r"[0-9]+\n[0-9]+", cell):  # One pair, as JSON's [4, 9] comes.
        yield cell.split()
    elif len(cell) < _LONGEST_CELL and _RANGES.fullmatch(cell.strip()):
        yield from re.findall(r"([0-9]+) ?[-:,] ?([0-9]+)", cell)
    else:
        yield from (["", ""] if isinstance(item, str) else item for item in _items(cell))


def _quotation(item: Any) -> Quotation:
    if isinstance(item, dict):
        words = next((item[key] for key in _TEXT_KEYS if isinstance(item.get(key), str)), "")
        return Quotation(words, _place(item.get("start"), item.get("end")), _weight(item.get("weight")))
    if isinstance(item, list | tuple) and len(item) == 2:
        return Quotation(place=_place(*item))
    return Quotation(str(item))


def _offset(value: Any) -> int | None:
    written = value_of(str(value))
    return int(re.sub("[^0-9]", "", written)) if _WHOLE_NUMBER.fullmatch(written) else None


def _place(start: Any, end: Any) -> tuple[int, int]:
    first, last = _offset(start), _offset(end)
    return (0, 0) if first is None or last is None or first >= last else (first, last)


def _weight(value: Any) -> float:
    with suppress(OverflowError, TypeError, ValueError):
        if abs(float(value)) <= 1000:
            return float(value)
    return 1
