"""Label Studio's JSON: an export of tasks, or the file for each annotation that its storage writes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from annotation.formats.annotator_names import AnnotatorNames
from annotation.formats.answers import Answers, TaskLabels, parts_of, seconds_in, task_named
from annotation.formats.detect import JsonFile
from annotation.formats.errors import BadValue, FormatError
from annotation.formats.join_column import SAMPLE_ROWS, join_column
from annotation.formats.json_values import Object
from annotation.formats.label_json import as_object, as_objects, as_text
from annotation.formats.record import Skipped
from annotation.formats.study_facts import StudyFacts
from annotation.formats.table import Table, column_key, value_of
from annotation.formats.understanding import Understanding


def _as_task(item: Object) -> Object:
    """Turn an annotation from Label Studio's storage, which holds its task, into a task that holds it."""
    return as_object(item["task"]) | {"annotations": [item]} if "result" in item and "task" in item else item


def is_label_studio(file: JsonFile) -> bool:
    return isinstance(_as_task(file.first_object()).get("annotations"), list)


def _fields(task: Object) -> dict[str, str]:
    return {column_key(name): value_of(as_text(value)) for name, value in as_object(task.get("data")).items()}


def _parts_in(result: Object, task: TaskLabels) -> list[str] | None:
    """The result's answer, if it is of a type that can answer the task."""
    value = as_object(result.get("value"))
    # A choice that carries a span is about that span, not about the report.
    is_choice = isinstance(value.get("choices"), list) and "text" not in value
    return parts_of(value) if is_choice == bool(task.labels) else None


class LabelStudioExport:
    def __init__(
        self,
        files: Sequence[JsonFile],
        study: StudyFacts,
        chosen_id: str,
        names: AnnotatorNames,
        understood: Understanding,
    ) -> None:
        self.files, self.tasks, self.names, self.understood = files, study.tasks, names, understood
        understood.recognise("Label Studio")
        understood.use("annotator", "completed_by")
        self._id = self._id_field(study, chosen_id)
        # A project with one question answers a study with one, whatever each calls it.
        self._has_one_question = len(self.tasks) == 1 == len(self._questions)

    def _tasks(self) -> Iterator[Object]:
        return (
            _as_task(item[1])
            for file in self.files
            for item in file.objects()
            if not isinstance(item, Skipped)
        )

    @cached_property
    def _questions(self) -> set[str]:
        return {
            as_text(result.get("from_name"))
            for task in self._tasks()
            for annotation in as_objects(task.get("annotations"))
            for result in as_objects(annotation.get("result"))
            if any(_parts_in(result, each) is not None for each in self.tasks)
        }

    def _id_field(self, study: StudyFacts, chosen: str) -> str:
        """A key of each task's data, or "" for the task's own number.

        That number could match an unrelated report, so it must be asked for.
        """
        sample = list(islice(self._tasks(), SAMPLE_ROWS))
        names = {column_key(name): name for task in sample for name in as_object(task.get("data"))}
        key = ""
        if chosen != "id" or "id" in names:
            rows = list(map(_fields, sample))
            values = {key: [row.get(key, "") for row in rows] for key in names}
            table = Table(self.files[0].name, names, lambda: iter(()))
            key = join_column(table, values, chosen.rpartition("data.")[2], study)
        self.understood.use("id", f"data.{names[key]}" if key else "Label Studio's own number")
        self.understood.leave_columns(f"data.{name}" for other, name in names.items() if other != key)
        return key

    def __iter__(self) -> Iterator[Answers | Skipped | FormatError]:
        for file in self.files:
            for item in file.objects():
                if isinstance(item, Skipped):
                    yield item
                    continue
                number, task = item[0], _as_task(item[1])
                try:
                    answers = list(self._answers(file.name, number, task))
                    yield from answers or [Skipped(file.name, number, "it has no annotations")]
                except BadValue as error:
                    yield FormatError(file.name, str(error), number)

    def _codes(self, annotation: Object) -> dict[str, str]:
        codes: dict[str, str] = {}
        for result in as_objects(annotation.get("result")):
            task = self._task_of(name := as_text(result.get("from_name")))
            if task is None or (parts := _parts_in(result, task)) is None:
                kind = as_text(result.get("type"))[:20] or "other"
                self.understood.leave_out(f'Label Studio results of "{name[:40]}" ({kind})')
                continue
            self.understood.use_for_task(task.key, name)
            if (code := task.answer_of(parts)) and codes.setdefault(task.key, code) != code:
                raise BadValue(f"it has several choices for “{task.title}”, which takes one")
        # Label Studio keeps no result where nothing was ticked.
        for task in (task for task in self.tasks if task.question.takes_several and task.key not in codes):
            condition = task.question.show_if
            if task in map(self._task_of, self._questions) and (not condition or condition.task in codes):
                codes[task.key] = task.answer_of([])
        return codes

    def _task_of(self, name: str) -> TaskLabels | None:
        return self.tasks[0] if self._has_one_question else task_named(self.tasks, name)

    def _answers(self, name: str, number: int, task: Object) -> Iterator[Answers | Skipped]:
        for kind in ("predictions", "drafts"):
            if isinstance(others := task.get(kind), list) and others:
                self.understood.leave_out(f"Label Studio {kind}", len(others))
        latest: dict[str, Answers] = {}
        for annotation in sorted(
            as_objects(task.get("annotations")), key=lambda a: as_text(a.get("updated_at"))
        ):
            if annotation.get("was_cancelled") is True:
                yield Skipped(name, number, "a reader skipped this report")
                continue
            if not (codes := self._codes(annotation)):
                yield Skipped(
                    name, number, "an annotation has no choice named after one of the study's questions"
                )
                continue
            if not (report := _fields(task).get(self._id) if self._id else as_text(task.get("id"))):
                raise BadValue("its id is empty")
            person = annotation.get("completed_by")
            number_of_person = as_text(person) or as_text(as_object(person).get("id")) or "unknown"
            annotator = (
                self.names.name_of(as_text(as_object(person).get("email")))
                or f"label-studio-{number_of_person}"
            )
            if self.names.is_known(number_of_person) and not self.names.is_known(annotator):
                self.understood.note(
                    f'"{annotator}" is a new reader. If the study\'s reader "{number_of_person}" came from '
                    "this project's CSV, one person will count twice; import its CSV instead."
                )
            if annotator in latest:
                yield Skipped(name, number, "the same reader annotated this report again")
            assisted = annotation.get("parent_prediction") is not None
            seconds = seconds_in(as_text(annotation.get("lead_time")))
            latest[annotator] = Answers(report, annotator, codes, name, number, assisted, seconds)
        yield from latest.values()
