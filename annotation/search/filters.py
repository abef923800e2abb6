"""What a filter of reports may ask. The page, the routes and the commands give its options the same names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotation.core.errors import Invalid
from annotation.core.sites import NO_SITE, site_named
from annotation.formats.answers import TaskLabels
from annotation.formats.errors import BadValue
from annotation.models import FinalLabel, Report, Split, Study, User
from annotation.questions.base import titles_with_keys
from annotation.search import metadata
from annotation.search.stranded import STRANDED
from annotation.text.phrases import phrase_problem

MOST_VALUES = 1000
MENTIONS = ("either", "affirmed", "negated")
STATES = (*Report.State.values, STRANDED)
PUBLIC_ID = re.compile(r"[pr][a-z2-7]{13}")
_QUOTED = re.compile(r"""^["'“„‘«]([^"“”]*)["'”“’»]$""")


@dataclass(frozen=True, kw_only=True)
class Filter:
    """A report must pass every part that is given, by any one of that part's values."""

    phrase: str = ""
    mention: str = "either"
    states: tuple[str, ...] = ()
    # Each is "TASK=LABEL". Each task is a part of its own.
    labels: tuple[str, ...] = ()
    label_sources: tuple[str, ...] = ()
    readers: tuple[str, ...] = ()
    # Numbers or names.
    batches: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    # Each is "NAME=VALUE". Each name is a part of its own.
    metadata_values: tuple[str, ...] = ()
    splits: tuple[str, ...] = ()
    patients: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    changed_since: str = ""

    @property
    def given(self) -> dict[str, Any]:
        """The parts that narrow it, by the names of their options."""
        values = {option.name: getattr(self, option.field) for option in OPTIONS}
        return {
            name: value for name, value in values.items() if value and (name, value) != ("mention", "either")
        }

    @property
    def tells_outcome(self) -> bool:
        """Whether passing it gives away something of a report's labels."""
        outcomes = {Report.State.FINAL, Report.State.DISPUTED}
        return bool(self.labels or self.label_sources or outcomes.intersection(self.states))

    @cached_property
    def found(self) -> dict[int, list[int]]:
        """By study, the reports that have its phrase. It is kept, since an export asks several times."""
        return {}


class Option(NamedTuple):
    name: str
    field: str
    value: str
    help: str

    @property
    def repeats(self) -> bool:
        return isinstance(getattr(Filter, self.field), tuple)


OPTIONS = (
    Option("phrase", "phrase", "WORDS", "with these words in a row, in any case; * stands for any ending"),
    Option("mention", "mention", "KIND", "where the phrase is affirmed, negated or either (the default)"),
    Option("state", "states", "STATE", f"in this state: {', '.join(STATES)}"),
    Option("label", "labels", "TASK=LABEL", "with this final label"),
    Option(
        "label_source",
        "label_sources",
        "SOURCE",
        "with an agreed, adjudicated, single, imported or with_model label",
    ),
    Option("reader", "readers", "NAME", "read by this person"),
    Option("batch", "batches", "BATCH", "in this batch, by number or name"),
    Option("site", "sites", "NAME", "of this site, or of none"),
    Option("metadata_is", "metadata_values", "NAME=VALUE", "with this value of a column, year or icd_codes"),
    Option("split", "splits", "SPLIT", "in train, dev or test"),
    Option("patient", "patients", "ID", "of the patient with this public id"),
    Option("id", "ids", "ID", "with this public id"),
    Option("changed_since", "changed_since", "TIME", "that came or changed since this ISO 8601 time"),
)
AnyFilter = TypeVar("AnyFilter", bound=Filter)


def fields_from(options: Mapping[str, Any]) -> dict[str, Any]:
    """A `Filter`'s fields, from the options of a command, a route or a page."""
    given = [(option, options[option.name]) for option in OPTIONS if options.get(option.name) is not None]
    if blank := [option.name for option, value in given if value == ""]:
        # A script's unset variable must not select everything.
        raise Invalid(f"The {blank[0].replace('_', ' ')} may not be blank. Leave it out instead.", blank[0])
    return {option.field: tuple(value) if option.repeats else value for option, value in given}


def filter_from(options: Mapping[str, Any]) -> Filter:
    return Filter(**fields_from(options))


def resolved(study: Study, wanted: AnyFilter) -> AnyFilter:
    """Checked, and spelt as the study spells it: batches by number, labels by code, and the time in UTC."""
    for name, values in wanted.given.items():
        if not isinstance(values, str) and len(values) > MOST_VALUES:
            raise Invalid(f"A filter takes at most {MOST_VALUES:,} values of {name}.", name)
    _check_among([wanted.mention], MENTIONS, "mention")
    _check_among(wanted.states, STATES, "state")
    _check_among(wanted.splits, Split.values, "split")
    _check_among(wanted.label_sources, FinalLabel.Source.values, "label_source")
    # People put a phrase in quotation marks, as search engines ask them to.
    phrase = " ".join(_QUOTED.sub(r"\1", wanted.phrase.strip()).split())
    if wanted.phrase and (problem := phrase_problem(phrase)):
        raise Invalid(problem, "phrase")
    if wanted.mention != "either" and not phrase:
        raise Invalid(f"Give the phrase that is to be {wanted.mention}.", "phrase")
    checked = replace(
        wanted,
        phrase=phrase,
        labels=tuple(_label(study, given) for given in wanted.labels),
        readers=tuple(_reader(study, name) for name in wanted.readers),
        batches=_batch_numbers(study, wanted.batches),
        sites=_sites(study, wanted.sites),
        metadata_values=tuple(metadata.resolved(study, given) for given in wanted.metadata_values),
        patients=_public_ids(wanted.patients, "p", "patient"),
        ids=_public_ids(wanted.ids, "r", "id"),
        changed_since=wanted.changed_since and in_utc(wanted.changed_since),
    )
    return wanted if checked == wanted else checked


def by_name(pairs: Iterable[str]) -> dict[str, list[str]]:
    """The values of some "NAME=VALUE"."""
    values = defaultdict(list)
    for name, _, value in (pair.partition("=") for pair in pairs):
        values[name].append(value)
    return values


def stored(wanted: Filter) -> dict[str, Any]:
    """Its fields as JSON. Those that release 1.0 lacked are left out unless they are used."""
    unused = asdict(Filter())
    always = ("scope", "splits", "batches", "labels", "label_sources")
    return {name: value for name, value in asdict(wanted).items() if name in always or value != unused[name]}


def audited(wanted: Filter) -> dict[str, Any]:
    """As `stored`, but without the phrase and the metadata's values, which may identify someone."""
    masks = {"phrase": True, "metadata_values": list(by_name(wanted.metadata_values))}
    return {name: masks.get(name, value) for name, value in stored(wanted).items()}


def described(given: Mapping[str, Any]) -> str:
    """A filter in words, for a page. It takes `Filter.given`."""
    mention = given.get("mention", "mentioned")
    parts = [f"“{given['phrase']}” {mention}"] if "phrase" in given else []
    for name, values in given.items():
        if name == "changed_since":
            parts.append(f"changed since {timezone.localtime(datetime.fromisoformat(values)):%Y-%m-%d %H:%M}")
        elif name not in ("phrase", "mention"):
            listed = ", ".join(values) if len(values) < 5 else f"({len(values):,} of them)"
            parts.append(f"{name.removesuffix('_is').replace('_', ' ')} {listed}")
    return "; ".join(parts)


def _check_among(given: Iterable[str], allowed: Iterable[str], field: str) -> None:
    if not set(given) <= set(allowed):
        raise Invalid(f"The {field.replace('_', ' ')} must be one of: {', '.join(allowed)}.", field)


def _label(study: Study, given: str) -> str:
    """A label may be given by its code or its name, in any case."""
    key, label = [*re.split("[=:]", given, maxsplit=1), ""][:2]
    task = next(
        (task for task in study.scheme.values() if task.key.casefold() == key.strip().casefold()), None
    )
    if task is None:
        listed = titles_with_keys(study.questions.values())
        raise Invalid(f"Write a label as QUESTION=LABEL. The questions are: {listed}.", "label")
    if not task.names:
        raise Invalid(f"“{task.title}” has no labels to filter by.", "label")
    try:
        code = TaskLabels(task.key, task.title, task.names).code_of(label)
    except BadValue:
        code = ""
    if not code:
        raise Invalid(f"The labels of “{task.title}” are: {', '.join(task.names)}.", "label")
    return f"{task.key}={code}"


def _reader(study: Study, name: str) -> str:
    """Find a reader by user name, among members and among imported readers, who have no membership."""
    known = Q(Exists(study.memberships.filter(user=OuterRef("pk"))))
    known |= Q(Exists(study.annotations.filter(annotator=OuterRef("pk"))))
    if (user := User.objects.filter(known, username__iexact=name.strip()).first()) is None:
        raise Invalid("This study has no reader of that name.", "reader")
    return user.username


def _batch_numbers(study: Study, names: Iterable[str]) -> tuple[str, ...]:
    batches = dict(study.batches.order_by("pk").values_list("pk", "name")) if names else {}
    ids = []
    for name in names:
        found = [pk for pk in batches if str(pk) == name] or [pk for pk in batches if batches[pk] == name]
        if len(found) != 1:
            fault = "Several batches have that name" if found else "This study has no such batch"
            listed = ", ".join(f"{pk} ({batches[pk]})" for pk in (found or list(batches))[-20:])
            raise Invalid(
                f"{fault}. Give one of these numbers: {listed}." if listed else f"{fault}.", "batch"
            )
        ids += found
    return tuple(map(str, ids))


def _sites(study: Study, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(site_named(study, name, must_exist=True) or NO_SITE for name in names)


def _public_ids(given: Iterable[str], letter: str, field: str) -> tuple[str, ...]:
    """Check the form of public ids. One that the study lacks passes: its patient may have withdrawn."""
    ids = tuple(each.strip().lower() for each in given)
    if not all(PUBLIC_ID.fullmatch(each) and each.startswith(letter) for each in ids):
        raise Invalid(
            f"Give public ids, which are a {letter} and 13 more characters. The crosswalk lists them beside "
            "the hospital's.",
            field,
        )
    return ids


def in_utc(given: str) -> str:
    try:
        # In a URL, a plus sign that was not escaped arrives as a space.
        time = datetime.fromisoformat(re.sub(r"(?<=:\d\d)(\.\d+)? (?=\d\d:?\d\d$)", r"\1+", given.strip()))
        return (time if time.tzinfo else timezone.make_aware(time)).astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        raise Invalid(
            "Give a date or a time, such as 2026-03-01 or 2026-03-01T08:00:00Z.", "changed_since"
        ) from None
