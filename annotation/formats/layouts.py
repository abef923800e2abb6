"""Which column holds what: the user's choices first, then a recognised layout, then common names."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any

from annotation.formats.dates import DateOrder
from annotation.formats.errors import FormatError, MissingColumn
from annotation.formats.redcap import Repeats
from annotation.formats.table import Table, column_key

_PRESETS = tomllib.loads(files(__package__).joinpath("layouts.toml").read_text(encoding="utf-8"))
_IDENTIFYING = {column_key(name): kind for kind, names in _PRESETS["identifying"].items() for name in names}
ID_NAMES: list[str] = _PRESETS["any"]["id"]
_COMMON_KEYS = frozenset(_IDENTIFYING) | {
    column_key(name)
    for group in (_PRESETS["any"], _PRESETS["offered"], *_PRESETS["layouts"])
    for names in group.values()
    if isinstance(names, list)
    for name in names
}


@dataclass(frozen=True)
class Choices:
    """Columns named by the user. What is left blank is found by its name, unless `complete` is set."""

    id: str = ""
    text: tuple[str, ...] = ()
    # Each is added to the text under its name, in the rows whose text does not have it already.
    more_text: tuple[str, ...] = ()
    patient: str = ""
    split: str = ""
    date: str = ""
    icd: tuple[str, ...] = ()
    metadata: tuple[str, ...] = ()
    identifying: Mapping[str, str] = field(default_factory=dict)  # column to de-identification type
    ignored: tuple[str, ...] = ()
    date_order: DateOrder = ""
    encoding: str = ""
    complete: bool = False
    # Also use the columns that are only likely to be the date, split and codes, since a person will check.
    offer: bool = False

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Choices":
        fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in saved.items()}
        return cls(**fields)

    def names(self) -> list[str]:
        single = [self.id, self.patient, self.split, self.date]
        return [
            name
            for name in (*single, *self.text, *self.more_text, *self.icd, *self.metadata, *self.identifying)
            if name
        ]

    def expected_keys(self) -> frozenset[str]:
        return _COMMON_KEYS | {column_key(name) for name in self.names()}


@dataclass(frozen=True)
class Layout:
    """A table's columns by role, as column keys."""

    name: str
    columns: Choices
    retracted: str = ""
    # For a report spread over rows: the line number, the note's revision, and text that follows all other.
    line: str = ""
    contact: str = ""
    closing_text: str = ""
    joiner: str = ""
    repeats: Repeats = field(default_factory=Repeats)

    @property
    def is_own_export(self) -> bool:
        return self.name == "Overread export"

    def structure(self) -> list[str]:
        """The columns that say how rows make up reports."""
        return [key for key in (self.retracted, self.line, self.contact, *self.repeats.keys()) if key]

    def keys(self) -> set[str]:
        return {*self.columns.names(), *self.structure(), self.closing_text} - {""}

    def unused(self, table: Table) -> list[str]:
        used = self.keys()
        return [key for key in table.columns if key not in used]


def describe_columns(table: Table) -> str:
    # When the header is missing, its place is taken by a report, which a message must not quote.
    names = list(table.columns.values())
    is_header = table.header_row is None or not _COMMON_KEYS.isdisjoint(table.columns)
    if is_header and all(len(name) <= 40 for name in names):
        return f"its columns are {', '.join(names[:30])}{'...' if len(names) > 30 else ''}"
    return f"its header has {len(names)} column{'s' * (len(names) != 1)}"


def suggest_layout(table: Table, choices: Choices) -> Layout:
    """The layout that names alone give."""

    def present(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(key for name in names if name and (key := column_key(name)) in table.columns)
        )

    preset: dict[str, Any] = next(
        (p for p in _PRESETS["layouts"] if len(present(p["signature"])) == len(p["signature"])), {}
    )
    if prefix := preset.get("metadata_prefix"):
        preset = preset | {"metadata": [name for name in table.columns.values() if name.startswith(prefix)]}
    groups = [preset, _PRESETS["any"], _PRESETS["offered"] if choices.offer or preset else {}]
    repeats, ignored = Repeats.of(table), present(choices.ignored)
    if repeats.keys():
        # REDCap's first column is the record, under any name, and a record's rows are one patient's.
        groups.append({role: list(table.columns)[:1] for role in ("id", "patient")})

    def found(role: str) -> tuple[str, ...]:
        return present(name for group in groups for name in group.get(role, []))

    def several(role: str, chosen: tuple[str, ...]) -> tuple[str, ...]:
        if any(chosen) or choices.complete:
            return present(chosen)
        return tuple(key for key in found(role) if key not in ignored)

    def one(role: str, chosen: str) -> str:
        return "".join(several(role, (chosen,))[:1])

    closing_text = "".join(found("closing_text"))
    text = several("text", choices.text)[: None if choices.text else 1]
    named = [] if choices.complete else [key for key in table.columns if key not in ignored]
    identifying = {key: _IDENTIFYING[key] for key in named if key in _IDENTIFYING}
    identifying |= {key: kind for name, kind in choices.identifying.items() for key in present([name])}
    columns = replace(
        choices,
        id=one("id", choices.id),
        text=tuple(key for key in text if key != closing_text),
        more_text=present(choices.more_text),
        ignored=ignored,
        patient=one("patient", choices.patient),
        split=one("split", choices.split),
        date=one("date", choices.date),
        icd=several("icd", choices.icd),
        metadata=several("metadata", choices.metadata),
        identifying=identifying,
    )
    return Layout(
        preset.get("name", ""),
        columns,
        retracted="".join(found("retracted")),
        line="".join(found("line")),
        contact="".join(found("contact")),
        closing_text=closing_text,
        joiner=preset.get("joiner", ""),
        repeats=repeats,
    )


def layout_of(table: Table, choices: Choices) -> Layout:
    """The layout to read a table by, or a refusal that says what is missing."""
    layout = suggest_layout(table, choices)
    columns = layout.columns
    # The two radiology tables of Clarity are imported together, and each lacks the other's columns.
    for name in choices.names() if not layout.closing_text else ():
        if column_key(name) not in table.columns:
            raise MissingColumn(
                table.name, f'it has no column "{name}"; {describe_columns(table)}', table.header_row
            )
    if not columns.text and not layout.closing_text:
        cause = f'it has no column "text"; {describe_columns(table)}. Name the text column (--text)'
        raise MissingColumn(table.name, cause, table.header_row)
    if layout.line and not columns.id:
        raise MissingColumn(table.name, "its lines cannot be joined without an id column", table.header_row)
    for key in sorted(table.repeated & {columns.id, columns.patient, columns.split, *columns.text}):
        raise FormatError(
            table.name, f'two columns are named "{table.columns[key]}"; rename one', table.header_row
        )
    private = {
        columns.id,
        columns.patient,
        columns.date,
        *columns.text,
        *columns.more_text,
        *columns.identifying,
    }
    for key in sorted(private.intersection(columns.metadata)):
        cause = (
            f'"{table.columns[key]}" can identify a patient, and metadata is not de-identified; leave it out'
        )
        raise FormatError(table.name, cause)
    return layout
