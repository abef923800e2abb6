from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.urls import path

from annotation.core.permissions import require_held
from annotation.models import ModelReading, Role
from annotation.second_reader.queries import error_sentence, figures, saved_sentence
from annotation.second_reader.services import configure
from annotation.stats.wording import with_interval
from annotation.web.pages import GET_POST, StudyRequest, errors_into, go_to, posted, study_page
from modeling.core.pages import RESULTS, show


class SecondReaderForm(forms.Form):
    enabled = forms.BooleanField(
        label="Let the active model be the second reader of training reports",
        required=False,
        help_text="While it is, no reader is shown a suggestion.",
    )
    check_percent = forms.IntegerField(
        label="Random checks, %",
        min_value=1,
        max_value=100,
        help_text="Of the reports on which it agrees. Choose 100 to measure its error before you rely on it.",
    )


@study_page(*RESULTS, methods=GET_POST)
def second_reader(request: StudyRequest) -> HttpResponse:
    study = request.study
    initial = {"enabled": study.second_reader, "check_percent": study.check_percent}
    form = SecondReaderForm(posted(request), initial=initial)
    if form.is_bound:
        require_held(request.membership, Role.LEAD)
    if form.is_valid():
        with errors_into(form):
            configure(actor=request.user, study=study, **form.cleaned_data)
            messages.success(request, "Saved. It applies to readings from now on.")
            return go_to(request, "second-reader")
    found = figures(study)
    context = {
        "form": form,
        "found": found,
        "said": [saved_sentence(found), error_sentence(found)],
        "outcomes": [
            (each.label, count) for each in ModelReading.Outcome if (count := found["outcomes"][each])
        ],
        "errors": [
            (study.scheme[key].title, error["n"], with_interval(error, "share"))
            for key, error in found["error_by_task"].items()
            if error["n"]
        ],
        "has_model": study.suggestion_sources.filter(active=True).exists(),
    }
    return show(request, "second_reader", **context)


urlpatterns = [path("models/second-reader/", second_reader, name="second-reader")]
