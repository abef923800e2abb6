from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.models import Role, Study
from annotation.studies import services
from annotation.web.pages import GET_POST, StudyRequest, errors_into, go_to, posted, study_page


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Study
        fields = services.SETTINGS
        labels = {
            "readers": "Readers per report",
            "consensus": "With three or more readers",
            "readers_may_adjudicate": "Readers may adjudicate reports that they read",
            "lease_minutes": "Minutes for which a reader holds a report",
            "earlier_reports": "Earlier reports of the patient to show",
            "suggestion_policy": "Who sees a model's suggestions",
            "blind_percent": "Reports on which nobody sees them, %",
            "retrain_every": "New final labels between trainings",
        }
        help_texts = {
            "readers": "For new imports and batches. A batch's own number is changed on its page.",
            "consensus": "A tie is always a dispute. A change also applies to reports already read.",
            "readers_may_adjudicate": "For a small team that settles its disputes by consensus.",
            "lease_minutes": "After that, an unanswered report goes to the next reader who asks.",
            "earlier_reports": "At most. Readers see their text and the days between, never their labels.",
            "suggestion_policy": "On training reports only. Readers who all see them may agree by copying.",
            "blind_percent": "Where at most one reader sees them. For reports queued from now on.",
            "retrain_every": "Each answered question counts as one. With 0, training waits to be asked for.",
        }
        widgets = {"consensus": forms.RadioSelect, "suggestion_policy": forms.RadioSelect}


@study_page(Role.LEAD, methods=GET_POST)
def settings(request: StudyRequest) -> HttpResponse:
    form = SettingsForm(posted(request), initial=forms.model_to_dict(request.study, services.SETTINGS))
    if form.is_valid():
        with errors_into(form):
            services.update_settings(actor=request.user, study=request.study, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return go_to(request, "settings")
    return render(request, "studies/settings.html", {"form": form})


urlpatterns = [path("settings/", settings, name="settings")]
