"""The reading room: its pages, and the two routes through which its script saves."""

from typing import Any, NamedTuple, cast

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from rest_framework import serializers
from rest_framework.request import Request

from annotation.core.errors import NotFound
from annotation.models import Answer, Assignment, Exclusion, FinalLabel, Membership, Role, TextVersion
from annotation.reading import blindness, claiming, desk, queries, submitting, suggestions
from annotation.reading.api import AnnotatorView, SubmissionSerializer
from annotation.reading.disclosure import Shows, disclose
from annotation.reading.earlier_reports import show_history
from annotation.reading.guidelines import current_guideline, guideline_of, unseen_changes
from annotation.reading.submitting import Onward, Reading, current_reading, why_not_correctable
from annotation.web.pages import POST, StudyRequest, go_to, study_page
from annotation.web.paging import newest_first

# Of each kind, shared among the tasks. A model weighs every word, which for a long report is megabytes.
HIGHLIGHTS_ON_A_PAGE = 10_000


@study_page(Role.ANNOTATOR)
def read(request: StudyRequest) -> HttpResponse:
    return _page_for(request, _go_on(request.membership))


def _go_on(member: Membership) -> Onward:
    changed = bool(unseen_changes(member))
    return Onward(
        member, changed, None if changed else claiming.claim_next(actor=member.user, study=member.study)
    )


class _DeskSerializer(SubmissionSerializer):
    guideline = serializers.IntegerField(default=None, min_value=1)


class _SaveAndGoOn(AnnotatorView):
    """Like a REST route, but replying with the next report's page, which saves the reader a round trip."""

    schema = None
    replies_with_text = True

    def sent(self, assignment: int) -> tuple[dict[str, Any], float | None]:
        """The arguments that submitting and correcting share, and the seconds spent."""
        fields = self.body(_DeskSerializer)
        seconds, guideline_id = fields.pop("seconds"), fields.pop("guideline")
        given = {"assignment_id": assignment, "guideline_id": guideline_id, "reading": Reading(**fields)}
        return {"actor": self.actor, "study": self.study, **given}, seconds

    def next_page(self, onward: Onward) -> HttpResponse:
        request = cast(StudyRequest, self.request._request)
        request.study, request.membership = self.study, onward.membership
        onward.membership.user, onward.membership.study = self.actor, self.study
        response = _page_for(request, onward)
        response["Content-Location"] = reverse("read", args=[self.study.slug])
        return response


class SubmitAndGoOn(_SaveAndGoOn):
    def post(self, request: Request, assignment: int) -> HttpResponse:
        arguments, seconds = self.sent(assignment)
        try:
            onward = submitting.submit_and_claim_next(**arguments, seconds=seconds)
        except submitting.AlreadyAnswered:
            # The reply to an earlier save was lost, so this is a correction. A redirect makes it one only
            # while the page still waits: a save that stalled and arrives last must not undo a later one.
            return redirect("read-correct", self.study.slug, assignment, preserve_request=True)
        return self.next_page(onward)


class CorrectAndGoOn(_SaveAndGoOn):
    def post(self, request: Request, assignment: int) -> HttpResponse:
        arguments, _ = self.sent(assignment)
        submitting.correct(**arguments, after_ruling=True)
        return self.next_page(_go_on(self.membership))


def _page_for(request: StudyRequest, onward: Onward) -> HttpResponse:
    if onward.guideline_changed:
        return go_to(request, "guideline-changes")
    if seat := onward.next_seat:
        guideline = guideline_of(seat)
        return _desk(request, seat, seat.round.text_version, Reading({}), guideline=guideline)
    context = {
        "reason": queries.why_no_work(request.membership),
        "progress": queries.own_progress(request.membership),
        "skipped": 0
        if request.membership.quota_reached
        else queries.skipped_count(request.user, request.study),
        "calibrations": queries.calibrations_to_review(request.user, request.study),
    }
    return render(request, "reading/no_work.html", context)


@study_page(Role.ANNOTATOR)
def revisit(request: StudyRequest, assignment: int) -> HttpResponse:
    annotation = queries.revisitable(request.user, request.study).filter(assignment=assignment).first()
    if annotation is None:
        raise NotFound("You have no such reading to go back to.")
    if unseen_changes(request.membership):
        return go_to(request, "guideline-changes")
    disclose(
        request.user,
        request.study,
        "reading.revisited",
        annotation.report,
        Shows.TEXT,
        annotation=annotation.pk,
    )
    return _desk(
        request,
        annotation.assignment,
        annotation.revisions.get(current=True).text_version,
        current_reading(annotation),
        guideline=current_guideline(request.study),
        annotation=annotation,
        locked=why_not_correctable(annotation),
    )


def _desk(
    request: StudyRequest, seat: Assignment, text: TextVersion, given: Reading, **context: Any
) -> HttpResponse:
    on_this_text = seat.suggestion is not None and seat.suggestion.text_version_id == text.pk
    most = HIGHLIGHTS_ON_A_PAGE // len(seat.tasks) if seat.tasks else 0
    shown = suggestions.shown_on(seat, most) if on_this_text else None
    highlights = desk.highlights(shown)
    context |= {
        "seat": seat,
        "report": seat.round.report,
        "text": text,
        "given": given,
        "history": show_history(request.user, request.study, seat.round.report, seat),
        "questions": desk.questions(request.study, seat.tasks, chosen=given.answers, suggestions=shown),
        "highlights": highlights,
        "only_quotations": all(
            span["weight"] == 1 for spans in highlights.get("evidence", {}).values() for span in spans
        ),
        "only_rules": all(task.get("by_rules") for task in (shown or {}).values()),
        "script_data": desk.script_data(request.study, given.marks, highlights),
        "progress": queries.own_progress(request.membership, holding="annotation" not in context),
        "reasons": Exclusion.Reason.choices,
    }
    return render(request, "reading/read.html", context)


@study_page(Role.ANNOTATOR)
def back(request: StudyRequest) -> HttpResponse:
    """Go back to the reader's latest reading, or to the latest `before` another."""
    earlier = newest_first(
        request, queries.revisitable(request.user, request.study).prefetch_related(None)
    ).items
    return (
        go_to(request, "read-again", earlier[0].assignment_id) if earlier else go_to(request, "read-history")
    )


@study_page(Role.ANNOTATOR, methods=POST)
def take_back_skips(request: StudyRequest) -> HttpResponse:
    claiming.take_back_skips(actor=request.user, study=request.study)
    return go_to(request, "read")


@study_page(Role.ANNOTATOR)
def history(request: StudyRequest) -> HttpResponse:
    page = newest_first(request, queries.revisitable(request.user, request.study))
    ids = [annotation.report_id for annotation in page.items]
    disclose(request.user, request.study, "readings.listed", ids, Shows.TEXT, reports=len(ids))
    texts = dict(TextVersion.objects.filter(report__in=ids, current=True).values_list("report", "text"))
    rows = [
        {
            "annotation": annotation,
            "text": texts[annotation.report_id],
            "revision": next(revision for revision in annotation.revisions.all() if revision.current),
            "answers": {
                a.task.key: a.task.question.display(a.label) for a in annotation.answers.all() if a.current
            },
        }
        for annotation in page.items
    ]
    context = {
        "rows": rows,
        "page": page,
        "progress": queries.own_progress(request.membership),
        "calibrations": queries.calibrations_to_review(request.user, request.study),
    }
    return render(request, "reading/history.html", context)


class _BesideFinal(NamedTuple):
    title: str
    mine: str
    final: str | None
    agrees: bool


def _beside_final(answer: Answer, final: str | None) -> _BesideFinal:
    question = answer.task.question
    shown = None if final is None else question.display(final)
    agrees = final is not None and question.agree(answer.label, final)
    return _BesideFinal(question.title, question.display(answer.label), shown, agrees)


@study_page(Role.ANNOTATOR)
def calibration(request: StudyRequest, batch: int) -> HttpResponse:
    user, study = request.user, request.study
    found = queries.calibrations_to_review(user, study).filter(pk=batch).first()
    if found is None:
        raise NotFound("A calibration batch can be reviewed once you have read all of it.")
    annotations = queries.own_annotations(user, study).filter(round__batch=found, report__hidden=False)
    annotations = annotations.exclude(blindness.blind_to(user, study, "report")).order_by("pk")
    labels = FinalLabel.objects.filter(report__in=annotations.values("report"), current=True)
    finals = {(final.report_id, final.task_id): final.label for final in labels}
    ids = {annotation.report_id for annotation in annotations}
    unlabelled = ids - {pk for pk, _ in finals}
    disclose(user, study, "calibration.reviewed", ids, Shows.ANSWERS, withheld=unlabelled, batch=found.pk)

    texts = TextVersion.objects.filter(report__in=annotations.values("report"), current=True)
    text_of = dict(texts.values_list("report", "text"))
    cases: list[dict[str, Any]] = []
    for annotation in annotations:
        rows = [
            _beside_final(answer, finals.get((annotation.report_id, answer.task_id)))
            for answer in annotation.answers.all()
            if answer.current
        ]
        differences = sum(row.final is not None and not row.agrees for row in rows)
        cases.append({"text": text_of[annotation.report_id], "rows": rows, "differences": differences})
    compared = sum(row.final is not None for case in cases for row in case["rows"])
    context = {
        "batch": found,
        "cases": sorted(cases, key=lambda case: -case["differences"]),
        "compared": compared,
        "matched": compared - sum(case["differences"] for case in cases),
    }
    return render(request, "reading/calibration.html", context)


urlpatterns = [
    path("read/", read, name="read"),
    path("read/back/", back, name="read-back"),
    path("read/history/", history, name="read-history"),
    path("read/skips/", take_back_skips, name="read-skips"),
    path("read/<int:assignment>/", revisit, name="read-again"),
    path("read/<int:assignment>/submit/", SubmitAndGoOn.as_view(), name="read-submit"),
    path("read/<int:assignment>/correct/", CorrectAndGoOn.as_view(), name="read-correct"),
    path("read/calibration/<int:batch>/", calibration, name="calibration"),
]
