"""Filtering by the columns that came with reports."""

import operator
from collections.abc import Sequence
from functools import reduce

from django.db import connection
from django.db.models import Expression, F, Func, Q, TextField, Value
from django.db.models.functions import Cast, Coalesce
from django.db.models.lookups import Contains, In, IsNull

from annotation.core.errors import Invalid
from annotation.core.index_scans import along_index
from annotation.models import Report, Study

_BUILT_IN = ("year", "icd_codes")
_SAMPLED = 100


def _value_of(name: str) -> Expression:
    """Django's own look-up would take the name "7" for a place in a list, and the value "7" for a number."""
    arguments = (F("metadata"), Cast(Value(name), TextField()))
    if connection.vendor == "postgresql":
        return Func(*arguments, function="jsonb_extract_path_text", output_field=TextField())
    template = "(SELECT value FROM json_each(%(expressions)s)"
    return Func(*arguments, template=template, arg_joiner=") WHERE key = ", output_field=TextField())


def having(name: str, values: Sequence[str]) -> Q:
    """Matches the reports with any of these values. A code also matches those that begin with it."""
    if name == "icd_codes":
        codes = Func(
            Cast("icd_codes", TextField()),
            Value("."),
            Value(""),
            function="replace",
            output_field=TextField(),
        )
        return reduce(
            operator.or_, (Q(Contains(codes, f'"{code.upper().replace(".", "")}')) for code in values)
        )
    others = [Cast("year", TextField())] * (name == "year")
    return Q(In(Coalesce(_value_of(name), *others, Value(""), output_field=TextField()), list(values)))


def resolved(study: Study, given: str) -> str:
    """A "NAME=VALUE", with the name in the case in which the study has it."""
    name, equals, value = (part.strip() for part in given.partition("="))
    ids = along_index(Report.objects.all(), "study_id", study.pk, "id")
    ends = Report.objects.filter(pk__in=[*ids[:_SAMPLED], *ids.reverse()[:_SAMPLED]])
    known = [*sorted(set().union(*ends.values_list("metadata", flat=True))), *_BUILT_IN]
    alike = [each for each in known if each.casefold() == name.casefold()]
    if equals and name not in known and not study.reports.filter(IsNull(_value_of(name), False)).exists():
        name = alike[0] if alike else ""
    if not (equals and name) or (name, value) == ("icd_codes", ""):
        raise Invalid(f"Write it as NAME=VALUE, with a name such as: {', '.join(known)}.", "metadata_is")
    return f"{name}={value}"
