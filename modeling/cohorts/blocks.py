"""A classification's predictions beside the study's final labels, a block of reports at a time."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import F, QuerySet

from annotation.core.errors import Conflict
from annotation.models import FinalLabel, Report, Study, TextVersion
from annotation.questions.targets import YES
from annotation.stats.arrays import Floats, Ints, Mask
from modeling.cohorts.rows import NO_LABEL, RowLayout, Rows
from modeling.models import Classification

SET_ASIDE = (Report.State.EXCLUDED, Report.State.HIDDEN)
_BLOCK = 5000


class Block:
    """Classified reports in id order. A label is its place among the task's codes in today's scheme.

    Tasks are the study's targets. Where one does not apply, its label is the place after its last code.
    """

    def __init__(self, study: Study, layout: RowLayout, rows: Rows) -> None:
        self.study, self.layout, self.rows = study, layout, rows
        self.reports: Ints = rows["report"]
        self.span = (int(self.reports[0]), int(self.reports[-1]))
        self._finals: dict[str, Ints] = {}
        self._withheld: dict[str, Mask] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def among(self, reports: QuerySet[Report]) -> Mask:
        return np.isin(self.reports, _ids(reports.filter(pk__range=self.span)))

    def withhold(self, key: str, reports: list[int]) -> None:
        """From now on these reports have no prediction for the task."""
        self._withheld[key] = np.isin(self.reports, reports)

    def withheld(self, key: str) -> Mask:
        return self._withheld.get(key, np.zeros(len(self), bool))

    def predicted(self, key: str) -> Ints:
        answers = self._answers(key)
        if not self.study.targets[key].question.show_if or (answers == NO_LABEL).all():
            return answers
        return np.where(self._ruled_out(key, self.predicted), len(self._places[key]), answers)

    def _ruled_out(self, key: str, labels_of: Callable[[str], Ints]) -> Mask:
        """Where the parent's label, final or predicted, is known and is none of those that the task needs."""
        out = np.ones(len(self), bool)
        if (condition := self.study.targets[key].question.show_if) is None:
            return ~out
        for parent in self.study.scheme[condition.task].targets:
            needed = ([YES] * (parent.tick in condition.labels)) if parent.tick else condition.labels
            if needed:
                out &= ~np.isin(labels_of(parent.key), [NO_LABEL, *self.places_of(parent.key, needed)])
        return out

    def _answers(self, key: str) -> Ints:
        if key not in self.layout.codes:
            return np.full(len(self), NO_LABEL)
        places = self._places[key]
        today = np.array([*(places.get(code, NO_LABEL) for code in self.layout.codes[key]), NO_LABEL])
        return np.where(self.withheld(key), NO_LABEL, today[self.rows[f"label {key}"]])

    def probabilities(self, key: str) -> Floats:
        """A column for each of the task's labels."""
        places = self._places[key]
        spread = np.zeros((len(self), len(places)))
        for column, code in enumerate(self.layout.codes.get(key, ())):
            if code in places:
                spread[:, places[code]] = self.rows[f"probabilities {key}"][:, column]
        if key in self._withheld:
            spread[self._withheld[key]] = 0
        if self.study.targets[key].question.show_if:
            spread[self.predicted(key) == len(places)] = 0
        # They are stored in single precision, in which 0.9 is a little under 0.9.
        return spread.round(6)

    def final(self, key: str) -> Ints:
        if key not in self._finals:
            labels = np.full(len(self), NO_LABEL)
            if self._any_final:
                # The sum keeps SQLite from walking all of the task's labels by their index.
                labelled = self._final_labels.alias(asked=F("task_id") + 0)
                target, places = self.study.targets[key], self._places[key]
                found = labelled.filter(asked=self.study.scheme[target.question.key].pk)
                by_report = {
                    report: places.get(target.code_in(label), NO_LABEL)
                    for report, label in found.values_list("report", "label")
                }
                known = np.isin(self.reports, list(by_report))
                labels[known] = [by_report[report] for report in self.reports[known].tolist()]
                labels[self._ruled_out(key, self.final)] = len(places)
            self._finals[key] = labels
        return self._finals[key]

    def places_of(self, key: str, codes: Collection[str]) -> list[int]:
        return sorted({self._places[key][code] for code in codes})

    @cached_property
    def _places(self) -> dict[str, dict[str, int]]:
        scheme = self.study.targets
        return {key: {code: place for place, code in enumerate(task.names)} for key, task in scheme.items()}

    @property
    def _final_labels(self) -> QuerySet[FinalLabel]:
        return FinalLabel.objects.filter(report__gte=self.span[0], report__lte=self.span[1], current=True)

    @cached_property
    def _any_final(self) -> bool:
        return self._final_labels.exists()


def blocks_of(classification: Classification, after: int = 0) -> Iterator[Block]:
    """A classification's blocks, without reports since erased, excluded, hidden or given another text."""
    study, layout = classification.study, RowLayout(classification.tasks)
    if classification.pk is None:
        yield from _without_predictions(study, layout, after)
        return
    chunks = classification.chunks.filter(last_report__gt=after).order_by("pk")
    for pk, first, last in list(chunks.values_list("pk", "first_report", "last_report")):
        stored = chunks.filter(pk=pk).values_list("rows", flat=True).first()
        if stored is None:
            raise Conflict("The cohort has been classified anew in the meantime. Ask again.")
        rows = layout.read(stored)
        served = _ids(TextVersion.objects.filter(report__gte=first, report__lte=last, current=True))
        set_aside = _ids(study.reports.filter(state__in=SET_ASIDE, pk__range=(first, last)))
        kept = (rows["report"] > after) & np.isin(rows["text"], served) & ~np.isin(rows["report"], set_aside)
        if kept.any():
            yield Block(study, layout, rows[kept])


def _without_predictions(study: Study, layout: RowLayout, after: int) -> Iterator[Block]:
    reports = study.reports.exclude(state__in=SET_ASIDE).order_by("pk")
    while found := list(reports.filter(pk__gt=after).values_list("pk", "patient", "patient__split")[:_BLOCK]):
        yield Block(study, layout, layout.rows([(pk, 0, patient, split) for pk, patient, split in found], []))
        after = found[-1][0]


def _ids(rows: QuerySet[Any]) -> Ints:
    """A block's ids, fetched as one string, since a row for each id would take most of a scan's time."""
    sql, parameters = rows.values("id").query.sql_with_params()
    joined = "group_concat(id)" if connection.vendor == "sqlite" else "string_agg(id::text, ',')"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {joined} FROM ({sql}) AS found", parameters)
        return np.fromstring(cursor.fetchone()[0] or "", np.int64, sep=",")


def usable_reports(study: Study) -> int:
    return study.reports.count() - study.reports.filter(state__in=SET_ASIDE).count()
