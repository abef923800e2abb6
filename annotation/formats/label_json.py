"""Labels in JSON that lists each report's annotations: Label Studio's exports, and our own."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotation.formats.answers import LATER_ROUND, Answers, TaskLabels, seconds_in, task_named
from annotation.formats.detect import JsonFile
from annotation.formats.errors import BadValue, FormatError
from annotation.formats.json_values import Object
from annotation.formats.layouts import ID_NAMES
from annotation.formats.record import Skipped
from annotation.formats.table import column_key


def _object(value: Any) -> Object:
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> list[Object]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""


class AnnotationLists:
    def __init__(self, file: JsonFile, tasks: Sequence[TaskLabels], chosen_id: str) -> None:
        self.file, self.tasks, self.chosen_id = file, tasks, chosen_id

    def __iter__(self) -> Iterator[Answers | Skipped | FormatError]:
        for item in self.file.objects():
            if isinstance(item, Skipped):
                yield item
                continue
            number, line = item
            read = self._own_export if "labels" in line else self._label_studio
            try:
                yield from list(read(number, line)) or [
                    Skipped(self.file.name, number, "it has no annotations")
                ]
            except BadValue as error:
                yield FormatError(self.file.name, str(error), number)

    def _codes(self, given: Mapping[str, Any]) -> dict[str, str]:
        pairs = ((task, task.code_of(_text(given.get(task.key)))) for task in self.tasks)
        return {task.key: code for task, code in pairs if code}

    def _own_export(self, number: int, line: Object) -> Iterator[Answers | Skipped]:
        report = _text(line.get(self.chosen_id or "source_id")) or _text(line.get("id"))
        if not report:
            raise BadValue("its id is empty")
        for reading in _objects(line.get("annotations")):
            # What a reader said before seeing the others is what may count as an independent reading.
            given = _object(reading.get("answers")) | _object(reading.get("blind_answers"))
            retired = reading["retired"] if isinstance(reading.get("retired"), list) else []
            codes = {key: code for key, code in self._codes(given).items() if key not in retired}
            if reading.get("round_kind", "first") != "first":
                yield Skipped(self.file.name, number, LATER_ROUND)
            elif codes and (annotator := _text(reading.get("annotator"))):
                assisted, seconds = reading.get("assisted") is True, seconds_in(_text(reading.get("seconds")))
                yield Answers(report, annotator, codes, self.file.name, number, assisted, seconds)
            else:
                yield Skipped(self.file.name, number, "a reading has no answers that count")
        if finals := self._codes(_object(line["labels"])):
            yield Answers(report, "", finals, self.file.name, number)

    def _report_of(self, task: Object) -> str:
        fields = {column_key(name): _text(value) for name, value in _object(task.get("data")).items()}
        if self.chosen_id:
            return fields.get(column_key(self.chosen_id.removeprefix("data."))) or _text(
                task.get(self.chosen_id)
            )
        # A task's own id is a counter that could match an unrelated report, so it must be asked for.
        return next(filter(None, (fields.get(column_key(name)) for name in ("source_id", *ID_NAMES))), "")

    def _choices(self, annotation: Object) -> dict[str, str]:
        # A choice that carries a span is about that span, not about the report.
        results = [
            (_text(result.get("from_name")), value["choices"])
            for result in _objects(annotation.get("result"))
            if isinstance((value := _object(result.get("value"))).get("choices"), list)
            and not {"start", "text"} & value.keys()
        ]
        codes = {}
        for name, choices in results:
            task = self.tasks[0] if len(self.tasks) == len(results) == 1 else task_named(self.tasks, name)
            if task and len(choices) > 1:
                raise BadValue(f'it has several choices for "{task.key}", which takes one')
            if task and choices and (code := task.code_of(_text(choices[0]))):
                codes[task.key] = code
        return codes

    def _label_studio(self, number: int, task: Object) -> Iterator[Answers | Skipped]:
        name = self.file.name
        latest: dict[str, Answers] = {}
        for annotation in sorted(_objects(task.get("annotations")), key=lambda a: _text(a.get("updated_at"))):
            if annotation.get("was_cancelled") is True:
                yield Skipped(name, number, "a reader skipped this task")
                continue
            if not (codes := self._choices(annotation)):
                yield Skipped(
                    name, number, "an annotation has no choice named after one of the study's tasks"
                )
                continue
            if not (report := self._report_of(task)):
                raise BadValue('its data has no "id" or "source_id"; name the field that holds the id (--id)')
            person = annotation.get("completed_by")
            number_of_person = _text(person) or _text(_object(person).get("id")) or "unknown"
            annotator = _text(_object(person).get("email")) or f"label-studio-{number_of_person}"
            if annotator in latest:
                yield Skipped(name, number, "the same reader annotated this task again")
            assisted = annotation.get("parent_prediction") is not None
            latest[annotator] = Answers(
                report,
                annotator,
                codes,
                name,
                number,
                assisted,
                seconds_in(_text(annotation.get("lead_time"))),
            )
        yield from latest.values()
