"""Labels in a table: our own layout, a spreadsheet's, REDCap's exports and Label Studio's CSV."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from annotation.formats import redcap
from annotation.formats.annotator_column import (
    annotator_column,
    looks_unfilled,
    require_no_annotator,
    require_one_answer_each,
)
from annotation.formats.annotator_names import AnnotatorNames
from annotation.formats.answer_columns import (
    AnswerColumn,
    checkbox_columns,
    columns_by_reader,
    keys_of,
    task_columns,
)
from annotation.formats.answers import LATER_ROUND, Answers, seconds_in
from annotation.formats.column_names import is_named, names_a_reader
from annotation.formats.errors import BadValue, FormatError, MissingColumn, UnclearColumn
from annotation.formats.join_column import SAMPLE_ROWS, join_column
from annotation.formats.label_choices import BY_COLUMN, BY_SHEET, NO_ANNOTATOR, LabelChoices
from annotation.formats.layouts import describe_columns
from annotation.formats.record import Skipped
from annotation.formats.rows import id_in
from annotation.formats.study_facts import StudyFacts
from annotation.formats.table import Table, value_of
from annotation.formats.understanding import Understanding
from annotation.questions.base import titles_with_keys

UNFINISHED_FORM = "its REDCap form is not marked Complete"
_DOUBLE_ENTRY = re.compile(r"(.+)--([12])")
# What our own exports, and Label Studio's, say about a reading.
_READING_KEYS = ("roundkind", "retired", "assisted", "seconds", "leadtime")


class AnswerTable:
    """A table with a column of report ids, and columns that answer tasks."""

    def __init__(self, table: Table, study: StudyFacts) -> None:
        self.table, self.study = table, study
        self.sample = table.sample(SAMPLE_ROWS)
        self.repeats = redcap.Repeats.of(table)
        self.columns: list[AnswerColumn] = []
        self.id = ""

    def _require_columns(self) -> None:
        if not self.columns:
            asked = titles_with_keys(self.study.tasks)
            cause = f"it has no column named after a question: {asked}; {describe_columns(self.table)}"
            raise MissingColumn(self.table.name, cause, self.table.header_row)

    def _used_keys(self) -> list[str]:
        return [self.id, *keys_of(self.columns), *self.repeats.keys()]

    def _unused_keys(self) -> list[str]:
        used = set(self._used_keys())
        return [key for key in self.table.columns if key not in used]

    @cached_property
    def _site_keys(self) -> list[str]:
        names = self.table.columns
        return [key for key in self._unused_keys() if is_named(names[key].removeprefix("metadata."), "site")]

    def _sites_in(self, cells: Mapping[str, str]) -> tuple[str, ...]:
        return tuple(site for key in self._site_keys if (site := cells.get(key, "").strip()))

    def _record_in(self, cell: str) -> str:
        with suppress(BadValue):
            return id_in(cell)
        return ""

    def _find_id(self, chosen: str, *, is_redcap: bool = False) -> None:
        # In Label Studio's tables "id" is its own task number, which could match an unrelated report.
        own = ("id", "annotationid") if "annotationid" in self.table.columns else ()
        keys = [key for key in self._unused_keys() if key not in own]
        values = {key: [self._record_in(row.get(key, "")) for row in self.sample] for key in keys}
        self.id = join_column(self.table, values, chosen, self.study, is_redcap=is_redcap)

    @cached_property
    def _repeated_reports(self) -> set[str]:
        """The ids of those of a REDCap export's rows that the study holds as reports of their own."""
        rows = (row[1] for row in self.table.rows() if not isinstance(row, Skipped))
        ids = {self.repeats.row_id(self._record_in(cells.get(self.id, "")), cells) for cells in rows}
        return set(self.study.find_reports(ids))

    def _report_of(self, record: str, cells: Mapping[str, str]) -> str:
        if not self.repeats.keys():
            return record
        row_id = self.repeats.row_id(record, cells)
        # A later instance must not label the first, in a study where each instance is a report.
        has_instances = any(self.repeats.instance in mapping.columns for mapping in self.study.mappings)
        is_own_report = row_id in self._repeated_reports or (
            has_instances and self.repeats.is_later_instance(cells)
        )
        return row_id if is_own_report else record

    def describe(self, understood: Understanding) -> None:
        table = self.table
        understood.recognise("Table")
        understood.use("id", *table.names([self.id, *self.repeats.keys()]))
        for column in self.columns:
            understood.use_for_task(column.task.key, *table.names(column.keys))
        understood.leave_columns(table.names(self._unused_keys()))
        answered = {column.task.key for column in self.columns}
        if missing := [task for task in self.study.tasks if task.key not in answered]:
            understood.note(f"{table.name} has no column for {titles_with_keys(missing)}.")


class LabelTable(AnswerTable):
    def __init__(self, table: Table, study: StudyFacts, choices: LabelChoices, names: AnnotatorNames) -> None:
        super().__init__(table, study)
        self.choices, self.names = choices, names
        self.annotator = ""  # the key of the column
        self.sheet_annotator = ""
        self.statuses = redcap.status_columns(table, self.sample)
        self.columns = task_columns(table, study.tasks, "labels.{}", "answers.{}")
        answered = {column.task.key for column in self.columns}
        others = [task for task in study.tasks if task.key not in answered]
        self.columns += checkbox_columns(table, others, keys_of(self.columns))
        by_reader = columns_by_reader(table, study.tasks, self.sample, keys_of(self.columns))
        if self.columns:
            self.annotator = annotator_column(table, self._unused_keys(), choices.annotator)
        if not self.annotator and choices.annotator in ("", BY_COLUMN):
            self.columns += self._readers_columns(by_reader)
        self._require_columns()
        self._find_id(choices.id, is_redcap=redcap.is_redcap(table) or bool(self.statuses))
        self._answering = [
            row for row in self.sample if any(value_of(row.get(k, "")) for k in keys_of(self.columns))
        ]
        if self.annotator:
            self._require_clear_blanks()
        elif not choices.annotator and not self.names_readers:
            require_no_annotator(table, self._unused_keys(), self._answering, self.reports, names)
            if key := self.repeats.event or self.repeats.instance:
                require_one_answer_each(table, key, self._answered())
        self._unread = [key for key in keys_of(by_reader) if key not in keys_of(self.columns)]

    def _answered(self) -> list[tuple[str, str]]:
        """The report and the task of each answer in the first rows."""
        return [
            (self._report_of(self._record_in(row.get(self.id, "")), row), column.task.key)
            for row in self._answering
            for column in self.columns
            if value_of(row.get(column.keys[0], "")) and not column.is_untouched(row)
        ]

    @cached_property
    def reports(self) -> list[str]:
        """The report of each of the first rows that has an answer."""
        return [self.repeats.row_id(self._record_in(row.get(self.id, "")), row) for row in self._answering]

    @property
    def names_readers(self) -> bool:
        is_double_entry = any(_DOUBLE_ENTRY.fullmatch(row.get(self.id, "")) for row in self.sample)
        return bool(self.annotator) or is_double_entry or any(column.annotator for column in self.columns)

    def _used_keys(self) -> list[str]:
        return [*super()._used_keys(), self.annotator, *self.statuses.values(), *_READING_KEYS]

    def _record_in(self, cell: str) -> str:
        record = super()._record_in(cell)
        return entry[1] if not self.annotator and (entry := _DOUBLE_ENTRY.fullmatch(record)) else record

    def _readers_columns(self, found: list[AnswerColumn]) -> list[AnswerColumn]:
        """Of the columns that may each hold one reader's answers, those that do."""
        if self.choices.annotator == BY_COLUMN:
            return found
        certain = [
            c for c in found if self.names.is_known(c.annotator) or is_named(c.annotator, "named_reader")
        ]
        likely = [c for c in found if c in certain or names_a_reader(c.annotator)]
        finals = [c for c in found if is_named(c.annotator, "final")]
        if self.columns:
            # Beside a plain column, one more may as well be `bleed_small` as Dr Small's.
            readings = likely if len({c.annotator for c in likely}) > 1 else certain
            plain = {column.task.key for column in self.columns}
            return readings + [c for c in finals if c.task.key not in plain]
        if unclear := [c for c in found if c not in likely and c not in finals]:
            names = ", ".join(f'"{name}"' for name in self.table.names(keys_of(unclear)[:5]))
            cause = (
                f"{names} may each hold one reader's answers. If so, say that the columns name the readers "
                f"(--annotator {BY_COLUMN})"
            )
            raise UnclearColumn(self.table.name, cause)
        return found

    def _require_clear_blanks(self) -> None:
        cells = [row.get(self.annotator, "") for row in self._answering]
        if not self.choices.blank_annotator and looks_unfilled(cells, self.reports):
            cause = (
                f'the column "{self.table.columns[self.annotator]}" is empty below a reader\'s name. Say '
                "whether such rows are that reader's, or final labels (--blank-annotator above, or "
                "--blank-annotator final)"
            )
            raise UnclearColumn(self.table.name, cause)

    def describe(self, understood: Understanding) -> None:
        super().describe(understood)
        understood.use("annotator", *self.table.names([self.annotator]))
        if self.sheet_annotator or any(column.annotator for column in self.columns):
            understood.use(
                "annotator", f"the names of the {'sheets or files' if self.sheet_annotator else 'columns'}"
            )
        understood.use("other", *self.table.names([*self.statuses.values(), *_READING_KEYS]))
        if names := ", ".join(f'"{name}"' for name in self.table.names(self._unread[:5])):
            understood.note(
                f"{self.table.name}: answers in {names} were left out. To import them as readings, give each "
                f"reader's column a name that ends in theirs (--annotator {BY_COLUMN})."
            )

    def __iter__(self) -> Iterator[Answers | Skipped | FormatError]:
        annotator = self.sheet_annotator
        for row in self.table.rows():
            if isinstance(row, Skipped):
                yield row
                continue
            number, cells = row
            if self.annotator:
                cell = cells.get(self.annotator, "")
                annotator = cell if cell.strip() or self.choices.blank_annotator != "above" else annotator
            try:
                yield from self._answers(number, cells, annotator)
            except BadValue as error:
                yield FormatError(self.table.name, str(error), number)

    def _answers(self, number: int, cells: dict[str, str], annotator: str) -> list[Answers | Skipped]:
        name = self.table.name
        # Our own exports also list repeats and calibration rounds, and answers that no longer count.
        if cells.get("roundkind", "") not in {"", "first"}:
            return [Skipped(name, number, LATER_ROUND)]
        retired = cells.get("retired", "").split()
        given = [(c, code) for c in self.columns if (code := c.code_in(cells)) and c.task.key not in retired]
        given = self._without_unseen_boxes(given, cells)
        if not given:
            return [Skipped(name, number, "it has no answers")]
        record = id_in(cells.get(self.id, ""))
        if not self.annotator and (entry := _DOUBLE_ENTRY.fullmatch(record)):
            record, annotator = entry[1], f"redcap-{entry[2]}"
        codes: defaultdict[str, dict[str, str]] = defaultdict(dict)
        skipped = []
        for column, code in given:
            whose = column.annotator or annotator
            reader = "" if column.annotator and is_named(whose, "final") else self.names.name_of(whose)
            if "annotationid" in cells and self.names.is_known(f"label-studio-{reader}"):
                # Label Studio's tables give the bare number of a reader whom its JSON has brought already.
                reader = self.names.name_of(f"label-studio-{reader}")
            status = cells.get(self.statuses.get(column.keys[0], ""), "")
            if (
                status
                and not self.choices.include_incomplete
                and redcap.is_unfinished(status, is_reading=bool(reader))
            ):
                skipped = [Skipped(name, number, UNFINISHED_FORM)]
            elif codes[reader].setdefault(column.task.key, code) != code:
                raise BadValue(
                    f"two of its columns give one reader different answers for “{column.task.title}”"
                )
        report = self._report_of(record, cells)
        assisted = value_of(cells.get("assisted", "")).lower() in {"true", "1", "yes"}
        seconds = seconds_in(cells.get("seconds") or cells.get("leadtime", ""))
        sites = self._sites_in(cells)
        return [
            *(
                Answers(report, who, each, name, number, assisted, seconds, sites)
                for who, each in codes.items()
            ),
            *skipped,
        ]

    def _without_unseen_boxes(
        self, given: list[tuple[AnswerColumn, str]], cells: Mapping[str, str]
    ) -> list[tuple[AnswerColumn, str]]:
        """Empty boxes mean "none of these" only in a row that was filled in, and below an answered parent."""
        answered = {column.task.key for column, _ in given if not column.is_untouched(cells)}

        def was_seen(column: AnswerColumn) -> bool:
            if condition := column.task.question.show_if:
                return condition.task in answered
            status = cells.get(self.statuses.get(column.keys[0], ""), "")
            is_finished = bool(status) and not redcap.is_unfinished(status, is_reading=True)
            return (
                bool(answered) or is_finished or (not status and all(each.choices for each in self.columns))
            )

        return [(column, code) for column, code in given if column.task.key in answered or was_seen(column)]


def name_sheets(sheets: Sequence[LabelTable], choices: LabelChoices, names: AnnotatorNames) -> None:
    """Where each reader has a sheet or a file of their own, give its answers to them."""
    unnamed = [
        sheet for sheet in sheets if not sheet.names_readers and not is_named(sheet.table.title, "final")
    ]
    if choices.annotator != BY_SHEET:
        if choices.annotator or len(sheets) < 2 or not unnamed:
            return
        titles = [sheet.table.title for sheet in unnamed]
        answered = [
            {(report, c.task.key) for report in sheet.reports for c in sheet.columns}
            for sheet in sheets
            if not sheet.names_readers
        ]
        overlap = len(set().union(*answered)) < sum(map(len, answered))
        certain = [names.is_known(title) or is_named(title, "named_reader") for title in titles]
        likely = [sure or names_a_reader(title) for sure, title in zip(certain, titles, strict=True)]
        if not overlap and not any(likely):
            return
        if len(set(titles)) < len(titles) or not all(likely if overlap else certain):
            cause = (
                "each sheet or file may hold one reader's answers. Say whether they are named after the "
                f"readers, or hold final labels (--annotator {BY_SHEET}, or --annotator {NO_ANNOTATOR})"
            )
            raise UnclearColumn(unnamed[0].table.name, cause)
    for sheet in unnamed:
        sheet.sheet_annotator = sheet.table.title
