"""The columns that REDCap adds to an export, under their raw names or their labels."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from annotation.formats.table import Table, value_of

_STATUS_COLUMN = re.compile(r"(?:.+_complete|Complete\?)(?: \(column \d+\))?")
_INCOMPLETE, _UNVERIFIED, _COMPLETE = {"0", "incomplete"}, {"1", "unverified"}, {"2", "complete"}
_CHECKBOX = re.compile(r"(?:(.+?)___(.+?)|(.+) \(choice=(.+?)\))(?: \(column \d+\))?")


@dataclass(frozen=True)
class Repeats:
    """The keys of the columns that tell one record's rows apart. Each is "" if the export lacks it."""

    event: str = ""
    instrument: str = ""
    instance: str = ""

    @classmethod
    def of(cls, table: Table) -> "Repeats":
        def present(*keys: str) -> str:
            return next((key for key in keys if key in table.columns), "")

        # Other systems have an "event_name" too, so REDCap's label counts only as spelled, in its place.
        has_event_label = list(table.columns.values())[1:2] == ["Event Name"]
        return cls(
            "eventname" if has_event_label else present("redcapeventname"),
            present("redcaprepeatinstrument", "repeatinstrument"),
            present("redcaprepeatinstance", "repeatinstance"),
        )

    def keys(self) -> list[str]:
        return [key for key in (self.event, self.instrument, self.instance) if key]

    def is_later_instance(self, cells: Mapping[str, str]) -> bool:
        return value_of(cells.get(self.instance, "")) not in {"", "1"}

    def row_id(self, record_id: str, cells: Mapping[str, str]) -> str:
        """An id for one of a record's rows, such as "12/ct/2"."""
        return "/".join([record_id, *filter(None, (value_of(cells.get(key, "")) for key in self.keys()))])


def status_columns(table: Table, rows: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """For each column, that of its form's status, which follows the form's last field."""
    found = [
        key
        for key, name in table.columns.items()
        if _STATUS_COLUMN.fullmatch(name) and _statuses(rows, key) <= _INCOMPLETE | _UNVERIFIED | _COMPLETE
    ]
    # Any table may have a "scan_complete" of zeros and ones.
    if not is_redcap(table) and not any(_statuses(rows, key) - {"0", "1"} for key in found):
        return {}
    statuses, status = {}, ""
    for key in reversed(table.columns):
        if key in found:
            status = key
        elif status:
            statuses[key] = status
    return statuses


def _statuses(rows: Sequence[Mapping[str, str]], key: str) -> set[str]:
    return {value_of(row.get(key, "")).lower() for row in rows} - {""}


def is_unfinished(status: str, *, is_reading: bool) -> bool:
    """Whether a REDCap form is too incomplete to import. Only a final label must be marked Complete."""
    return value_of(status).lower() in (_INCOMPLETE if is_reading else _INCOMPLETE | _UNVERIFIED)


def is_redcap(table: Table) -> bool:
    return any(key == "recordid" or key.startswith("redcap") for key in table.columns)


def checkbox_of(name: str) -> tuple[str, str] | None:
    """The field and the choice of a checkbox's column, such as `bleed___1` or `Bleed (choice=Yes)`."""
    if not (match := _CHECKBOX.fullmatch(name)):
        return None
    # A minus sign is exported as an underscore.
    return (match[1], re.sub(r"^_", "-", match[2])) if match[1] else (match[3], match[4])


def is_ticked(cell: str) -> bool:
    return value_of(cell).lower() not in {"", "0", "unchecked", "false", "no"}
