from typing import Any

from django import forms

import deid
from annotation.formats import limits
from annotation.formats.layouts import Choices
from annotation.formats.preview import Column

_ONE_COLUMN = {
    "id": "Report id",
    "patient": "Patient id",
    "date": "Date",
    "split": "Split (train, dev, test)",
}
_IDENTIFYING = {
    "PATIENT": "Patient's name",
    "PROVIDER": "Clinician's name",
    "NAME": "Another name",
    "ID": "Number",
    "DATE": "Date of birth",
    "ADDRESS": "Address",
    "PHONE": "Phone",
    "EMAIL": "E-mail",
    "OTHER": "Other identifier",
}
_ROLES = [
    ("", "Drop it"),
    (
        "Use as",
        [
            ("text", "Report text"),
            *_ONE_COLUMN.items(),
            ("icd", "ICD codes"),
            ("metadata", "Metadata (kept as it is)"),
        ],
    ),
    ("Remove its values from the text", list(_IDENTIFYING.items())),
]


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = SeveralFiles

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class ReportsForm(forms.Form):
    reports = FilesField(
        label="Files",
        allow_empty_file=True,
        help_text="CSV, Excel, JSON, HL7 v2, FHIR or text files, plain, gzipped or in a zip. "
        f"Up to {limits.in_words(limits.UPLOAD_BYTES)}.",
    )
    destination = forms.ChoiceField(
        label="What should happen to the reports?",
        widget=forms.RadioSelect,
        choices=[
            ("queue", "Queue them all for reading"),
            ("pool", "Keep them in the pool, to draw batches from"),
        ],
    )
    pool_near_duplicates = forms.BooleanField(
        required=False,
        label="Leave near-duplicates in the pool",
        help_text="Notes that nearly repeat an earlier one of the same patient.",
    )
    review_columns = forms.BooleanField(
        required=False, label="Let me choose the columns, even if the layout is recognised"
    )


class LabelsForm(forms.Form):
    file = forms.FileField(
        allow_empty_file=True,
        help_text="A table with a column for each task, a REDCap export, or Label Studio's JSON.",
    )
    id_column = forms.CharField(
        label="Column with the report's id",
        required=False,
        max_length=100,
        help_text="Only if it is not named id or source_id, and is not the first.",
    )


class PredictionsForm(LabelsForm):
    file = forms.FileField(
        allow_empty_file=True, help_text="A table or JSON Lines with id and a column for each task."
    )
    name = forms.CharField(label="The model's name", max_length=100)
    show = forms.BooleanField(
        required=False, label="Show its suggestions to readers, in place of the study's own model"
    )


class ColumnsForm(forms.Form):
    """One choice of role for each column."""

    date_order = forms.ChoiceField(
        label="Dates such as 01/02/2024 mean",
        required=False,
        choices=[
            ("", "Whatever the other dates prove"),
            ("month-first", "January 2 (month first)"),
            ("day-first", "1 February (day first)"),
        ],
    )

    def __init__(self, columns: list[Column], suggested: Choices, data: Any) -> None:
        super().__init__(data, initial={"date_order": suggested.date_order})
        roles = dict(suggested.identifying)
        roles |= {key: role for role in ("metadata", "icd", "text") for key in getattr(suggested, role)}
        roles |= {getattr(suggested, role): role for role in _ONE_COLUMN}
        self.columns, self.suggested = columns, suggested
        for number, column in enumerate(columns):
            self.fields[f"column_{number}"] = forms.ChoiceField(
                label=column.name, choices=_ROLES, required=False, initial=roles.get(column.key, "")
            )

    def rows(self) -> list[tuple[Column, forms.BoundField]]:
        return [(column, self[f"column_{number}"]) for number, column in enumerate(self.columns)]

    def _having(self, role: str) -> list[Column]:
        return [
            c for number, c in enumerate(self.columns) if self.cleaned_data.get(f"column_{number}") == role
        ]

    def clean(self) -> None:
        if not self._having("text"):
            self.add_error(None, "Choose the column, or columns, with the report's text.")
        for role, title in _ONE_COLUMN.items():
            if len(self._having(role)) > 1:
                self.add_error(None, f"Only one column can be the {title.split(' (')[0].lower()}.")

    def choices(self) -> Choices:
        roles: dict[str, Any] = {role: "".join(c.name for c in self._having(role)) for role in _ONE_COLUMN}
        roles |= {role: tuple(c.name for c in self._having(role)) for role in ("text", "icd", "metadata")}
        identifying = {column.name: kind for kind in deid.TYPES for column in self._having(kind)}
        return Choices(
            **roles, identifying=identifying, date_order=self.cleaned_data["date_order"], complete=True
        )
