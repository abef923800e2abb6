"""Finding reports."""

import re

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation import blindness
from annotation.models import Annotation, Assignment, BatchItem, FinalLabel, Report, Role, Study, TextVersion
from annotation.permissions import Actor
from annotation.refusals import NotFound
from annotation.selectors.adjudication import read_by
from annotation.selectors.studies import members_holding

STRANDED = "stranded"


def report_named(study: Study, public_id: str) -> Report:
    report = study.reports.filter(public_id=public_id).select_related("patient").first()
    if report is None:
        raise NotFound("This study has no report with that id.")
    return report


def stranded(study: Study) -> QuerySet[Report]:
    """Reports that wait for a reader or an adjudicator whom the study does not have."""
    readers = [
        member.user_id for member in members_holding(study, Role.ANNOTATOR) if not member.quota_reached
    ]
    closed_lanes = [lane.pk for lane in study.lanes.all() if not any(map(lane.admits, readers))]
    unreadable = Assignment.objects.filter(state=Assignment.State.OPEN, lane__in=closed_lanes)
    undecidable = study.disputes.all()
    for member in members_holding(study, Role.ADJUDICATOR):
        undecidable = (
            undecidable.none()
            if study.readers_may_adjudicate
            else undecidable.filter(read_by(member.user_id, "report"))
        )
    return Report.objects.filter(
        Q(pk__in=unreadable.values("round__report")) | Q(pk__in=undecidable.values("report"))
    )


def search(
    actor: Actor,
    study: Study,
    *,
    words: str = "",
    state: str = "",
    label: str = "",
    batch: int | None = None,
    reader: int | None = None,
    split: str = "",
) -> QuerySet[Report]:
    """`label` is "task:code". `words` is a phrase, or a report's or patient's public id."""
    reports = stranded(study) if state == STRANDED else study.reports.all()
    this = OuterRef("pk")
    if state and state != STRANDED:
        reports = reports.filter(state=state)
    if label:
        key, _, code = label.partition(":")
        reports = reports.filter(
            Exists(FinalLabel.objects.filter(report=this, task__key=key, label=code, current=True))
        )
    if label or state in (Report.State.FINAL, Report.State.DISPUTED):
        # Being found by such a filter would give the answer away.
        reports = blindness.visible(actor, study, reports)
    if batch:
        reports = reports.filter(Exists(BatchItem.objects.filter(report=this, batch=batch, returned_at=None)))
    if reader:
        reports = reports.filter(Exists(Annotation.objects.filter(report=this, annotator=reader)))
    if split:
        reports = reports.filter(patient__split=split)
    if words:
        named = Report.objects.filter(
            Q(public_id=words) | Q(patient__in=study.patients.filter(public_id=words))
        )
        if re.fullmatch(r"[pr][a-z2-7]{13}", words) and named.exists():
            return reports.filter(pk__in=named)
        texts = TextVersion.objects.filter(report=this, current=True, text__icontains=words)
        reports = reports.filter(Exists(texts), hidden=False)
    return reports
