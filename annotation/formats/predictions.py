"""An outside model's predictions: a label per task, with any probabilities and quotations."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from annotation.formats.answer_columns import keys_of, task_columns
from annotation.formats.answers import TaskLabels
from annotation.formats.errors import BadValue, FormatError
from annotation.formats.label_choices import LabelChoices
from annotation.formats.label_table import AnswerTable
from annotation.formats.labels import answering_tables, count_unknown, open_labelled
from annotation.formats.quotations import Quotation, QuotationColumns
from annotation.formats.record import Skipped
from annotation.formats.rows import id_in
from annotation.formats.sources import Source
from annotation.formats.study_facts import StudyFacts
from annotation.formats.table import Table, column_key, value_of
from annotation.formats.understanding import Understanding

_LABEL_COLUMNS = ("{}.label", "{}.answer", "labels.{}", "suggestions.{}.label")
_PROBABILITY_COLUMNS = ("{}_p_{}", "{}.probabilities.{}", "suggestions.{}.probabilities.{}")


@dataclass(frozen=True, slots=True, repr=False)
class Prediction:
    report: str  # a source id, or one of our public ids
    labels: Mapping[str, str]
    probabilities: Mapping[str, Mapping[str, float]]  # by task, then by code; a task may have none
    file: str
    row: int
    quotations: Mapping[str, Sequence[Quotation]] = field(default_factory=dict)  # by task
    text: str = ""  # what the model read, if the file says
    sites: tuple[str, ...] = ()  # as in `Answers`


def _probabilities(
    task: TaskLabels, cells: Mapping[str, str], columns: Mapping[str, str]
) -> dict[str, float]:
    given = {code: value for code, key in columns.items() if (value := value_of(cells.get(key, "")))}
    lacking = task.labels.keys() - given.keys()
    if len(lacking) > 1 or not given:
        return {}
    try:
        known = {code: float(value.replace(",", ".")) for code, value in given.items()}
    except ValueError:
        raise BadValue(f"its probabilities for “{task.title}” are not numbers") from None
    # One label may be left out, as it is by a model that gives only the probability of "yes".
    numbers = {code: known.get(code, max(0.0, 1 - sum(known.values()))) for code in task.labels}
    total = sum(numbers.values())
    if not all(0 <= number <= 1 for number in numbers.values()) or abs(total - 1) > 0.05:
        raise BadValue(f"its probabilities for “{task.title}” do not add up to 1")
    return {code: number / total for code, number in numbers.items()}


def _probability_columns(table: Table, task: TaskLabels) -> dict[str, str]:
    """The columns that hold probabilities, by label code. They may name a label by code or by name."""
    for spellings in ({code: code for code in task.labels}, task.labels):
        for pattern in _PROBABILITY_COLUMNS:
            keys = {code: column_key(pattern.format(task.key, word)) for code, word in spellings.items()}
            if not (found := {code: key for code, key in keys.items() if key in table.columns}):
                continue
            # Columns are compared without their punctuation, so the codes -1 and 1 would share one.
            if len(set(found.values())) < len(found):
                cause = (
                    f"the probability columns of “{task.title}” differ only in punctuation; "
                    f"name them after the labels' names, as in {task.key}_p_NAME"
                )
                raise FormatError(table.name, cause, table.header_row)
            return found
    return {}


class _PredictionTable(AnswerTable):
    def __init__(self, table: Table, study: StudyFacts, chosen_id: str) -> None:
        super().__init__(table, study)
        # Suggestions are not de-identified, so an outside model's texts are left out.
        tasks = [task for task in study.tasks if not task.question.may_identify]
        self.columns = task_columns(table, tasks, *_LABEL_COLUMNS)
        self._require_columns()
        found = (
            (column.task, _probability_columns(table, column.task))
            for column in self.columns
            if column.task.question.categorical
        )
        # Where two labels or more have no probability, the rest are of no use.
        self.probabilities = {task.key: keys for task, keys in found if len(keys) >= len(task.labels) - 1}
        taken, only_task = keys_of(self.columns), len(self.columns) == 1
        self.quotations = {
            column.task.key: QuotationColumns.find(table, column.task.key, taken, only_task=only_task)
            for column in self.columns
        }
        self.quoting = [key for columns in self.quotations.values() for key in columns.used]
        self.text = "text" if self.quoting and "text" in table.columns and "text" not in taken else ""
        self._find_id(chosen_id)

    def _used_keys(self) -> list[str]:
        return [
            *super()._used_keys(),
            *(key for keys in self.probabilities.values() for key in keys.values()),
            *self.quoting,
            self.text,
        ]

    def describe(self, understood: Understanding) -> None:
        super().describe(understood)
        for task, keys in self.probabilities.items():
            understood.use_for_task(task, *self.table.names(keys.values()))
        for task, columns in self.quotations.items():
            understood.use_for_task(task, *self.table.names(columns.used))
        understood.use("other", *self.table.names([self.text]))

    def __iter__(self) -> Iterator[Prediction | Skipped]:
        for row in self.table.rows():
            yield row if isinstance(row, Skipped) else self._prediction(*row)

    def _prediction(self, number: int, cells: Mapping[str, str]) -> Prediction | Skipped:
        try:
            report = self._report_of(id_in(cells.get(self.id, "")), cells)
            answered = [(column.task, code) for column in self.columns if (code := column.code_in(cells))]
            if not answered:
                raise BadValue("it has no predictions")
            spread = {
                t.key: p
                for t, _ in answered
                if t.question.categorical
                and (p := _probabilities(t, cells, self.probabilities.get(t.key, {})))
            }
            quotations = {t.key: found for t, _ in answered if (found := self.quotations[t.key].read(cells))}
        except BadValue as error:
            # A language model now and then answers off the scheme. That costs its row, not the file.
            return Skipped(self.table.name, number, str(error))
        return Prediction(
            report,
            {task.key: code for task, code in answered},
            spread,
            self.table.name,
            number,
            quotations,
            cells.get(self.text, ""),
            self._sites_in(cells),
        )


class PredictionFile:
    """Iterating gives a Prediction or a Skipped for each row. Call `check` first."""

    def __init__(
        self, file: Path | Source, study: StudyFacts, stack: ExitStack, choices: LabelChoices | None = None
    ) -> None:
        self.name, self.study, self.understood = file.name, study, Understanding()
        choices = choices or LabelChoices()
        self._sheets = [
            sheet
            for found in open_labelled(file, study, choices, self.understood, stack)
            for sheet in answering_tables(
                found, lambda table: _PredictionTable(table, study, choices.id), self.understood
            )
        ]
        for sheet in self._sheets:
            sheet.describe(self.understood)

    def check(self) -> int:
        """Read everything once, fill in `understood`, and return the number of rows."""
        ids = [None if isinstance(row, Skipped) else row.report for row in self]
        count_unknown(self.name, filter(None, ids), self.study, self.understood)
        return len(ids)

    def __iter__(self) -> Iterator[Prediction | Skipped]:
        for sheet in self._sheets:
            yield from sheet
