"""The way in for labels, and for the predictions of an outside model."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from annotation.formats import limits
from annotation.formats.answers import Answers, TaskLabels
from annotation.formats.cleaning import storable
from annotation.formats.detect import JsonFile, detect, tables_in
from annotation.formats.errors import FormatError
from annotation.formats.label_json import AnnotationLists
from annotation.formats.label_table import ANNOTATOR_KEYS, ID_KEYS, LABEL_COLUMNS, LabelTable, task_sheets
from annotation.formats.record import Skipped
from annotation.formats.sources import Source, unpack
from annotation.formats.table import Table, column_key
from annotation.formats.understanding import Understanding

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
    file: Path | Source, tasks: Sequence[TaskLabels], chosen_id: str, stack: ExitStack
) -> Iterator[list[Table] | JsonFile]:
    names = [chosen_id or "record_id", *(name for task in tasks for name in (task.key, task.title))]
    for source in unpack(file, stack):
        found = detect(source, {*ID_KEYS, *ANNOTATOR_KEYS, *map(column_key, names)}, Understanding())
        if not isinstance(found, list | JsonFile):
            raise FormatError(
                source.name, "it is not a table with an id column and a column named after a task"
            )
        yield found


class LabelFile:
    """Iterating gives Answers or a Skipped for each row. Call `check` first, to refuse a bad file whole."""

    def __init__(
        self, file: Path | Source, tasks: Sequence[TaskLabels], stack: ExitStack, chosen_id: str = ""
    ) -> None:
        self.notes: list[str] = []
        self._readers: list[Iterable[Answers | Skipped | FormatError]] = []
        for found in open_labelled(file, tasks, chosen_id, stack):
            if isinstance(found, JsonFile) and isinstance(found.first_object().get("annotations"), list):
                self._readers.append(AnnotationLists(found, tasks, chosen_id))
            else:
                sheets = task_sheets(tables_in(found), tasks, chosen_id, self.notes, *LABEL_COLUMNS)
                self._readers += map(LabelTable, sheets)

    def _checked(self) -> Iterator[Answers | Skipped | FormatError]:
        # Hashes keep this small, and a collision could only raise a false alarm, once in 10^19 pairs.
        given: dict[int, tuple[str, int]] = {}
        for item in (item for reader in self._readers for item in reader):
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
                earlier, row = given.setdefault(
                    hash((item.report, item.annotator.casefold(), task)), (code, item.row)
                )
                if earlier != code:
                    whose = "answer by the same annotator" if item.annotator else "final label"
                    yield FormatError(
                        item.file, f'row {row} has another {whose} for this report\'s "{task}"', item.row
                    )
                    break
            else:
                yield item

    def check(self) -> int:
        """Read everything once, and return the number of rows."""
        problems: list[FormatError] = []
        rows = count = 0
        for item in self._checked():
            rows += 1
            if isinstance(item, FormatError):
                count += 1
                problems = [*problems, item][:_PROBLEMS_SHOWN]
        if problems:
            raise BadLabels(problems[0].file, problems, count)
        return rows

    def __iter__(self) -> Iterator[Answers | Skipped]:
        for item in (item for reader in self._readers for item in reader):
            if isinstance(item, FormatError):
                raise item
            yield item
