"""The de-identification choices that both a new study's form and the settings page offer."""

from django import forms

MODES = {
    "tags": "Typed tags: [PROVIDER] on [DATE]",
    "relative": "Typed tags that keep the order of events: [PROVIDER] on [DATE 3 days before]",
    "generic": "One tag: [PHI] on [PHI]",
    "surrogates": "Surrogates: invented names, and shifted dates",
}


class DeidFields(forms.Form):
    mode = forms.ChoiceField(
        label="Replace identifiers with",
        choices=MODES,
        initial="tags",
        widget=forms.RadioSelect,
        help_text="Keep the order of events if readers must say what is new. It needs each report's date.",
    )
    day_first = forms.BooleanField(
        label="Dates are written day first",
        required=False,
        help_text="03/04/2021 is then 3 April. This matters for distances and for shifted dates.",
    )
    patterns_only = forms.BooleanField(
        label="The reports are not in English",
        required=False,
        help_text="Only patterns and known identifiers are then removed: dates, numbers, names after "
        "a title, your own terms, and the values of identifying columns. Other names and places stay.",
    )
