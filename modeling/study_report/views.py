from django import forms
from django.http import HttpResponseBase
from django.shortcuts import render
from django.urls import path

from annotation.models import Role, Split
from annotation.web.downloads import attachment
from annotation.web.forms import StudyForm
from annotation.web.pages import GET_POST, StudyRequest, errors_into, posted, study_page
from modeling.study_report import services
from modeling.versions.queries import sources_on_offer


class ReportForm(StudyForm):
    model_version = forms.ChoiceField(label="Model to report on", required=False)
    min_cell = forms.IntegerField(
        label="Smallest count to show",
        initial=services.DEFAULT_MIN_CELL,
        min_value=1,
        max_value=services.MAX_MIN_CELL,
        help_text="Smaller counts of patients' characteristics and labels are hidden. With 1, none is.",
    )

    def prepare(self) -> None:
        sources = sources_on_offer(self.study)
        named = [(s.address, f"{s.name}{' (active)' * s.active}") for s in sources]
        self.offer("model_version", [("", "The active model, and the best estimate of prevalence"), *named])
        if not sources:
            del self.fields["model_version"]


@study_page(Role.LEAD, Role.ANALYST, methods=GET_POST)
def report(request: StudyRequest) -> HttpResponseBase:
    study = request.study
    form = ReportForm(study, posted(request))
    if form.is_valid():
        with errors_into(form):
            document = services.make_report(actor=request.user, study=study, **form.cleaned_data)
            return attachment(services.download(document, "zip" if "zip" in request.POST else "html"))
    source = services.usual_source(study)
    context = {
        "form": form,
        "is_lead": request.membership.holds(Role.LEAD),
        "untested": source if source and not source.scorecards.filter(split=Split.TEST).exists() else None,
        "unaudited": study.deidentify and not study.deid_audits.filter(items__counts__isnull=False).exists(),
    }
    return render(request, "study_report/page.html", context)


urlpatterns = [path("report/", report, name="study-report")]
