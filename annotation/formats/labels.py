"""The way in for labels, and for the predictions of an outside model."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from annotation.formats import limits
from annotation.formats.annotator_column import ANNOTATOR_KEYS
from annotation.formats.annotator_names import AnnotatorNames
from annotation.formats.answers import Answers
from annotation.formats.cleaning import storable
from annotation.formats.detect import JsonFile, detect, tables_in
from annotation.formats.errors import FormatError, MissingColumn
from annotation.formats.label_choices import LabelChoices
from annotation.formats.label_json import OwnExport, is_own_export
from annotation.formats.label_studio import LabelStudioExport, is_label_studio
from annotation.formats.label_table import UNFINISHED_FORM, LabelTable, name_sheets
from annotation.formats.layouts import ID_NAMES
from annotation.formats.record import Skipped
from annotation.formats.sources import Source, unpack
from annotation.formats.study_facts import StudyFacts
from annotation.formats.table import Table, column_key
from annotation.formats.understanding import Understanding
from annotation.questions.conditions import in_words, ruled_out

T = TypeVar("T")

UNKNOWN_IDS = "answers for reports that the study does not have"
NO_KNOWN_ID = (
    "none of its ids is a report's in this study. Import the reports first, and check that the ids have kept "
    "their leading zeros, and that the right column was taken (--id)"
)
_PROBLEMS_SHOWN = 10


class BadLabels(FormatError):
    """Rows that cannot be taken. Importing the others alone would skew agreement, so none is."""

    def __init__(self, file: str, problems: Sequence[FormatError], count: int) -> None:
        super().__init__(file, problems[0].cause, problems[0].row)
        self.problems, self.count = problems, count

    def __str__(self) -> str:
        more = [f"And {self.count - len(self.problems):,} more."] if self.count > len(self.problems) else []
        return "\n".join([*map(str, self.problems), *more, "No labels were imported."])


def open_labelled(
    file: Path | Source, study: StudyFacts, choices: LabelChoices, understood: Understanding, stack: ExitStack
) -> Iterator[list[Table] | JsonFile]:
    tasks = (name for task in study.tasks for name in (task.key, task.title))
    ids = (choices.id, *ID_NAMES, *(mapping.choices.id for mapping in study.mappings))
    expected = set(map(column_key, (*ids, *tasks, choices.annotator, *ANNOTATOR_KEYS))) - {""}
    for source in unpack(file, stack):
        found = detect(source, expected, understood, choices.encoding)
        if not isinstance(found, list | JsonFile):
            raise FormatError(
                source.name, "it is not a table with an id column and a column named after a question"
            )
        yield found


def answering_tables(
    found: list[Table] | JsonFile, read: Callable[[Table], T], understood: Understanding
) -> list[T]:
    """Those of a file's tables that answer a task. A cover sheet is passed over, with a note."""
    sheets, errors = [], []
    for table in tables_in(found):
        try:
            sheets.append(read(table))
        except MissingColumn as error:
            errors.append(error)
            understood.note(f"{error.file} was left out: {error.cause}.")
    if not sheets:
        raise errors[0]
    return sheets


def count_unknown(file: str, ids: Iterable[str], study: StudyFacts, understood: Understanding) -> set[str]:
    """Count the ids that match no report, and refuse a file in which none matches."""
    unknown: set[str] = set()
    total = missed = 0
    rest = iter(ids)
    while chunk := list(islice(rest, 2000)):
        unknown |= set(chunk) - study.find_reports(set(chunk)).keys()
        total, missed = total + len(chunk), missed + sum(name in unknown for name in chunk)
    if missed == total > 0:
        raise MissingColumn(file, NO_KNOWN_ID)
    if missed:
        understood.leave_out(UNKNOWN_IDS, missed)
    return unknown


class LabelFile:
    """Iterating gives Answers or a Skipped for each row. Call `check` first, to refuse a bad file whole."""

    def __init__(
        self, file: Path | Source, study: StudyFacts, stack: ExitStack, choices: LabelChoices | None = None
    ) -> None:
        self.name, self.study, self.understood = file.name, study, Understanding()
        choices, names = choices or LabelChoices(), AnnotatorNames(study.readers)
        self._readers: list[Iterable[Answers | Skipped | FormatError]] = []
        self._questions = {task.key: task.question for task in study.tasks}
        self._conditional = any(question.show_if for question in self._questions.values())
        sheets, label_studio = [], []
        for found in open_labelled(file, study, choices, self.understood, stack):
            if isinstance(found, JsonFile) and is_own_export(found):
                self._readers.append(OwnExport(found, study, choices.id, names, self.understood))
            elif isinstance(found, JsonFile) and is_label_studio(found):
                label_studio.append(found)
            else:
                sheets += answering_tables(
                    found, lambda table: LabelTable(table, study, choices, names), self.understood
                )
        if label_studio:
            self._readers.append(LabelStudioExport(label_studio, study, choices.id, names, self.understood))
        name_sheets(sheets, choices, names)
        for sheet in sheets:
            sheet.describe(self.understood)
        self._readers += sheets

    def _items(self) -> Iterator[Answers | Skipped | FormatError]:
        """Where a question does not apply, "none" and "not stated" only fill its cell, and are no answers."""
        for item in (item for reader in self._readers for item in reader):
            if self._conditional and isinstance(item, Answers):
                out = ruled_out(self._questions, item.codes) & item.codes.keys()
                empty = {key for key in out if self._questions[key].decode(item.codes[key]) in (None, [])}
                yield replace(item, codes={key: code for key, code in item.codes.items() if key not in empty})
            else:
                yield item

    def _misplaced(self, item: Answers, given: Mapping[int, tuple[str, int]]) -> FormatError | None:
        """An answer that its parent's rules out, in this row or in an earlier one."""
        found = ((key, given.get(hash((item.report, item.annotator, key)))) for key in self._questions)
        labels = {key: each[0] for key, each in found if each}
        for key in sorted(ruled_out(self._questions, labels) & labels.keys()):
            title, condition = self._questions[key].title, in_words(self._questions, key)
            cause = f"it answers “{title}”, which applies only when {condition}"
            return FormatError(item.file, cause, item.row)
        return None

    def _checked(self) -> Iterator[Answers | Skipped | FormatError]:
        # Hashes keep this small, and a collision could only raise a false alarm, once in 10^19 pairs.
        given: dict[int, tuple[str, int]] = {}
        for item in self._items():
            if not isinstance(item, Answers):
                yield item
                continue
            names = (item.report, item.annotator)
            if any(len(name) > limits.ID_CHARACTERS or storable(name) != name for name in names):
                yield FormatError(
                    item.file, "its id or annotator is too long or holds control characters", item.row
                )
                continue
            for task, code in item.codes.items():
                earlier, row = given.setdefault(hash((item.report, item.annotator, task)), (code, item.row))
                if earlier != code:
                    whose = "answer by the same annotator" if item.annotator else "final label"
                    cause = f"row {row} has another {whose} for this report's “{self._questions[task].title}”"
                    yield FormatError(item.file, cause, item.row)
                    break
            else:
                yield (self._conditional and self._misplaced(item, given)) or item

    def check(self) -> int:
        """Read everything once, fill in `understood`, and return the number of rows."""
        problems: list[FormatError] = []
        rows = count = 0
        answered: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for item in self._checked():
            rows += 1
            if isinstance(item, FormatError):
                count += 1
                problems = [*problems, item][:_PROBLEMS_SHOWN]
            elif isinstance(item, Answers):
                answered[item.report, item.annotator].update(item.codes)
            elif item.reason == UNFINISHED_FORM:
                self.understood.leave_out("REDCap forms that are not marked Complete")
                self.understood.note(
                    "Unfinished REDCap forms can be imported all the same (--include-incomplete)."
                )
        if problems:
            raise BadLabels(problems[0].file, problems, count)
        understood = self.understood
        unknown = count_unknown(self.name, (report for report, _ in answered), self.study, understood)
        known = [
            (annotator, tasks) for (report, annotator), tasks in answered.items() if report not in unknown
        ]
        understood.count_labels(
            [annotator for annotator, _ in known if annotator],
            sum(len(tasks) for who, tasks in known if not who),
        )
        understood.stop_counting()
        return rows

    def __iter__(self) -> Iterator[Answers | Skipped]:
        for item in self._items():
            if isinstance(item, FormatError):
                raise item
            yield item
