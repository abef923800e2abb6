"""Remembering which column was which, so that the next such file is read the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from annotation.formats.layouts import Choices, suggest_layout
from annotation.formats.table import Table, column_key

_SINGLE_ROLES = ("id", "patient", "split", "date")
_REPEATED_ROLES = ("text", "more_text", "icd", "metadata", "ignored")


@dataclass(frozen=True)
class SavedMapping:
    """The keys of a table's columns, and the role that each had."""

    columns: Sequence[str]
    choices: Choices

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "SavedMapping":
        return cls(saved["columns"], Choices.from_json(saved["choices"]))

    def under(self, chosen: Choices) -> Choices:
        """The saved roles, wherever the new choices do not say otherwise."""
        saved, ignored = self.choices, set(map(column_key, chosen.ignored))
        taken = ignored | set(map(column_key, chosen.names()))

        def kept(names: Sequence[str], given_away: set[str]) -> tuple[str, ...]:
            return tuple(name for name in names if name and column_key(name) not in given_away)

        # An id may also be removed from the text, so only --ignore takes its role away.
        roles: dict[str, Any] = {
            role: getattr(chosen, role) or "".join(kept([getattr(saved, role)], ignored))
            for role in _SINGLE_ROLES
        }
        roles |= {
            role: (*kept(getattr(saved, role), taken), *getattr(chosen, role)) for role in _REPEATED_ROLES
        }
        if chosen.text:
            roles |= {"text": chosen.text, "more_text": chosen.more_text}
        names = {name: saved.identifying[name] for name in kept(list(saved.identifying), ignored)}
        return replace(
            chosen,
            **roles,
            identifying={**names, **chosen.identifying},
            date_order=chosen.date_order or saved.date_order,
        )


def mapping_for(table: Table, saved: Sequence[SavedMapping]) -> SavedMapping | None:
    """The latest mapping of the same columns or, failing that, of a file that has since gained columns."""
    fitting = [mapping for mapping in saved if table.columns.keys() >= set(mapping.columns)]
    if suggest_layout(table, Choices()).name:
        # A recognised layout says more than a mapping of only some of its columns.
        fitting = [mapping for mapping in fitting if len(mapping.columns) == len(table.columns)]
    return max(fitting, key=lambda mapping: len(mapping.columns), default=None)
