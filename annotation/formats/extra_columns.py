"""The columns of a table of reports that no layout or choice accounts for.

One that plainly holds the patient, a name or more of the report is used. One that only might is asked about,
since leaving it out would split a patient, leak a name or cut a report.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from annotation.formats.column_names import could_be_person, has_name_shape, is_full_name, is_named, mentions
from annotation.formats.errors import UnclearColumn
from annotation.formats.layouts import Layout
from annotation.formats.study_facts import StudyFacts
from annotation.formats.table import Table, column_key, value_of

_SAMPLE_ROWS = 200
_WORD = re.compile(r"[^\W\d_]{3,}")
_NAME_COLUMNS = {"patient_name": "PATIENT", "clinician": "PROVIDER", "relative": "NAME"}


def _most(items: Sequence[str], test: Callable[[str], bool]) -> bool:
    return 2 * sum(map(test, items)) > len(items)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text[:20_000].casefold()))


class _Column:
    def __init__(self, name: str, cells: Sequence[str], texts: Sequence[str]) -> None:
        self.name = name
        self.pairs = [
            (value, text) for cell, text in zip(cells, texts, strict=True) if (value := value_of(cell))
        ]
        self.values = list(dict.fromkeys(value for value, _ in self.pairs))

    def may_be_report_id(self, study: StudyFacts) -> bool:
        """Whether a column may hold report ids. If it were missed, each report would be stored twice."""
        if (
            len(self.values) < len(self.pairs)
            or is_named(self.name, "numbering")
            or mentions(self.name, "attribute")
        ):
            return False
        return _most(self.values, study.find_reports(self.values).__contains__)

    def is_patient_id(self) -> bool:
        return is_named(self.name, "patient_id")

    def may_be_patient_id(self) -> bool:
        """Whether a column may hold patient ids. If no value repeats, it makes no difference."""
        repeats = len(self.values) < len(self.pairs)
        is_code = _most(self.values, lambda value: " " not in value and any(map(str.isdigit, value)))
        return repeats and is_code and is_named(self.name, "possible_patient_id")

    def _is_in_the_text(self) -> bool:
        return any(
            has_name_shape(value)
            and any(word in text or word.title() in text for word in _WORD.findall(value))
            for value, text in self.pairs
        )

    def identifier_type(self) -> str:
        if is_named(self.name, "birth_date"):
            return "DATE"
        if is_named(self.name, "record_number"):
            # Short numbers are pseudonyms, and would be taken for the sizes in the text.
            return "ID" if all(len(value) >= 5 for value in self.values) else ""
        for meaning, kind in _NAME_COLUMNS.items():
            if is_named(self.name, meaning):
                return kind if not self.values or _most(self.values, could_be_person) else ""
        several_words = _most(self.values, lambda value: not value.isalpha() and value[0].isupper())
        if several_words and not mentions(self.name, "attribute") and self._is_in_the_text():
            return "NAME" if _most(self.values, is_full_name) else ""
        return ""

    def may_be_name(self) -> bool:
        return (
            "name" in self.name.lower()
            and not mentions(self.name, "attribute", "beside_text", "not_a_person")
            and self._is_in_the_text()
            and _most(self.values, could_be_person)
        )

    def is_more_text(self) -> bool:
        # A column of single words or numbers holds somebody's labels, which readers must not see.
        has_prose = any(" " in value or value.endswith(".") for value in self.values)
        return is_named(self.name, "more_text") and (has_prose or not self.values)

    def may_be_more_text(self) -> bool:
        if not self.values or mentions(self.name, "beside_text"):
            return False
        length = sum(len(value[:2000].split()) for value in self.values) / len(self.values)
        sentences = _most(self.values, lambda value: value.endswith("."))
        if mentions(self.name, "text"):
            is_prose = length >= 5 or (sentences and length >= 2)
        else:
            is_prose = length >= 15 or (sentences and length >= 5)
        if not is_prose:
            return False
        # A cleaned or shortened copy of the text adds nothing to it.
        own = [(_words(value), _words(text)) for value, text in self.pairs]
        return sum(len(words - known) for words, known in own) > 0.3 * sum(len(words) for words, _ in own)


def _tells_rows_apart(key: str, rows: Sequence[Mapping[str, str]], layout: Layout) -> bool:
    """Whether some id has several texts, and this column tells each id's texts apart."""
    columns = layout.columns
    found = {
        (id_, value_of(row.get(key, "")), *(row.get(text, "") for text in columns.text))
        for row in rows
        if (id_ := value_of(row.get(columns.id, "")))
    }
    texts = {(row[0], *row[2:]) for row in found}
    return len({row[0] for row in found}) < len(texts) and len({row[:2] for row in found}) == len(found)


def with_lines(table: Table, layout: Layout) -> Layout:
    """The layout with the column that numbers each report's lines, or else only the last would be kept."""
    if layout.line or layout.repeats.keys():
        return layout
    for key in layout.unused(table):
        may_be_line = is_named(table.columns[key], "line") and key not in layout.columns.ignored
        if may_be_line and _tells_rows_apart(key, table.sample(_SAMPLE_ROWS), layout):
            # Clarity cuts its NOTE_TEXT at a fixed length, even inside a word.
            return replace(layout, line=key, joiner="" if layout.columns.text == ("notetext",) else "\n")
    return layout


def site_column(table: Table, layout: Layout) -> str:
    """The name of a column that names several hospitals, or ""."""
    for key, name in table.columns.items() if layout.columns.patient else ():
        if is_named(name, "site") and len({row.get(key) for row in table.sample(_SAMPLE_ROWS)}) > 1:
            return name
    return ""


def explain_columns(
    table: Table, layout: Layout, study: StudyFacts, *, text_is_chosen: bool
) -> tuple[Layout, list[UnclearColumn]]:
    """The layout with the columns that plainly have a role, and a question for each that may have one."""
    columns = layout.columns
    # Readers must not find somebody's labels in the text.
    answers = {column_key(name) for task in study.tasks for name in (task.key, task.title)}
    keys = [key for key in layout.unused(table) if key not in columns.ignored and key not in answers]
    if not keys or columns.complete or layout.is_own_export:
        return layout, []
    rows = table.sample(_SAMPLE_ROWS)
    texts = [" ".join(row.get(key, "") for key in (*columns.text, layout.closing_text)) for row in rows]
    extra = {key: _Column(table.columns[key], [row.get(key, "") for row in rows], texts) for key in keys}
    # A REDCap record stands for its patient only where no column names them.
    has_patient = columns.patient and not (layout.repeats.keys() and columns.patient == columns.id)
    patient = next((key for key in keys if not has_patient and extra[key].is_patient_id()), columns.patient)
    takes_text = not text_is_chosen and not layout.line
    more_text, identifying, questions = list(columns.more_text), dict(columns.identifying), []

    def ask(key: str, content: str, option: str) -> None:
        name = table.columns[key]
        cause = (
            f'the column "{name}" may hold {content}. Say whether to use it or leave it out '
            f'({option} "{name}", or --ignore "{name}")'
        )
        questions.append(UnclearColumn(table.name, cause, column=key))

    def ask_about_rows(key: str) -> None:
        name = table.columns[key]
        advice = (
            "Import each hospital's rows by themselves, under its name as the site"
            if is_named(name, "site")
            else 'To join them, number each report\'s rows from 1 in a column called "line"'
        )
        cause = (
            f'rows with the same id differ in "{name}", and only the last would be kept. {advice}. If they '
            f'are versions of one report, leave the column out (--ignore "{name}")'
        )
        questions.append(UnclearColumn(table.name, cause, column=key))

    for key, column in extra.items():
        if kind := column.identifier_type():
            identifying[key] = kind
        elif takes_text and column.is_more_text():
            more_text.append(key)
        elif (
            not layout.structure()
            and is_named(column.name, "part", "site")
            and _tells_rows_apart(key, rows, layout)
        ):
            ask_about_rows(key)
        elif not columns.id and column.may_be_report_id(study):
            ask(key, "the ids of reports that the study already has", "--id")
        elif not patient and column.may_be_patient_id():
            ask(key, "the patient's id", "--patient")
        elif column.may_be_name():
            ask(key, "names that should be removed from the text", "--identifying")
        elif takes_text and column.may_be_more_text():
            others = "".join(f'--text "{table.columns[other]}" ' for other in (*columns.text, *more_text))
            ask(key, "more of the report's text", f"{others}--text")
    columns = replace(columns, patient=patient, more_text=tuple(more_text), identifying=identifying)
    return replace(layout, columns=columns), questions
