"""Which columns of a table answer which task: one each, one for each reader, or one for each checkbox."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from annotation.formats import redcap
from annotation.formats.answers import TaskLabels, task_named
from annotation.formats.column_names import mentions
from annotation.formats.errors import BadValue, FormatError
from annotation.formats.table import Table, column_key, value_of

_SEPARATORS = " _.-:()[]/"
# A header may list its answers: "Bleed (Y/N)", "Grade (0-3)", "Bleed [0=no, 1=yes]".
_LEGEND = re.compile(r"[(\[](?:\w ?=[^()]*|\d ?[-/] ?\d+(?:/\d)*|y(?:es)? ?/ ?no?)[)\]]\W*$", re.IGNORECASE)


@dataclass(frozen=True)
class AnswerColumn:
    """Where a task's answer stands in a row."""

    task: TaskLabels
    keys: Sequence[str]
    # For checkboxes, the choice that each column stands for.
    choices: Sequence[str] = ()
    # Whose answer it is, if the column's name says so.
    annotator: str = ""

    def code_in(self, cells: Mapping[str, str]) -> str:
        if not self.choices:
            return self.task.answer_in(cells.get(self.keys[0], ""))
        boxes = zip(self.keys, self.choices, strict=True)
        ticked = [choice for key, choice in boxes if redcap.is_ticked(cells.get(key, ""))]
        if self.task.question.takes_several:
            filled = any(value_of(cells.get(key, "")) for key in self.keys)
            return self.task.answer_of(ticked) if filled else ""
        if len(ticked) > 1:
            raise BadValue(f"it has several boxes ticked for “{self.task.title}”, which takes one")
        return self.task.code_of(ticked[0]) if ticked else ""

    def is_untouched(self, cells: Mapping[str, str]) -> bool:
        """Whether no box is ticked, which is also how REDCap exports a question that nobody saw."""
        return bool(self.choices) and not any(redcap.is_ticked(cells.get(key, "")) for key in self.keys)


def keys_of(columns: Iterable[AnswerColumn]) -> list[str]:
    return [key for column in columns for key in column.keys]


def task_columns(table: Table, tasks: Sequence[TaskLabels], *patterns: str) -> list[AnswerColumn]:
    """Each task's column, named by its key or its title, or by one of the patterns filled with its key."""
    found: list[AnswerColumn] = []
    keys = {column_key(_LEGEND.sub("", name[:200])): key for key, name in table.columns.items()}
    keys |= {key: key for key in table.columns}
    for task in tasks:
        names = [task.key, task.title, *(pattern.format(task.key) for pattern in patterns)]
        names += [f"{name} {unit}" for name in names[:2] if (unit := getattr(task.question, "unit", ""))]
        named = (keys[name] for name in map(column_key, names) if name and name in keys)
        key = next((key for key in named if key not in keys_of(found)), "")
        if key in table.repeated:
            cause = (
                f'two columns are named "{table.columns[key]}"; rename one, or export REDCap\'s raw headers'
            )
            raise FormatError(table.name, cause, table.header_row)
        if key:
            found.append(AnswerColumn(task, [key]))
    return found


def checkbox_columns(table: Table, tasks: Sequence[TaskLabels], taken: Sequence[str]) -> list[AnswerColumn]:
    boxes: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for key, name in table.columns.items():
        if key in taken:
            # Beside the label `other` of `sites`, a form often has the question `sites_other`.
            continue
        if (box := redcap.checkbox_of(name)) and (task := task_named(tasks, box[0])) and task.labels:
            boxes[task.key][key] = box[1]
            continue
        for task in (task for task in tasks if task.question.takes_several):
            # A column for each label, as in `sites_sdh`.
            if (rest := _rest_of(name, task)) and column_key(rest) in map(
                column_key, (*task.labels, *task.labels.values())
            ):
                boxes[task.key][key] = rest
    return [AnswerColumn(t, list(boxes[t.key]), list(boxes[t.key].values())) for t in tasks if t.key in boxes]


def _rest_of(name: str, task: TaskLabels) -> str:
    """What a column's name adds to a task's, as "ann" in `bleed_ann` and in `ann: Acute bleed`."""
    for own in (task.title, task.key):
        if words := r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", own))):
            pattern = rf"{words}(?:[\W_]+|(?=\d))(.+)|(.+?)[\W_]+{words}\W*"
            if match := re.fullmatch(pattern, name[:200], re.IGNORECASE):
                return (match[1] or match[2]).strip(_SEPARATORS)
    return ""


def columns_by_reader(
    table: Table, tasks: Sequence[TaskLabels], rows: Sequence[Mapping[str, str]], taken: Sequence[str]
) -> list[AnswerColumn]:
    """Columns of labels that are named after a task and something more, which may be a reader."""
    found = []
    for key, name in table.columns.items():
        # Of the tasks `bleed` and `bleed_site`, the column `bleed_site_ann` answers the second.
        rests = [(rest, task) for task in tasks if key not in taken and (rest := _rest_of(name, task))]
        if rests:
            rest, task = min(rests, key=lambda pair: len(pair[0]))
            cells = [cell for row in rows if value_of(cell := row.get(key, ""))]
            if not mentions(rest, "attribute", "not_a_person") and 2 * sum(map(task.accepts, cells)) >= len(
                cells
            ):
                found.append(AnswerColumn(task, [key], annotator=rest))
    return found
