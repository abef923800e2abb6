from collections import defaultdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.urls import path

from annotation.models import Role
from annotation.web.forms import StudyForm
from annotation.web.pages import GET_POST, StudyRequest, errors_into, go_to, posted, study_page
from modeling.core.pages import entries, show
from modeling.ml.rules import Rules, shipped_rules
from modeling.rules.queries import rules_of
from modeling.rules.services import restore_rules, set_rules

_KINDS = {"keywords": "Keywords", "codes": "ICD codes"}


class RulesForm(StudyForm):
    def prepare(self) -> None:
        rules = rules_of(self.study)
        self.places: dict[str, tuple[str, str, str]] = {}
        for key, task in self.study.targets.items():
            lists = rules.get(key, Rules()).to_json()
            for code, name in task.names.items():
                for kind, title in _KINDS.items():
                    self.places[field := f"{key}.{kind}.{code}"] = key, kind, code
                    self.fields[field] = forms.CharField(
                        label=f"{title} for “{name}”",
                        required=False,
                        initial=", ".join(lists[kind].get(code, [])),
                        widget=forms.Textarea(
                            {"rows": 3 if lists[kind].get(code) else 1, "id": f"list-{len(self.places)}"}
                        ),
                    )

    def by_task(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (task.title, [self[field] for field, place in self.places.items() if place[0] == key])
            for key, task in self.study.targets.items()
        ]

    def lists(self) -> dict[str, Any]:
        lists: defaultdict[str, Any] = defaultdict(lambda: defaultdict(dict))
        for field, (key, kind, code) in self.places.items():
            typed = entries(self.cleaned_data[field])
            lists[key][kind][code] = typed if kind == "keywords" else " ".join(typed).split()
        return lists


@study_page(Role.LEAD, methods=GET_POST)
def rules(request: StudyRequest) -> HttpResponse:
    form = RulesForm(request.study, posted(request))
    if "restore" in request.POST:
        restore_rules(actor=request.user, study=request.study)
        messages.success(request, "The shipped lists are back.")
        return go_to(request, "model-rules")
    if form.is_valid():
        with errors_into(form):
            set_rules(actor=request.user, study=request.study, lists=form.lists())
            messages.success(request, "The lists are saved. The next training scores them beside the model.")
            return go_to(request, "model-rules")
    return show(
        request, "rules", form=form, has_shipped=bool(shipped_rules().keys() & request.study.targets.keys())
    )


urlpatterns = [path("models/rules/", rules, name="model-rules")]
