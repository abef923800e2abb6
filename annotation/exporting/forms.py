from dataclasses import asdict

from django import forms

from annotation.exporting.analysis import PATIENT, READING, REPORT
from annotation.exporting.selection import Selection, contents_from, metadata_names
from annotation.search.forms import FilterForm
from annotation.web.forms import checkboxes
from annotation.writers.analysis_formats import CORPUS_FORMATS
from annotation.writers.shapes import Contents


class SelectionForm(FilterForm):
    scope = forms.ChoiceField(
        label="Reports",
        choices=[
            ("labelled", "With at least one final label"),
            ("complete", "With a final label for every question"),
            ("all", "All, labelled or not"),
        ],
        initial="labelled",
        widget=forms.RadioSelect,
    )

    def selection(self) -> Selection:
        return Selection(self.cleaned_data["scope"], **asdict(self.wanted()))


class CorpusForm(SelectionForm):
    text = forms.BooleanField(
        label="The reports’ text", required=False, initial=True, help_text="Untick for ids and labels alone."
    )
    answers = forms.BooleanField(
        label="Every reader’s answers",
        required=False,
        initial=True,
        help_text="Untick for final labels alone.",
    )
    text_answers = forms.BooleanField(
        label="Typed answers",
        required=False,
        help_text="De-identified, but an identifier may have been missed.",
    )
    metadata = checkboxes("Metadata", help_text="As imported: metadata is not de-identified.")

    def prepare(self) -> None:
        super().prepare()
        self.offer("metadata", [(name, name) for name in metadata_names(self.study)])
        if not any(question.may_identify for question in self.study.questions.values()):
            del self.fields["text_answers"]

    def contents(self) -> Contents:
        return contents_from(self.cleaned_data, answers=True)


class ExportForm(CorpusForm):
    format = forms.ChoiceField(
        choices=[(suffix, file_format.title) for suffix, file_format in CORPUS_FORMATS.items()],
        initial="csv",
        widget=forms.RadioSelect,
        help_text="To open it in a spreadsheet, choose Excel.",
    )
    rows = forms.ChoiceField(
        label="Layout",
        required=False,
        choices=[
            ("", "The usual for the format"),
            (REPORT, "For analysis: a row for each report"),
            (PATIENT, "For analysis: a row for each patient (first, worst, any)"),
            (READING, "For analysis: a row for each reading"),
        ],
        initial="",
        help_text="The usual JSON Lines, CSV and Excel files can be imported again.",
        widget=forms.RadioSelect,
    )
    names = forms.BooleanField(label="Labels by name, not by code", required=False)
    answers = forms.BooleanField(
        label="Every reader’s answers", required=False, help_text="In a table, each reading gets a row."
    )
    source_ids = forms.BooleanField(
        label="Accession numbers",
        required=False,
        help_text="The hospital’s own id for each report. This can identify a patient.",
    )
