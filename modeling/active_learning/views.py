"""The page of active learning: drawing, the standing queue, and whether more labels still help."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.urls import path

from annotation.batches.views import BatchForm
from annotation.core.permissions import require_held
from annotation.models import Role
from annotation.web.pages import GET_POST, POST, StudyRequest, errors_into, go_to, posted, study_page
from annotation.web.paging import newest_first
from modeling.active_learning import queries, services
from modeling.core import plots
from modeling.core.pages import RESULTS, show
from modeling.models import StandingQueue
from modeling.models.active_learning import MAX_RANDOM_PERCENT, MAX_SIZE
from modeling.training.services import request_learning_curve
from modeling.versions.queries import active_version, version_to_use


class ActiveDrawForm(BatchForm):
    how = forms.ChoiceField(
        label="How often",
        widget=forms.RadioSelect,
        choices=[
            ("once", "One draw"),
            ("standing", "A standing queue, which draws again as readers run low"),
        ],
    )
    size = forms.IntegerField(label="Reports in a draw", min_value=1, max_value=MAX_SIZE)
    random_percent = forms.IntegerField(
        label="Share drawn at random from the validation and test sets, %",
        min_value=0,
        max_value=MAX_RANDOM_PERCENT,
        help_text="These keep the scores honest. The model chooses only among training reports.",
    )
    budget = forms.IntegerField(
        label="Stop after this many more reports",
        required=False,
        min_value=1,
        max_value=services.MAX_BUDGET,
        help_text="Leave it empty to go on until you stop it.",
    )

    def prepare(self) -> None:
        super().prepare()
        del self.fields["name"]


@study_page(*RESULTS, methods=GET_POST)
def overview(request: StudyRequest) -> HttpResponse:
    study, queue = request.study, StandingQueue.of(request.study)
    initial = {
        "how": "standing" if queue.running else "once",
        "size": queue.size,
        "random_percent": queue.random_percent,
        "budget": queue.budget or None,
        "readers": study.readers,
        **queue.batch_settings,
    }
    form = ActiveDrawForm(study, posted(request), initial=initial)
    if form.is_bound:
        require_held(request.membership, Role.LEAD)
    if form.is_valid():
        with errors_into(form):
            given = dict(form.cleaned_data)
            how, budget = given.pop("how"), given.pop("budget")
            if how == "standing":
                services.start_queue(actor=request.user, study=study, budget=budget, **given)
            else:
                services.request_draw(actor=request.user, study=study, **given)
            return go_to(request, "active-learning")

    curved, active = queries.version_with_curve(study), active_version(study)
    curves = (curved and curved.learning_curve) or {}
    return show(
        request,
        "active_learning",
        form=form,
        status=queries.status(study),
        jobs=queries.jobs_to_show(study),
        page=newest_first(request, queries.draws_of(study)),
        curves=[
            (task, curves[key][-1], plots.curve_plot(curves[key]))
            for key, task in study.targets.items()
            if curves.get(key)
        ],
        can_draw_curve=active is not None and active.trained_here,
    )


@study_page(Role.LEAD, methods=POST)
def stop(request: StudyRequest) -> HttpResponse:
    services.stop_queue(actor=request.user, study=request.study)
    messages.success(request, "The standing queue is stopped. What it has drawn stays before the readers.")
    return go_to(request, "active-learning")


@study_page(Role.LEAD, methods=POST)
def curve(request: StudyRequest) -> HttpResponse:
    request_learning_curve(actor=request.user, study=request.study, version=version_to_use(request.study))
    return go_to(request, "active-learning")


urlpatterns = [
    path("models/active-learning/", overview, name="active-learning"),
    path("models/active-learning/stop/", stop, name="active-learning-stop"),
    path("models/active-learning/curve/", curve, name="active-learning-curve"),
]
