from typing import Any

from django import forms
from django.forms.renderers import DjangoTemplates

from annotation.models import Study


class Renderer(DjangoTemplates):
    """Renders `{{ form }}` and `{{ form.field.as_field_group }}` in the product's own markup."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def checkboxes(label: str, choices: Any = (), help_text: str = "") -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple, help_text=help_text
    )


class StudyForm(forms.Form):
    """A form whose choices depend on the study."""

    def __init__(self, study: Study, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.study = study
        self.prepare()

    def prepare(self) -> None:
        raise NotImplementedError

    def offer(self, field: str, choices: list[tuple[Any, Any]]) -> None:
        chooser = self.fields[field]
        assert isinstance(chooser, forms.ChoiceField)
        chooser.choices = choices
