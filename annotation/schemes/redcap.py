"""A REDCap data dictionary as a scheme. A field is carried faithfully, or left out and named."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import Any, NamedTuple

from annotation.core.errors import Invalid
from annotation.formats.detect import JsonFile, detect, tables_in
from annotation.formats.errors import BadValue, FormatError
from annotation.formats.formulas import unguard
from annotation.formats.markup import plain_text
from annotation.formats.record import Skipped
from annotation.formats.sources import Source, unpack
from annotation.formats.table import Table, column_key
from annotation.formats.understanding import Understanding
from annotation.questions import Question, question_of
from annotation.schemes import MAX_TASKS, LeftOut, Scheme, check_tasks
from annotation.schemes.branching import NotCarried, condition_of, fields_in
from annotation.writers.markdown import plain

MAX_FIELDS = 10_000
_LONGEST_TITLE = 200


class Field(NamedTuple):
    name: str
    form: str
    type: str
    label: str
    choices: str
    note: str
    validation: str
    min: str
    max: str
    identifier: str
    logic: str
    annotation: str


# The keys of each part's column, as REDCap's download names it and as its API does.
_COLUMNS = [
    ("variablefieldname", "fieldname"),
    ("formname",),
    ("fieldtype",),
    ("fieldlabel",),
    ("choicescalculationsorsliderlabels", "selectchoicesorcalculations"),
    ("fieldnote",),
    ("textvalidationtypeorshowslidernumber",),
    ("textvalidationmin",),
    ("textvalidationmax",),
    ("identifier",),
    ("branchinglogicshowfieldonlyif", "branchinglogic"),
    ("fieldannotation",),
]
_FIXED_CHOICES = {"yesno": "0, No | 1, Yes", "truefalse": "0, False | 1, True"}
_NO_SUCH_KIND = {
    "calc": "it is calculated",
    "descriptive": "it asks nothing",
    "file": "it is a file or a signature",
    "notes": "it is a box for long text",
    "sql": "its choices come from a database query",
}


def from_dictionary(name: str, content: bytes, only: Collection[str] = ()) -> Scheme:
    """`only` names the forms or fields to take, where not all are wanted."""
    try:
        fields = _read(name, content)
    except FormatError as error:
        raise Invalid(re.sub(r" \(--encoding\)", "", str(error)), "scheme") from None
    if unknown := set(only) - {each for field in fields for each in (field.form, field.name)}:
        forms = ", ".join(dict.fromkeys(field.form for field in fields))
        raise Invalid(f"{name} has no form or field “{min(unknown)}”. Its forms are: {forms}.", "only")
    chosen = {f.name: f for f in fields if not only or f.form in only or f.name in only}
    tasks, causes = _carry(name, chosen, record_id=fields[0].name)
    left_out = tuple(LeftOut(key, causes[key]) for key in chosen if key in causes)
    if not tasks:
        why = "; ".join(f"{each.field}: {each.cause}" for each in left_out[:10])
        raise Invalid(f"{name} has no field that can become a question ({why}).", "scheme")
    if len(tasks) > MAX_TASKS:
        counts = Counter(field.form for field in chosen.values() if field.name in tasks)
        raise Invalid(
            f"{name} would give {len(tasks):,} questions, and a study may have {MAX_TASKS}. Name the forms "
            f"or fields to take. Its forms have: {', '.join(f'{form} {n:,}' for form, n in counts.items())}.",
            "only",
        )
    guidelines = {key: _guideline(chosen[key], task) for key, task in tasks.items()}
    return Scheme(
        tasks=check_tasks([tasks[key] for key in chosen if key in tasks]),
        task_guidelines={key: text for key, text in guidelines.items() if text},
        left_out=left_out,
    )


def _tables(name: str, content: bytes, stack: ExitStack) -> Iterator[Table]:
    """REDCap also gives out a single form as a zip, with its dictionary inside."""
    expected = {key for keys in _COLUMNS for key in keys}
    for source in unpack(Source.from_bytes(name, content), stack):
        if source.container and source.suffix != ".csv":
            continue
        if isinstance(found := detect(source, expected, Understanding()), list | JsonFile):
            yield from tables_in(found)


def _read(name: str, content: bytes) -> list[Field]:
    with ExitStack() as stack:
        for table in _tables(name, content, stack):
            keys = [next((key for key in each if key in table.columns), "") for each in _COLUMNS]
            if all(keys[:5]):
                return _fields(table, keys)
    raise FormatError(
        name,
        "it is not a REDCap data dictionary, which has columns for each field's name, form, type, label and "
        "choices. In REDCap, download it under Project Setup, Data Dictionary",
    )


def _fields(table: Table, keys: list[str]) -> list[Field]:
    fields: dict[str, Field] = {}
    for row in islice(table.rows(), MAX_FIELDS + 1):
        if isinstance(row, Skipped):
            raise FormatError(table.name, row.reason, row.row)
        # R writes an empty cell as NA.
        cells = [unguard(row[1].get(key, "")).strip() for key in keys]
        field = Field(*("" if cell == "NA" else cell for cell in cells))
        field = field._replace(name=field.name.lower(), type=field.type.lower())
        if not field.name or field.name in fields:
            raise FormatError(table.name, "its field has no name, or that of an earlier field", row[0])
        fields[field.name] = field
    if not 1 <= len(fields) <= MAX_FIELDS:
        raise FormatError(table.name, f"a dictionary must have 1 to {MAX_FIELDS:,} fields")
    return list(fields.values())


def _carry(
    name: str, fields: dict[str, Field], record_id: str
) -> tuple[dict[str, dict[str, Any]], dict[str, str]]:
    """The tasks by key, and for each other field why it has none."""
    parents = {key: (fields_in(field.logic) & fields.keys()) - {key} for key, field in fields.items()}
    try:
        order = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        cycle = " → ".join(error.args[1])
        raise Invalid(f"{name} has branching logic that goes round in a cycle: {cycle}.", "scheme") from None
    tasks, causes, taken = {}, {}, set()
    questions: dict[str, Question] = {}
    for key in order:
        field = fields[key]
        try:
            # The dictionary of a single form does not start with the record's id.
            if key == record_id and field.type == "text" and field.validation in ("", "integer"):
                raise NotCarried("it is the record's id")
            task = _checked(_task(field))
            if column_key(key) in taken:
                raise NotCarried("its name differs from another's only by underscores")
            question = question_of(task)
            if field.logic:
                condition = condition_of(field.logic, questions)
                task["show_if"] = {"task": condition.task, "labels": list(condition.labels)}
                question = replace(question, show_if=condition)
        except (NotCarried, BadValue) as cause:
            causes[key] = str(cause)
        else:
            tasks[key], questions[key] = task, question
            taken.add(column_key(key))
    return tasks, causes


def _checked(task: dict[str, Any]) -> dict[str, Any]:
    try:
        return check_tasks([task])[0]
    except Invalid as refusal:
        raise NotCarried(str(refusal).replace("Question 1", "it", 1).removesuffix(".")) from None


def _task(field: Field) -> dict[str, Any]:
    if field.type in _NO_SUCH_KIND:
        raise NotCarried(_NO_SUCH_KIND[field.type])
    if field.identifier.lower() in ("y", "yes"):
        raise NotCarried("it is marked as an identifier")
    if re.search(r"@(?:CALCTEXT|CALCDATE|HIDDEN|READONLY)(?![\w-])", field.annotation):
        raise NotCarried("it is hidden, read-only or calculated")
    title = _words(field.label) or field.name
    if len(title) > _LONGEST_TITLE:
        title = f"{title[: _LONGEST_TITLE - 1]}…"
    return {"key": field.name, "title": title, **_kind(field)}


def _kind(field: Field) -> dict[str, Any]:
    if field.type in ("radio", "dropdown", *_FIXED_CHOICES):
        return {"labels": _labels(_FIXED_CHOICES.get(field.type, field.choices))}
    if field.type == "checkbox":
        return {"kind": "multiple", "labels": _labels(field.choices)}
    if field.type == "slider":
        return {"kind": "number", "min": _bound(field.min or "0"), "max": _bound(field.max or "100")}
    if field.type != "text":
        raise NotCarried("its field type is unknown")
    if field.validation.startswith(("number", "int", "float")):
        # By custom, a field's note holds its unit.
        unit = {"unit": note} if re.fullmatch(r"\S{1,12}(?<![.:!])", note := _words(field.note)) else {}
        mark = "," if "comma" in field.validation else "."
        low, high = (_bound(given.replace(mark, ".")) for given in (field.min, field.max))
        return {"kind": "number", "min": low, "max": high, **unit}
    if field.validation.startswith(("date", "time")):
        raise NotCarried("it is a date or a time")
    if field.validation not in ("", "alpha_only"):
        raise NotCarried("it is an address, a phone number or some such code")
    if field.choices:
        raise NotCarried("its choices come from an ontology")
    return {"kind": "text"}


def _labels(choices: str) -> list[dict[str, str]]:
    pairs = [choice.partition(",") for choice in re.split(r"\||\n|\\n", choices) if choice.strip()]
    if not all(comma for _, comma, _ in pairs):
        raise NotCarried("its choices are not written as “1, Yes | 2, No”")
    return [{"code": code.strip(), "name": _words(name) or code.strip()} for code, _, name in pairs]


def _bound(given: str) -> float | None:
    if not given:
        return None
    if not re.fullmatch(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d\d?)?", given):
        raise NotCarried("its minimum or maximum is not a plain number")
    number = float(given)
    return int(number) if number.is_integer() else number


def _words(markup: str) -> str:
    return " ".join(plain_text(markup).split())


def _guideline(field: Field, task: dict[str, Any]) -> str:
    """What the question has no room for: a label that was cut short, and the field's note."""
    label, note = _words(field.label), _words(field.note)
    parts = [label if len(label) > _LONGEST_TITLE else "", "" if note == task.get("unit") else note]
    return "\n\n".join(plain(part) for part in parts if part)
