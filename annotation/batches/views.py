"""Batches: the list, drawing one, and one batch's settings."""

import re
from dataclasses import fields as dataclass_fields
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation import schemes
from annotation.batches import quality as quality_batches
from annotation.batches import queries, services
from annotation.core.errors import Invalid
from annotation.core.permissions import members_holding
from annotation.models import Batch, Role, SuggestionPolicy
from annotation.models.studies import MAX_READERS
from annotation.search.filters import described
from annotation.search.finding import may_be_told, passing
from annotation.search.forms import FilterForm, query_of
from annotation.web.forms import StudyForm
from annotation.web.pages import GET_POST, POST, StudyRequest, errors_into, go_to, posted, study_page
from annotation.web.paging import newest_first

_SAMPLES = [(m.value, m.label) for m in (Batch.Method.RANDOM, Batch.Method.STRATIFIED, Batch.Method.ENRICHED)]


class NamedBatchForm(StudyForm):
    name = forms.CharField(max_length=200, required=False)
    allowed_readers = forms.TypedMultipleChoiceField(
        label="Who may read it",
        required=False,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick nobody to allow every annotator.",
    )

    def prepare(self) -> None:
        annotators = members_holding(self.study, Role.ANNOTATOR)
        self.offer("allowed_readers", [(member.user_id, member.user.display_name) for member in annotators])


class BatchForm(NamedBatchForm):
    readers = forms.IntegerField(label="Readers per report", min_value=1, max_value=MAX_READERS)
    double_read_percent = forms.FloatField(
        label="Share that gets all those readers, %",
        min_value=0,
        max_value=100,
        initial=100,
        help_text="The rest get one reader, whose answer is final.",
    )
    suggestion_policy = forms.ChoiceField(
        label="Who sees suggestions",
        required=False,
        choices=[("", "As the study says"), *SuggestionPolicy.choices],
    )


class ListField(forms.CharField):
    separators = r"[,;\n]"

    def clean(self, value: Any) -> list[str]:
        return [item.strip() for item in re.split(self.separators, super().clean(value)) if item.strip()]


class CodesField(ListField):
    separators = r"[,;\s]"


class DrawForm(BatchForm):
    size = forms.IntegerField(label="Number of reports", min_value=1, max_value=services.MAX_DRAW)
    method = forms.ChoiceField(
        label="How to draw them",
        choices=_SAMPLES,
        initial=Batch.Method.RANDOM,
        widget=forms.RadioSelect,
    )
    column = forms.ChoiceField(required=False)
    equal_strata = forms.BooleanField(
        label="The same number from each value, not in proportion", required=False
    )
    icd_codes = CodesField(
        label="ICD codes",
        required=False,
        help_text="Separated by commas or spaces. R41 or R41.x also matches R41.82.",
    )
    keywords = ListField(
        required=False,
        help_text="Separated by commas; “confus” also matches “confusion”. Half of the batch matches a "
        "code or keyword, and half are controls that match none.",
    )
    one_per_patient = forms.BooleanField(label="At most one report of each patient", required=False)
    without_duplicates = forms.BooleanField(
        label="Leave out near-duplicates of earlier notes", required=False
    )
    with_sections = forms.BooleanField(
        label="Only reports that have the study's chosen sections",
        required=False,
        help_text="The others would be read whole.",
    )

    def prepare(self) -> None:
        super().prepare()
        self.offer("column", [(column, column) for column in queries.stratifying_columns(self.study)])

    def offer_all(self) -> None:
        self.offer("method", [(Batch.Method.CHOSEN.value, "All of them, with no sampling"), *_SAMPLES])
        self.initial["method"] = Batch.Method.CHOSEN


class QualityForm(NamedBatchForm):
    kind = forms.ChoiceField(
        widget=forms.RadioSelect,
        initial=Batch.Kind.CALIBRATION,
        choices=[
            (
                Batch.Kind.CALIBRATION,
                "Calibration: everyone reads it first, then reviews it against the final labels",
            ),
            (
                Batch.Kind.GOLD,
                "Hidden gold: reports with final labels, mixed unmarked into each reader's queue",
            ),
            (Batch.Kind.REPEAT, "Hidden repeats: each reader's own earlier reports, mixed in again"),
        ],
    )
    from_pool = forms.BooleanField(
        label="Use unassigned reports with no labels",
        required=False,
        help_text="An adjudicator gives their final labels once everyone has read them.",
    )
    size = forms.IntegerField(
        label="Reports for each reader", min_value=1, max_value=quality_batches.MAX_SIZE, initial=20
    )
    field_order = ["kind", "from_pool", "size"]


@study_page(Role.LEAD)
def batch_list(request: StudyRequest) -> HttpResponse:
    page = newest_first(request, request.study.batches.all())
    progress = queries.progress_of(page.items)
    context = {
        "page": page,
        "rows": [(batch, progress[batch.pk]) for batch in page.items],
        "pool": queries.pool_size(request.study),
    }
    return render(request, "batches/list.html", context)


@study_page(Role.LEAD, methods=GET_POST)
def draw(request: StudyRequest) -> HttpResponse:
    study, filtering = request.study, FilterForm(request.study, request.GET)
    if not filtering.is_valid():
        raise Invalid("That filter cannot be used. Set it again on the Reports page.")
    where = filtering.wanted()
    passes = passing(study, where) & may_be_told(request.user, study, where)
    pool = queries.pool(study).filter(passes).count() if where.given else queries.pool_size(study)
    codes = schemes.built_in(study.built_in_scheme).icd_codes if study.built_in_scheme else ()
    initial = {"readers": study.readers, "size": min(pool, 100) or 1, "icd_codes": ", ".join(codes)}
    initial["with_sections"] = bool(study.sections)
    form = DrawForm(study, posted(request), initial=initial)
    if where.given:
        form.offer_all()
    if form.is_valid():
        with errors_into(form):
            settings = dict(form.cleaned_data)
            how = {
                f.name: settings.pop(f.name) for f in dataclass_fields(services.Draw) if f.name in settings
            }
            if how["method"] == Batch.Method.CHOSEN:
                batch = services.choose_batch(actor=request.user, study=study, where=where, **settings)
                return go_to(request, "batch", batch.pk)
            # The page suggested the size before it knew how many reports the lead's choices would leave.
            draw = services.Draw(**how, where=where, or_fewer="size" not in form.changed_data)
            batch = services.draw_batch(actor=request.user, study=study, draw=draw, **settings)
            if batch.frame["size"] < draw.size:
                messages.info(request, f"Only {batch.frame['size']:,} reports could be drawn this way.")
            return go_to(request, "batch", batch.pk)
    context = {"form": form, "pool": pool, "pool_changing": queries.pool_is_changing(study)}
    context |= {"filter": described(where.given), "query": query_of(where)}
    return render(request, "batches/draw.html", context)


@study_page(Role.LEAD, methods=GET_POST)
def quality(request: StudyRequest) -> HttpResponse:
    form = QualityForm(request.study, posted(request))
    if form.is_valid():
        with errors_into(form):
            batch = quality_batches.create_quality_batch(
                actor=request.user, study=request.study, **form.cleaned_data
            )
            return go_to(request, "batch", batch.pk)
    return render(request, "batches/quality.html", {"form": form})


@study_page(Role.LEAD, methods=GET_POST)
def detail(request: StudyRequest, batch: int) -> HttpResponse:
    found = queries.batch_numbered(request.study, batch)
    initial = {name: getattr(found, name) for name in services.SETTINGS}
    form = BatchForm(request.study, posted(request), initial=initial)
    if found.kind != Batch.Kind.READING:
        form.fields = {"name": form.fields["name"]}
    if form.is_valid():
        with errors_into(form):
            services.update_batch(actor=request.user, study=request.study, batch=found, **form.cleaned_data)
            messages.success(request, "The batch's settings are saved.")
            return go_to(request, "batch", batch)
        found.refresh_from_db()
    context = {
        "batch": found,
        "form": form,
        "progress": queries.progress_of([found])[found.pk],
        "filter": described(found.frame.get("where", {})),
        "strata": found.frame.get("strata", {}).items(),
        "matches": queries.matches_with_finals(found) if found.kind != Batch.Kind.READING else [],
    }
    return render(request, "batches/detail.html", context)


@study_page(Role.LEAD, methods=POST)
def return_unread(request: StudyRequest, batch: int) -> HttpResponse:
    found = queries.batch_numbered(request.study, batch)
    count = services.return_unread(actor=request.user, study=request.study, batch=found)
    messages.success(request, f"Reports taken out of the queue: {count:,}.")
    if staying := found.rounds.filter(open=True).values("report").distinct().count():
        messages.info(
            request,
            f"Reports that stay in it: {staying:,}. They are half read, or have more to be answered.",
        )
    return go_to(request, "batch", batch)


urlpatterns = [
    path("batches/", batch_list, name="batches"),
    path("batches/draw/", draw, name="batch-draw"),
    path("batches/quality/", quality, name="batch-quality"),
    path("batches/<int:batch>/", detail, name="batch"),
    path("batches/<int:batch>/return/", return_unread, name="batch-return"),
]
