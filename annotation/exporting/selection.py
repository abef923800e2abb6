"""Which reports an export holds, and what it leaves out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from django.db import connection
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.core.downloads import ExportCounts
from annotation.core.errors import Invalid
from annotation.formats.answers import TaskLabels
from annotation.formats.errors import BadValue
from annotation.models import BatchItem, FinalLabel, Report, Split, Study
from annotation.writers.shapes import Contents

Scope = Literal["labelled", "complete", "all"]
BUILT_IN_METADATA = ("year", "icd_codes")


@dataclass(frozen=True)
class Selection:
    """A report must pass every filter that is given, by any one of that filter's values."""

    scope: Scope = "labelled"
    splits: tuple[str, ...] = ()
    # Numbers or names.
    batches: tuple[str, ...] = ()
    # Each is "TASK=LABEL". Each task is a filter of its own.
    labels: tuple[str, ...] = ()
    label_sources: tuple[str, ...] = ()


def selection_from(options: Mapping[str, Any]) -> Selection:
    """Build a selection from options, which have the same names in the command, the API and the page."""
    return Selection(
        "all" if options.get("all") else "complete" if options.get("complete") else "labelled",
        *(tuple(options.get(name) or ()) for name in ("split", "batch", "label", "label_source")),
    )


def contents_from(options: Mapping[str, Any], *, answers: bool) -> Contents:
    """Build an export's contents from options. `answers` is the format's default."""
    return Contents(
        text=options["text"],
        answers=answers if options["answers"] is None else options["answers"],
        source_ids=options.get("source_ids", False),
        metadata=tuple(options.get("metadata") or ()),
        text_answers=options.get("text_answers", False),
    )


def resolved(study: Study, selection: Selection) -> Selection:
    """The same choices by batch number and label code, which can be stored and audited."""
    labels = _label_codes(study, selection.labels)
    return replace(
        selection,
        batches=tuple(map(str, _batch_ids(study, selection.batches))),
        labels=tuple(f"{key}={code}" for key, codes in labels.items() for code in codes),
    )


def selected(study: Study, selection: Selection) -> QuerySet[Report]:
    return study.reports.filter(
        _filters(study, selection), _in_scope(selection), excluded=False, hidden=False
    )


def count_selection(study: Study, selection: Selection) -> ExportCounts:
    counts = study.reports.filter(_filters(study, selection)).aggregate(
        passing=Count("pk"),
        set_aside=Count("pk", filter=Q(excluded=True)),
        leaking=Count("pk", filter=Q(excluded=False, hidden=True)),
        held=Count("pk", filter=Q(excluded=False, hidden=False) & _in_scope(selection)),
    )
    passing, excluded, hidden, held = (counts[name] for name in ("passing", "set_aside", "leaking", "held"))
    filtered = max(0, study.reports.count() - passing)
    return ExportCounts(filtered, excluded, hidden, passing - excluded - hidden - held, held)


def _has_final(*holding: Q, **conditions: object) -> Q:
    return Q(Exists(FinalLabel.objects.filter(*holding, report=OuterRef("pk"), current=True, **conditions)))


def _in_scope(selection: Selection) -> Q:
    complete = Q(state=Report.State.FINAL)
    # The stored state answers for most reports, and spares them the look-up.
    return {"all": Q(), "complete": complete, "labelled": complete | _has_final()}[selection.scope]


def _filters(study: Study, selection: Selection) -> Q:
    _check_among(selection.splits, Split.values, "split")
    _check_among(selection.label_sources, FinalLabel.Source.values, "label_source")
    wanted = Q()
    if selection.splits:
        wanted &= Q(patient__split__in=selection.splits)
    if selection.batches:
        items = BatchItem.objects.filter(batch__in=_batch_ids(study, selection.batches), returned_at=None)
        wanted &= Q(Exists(items.filter(report=OuterRef("pk"))))
    sources = {"source__in": selection.label_sources} if selection.label_sources else {}
    for key, codes in _label_codes(study, selection.labels).items():
        wanted &= _has_final(study.scheme[key].holding(codes), task=study.scheme[key], **sources)
    if sources and not selection.labels:
        wanted &= _has_final(**sources)
    return wanted


def _check_among(given: Iterable[str], allowed: list[str], field: str) -> None:
    if not set(given) <= set(allowed):
        raise Invalid(f"The {field.replace('_', ' ')} must be one of: {', '.join(allowed)}.", field)


def _batch_ids(study: Study, names: Iterable[str]) -> list[int]:
    batches = dict(study.batches.order_by("pk").values_list("pk", "name"))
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
    return ids


def _label_codes(study: Study, labels: Iterable[str]) -> dict[str, list[str]]:
    """The codes of the named labels, by task key. A label may be given by code or name, in any case."""
    tasks = {key.casefold(): task for key, task in study.scheme.items()}
    codes = defaultdict(list)
    for given in labels:
        key, _, label = given.partition("=")
        task = tasks.get(key.strip().casefold())
        if task is None:
            raise Invalid(f"Write a label as TASK=LABEL. The tasks are: {', '.join(study.scheme)}.", "label")
        if not task.names:
            raise Invalid(f"{task.key} has no labels to filter by.", "label")
        try:
            code = TaskLabels(task.key, task.title, task.names).code_of(label)
        except BadValue:
            code = ""
        if not code:
            raise Invalid(f"The labels of {task.key} are: {', '.join(task.names)}.", "label")
        codes[task.key].append(code)
    return codes


def metadata_names(study: Study) -> list[str]:
    """The columns that came with the study's reports, then what every report may have."""
    keys = (
        "json_each(metadata)" if connection.vendor == "sqlite" else "jsonb_object_keys(metadata) AS keys(key)"
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT DISTINCT key FROM {Report._meta.db_table}, {keys} WHERE study_id = %s", [study.pk]
        )
        return list(dict.fromkeys([*sorted(name for (name,) in cursor.fetchall()), *BUILT_IN_METADATA]))
