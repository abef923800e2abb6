"""What each column of a table means, and each of its codes."""

from collections.abc import Iterable
from dataclasses import replace

from annotation.formats.workbook import CODEBOOK_COLUMNS
from annotation.questions import Question
from annotation.questions.conditions import Questions, in_words
from annotation.questions.variables import Variable
from annotation.writers.shapes import FlatTable, Row


def codebook(variables: Iterable[Variable]) -> FlatTable:
    """A row for each code, or for a column that has none."""
    rows: list[Row] = []
    for variable in variables:
        note = " ".join(filter(None, ["In order, from least to most." * variable.ordered, variable.note]))
        for code, name in variable.labels.items() or [(None, None)]:
            rows.append([variable.name, variable.caption, code, name, note or None])
    return FlatTable(dict.fromkeys(CODEBOOK_COLUMNS, str), [rows])


def with_conditions(questions: Questions, question: Question, variables: list[Variable]) -> list[Variable]:
    if not question.show_if:
        return variables
    asked = f"Asked only when {in_words(questions, question.key)}."
    return [replace(variable, note=f"{variable.note} {asked}".strip()) for variable in variables]


def codebook_of_questions(asked: Iterable[Question]) -> FlatTable:
    """For a table that has one column for each question."""
    questions = {question.key: question for question in asked}
    return codebook(
        variable
        for each in questions.values()
        for variable in with_conditions(questions, each, [each.whole()])
    )
