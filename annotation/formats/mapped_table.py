"""A table of reports with the role of each column: as chosen, as remembered, or as its name suggests."""

from dataclasses import dataclass, replace

from annotation.formats.column_names import is_named
from annotation.formats.errors import UnclearColumn
from annotation.formats.extra_columns import explain_columns, site_column, with_lines
from annotation.formats.layouts import Choices, Layout, layout_of, suggest_layout
from annotation.formats.mappings import SavedMapping, mapping_for
from annotation.formats.study_facts import StudyFacts
from annotation.formats.table import Table
from annotation.formats.understanding import Understanding


@dataclass(frozen=True, repr=False)
class MappedTable:
    table: Table
    layout: Layout
    questions: list[UnclearColumn]
    # Whether an earlier import's mapping changed how the table is read.
    is_remembered: bool = False

    def to_save(self) -> SavedMapping:
        # The next such file may have been saved in another encoding.
        choices = replace(self.layout.columns, encoding="", complete=False, offer=False)
        return SavedMapping(list(self.table.columns), choices)

    def describe(self, understood: Understanding) -> None:
        table, layout, columns = self.table, self.layout, self.layout.columns
        understood.recognise(layout.name or "Table")
        roles = {
            "id": [columns.id],
            "text": [*columns.text, *columns.more_text, layout.closing_text],
            "patient": [columns.patient],
            "date": [columns.date],
            "split": [columns.split],
            "icd": columns.icd,
            "metadata": columns.metadata,
            "identifying": columns.identifying,
            "other": layout.structure(),
        }
        for role, keys in roles.items():
            understood.use(role, *table.names(keys))
        unused = layout.unused(table)
        understood.leave_columns(table.names(unused))
        if self.is_remembered:
            understood.note(f"{table.name} is read with the columns that were chosen for an earlier import.")
        if not columns.id:
            understood.note(
                f"{table.name} has no id column, so ids were made from the text. Labels cannot be joined to "
                "them, and a corrected text will count as a new report."
            )
        if name := site_column(table, layout):
            understood.note(
                f'{table.name}: one record number is one patient, whatever the column "{name}" says. If the '
                "hospitals number their patients separately, import each one's rows by themselves (--site)."
            )
        offered = suggest_layout(table, Choices(offer=True, ignored=columns.ignored)).columns
        for role, keys in (("split", [offered.split]), ("date", [offered.date]), ("icd", offered.icd)):
            for name in table.names(key for key in keys if key in unused and not getattr(columns, role)):
                understood.note(f'{table.name}: the column "{name}" could be used (--{role} "{name}").')


def map_table(table: Table, chosen: Choices, study: StudyFacts) -> MappedTable:
    """Raises MissingColumn if the table cannot be read as reports."""
    saved = None if chosen.complete else mapping_for(table, study.mappings)
    layout = with_lines(table, layout_of(table, saved.under(chosen) if saved else chosen))
    layout, questions = explain_columns(table, layout, study, text_is_chosen=bool(chosen.text))
    if chosen.text or chosen.complete:
        # Whoever named the text has seen the other columns, and should not be asked about them next time.
        # Line numbers may matter in the next file, though every report in this one fits a row.
        seen = (key for key in layout.unused(table) if not is_named(table.columns[key], "line"))
        layout = replace(layout, columns=replace(layout.columns, ignored=tuple(seen)))
    if not saved:
        return MappedTable(table, layout, questions)
    unaided, _ = explain_columns(
        table, with_lines(table, suggest_layout(table, chosen)), study, text_is_chosen=bool(chosen.text)
    )
    return MappedTable(table, layout, questions, is_remembered=unaided.keys() != layout.keys())
