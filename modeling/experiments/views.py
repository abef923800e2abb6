from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from django_htmx.http import HttpResponseClientRefresh

from annotation.core.errors import NotFound
from annotation.core.permissions import require_held
from annotation.jobs.queries import first_in_line
from annotation.models import Job, Role
from annotation.web.forms import StudyForm
from annotation.web.pages import GET_POST, POST, StudyRequest, errors_into, go_to, posted, study_page
from modeling.core.pages import RESULTS, show
from modeling.core.plots import interval_plot
from modeling.experiments import queries, services
from modeling.ml.experiments.plan import DEIDENTIFIED, EXPERIMENTS, ObeidOptions

_SMALL_GRID = {"widths": [200], "corpus_shares": [1.0], "attention_filters": [10]}


class ExperimentForm(StudyForm):
    name = forms.ChoiceField(
        label="Study to rerun", choices=list(EXPERIMENTS.items()), widget=forms.RadioSelect, initial="shin"
    )
    small_grid = forms.BooleanField(
        label="A small grid: one vector width and the whole corpus",
        required=False,
        help_text="The paper's grid learns 24 sets of word vectors, and this one 2.",
    )
    repeats = forms.IntegerField(
        label="Repeats of the 5 folds", required=False, initial=ObeidOptions.repeats, min_value=1
    )
    originals = forms.BooleanField(
        label="Compare with the text before de-identification",
        required=False,
        initial=True,
        help_text="The worker decrypts the originals in memory. Each use is audited, and no model is saved.",
    )
    seed = forms.IntegerField(required=False, initial=0, min_value=0)

    def prepare(self) -> None:
        if not queries.has_originals(self.study):
            field = self.fields["originals"]
            field.disabled, field.initial, field.help_text = True, False, "This study has no such text."

    def options(self) -> dict[str, Any]:
        given = self.cleaned_data
        options: dict[str, Any] = {"seed": given["seed"]} if given["seed"] else {}
        if given["name"] == "shin":
            return options | (_SMALL_GRID if given["small_grid"] else {})
        if given["repeats"] not in (None, ObeidOptions.repeats):
            options["repeats"] = given["repeats"]
        return options | ({} if given["originals"] else {"texts": [DEIDENTIFIED]})


@study_page(*RESULTS, methods=GET_POST)
def experiment_list(request: StudyRequest) -> HttpResponse:
    study = request.study
    form = ExperimentForm(study, posted(request))
    if form.is_bound:
        require_held(request.membership, Role.LEAD)
    if form.is_valid():
        with errors_into(form):
            name, options = form.cleaned_data["name"], form.options()
            started = services.start_experiment(actor=request.user, study=study, name=name, options=options)
            return go_to(request, "experiment", started.pk)
    runs = [
        (each, queries.experiment_status(each)) for each in queries.experiments_of(study).defer("outcome")
    ]
    return show(request, "experiments", form=form, runs=runs)


@study_page(*RESULTS)
def experiment_page(request: StudyRequest, experiment: int) -> HttpResponse:
    found = queries.experiment_numbered(request.study, experiment)
    standing = queries.experiment_status(found)
    jobs = queries.jobs_of(found)
    progress = {"in_hand": jobs.filter(state=Job.State.RUNNING), "wait": first_in_line(jobs)}
    if request.htmx:
        if standing.state != "running":
            return HttpResponseClientRefresh()
        return show(request, "experiment_progress", experiment=found, standing=standing, **progress)
    outcome = found.outcome or {"tables": [], "plots": []}
    return show(
        request,
        "experiment",
        experiment=found,
        standing=standing,
        **progress,
        options={k: ", ".join(map(str, v)) if isinstance(v, list) else v for k, v in found.options.items()},
        warnings=outcome.get("warnings", []),  # Release 1.0 stored none.
        tables=[_readable(table) for table in outcome["tables"]],
        plots=[(plot["title"], interval_plot(plot)) for plot in outcome["plots"]],
    )


def _readable(table: dict[str, Any]) -> dict[str, Any]:
    """Folds each "X, low" and "X, high" column into X's, and tells figures from words."""
    names, rows = table["columns"], [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
    kept = [name for name in names if not name.endswith((", low", ", high"))]
    numeric = {name: not any(isinstance(row[name], str) for row in rows) for name in kept}
    cells = [
        [
            {
                "value": row[n],
                "low": row.get(f"{n}, low"),
                "high": row.get(f"{n}, high"),
                "numeric": numeric[n],
            }
            for n in kept
        ]
        for row in rows
    ]
    return {**table, "columns": list(numeric.items()), "rows": cells}


@study_page(Role.LEAD, methods=POST)
def resume(request: StudyRequest, experiment: int) -> HttpResponse:
    found = queries.experiment_numbered(request.study, experiment)
    services.resume_experiment(actor=request.user, study=request.study, experiment=found)
    return go_to(request, "experiment", experiment)


@study_page(Role.LEAD, methods=POST)
def cancel(request: StudyRequest, experiment: int) -> HttpResponse:
    found = queries.experiment_numbered(request.study, experiment)
    services.cancel_experiment(actor=request.user, study=request.study, experiment=found)
    return go_to(request, "experiment", experiment)


@study_page(*RESULTS)
def table_file(request: StudyRequest, experiment: int, table: str) -> HttpResponse:
    found = queries.experiment_numbered(request.study, experiment)
    return _download(
        f"{found.name}-{table}.csv", queries.as_csv(queries.table_named(found, table)), "text/csv"
    )


@study_page(*RESULTS)
def plot_file(request: StudyRequest, experiment: int, plot: int) -> HttpResponse:
    found = queries.experiment_numbered(request.study, experiment)
    plots = dict(enumerate(found.outcome["plots"] if found.outcome else [], 1))
    if plot not in plots:
        raise NotFound("The experiment has no such plot.")
    content = interval_plot(plots[plot]).standalone().encode()
    return _download(f"{found.name}-plot-{plot}.svg", content, "image/svg+xml")


def _download(name: str, content: bytes, kind: str) -> HttpResponse:
    disposition = content_disposition_header(True, name)
    return HttpResponse(content, f"{kind}; charset=utf-8", headers={"Content-Disposition": disposition})


urlpatterns = [
    path("models/experiments/", experiment_list, name="experiments"),
    path("models/experiments/<int:experiment>/", experiment_page, name="experiment"),
    path("models/experiments/<int:experiment>/resume/", resume, name="experiment-resume"),
    path("models/experiments/<int:experiment>/cancel/", cancel, name="experiment-cancel"),
    path("models/experiments/<int:experiment>/<slug:table>.csv", table_file, name="experiment-table"),
    path("models/experiments/<int:experiment>/plot-<int:plot>.svg", plot_file, name="experiment-plot"),
]
