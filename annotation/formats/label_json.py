"""Labels in our own JSON export, which lists each report's readings and its final labels."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.formats.annotator_names import AnnotatorNames
from annotation.formats.answers import LATER_ROUND, Answers, TaskLabels, seconds_in
from annotation.formats.detect import JsonFile
from annotation.formats.errors import BadValue, FormatError
from annotation.formats.json_values import Object
from annotation.formats.record import Skipped
from annotation.formats.study_facts import StudyFacts
from annotation.formats.table import NULL
from annotation.formats.understanding import Understanding
from annotation.questions.conditions import ruled_out


def as_object(value: Any) -> Object:
    return value if isinstance(value, dict) else {}


def as_objects(value: Any) -> list[Object]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""


def _answer(task: TaskLabels, value: Any) -> str:
    if isinstance(value, list):
        return task.answer_of(list(map(as_text, value)))
    return task.answer_in(NULL if value is None else as_text(value))


def is_own_export(file: JsonFile) -> bool:
    first = file.first_object()
    return isinstance(first.get("annotations"), list) and "labels" in first


class OwnExport:
    def __init__(
        self,
        file: JsonFile,
        study: StudyFacts,
        chosen_id: str,
        names: AnnotatorNames,
        understood: Understanding,
    ) -> None:
        self.file, self.tasks, self.chosen_id, self.names = file, study.tasks, chosen_id, names
        self.understood = understood
        understood.recognise("Overread export")
        understood.use("id", chosen_id or ("source_id" if "source_id" in file.first_object() else "id"))
        understood.use("annotator", "annotator")

    def __iter__(self) -> Iterator[Answers | Skipped | FormatError]:
        for item in self.file.objects():
            if isinstance(item, Skipped):
                yield item
                continue
            try:
                yield from list(self._answers(*item)) or [
                    Skipped(self.file.name, item[0], "it has no annotations")
                ]
            except BadValue as error:
                yield FormatError(self.file.name, str(error), item[0])

    def _codes(self, given: Mapping[str, Any]) -> dict[str, str]:
        pairs = ((task, _answer(task, given[task.key])) for task in self.tasks if task.key in given)
        codes = {task.key: code for task, code in pairs if code}
        for key, answer in given.items():
            if key in codes:
                self.understood.use_for_task(key, key)
            elif answer:
                self.understood.leave_out(f'answers to "{key[:40]}", which this study does not ask')
        return codes

    def _answers(self, number: int, line: Object) -> Iterator[Answers | Skipped]:
        name = self.file.name
        report = as_text(line.get(self.chosen_id or "source_id")) or as_text(line.get("id"))
        if not report:
            raise BadValue("its id is empty")
        for reading in as_objects(line.get("annotations")):
            # What a reader said before seeing the others is what may count as an independent reading.
            given = as_object(reading.get("answers")) | as_object(reading.get("blind_answers"))
            retired = reading["retired"] if isinstance(reading.get("retired"), list) else []
            codes = self._codes(given)
            # A later answer may follow from a parent that was answered otherwise when blind.
            out = (
                ruled_out({task.key: task.question for task in self.tasks}, codes)
                if "blind_answers" in reading
                else ()
            )
            codes = {key: code for key, code in codes.items() if key not in retired and key not in out}
            if reading.get("round_kind", "first") != "first":
                yield Skipped(name, number, LATER_ROUND)
            elif codes and (annotator := self.names.name_of(as_text(reading.get("annotator")))):
                assisted, seconds = (
                    reading.get("assisted") is True,
                    seconds_in(as_text(reading.get("seconds"))),
                )
                yield Answers(report, annotator, codes, name, number, assisted, seconds)
            else:
                yield Skipped(name, number, "a reading has no answers that count")
        if finals := self._codes(as_object(line.get("labels"))):
            yield Answers(report, "", finals, name, number)
