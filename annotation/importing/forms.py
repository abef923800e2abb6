from dataclasses import asdict, replace
from typing import Any

from django import forms

import deid
from annotation.formats import limits
from annotation.formats.label_choices import BY_COLUMN, BY_SHEET, NO_ANNOTATOR, LabelChoices
from annotation.formats.layouts import Choices
from annotation.formats.preview import Column, Preview
from annotation.formats.table import column_key
from annotation.models.reports import LONGEST_SITE

_ONE_COLUMN = {
    "id": "Report id",
    "patient": "Patient id (MRN)",
    "date": "Date",
    "split": "Set (training, validation or test)",
}
_SEVERAL_COLUMNS = ("metadata", "icd", "more_text", "text")
_NO_ROLES: dict[str, Any] = {
    **dict.fromkeys(_ONE_COLUMN, ""),
    **dict.fromkeys(_SEVERAL_COLUMNS, ()),
    "identifying": {},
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
            ("more_text", "More text, if the report lacks it"),
            *_ONE_COLUMN.items(),
            ("icd", "ICD codes"),
            ("metadata", "Metadata (kept as it is)"),
        ],
    ),
    ("Remove its values from the text", list(_IDENTIFYING.items())),
]
_UNDECIDED = "undecided"
_ENCODINGS = [
    ("", "Find it automatically"),
    ("utf-8", "Unicode (UTF-8)"),
    ("utf-16-le", "Unicode (UTF-16)"),
    ("windows-1252", "Western European (Windows-1252)"),
    ("mac-roman", "Western European (Mac Roman)"),
    ("windows-1250", "Central European (Windows-1250)"),
    ("iso-8859-2", "Central European (ISO 8859-2)"),
    ("windows-1251", "Cyrillic (Windows-1251)"),
    ("windows-1253", "Greek (Windows-1253)"),
    ("windows-1254", "Turkish (Windows-1254)"),
    ("windows-1255", "Hebrew (Windows-1255)"),
    ("windows-1256", "Arabic (Windows-1256)"),
    ("gb18030", "Chinese, simplified (GB 18030)"),
    ("big5", "Chinese, traditional (Big5)"),
    ("cp932", "Japanese (Shift JIS)"),
    ("cp949", "Korean (EUC-KR)"),
]


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = SeveralFiles

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


def _encoding_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        required=False, choices=_ENCODINGS, help_text="Choose one if accents or other letters look wrong."
    )


def _review_field() -> forms.BooleanField:
    return forms.BooleanField(
        required=False, initial=True, label="Show me what was understood before anything is stored"
    )


def _site_field() -> forms.CharField:
    return forms.CharField(
        required=False,
        max_length=LONGEST_SITE,
        widget=forms.TextInput({"list": "sites", "autocomplete": "off"}),
        help_text="Only if hospitals share this study: a short name for the one whose ids are in the file.",
    )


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
            ("pool", "Leave them unassigned, to draw batches from"),
        ],
    )
    pool_near_duplicates = forms.BooleanField(
        required=False,
        label="Leave near-duplicates unassigned",
        help_text="Notes that nearly repeat an earlier one of the same patient.",
    )
    site = _site_field()
    encoding = _encoding_field()
    review_columns = _review_field()


class LabelsForm(forms.Form):
    file = forms.FileField(
        allow_empty_file=True,
        help_text="A table with a column for each question, a REDCap export, or Label Studio's JSON.",
    )
    id_column = forms.CharField(
        label="Column with the report's id",
        required=False,
        max_length=100,
        help_text="Leave it empty to have it found by its name and its values.",
    )
    site = _site_field()
    encoding = _encoding_field()
    review_columns = _review_field()


class PredictionsForm(LabelsForm):
    field_order = ("file", "name", "show")
    file = forms.FileField(
        allow_empty_file=True, help_text="A table or JSON Lines with id and a column for each question."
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
    encoding = _encoding_field()

    def __init__(self, preview: Preview | None, chosen: Choices, data: Any) -> None:
        """Build the form. With no table to preview, only the encoding can be chosen."""
        suggested = preview.suggested if preview else chosen
        super().__init__(data, initial={"date_order": suggested.date_order, "encoding": chosen.encoding})
        roles = dict(suggested.identifying)
        roles |= {key: role for role in _SEVERAL_COLUMNS for key in getattr(suggested, role)}
        roles |= {getattr(suggested, role): role for role in reversed(_ONE_COLUMN)}
        roles |= dict.fromkeys(preview.unclear if preview else (), _UNDECIDED)
        self.preview, self.chosen = preview, chosen
        self.columns = preview.columns if preview else []
        for number, column in enumerate(self.columns):
            role = roles.get(column.key, "")
            choices = [(_UNDECIDED, "Choose…"), *_ROLES] if role == _UNDECIDED else _ROLES
            self.fields[f"column_{number}"] = forms.ChoiceField(
                label=column.name, choices=choices, required=False, initial=role
            )

    @property
    def needs_another_look(self) -> bool:
        """Whether to preview again, since another encoding may change the columns' names and values."""
        return "encoding" in self.changed_data

    def rows(self) -> list[tuple[Column, forms.BoundField]]:
        return [(column, self[f"column_{number}"]) for number, column in enumerate(self.columns)]

    def _having(self, role: str) -> list[Column]:
        return [
            c for number, c in enumerate(self.columns) if self.cleaned_data.get(f"column_{number}") == role
        ]

    def clean(self) -> None:
        if not self.preview or self.needs_another_look:
            return
        for column in self._having(_UNDECIDED):
            self.add_error(None, f"Choose what to do with the column “{column.name}”.")
        if not self._having("text"):
            self.add_error(None, "Choose the column, or columns, with the report's text.")
        for role, title in _ONE_COLUMN.items():
            if len(self._having(role)) > 1:
                self.add_error(None, f"Only one column can be the {title.split(' (')[0].lower()}.")

    def choices(self) -> Choices:
        chosen = replace(self.chosen, date_order=self.cleaned_data["date_order"])
        if self.needs_another_look:
            return replace(chosen, encoding=self.cleaned_data["encoding"], complete=False, **_NO_ROLES)
        # Left as it was suggested, each table of the upload keeps a mapping of its own.
        if not self.preview or (self.preview.is_ready and set(self.changed_data) <= {"date_order"}):
            return chosen
        roles: dict[str, Any] = {role: "".join(c.name for c in self._having(role)) for role in _ONE_COLUMN}
        roles |= {role: tuple(c.name for c in self._having(role)) for role in _SEVERAL_COLUMNS}
        suggested = self.preview.suggested
        # The form shows one role for a column, but a REDCap record's id is also its patient's.
        if suggested.patient == suggested.id == column_key(roles["id"]) and not roles["patient"]:
            roles["patient"] = roles["id"]
        identifying = {column.name: kind for kind in deid.TYPES for column in self._having(kind)}
        return replace(chosen, **roles, identifying=identifying, complete=True)


class LabelColumnsForm(forms.Form):
    id = forms.ChoiceField(label="Column with the report's id", required=False)
    annotator = forms.ChoiceField(label="Who gave the answers?", required=False)
    blank_annotator = forms.ChoiceField(
        label="An empty cell in the readers' column means",
        required=False,
        choices=[
            ("", "Find it automatically"),
            ("above", "The reader of the row above"),
            ("final", "A final label"),
        ],
    )
    include_incomplete = forms.BooleanField(
        required=False, label="Also import REDCap forms that are not marked Complete"
    )
    encoding = _encoding_field()

    def __init__(self, columns: list[Column], chosen: LabelChoices, data: Any, *, has_readers: bool) -> None:
        super().__init__(data, initial=asdict(chosen))
        self.chosen, self.columns = chosen, columns
        automatic = ("", "Find it automatically")
        names = dict.fromkeys(filter(None, [*(column.name for column in columns), chosen.id]))
        self.fields["id"].choices = [automatic, *((name, name) for name in names)]  # type: ignore[attr-defined]
        self.fields["annotator"].choices = [  # type: ignore[attr-defined]
            automatic,
            (NO_ANNOTATOR, "Nobody: these are final labels"),
            (BY_SHEET, "Each sheet or file is named after its reader"),
            (BY_COLUMN, "Each column of answers names its reader"),
            ("The reader named in the column", [(column.name, column.name) for column in columns]),
        ]
        for name in () if has_readers else ("annotator", "blank_annotator", "include_incomplete"):
            del self.fields[name]

    @property
    def needs_another_look(self) -> bool:
        return self.has_changed()

    def choices(self) -> LabelChoices:
        return replace(self.chosen, **self.cleaned_data)
