"""Finding the column that says which report a row of labels is about.

Its name or its values must show that it holds the study's ids. Small whole numbers show nothing: a row
number, a pandas index and another tool's counter all match a study whose ids are 1, 2, 3.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from annotation.formats import limits
from annotation.formats.column_names import is_named, mentions
from annotation.formats.errors import MissingColumn, UnclearColumn
from annotation.formats.layouts import describe_columns
from annotation.formats.study_facts import StudyFacts
from annotation.formats.table import Table, column_key

SAMPLE_ROWS = 500
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")


class _Candidate:
    def __init__(self, key: str, name: str, values: Sequence[str], study: StudyFacts) -> None:
        self.key, self.name, self.values, self.study = key, name, values, study
        self.distinct = set(values) - {""}
        # A column that came with the reports was either their id or something else.
        self.is_study_id = any(key == column_key(mapping.choices.id) for mapping in study.mappings)
        was_other = not self.is_study_id and any(key in mapping.columns for mapping in study.mappings)
        self.is_named = self.is_study_id or (not was_other and is_named(name, "report_id"))
        self.is_like_an_id = mentions(name, "id") or is_named(name, "patient_id", "possible_patient_id")
        self.is_numbering = not self.is_named and is_named(name, "numbering")
        is_patient = is_named(name, "patient_id") and any(
            mapping.choices.patient not in ("", mapping.choices.id) for mapping in study.mappings
        )
        self.is_other = not self.is_named and (
            was_other or is_patient or mentions(name, "attribute", "other_report")
        )

    @cached_property
    def found(self) -> Mapping[str, int]:
        return self.study.find_reports(self.distinct)

    @cached_property
    def reports(self) -> list[int | None]:
        """The report that each row would be joined to."""
        return [self.found.get(value) for value in self.values]

    @cached_property
    def is_proven(self) -> bool:
        """Whether its values are the study's ids, and could not be so by chance."""
        if not all(map(_WHOLE_NUMBER.fullmatch, self.found)):
            return True
        large = [number for number in map(int, self.found) if number > 1000]
        if 2 * len(large) <= len(self.distinct):
            return False
        # Where the next number is an id as well, any row number would have matched.
        return min(large) > limits.ROWS or 2 * len(
            self.study.find_reports([str(n + 1) for n in large])
        ) < len(large)

    @cached_property
    def is_counter(self) -> bool:
        """Whether its values are consecutive numbers, in any order."""
        if not self.distinct or not all(map(_WHOLE_NUMBER.fullmatch, self.distinct)):
            return False
        numbers = list(map(int, self.distinct))
        return max(numbers) - min(numbers) < len(numbers)

    @property
    def is_index(self) -> bool:
        """Whether it counts from 0 where the study's ids do not, so that every row would land one off."""
        return "0" in self.distinct and self.is_counter and bool(self.found) and "0" not in self.found

    def fits_better_than(self, other: "_Candidate") -> bool:
        """Whether it finds more reports, or as many without simply counting down the rows."""
        counts_rows = self.is_counter and list(self.values) == sorted(self.values, key=lambda v: (len(v), v))
        return len(self.found) >= len(other.found) + counts_rows

    def could_replace(self, other: "_Candidate") -> bool:
        """Whether it tells as many rows apart as the other does, and finds most of their reports."""
        return (
            self is not other
            and len(self.distinct) >= len(other.distinct)
            and 2 * len(self.found) > len(self.distinct)
        )


def _by_name(named: list[_Candidate], others: list[_Candidate]) -> list[_Candidate]:
    """The candidates for the join column, when some columns are named like an id."""
    if proven := [c for c in named if c.is_proven]:
        return [c for c in proven if c.is_study_id] or proven
    # The name under which the reports came outranks the rest, unless it is as common as "id".
    own = [c for c in named if c.is_study_id and c.key != "id"]
    matching = [c for c in own or named if c.found]
    if proven := [c for c in others if c.is_proven and not c.is_other]:
        return matching + proven
    if own or len(matching) > 1:
        return matching or own[:1]
    rivals = [c for c in others if not c.is_numbering]
    if not matching:
        return named[:1] + [c for c in rivals if c.found and not c.is_other]
    best = matching[0]
    if not best.is_counter:
        return [best]
    if best.is_study_id or not best.study.mappings:
        rivals = [c for c in rivals if not c.is_other and (c.is_like_an_id or not best.is_study_id)]
    if not best.is_study_id:
        rivals += [c for c in others if c.is_numbering and c.fits_better_than(best)]
    return [best, *(c for c in rivals if c.could_replace(best))]


def _by_values(candidates: list[_Candidate], is_redcap: bool) -> list[_Candidate]:
    """The candidates for the join column, when no column is named like an id."""
    if proven := [c for c in candidates if c.is_proven]:
        return [c for c in proven if not c.is_other] or proven
    plausible = [c for c in candidates if not c.is_numbering and not c.is_other]
    # REDCap puts the record id first, under any name.
    if not plausible or (is_redcap and plausible[0] is candidates[0]):
        return plausible[:1]
    best = next((c for c in plausible if c.is_like_an_id), plausible[0])
    if best.is_counter and not best.is_like_an_id:
        return [best, *(c for c in candidates if c.could_replace(best) or (c is not best and c in plausible))]
    first = next(c for c in candidates if not c.is_numbering)
    rivals = [c for c in candidates if not c.is_numbering or c.fits_better_than(best)]
    if best is first and best.is_like_an_id and not is_named(best.name, "patient_id"):
        rivals = [c for c in rivals if not c.is_other]
    return [best, *(c for c in rivals if c.could_replace(best))]


def _different(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """Drop candidates that join every row to the same report, as a source id and a public id do."""
    return [
        c for place, c in enumerate(candidates) if all(c.reports != e.reports for e in candidates[:place])
    ]


def join_column(
    table: Table,
    values: Mapping[str, Sequence[str]],
    chosen: str,
    study: StudyFacts,
    *,
    is_redcap: bool = False,
) -> str:
    """The key of the column to join on. `values` has the first rows' values of each column that may be it."""
    if chosen:
        if column_key(chosen) not in table.columns:
            raise MissingColumn(
                table.name, f'it has no column "{chosen}"; {describe_columns(table)}', table.header_row
            )
        return column_key(chosen)
    candidates = [_Candidate(key, table.columns[key], cells, study) for key, cells in values.items()]
    candidates = [c for c in candidates if c.distinct or c.is_named]
    if not candidates:
        cause = (
            f'it has no column "id"; {describe_columns(table)}. Name the column with the reports\' ids (--id)'
        )
        raise MissingColumn(table.name, cause, table.header_row)
    named = sorted(
        (c for c in candidates if c.is_named), key=lambda c: (not c.is_study_id, c.key != "sourceid")
    )
    found = (
        _by_name(named, [c for c in candidates if not c.is_named])
        if named
        else _by_values(candidates, is_redcap)
    )
    if len(found := _different(found)) == 1 and not found[0].is_index:
        return found[0].key
    names = [f'"{c.name}"' for c in (found or candidates)[:5]]
    cause = (
        f"it is not clear which column holds the reports' ids: {' or '.join(names)} may only number the "
        "rows, or mean something else. Name the column that does (--id COLUMN)"
    )
    raise UnclearColumn(table.name, cause)
