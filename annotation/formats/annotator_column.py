"""Finding out whose answers a table of labels holds. A reading must never be taken for a final label."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from annotation.formats.annotator_names import AnnotatorNames
from annotation.formats.column_names import is_named, mentions, names_a_reader
from annotation.formats.errors import MissingColumn, UnclearColumn
from annotation.formats.label_choices import BY_COLUMN, BY_SHEET, NO_ANNOTATOR
from annotation.formats.layouts import describe_columns
from annotation.formats.table import Table, column_key, value_of

ANNOTATOR_KEYS = ("annotator", "reader", "rater")
_MOST_READERS = 30

Rows = Sequence[Mapping[str, str]]


def _question(table: Table, keys: Sequence[str]) -> UnclearColumn:
    names = [f'"{name}"' for name in table.names(keys)]
    cause = (
        f"the column {' or '.join(names)} may name each row's reader. Say which column does, or that these "
        f"are final labels (--annotator {names[0]}, or --annotator {NO_ANNOTATOR})"
    )
    return UnclearColumn(table.name, cause, column=keys[0])


def annotator_column(table: Table, keys: Sequence[str], chosen: str) -> str:
    """The key of the column that was chosen or is named as the reader's, or "" if there is none."""
    if column_key(chosen) in table.columns:
        return column_key(chosen)
    if chosen in (NO_ANNOTATOR, BY_SHEET, BY_COLUMN):
        return ""
    if chosen:
        raise MissingColumn(
            table.name, f'it has no column "{chosen}"; {describe_columns(table)}', table.header_row
        )
    usual = [key for key in ANNOTATOR_KEYS if key in keys][:1]
    named = usual or [key for key in keys if is_named(table.columns[key], "annotator")]
    if len(named) > 1:
        raise _question(table, named)
    return "".join(named)


def require_no_annotator(
    table: Table, keys: Sequence[str], rows: Rows, reports: Sequence[str], names: AnnotatorNames
) -> None:
    """Ask if one of the unexplained columns, `keys`, could name readers. `reports` has each row's id."""
    # Beside the text, a doctor's name is that of its author.
    has_text = any(is_named(name, "text") for name in table.columns.values())

    def could_name_readers(key: str) -> bool:
        name, values = table.columns[key], [value_of(row.get(key, "")) for row in rows]
        filled = list(filter(None, values))
        people = set(filled)
        if not people:
            return False
        repeats = len(people) < len(filled)
        if is_named(name, "possible_annotator") or (is_named(name, "clinician") and not has_text):
            return True
        # An address or initials that differ in every row are the patient's.
        is_words = all(any(map(str.isalpha, person)) for person in people)
        if is_named(name, "contact") and is_words and (repeats or len(filled) < 3):
            return True
        if 2 * sum(not person.isdigit() and names.is_known(person) for person in people) > len(people):
            return True
        is_numbering = is_named(name, "numbering") and all(map(str.isdigit, people))
        if len(people) > _MOST_READERS or is_numbering or mentions(name, "attribute"):
            return False
        tells_rows_apart = len(set(reports)) < len(set(zip(reports, values, strict=True))) == len(rows)
        if tells_rows_apart and (repeats or all(len(p) <= 40 and not p.isdigit() for p in people)):
            return True
        is_about_the_case = is_named(name, "patient_name", "relative", "clinician")
        return repeats and not is_about_the_case and all(map(names_a_reader, people))

    if unclear := [key for key in keys if could_name_readers(key)]:
        raise _question(table, unclear)


def _or_above(above: str, cell: str) -> str:
    return cell or above


def require_one_answer_each(table: Table, key: str, answered: Sequence[tuple[str, str]]) -> None:
    """Ask if REDCap's events or instances, in the column `key`, answer one report's task more than once."""
    if len(set(answered)) < len(answered):
        raise _question(table, [key])


def looks_unfilled(cells: Sequence[str], reports: Sequence[str]) -> bool:
    """Whether a reader's name seems to be written only at the top of their rows, as in merged cells."""
    cells = [cell.strip() for cell in cells]
    if not cells or not cells[0] or all(cells) or any(cell.lower() == "final" for cell in cells):
        return False
    filled_down = list(accumulate(cells, _or_above))
    if len(set(zip(reports, filled_down, strict=True))) < len(cells):
        return False
    above_a_blank = sum(bool(upper and not lower) for upper, lower in pairwise(cells))
    # One blank row after the readings is more likely a final label.
    return 2 * above_a_blank >= sum(map(bool, cells)) and (cells.count("") > 1 or not cells[1])
