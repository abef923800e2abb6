"""JSON and JSON Lines, streamed one object at a time."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, TextIO

import ijson

from annotation.formats import limits
from annotation.formats.decoding import TextFile
from annotation.formats.errors import FormatError
from annotation.formats.record import Skipped
from annotation.formats.table import EMPTY_LIST, NULL, Row, Structured, Table, check_row_count, column_key

Object = dict[str, Any]
Objects = Callable[[], Iterator[tuple[int, Object] | Skipped]]
Event = tuple[str, Any]

# Keys under which a wrapping object holds its list. "entry" is a FHIR Bundle's.
_LIST_KEYS = {"entry", "reports", "notes", "documents", "records", "results", "rows", "items", "data"}
_TOO_DEEP = f"it is nested more than {limits.NESTING} levels deep"
_COLUMN_SEARCH_ROWS = 1000


def _depth_exceeded(value: Any) -> bool:
    level = [value]
    for _ in range(limits.NESTING):
        children = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for items in children for child in items if isinstance(child, dict | list)]
        if not level:
            return False
    return True


def _from_lines(file: TextFile) -> Iterator[tuple[int, Object] | Skipped]:
    # Numbers stay as written: an id must not pass through a float.
    parse = json.JSONDecoder(
        parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
    ).decode
    for number, line in enumerate(file.lines(), 1):
        check_row_count(file.name, number)
        if not line.strip(" \t\n\x1a"):
            continue
        try:
            value = parse(line.lstrip("\ufeff"))
        except RecursionError:
            yield Skipped(file.name, number, _TOO_DEEP)
        except json.JSONDecodeError as error:
            yield Skipped(file.name, number, f"it is not valid JSON, from character {error.pos + 1:,}")
        else:
            if not isinstance(value, dict):
                yield Skipped(file.name, number, "it is not a JSON object")
            elif line.count("{") + line.count("[") > limits.NESTING and _depth_exceeded(value):
                yield Skipped(file.name, number, _TOO_DEEP)
            else:
                yield number, value


class _Document:
    """Builds the items of a JSON document from ijson's events, within the limits on depth and size."""

    def __init__(self, name: str, stream: TextIO) -> None:
        self.name, self.stream, self.count, self.length = name, stream, 0, 0
        self.events: Iterator[Event] = ijson.basic_parse(self, multiple_values=True)

    def read(self, size: int) -> bytes:
        text = self.stream.read(size)
        self.length += len(text)
        if self.length > limits.ROW_CHARACTERS:
            raise FormatError(self.name, f"it has over {limits.ROW_CHARACTERS:,} characters", self.count + 1)
        return text.encode()

    def _until(self, end: str) -> Iterator[Event]:
        for event in self.events:
            if event[0] == end:
                return
            yield event

    def _value(self, event: Event, depth: int = 1) -> Any:
        kind, value = event
        if kind not in {"start_map", "start_array"}:
            return str(value) if kind == "number" else value
        if depth > limits.NESTING:
            raise FormatError(self.name, _TOO_DEEP, self.count + 1)
        if kind == "start_array":
            return [self._value(item, depth + 1) for item in self._until("end_array")]
        return {key: self._value(next(self.events), depth + 1) for _, key in self._until("end_map")}

    def _top_level(self, event: Event) -> Iterator[Any]:
        if event[0] == "start_array":
            yield from map(self._value, self._until("end_array"))
        elif event[0] == "start_map":
            whole, wraps_a_list = {}, False
            for _, key in self._until("end_map"):
                event = next(self.events)
                if key in _LIST_KEYS and event[0] == "start_array" and "text" not in whole:
                    wraps_a_list = True
                    yield from self._top_level(event)
                else:
                    whole[key] = self._value(event, 2)
            if not wraps_a_list:
                yield whole
        else:
            yield event[1]

    def items(self) -> Iterator[Any]:
        for event in self.events:
            for item in self._top_level(event):
                self.count, self.length = self.count + 1, 0
                check_row_count(self.name, self.count)
                yield item


def _from_document(file: TextFile) -> Iterator[tuple[int, Object] | Skipped]:
    with file.open() as stream:
        number = 0
        try:
            for number, item in enumerate(_Document(file.name, stream).items(), 1):
                yield (
                    (number, item)
                    if isinstance(item, dict)
                    else Skipped(file.name, number, "it is not a JSON object")
                )
        except (ijson.JSONError, ArithmeticError, ValueError, SystemError):
            raise FormatError(file.name, "it is not valid JSON, or is cut short", number + 1) from None


def json_objects(file: TextFile, head: str) -> Objects:
    """Rows are lines in JSON Lines, and otherwise count the items of the document's list."""
    first, _, rest = head.lstrip().partition("\n")
    one_per_line = rest.lstrip().startswith("{") and first.rstrip().endswith("}")
    named_so = file.source.suffix in {".jsonl", ".ndjson"} and first.strip() != "{"
    is_lines = not first.startswith("[") and (one_per_line or named_so)
    return partial(_from_lines if is_lines else _from_document, file)


def _flatten(value: Object, prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, item in value.items():
        if key == "_id" and "id" in value:
            continue  # a database's own key, which would otherwise pass for the column of that name
        if isinstance(item, dict):
            yield from _flatten(item, f"{prefix}{key}.")
        elif isinstance(item, list):
            yield prefix + key, _list_cell(item)
        else:
            yield prefix + key, NULL if item is None else str(item)


def _list_cell(items: list[Any]) -> str:
    strings = [item for item in items if isinstance(item, str)]
    if len(strings) == len(items):
        return "\n".join(strings) if items else EMPTY_LIST
    cell = Structured("\n".join(strings))
    cell.items = items
    return cell


def json_table(name: str, objects: Objects) -> Table:
    """Objects as rows. A nested key becomes a column such as `data.text`."""
    keys: dict[str, str] = {}
    for item in islice(objects(), _COLUMN_SEARCH_ROWS):
        if not isinstance(item, Skipped):
            keys |= {title: column_key(title) for title, _ in _flatten(item[1]) if title not in keys}
            if len(keys) > limits.COLUMNS:
                raise FormatError(name, f"it has more than {limits.COLUMNS:,} different keys", item[0])
    if not keys:
        first = next(objects(), None)
        raise (
            FormatError(name, first.reason, first.row)
            if isinstance(first, Skipped)
            else FormatError(name, "it is empty")
        )

    def rows() -> Iterator[Row | Skipped]:
        for item in objects():
            if isinstance(item, Skipped):
                yield item
            else:
                yield (
                    item[0],
                    {keys.get(title) or column_key(title): cell for title, cell in _flatten(item[1])},
                )

    return Table(name, {key: title for title, key in keys.items()}, rows)
