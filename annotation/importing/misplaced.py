"""Imported answers to questions that an answer from before the import rules out."""

from collections import defaultdict
from collections.abc import Collection

from annotation.models import Answer, FinalLabel, Round, Study
from annotation.questions import Values
from annotation.questions.conditions import Refused, in_words, labels_of, ruled_out


class StoredParents:
    """Some reports' standing answers to the questions that others depend on."""

    def __init__(self, study: Study, report_ids: Collection[int]) -> None:
        self._questions = study.questions
        # By report and annotator, who is None for final labels.
        self._labels: defaultdict[tuple[int, int | None], dict[str, str]] = defaultdict(dict)
        parents = [study.scheme[q.show_if.task] for q in self._questions.values() if q.show_if]
        finals = FinalLabel.objects.filter(report__in=report_ids, task__in=parents, current=True)
        for report_id, key, label in finals.values_list("report", "task__key", "label"):
            self._labels[report_id, None][key] = label
        answers = Answer.objects.filter(
            annotation__report__in=report_ids,
            annotation__round__kind__in=Round.DECIDING,
            task__in=parents,
            current=True,
            retired="",
        )
        for report_id, reader_id, key, label in answers.order_by("pk").values_list(
            "annotation__report", "annotation__annotator", "task__key", "label"
        ):
            self._labels[report_id, reader_id][key] = label

    def applying(self, report_id: int, annotator_id: int | None, answers: Values) -> Values:
        """Raises `Refused` for an answer that is ruled out. "None" and "not stated" only fill its cell."""
        if not (stored := self._labels.get((report_id, annotator_id))):
            return answers
        out = ruled_out(self._questions, stored | labels_of(self._questions, answers))
        for key, value in answers.items():
            if key in out and value not in (None, []):
                title, condition = self._questions[key].title, in_words(self._questions, key)
                raise Refused(key, f"it answers “{title}”, which applies only when {condition}")
        return {key: value for key, value in answers.items() if key not in out}
