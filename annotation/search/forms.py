"""The filter of reports on a page."""

from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.utils import timezone

from annotation.models import FinalLabel, Report, Split
from annotation.search.filters import OPTIONS, PUBLIC_ID, Filter, filter_from, resolved
from annotation.search.readers import readers_of
from annotation.search.stranded import STRANDED
from annotation.web.forms import StudyForm, checkboxes

_ANY = ("", "Any")
_FIRST = ("words", "mention", "state", "label")


class _Offered(forms.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def valid_value(self, value: str) -> bool:
        """Accept any value, since `resolved` checks it, as for a route or a command."""
        return True


class FilterForm(StudyForm):
    words = forms.CharField(label="Phrase or ids", required=False, max_length=20_000)
    mention = _Offered(
        label="The phrase is",
        choices=[("", "Mentioned at all"), ("affirmed", "Affirmed"), ("negated", "Negated")],
    )
    state = _Offered(choices=[_ANY, *Report.State.choices, (STRANDED, "Nobody can take it")])
    label = _Offered(label="Final label")
    batch = _Offered()
    reader = _Offered()
    site = _Offered()
    metadata_is = forms.CharField(
        label="Metadata",
        required=False,
        max_length=1000,
        widget=forms.TextInput({"placeholder": "year=2021"}),
    )
    changed_since = forms.CharField(
        label="Arrived or changed since", required=False, widget=forms.DateInput({"type": "date"})
    )
    split = checkboxes("Set", Split.choices)
    label_source = checkboxes("With a label that is", FinalLabel.Source.choices)

    def prepare(self) -> None:
        labels = [
            (task.title, [(f"{key}={code}", f"{task.title}: {name}") for code, name in task.names.items()])
            for key, task in self.study.scheme.items()
            if task.names
        ]
        self.offer("label", [_ANY, *labels])
        batches = self.study.batches.order_by("-pk").values_list("pk", "name")
        self.offer("batch", [_ANY, *((pk, f"{pk}. {name}") for pk, name in batches)])
        self.offer("reader", [_ANY, *((user.username, user.display_name) for user in readers_of(self.study))])
        if sites := self.study.sites():
            self.offer("site", [_ANY, *zip(sites, sites, strict=True)])
        else:
            del self.fields["site"]

    def first_filters(self) -> list[forms.BoundField]:
        return [self[name] for name in _FIRST]

    def more_filters(self) -> list[forms.BoundField]:
        return [self[name] for name in FilterForm.base_fields if name in self.fields and name not in _FIRST]

    def has_more(self) -> bool:
        return any(field.value() or field.errors for field in self.more_filters())

    def has_any(self) -> bool:
        return self.has_more() or any(field.value() or field.errors for field in self.first_filters())

    def wanted(self) -> Filter:
        """The checked filter. It reads the whole query, since a link may give options with no field."""
        assert isinstance(self.data, QueryDict)
        given = {option: list(filter(None, self.data.getlist(option.name))) for option in OPTIONS}
        options = {o.name: values if o.repeats else values[-1] for o, values in given.items() if values}
        if words := self.cleaned_data.get("words"):
            options |= self._ids(words) or {"phrase": words}
        return resolved(self.study, filter_from(options))

    def _ids(self, words: str) -> dict[str, list[str]]:
        """The words as ids, if the study has one of them: "pneumocephalus" too has the form of an id."""
        ids = words.lower().replace(",", " ").split()
        if not ids or not all(map(PUBLIC_ID.fullmatch, ids)):
            return {}
        name, lookup = ("id", "public_id__in") if ids[0][0] == "r" else ("patient", "patient__public_id__in")
        studies = Report.objects.filter(**{lookup: ids}).values_list("study", flat=True)
        return {name: ids} if self.study.pk in studies else {}


def initial_from(query: QueryDict) -> dict[str, Any]:
    """A form's initial values, from the filter of the page that led to it."""
    several = ("split", "label_source")
    return {name: query.getlist(name) if name in several else query[name] for name in query}


def query_of(wanted: Filter) -> str:
    """The query that gives this filter on any page that has the form."""
    given = wanted.given
    if wanted.changed_since:
        # The page's field takes a day, so a time within one reaches back to its start.
        given["changed_since"] = timezone.localdate(datetime.fromisoformat(wanted.changed_since))
    for name in ("phrase", "id", "patient"):
        if name in given and "words" not in given:
            value = given.pop(name)
            given["words"] = value if name == "phrase" else " ".join(value)
    return urlencode(given, doseq=True)
