from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Annotation, Answer, Revision, Role, Task
from annotation.reading import claiming, exclusions, submitting, suggestions
from annotation.reading.disclosure import Shows, disclose
from annotation.reading.earlier_reports import show_history
from annotation.reading.queries import revisitable
from annotation.web.api import PageQuery, Serializer, StudyView, page_of, replies
from annotation.web.serializers import (
    ExclusionSerializer,
    MarkSerializer,
    ReportTextSerializer,
    answers_field,
    note_field,
    suggestions_field,
)


class EarlierReportSerializer(ReportTextSerializer):
    text_version = serializers.IntegerField()
    days_before = serializers.IntegerField()


class AssignmentSerializer(Serializer):
    assignment = serializers.IntegerField()
    report = ReportTextSerializer()
    tasks = serializers.ListField(child=serializers.CharField())
    suggestions = suggestions_field()
    earlier_reports = EarlierReportSerializer(
        many=True, required=False, help_text="Of the same patient, latest first, if the study shows them."
    )


class ReadingSerializer(Serializer):
    answers = answers_field()
    unsure = serializers.BooleanField(default=False, help_text="Send the report to adjudication.")
    note = note_field()
    marks = MarkSerializer(many=True, default=list, max_length=submitting.MAX_MARKS)  # type: ignore[call-arg]


class SubmissionSerializer(ReadingSerializer):
    seconds = serializers.FloatField(
        default=None, allow_null=True, min_value=0, max_value=86_400, help_text="Default: since `next`."
    )


class SavedReadingSerializer(ReadingSerializer):
    assignment = serializers.IntegerField()
    report = serializers.CharField()
    revision = serializers.IntegerField()


def _saved(
    annotation: Annotation,
    revisions: Iterable[Revision],
    answers: Iterable[Answer],
    tasks: Mapping[int, Task],
) -> dict[str, Any]:
    revision = next(revision for revision in revisions if revision.current)
    return {
        "assignment": annotation.assignment_id,
        "report": annotation.report.public_id,
        "revision": revision.number,
        "answers": {
            tasks[a.task_id].key: tasks[a.task_id].question.decode(a.label) for a in answers if a.current
        },
        "unsure": revision.unsure,
        "note": revision.note,
        "marks": revision.marks,
    }


class AnnotatorView(StudyView):
    roles = (Role.ANNOTATOR,)

    @property
    def tasks_by_id(self) -> dict[int, Task]:
        return {task.pk: task for task in self.study.scheme.values()}

    def saved(self, annotation: Annotation) -> Response:
        revision, answers = annotation.standing
        return Response(_saved(annotation, [revision], answers, self.tasks_by_id))


class Next(AnnotatorView):
    replies_with_text = True

    @extend_schema(request=None, responses=replies(ok=AssignmentSerializer, empty=None))
    def post(self, request: Request) -> Response:
        """Take the next report. Asking again gives the same one; 204 means that there is no work."""
        seat = claiming.claim_next(actor=self.actor, study=self.study)
        if seat is None:
            return Response(status=204)
        history = show_history(self.actor, self.study, seat.round.report, seat)
        return Response(
            {
                "assignment": seat.pk,
                "report": {"id": seat.round.report.public_id, "text": seat.round.text_version.text},
                "tasks": seat.tasks,
                "suggestions": suggestions.shown_on(seat),
                **({"earlier_reports": list(map(asdict, history.reports))} if history else {}),
            }
        )


class Submit(AnnotatorView):
    @extend_schema(request=SubmissionSerializer, responses=replies(409, ok=SavedReadingSerializer))
    def post(self, request: Request, assignment: int) -> Response:
        """Answer every task that applies. The same answers again are harmless; other answers get 409."""
        fields = self.body(SubmissionSerializer)
        seconds, given = fields.pop("seconds"), submitting.Reading(**fields)
        return self.saved(
            submitting.submit(
                actor=self.actor, study=self.study, assignment_id=assignment, reading=given, seconds=seconds
            )
        )


class Correct(AnnotatorView):
    @extend_schema(request=ReadingSerializer, responses=replies(409, ok=SavedReadingSerializer))
    def post(self, request: Request, assignment: int) -> Response:
        """Replace your reading with a new revision, until the report has been adjudicated."""
        corrected = submitting.Reading(**self.body(ReadingSerializer))
        return self.saved(
            submitting.correct(
                actor=self.actor, study=self.study, assignment_id=assignment, reading=corrected
            )
        )


class Skip(AnnotatorView):
    @extend_schema(request=None, responses=replies(409, empty=None))
    def post(self, request: Request, assignment: int) -> Response:
        """Leave the report to the other readers."""
        claiming.skip(actor=self.actor, study=self.study, assignment_id=assignment)
        return Response(status=204)

    @extend_schema(request=None, responses=replies(409, empty=None))
    def delete(self, request: Request, assignment: int) -> Response:
        """Undo the skip, so that `next` gives this report again. 409 means that others have taken it."""
        claiming.undo_skip(actor=self.actor, study=self.study, assignment_id=assignment)
        return Response(status=204)


class TakeBackSkips(AnnotatorView):
    @extend_schema(request=None, responses=replies(empty=None))
    def delete(self, request: Request) -> Response:
        """Be offered again the reports that you skipped."""
        claiming.take_back_skips(actor=self.actor, study=self.study)
        return Response(status=204)


class Exclude(AnnotatorView):
    @extend_schema(request=ExclusionSerializer, responses=replies(409, empty=None))
    def post(self, request: Request, assignment: int) -> Response:
        """Take the report out of the study. A lead can restore it."""
        fields = self.body(ExclusionSerializer)
        exclusions.exclude_assigned(actor=self.actor, study=self.study, assignment_id=assignment, **fields)
        return Response(status=204)


class OwnReadings(AnnotatorView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(SavedReadingSerializer)))
    def get(self, request: Request) -> Response:
        """Your own readings, oldest first."""
        return self.paged(revisitable(self.actor, self.study), self._described)

    def _described(self, annotations: list[Annotation]) -> list[dict[str, Any]]:
        ids = [annotation.report_id for annotation in annotations]
        disclose(self.actor, self.study, "readings.listed", ids, Shows.TEXT, reports=len(ids))
        return [_saved(a, a.revisions.all(), a.answers.all(), self.tasks_by_id) for a in annotations]


urlpatterns = [
    path("next/", Next.as_view(), name="api-next"),
    path("assignments/", OwnReadings.as_view(), name="api-assignments"),
    path("assignments/<int:assignment>/submit/", Submit.as_view(), name="api-submit"),
    path("assignments/<int:assignment>/correct/", Correct.as_view(), name="api-correct"),
    path("assignments/<int:assignment>/skip/", Skip.as_view(), name="api-skip"),
    path("assignments/<int:assignment>/exclude/", Exclude.as_view(), name="api-exclude"),
    path("skips/", TakeBackSkips.as_view(), name="api-skips"),
]
