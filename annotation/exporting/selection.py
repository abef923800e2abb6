"""Which reports an export holds, and what it leaves out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from django.db import connection
from django.db.models import Count, Q, QuerySet

from annotation.core.bulk import among, id_chunks
from annotation.core.chunks import chunked
from annotation.core.downloads import ExportCounts
from annotation.core.permissions import Actor
from annotation.exporting.lines import CHUNK
from annotation.models import Report, Study
from annotation.reading import blindness
from annotation.reading.disclosure import Shows, disclose
from annotation.search.filters import Filter, fields_from
from annotation.search.finding import every_id, has_final, passing
from annotation.writers.shapes import Contents

Scope = Literal["labelled", "complete", "all"]
BUILT_IN_METADATA = ("year", "icd_codes")


@dataclass(frozen=True)
class Selection(Filter):
    scope: Scope = "labelled"


def selection_from(options: Mapping[str, Any]) -> Selection:
    """The command, the API and the page give their options the same names."""
    scope: Scope = "all" if options.get("all") else "complete" if options.get("complete") else "labelled"
    return Selection(scope, **fields_from(options))


def contents_from(options: Mapping[str, Any], *, answers: bool) -> Contents:
    """Build an export's contents from options. `answers` is the format's default."""
    return Contents(
        text=options["text"],
        answers=answers if options["answers"] is None else options["answers"],
        source_ids=options.get("source_ids", False),
        metadata=tuple(options.get("metadata") or ()),
        text_answers=options.get("text_answers", False),
    )


def selected(study: Study, selection: Selection) -> QuerySet[Report]:
    return study.reports.filter(passing(study, selection), _in_scope(selection), excluded=False, hidden=False)


def selected_chunks(study: Study, selection: Selection) -> Iterator[list[int]]:
    """The ids of `selected`, a few at a time. A phrase's many matches are not sent with every query."""
    if not selection.phrase:
        yield from id_chunks(selected(study, selection), CHUNK)
        return
    in_scope = Report.objects.filter(_in_scope(selection), excluded=False, hidden=False).order_by("pk")
    for ids in chunked(every_id(study, selection)):
        if chunk := list(in_scope.filter(pk__in=among(ids)).values_list("pk", flat=True)):
            yield chunk


def guard_blindness(actor: Actor, study: Study, selection: Selection, *, unblind: bool = False) -> None:
    """A filter that singles reports out and asks for a label gives that label away by its count alone."""
    singles_out = selection.given.keys() - {"label", "label_source", "split", "batch"}
    if singles_out and selection.tells_outcome and blindness.is_annotator(actor, study):
        wider = replace(selection, labels=(), label_sources=(), states=())
        blind = study.reports.filter(passing(study, wider), blindness.blind_to(actor, study))
        if blind.exists():
            disclose(actor, study, "reports.filtered", blind, Shows.OUTCOME, unblind=unblind)


def count_selection(study: Study, selection: Selection) -> ExportCounts:
    counts = study.reports.filter(passing(study, selection)).aggregate(
        passed=Count("pk"),
        set_aside=Count("pk", filter=Q(excluded=True)),
        leaking=Count("pk", filter=Q(excluded=False, hidden=True)),
        held=Count("pk", filter=Q(excluded=False, hidden=False) & _in_scope(selection)),
    )
    passed, excluded, hidden, held = (counts[name] for name in ("passed", "set_aside", "leaking", "held"))
    filtered = max(0, study.reports.count() - passed)
    return ExportCounts(filtered, excluded, hidden, passed - excluded - hidden - held, held)


def _in_scope(selection: Selection) -> Q:
    complete = Q(state=Report.State.FINAL)
    # The stored state answers for most reports, and spares them the look-up.
    return {"all": Q(), "complete": complete, "labelled": complete | has_final()}[selection.scope]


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
