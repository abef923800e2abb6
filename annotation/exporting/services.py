"""Letting the corpus out. Every check is made, and the audit event written, before the first byte."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from importlib.util import find_spec
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Length

from annotation.core.downloads import Download
from annotation.core.errors import Invalid
from annotation.core.permissions import Actor, require_role
from annotation.exporting.analysis import PATIENT, READING, REPORT, ROWS, Layout, analysis_table, patients_of
from annotation.exporting.lines import lines_of
from annotation.exporting.selection import (
    Selection,
    count_selection,
    guard_blindness,
    metadata_names,
    selected,
    selected_chunks,
)
from annotation.models import Annotation, Report, Role, Study, TextVersion
from annotation.reading import suggestions
from annotation.reading.disclosure import Disclosure, Reports, Shows, disclose, querysets_of
from annotation.search.filters import audited, resolved
from annotation.writers import stata_and_spss, workbook
from annotation.writers.analysis import described
from annotation.writers.analysis_formats import ANALYSIS_FORMATS, CORPUS_FORMATS
from annotation.writers.flatten import flatten
from annotation.writers.formats import FORMATS
from annotation.writers.json_lines import encode_lines
from annotation.writers.shapes import Contents, Line

EXPORTERS = (Role.LEAD, Role.ANALYST)


def export(
    *,
    actor: Actor,
    study: Study,
    suffix: str,
    selection: Selection,
    contents: Contents,
    layout: Layout = Layout(),  # noqa: B008 - it is frozen
    unblind: bool = False,
) -> Download:
    require_role(actor, study, *((Role.LEAD,) if contents.source_ids else EXPORTERS))
    selection, contents = resolved(study, selection), checked_contents(study, contents)
    guard_blindness(actor, study, selection, unblind=unblind)
    reports, counted = selected(study, selection), count_selection(study, selection)
    layout, contents = _settled(layout, suffix, contents)
    _check_fit(study, suffix, reports, counted.reports, contents, layout)
    details = {"format": suffix, **audited(selection), **asdict(contents), **counted._asdict()}
    details |= asdict(layout) if layout.rows else {}
    disclosure = disclose(actor, study, "corpus.exported", reports, Shows.ANSWERS, unblind=unblind, **details)
    name = f"{study.slug}{f'-{layout.rows}s' if layout.rows else ''}.{suffix}"
    chunks = _written(disclosure, selection, suffix, contents, layout)
    return Download(name, CORPUS_FORMATS[suffix].content_type, chunks, counted)


def _settled(layout: Layout, suffix: str, contents: Contents) -> tuple[Layout, Contents]:
    """The layout has `rows` exactly if the table is the one for analysis, and the contents then suit them."""
    if suffix not in CORPUS_FORMATS:
        raise Invalid(f"The format must be one of: {', '.join(CORPUS_FORMATS)}.", "format")
    if layout == Layout() and suffix in FORMATS:
        return layout, contents
    rows = layout.rows or (READING if contents.answers else REPORT)
    if rows not in ROWS:
        raise Invalid(f"A row must be one of: {', '.join(ROWS)}.", "rows")
    if contents.answers and rows != READING:
        raise Invalid("Every reader's answers need a row for each reading.", "rows")
    if contents.metadata and rows == PATIENT:
        raise Invalid("Metadata belongs to reports. Leave it out of a row for each patient.", "metadata")
    contents = replace(contents, answers=rows == READING, text=contents.text and rows != PATIENT)
    return replace(layout, rows=rows), contents


def _check_fit(
    study: Study, suffix: str, reports: QuerySet[Report], rows: int, contents: Contents, layout: Layout
) -> None:
    by_pyreadstat = suffix in ANALYSIS_FORMATS and ANALYSIS_FORMATS[suffix].by_pyreadstat
    if suffix == "xlsx" or by_pyreadstat:
        if layout.rows == PATIENT:
            rows = patients_of(reports, study.pk).count()
        elif contents.answers:
            rows = Annotation.objects.filter(report__in=reports).count() + (0 if layout.rows else rows)
    if suffix in FORMATS:
        check_format(suffix, rows)
    if suffix == "xlsx" and contents.text:
        check_texts_fit_cells(reports)
    if by_pyreadstat and not (find_spec("pyreadstat") and find_spec("pandas")):
        raise Invalid(
            "Stata and SPSS files need the operator to run `pip install pyreadstat pandas`.",
            "format",
        )
    if by_pyreadstat and rows > stata_and_spss.MAX_ROWS:
        raise Invalid(
            f"A Stata or SPSS file may have {stata_and_spss.MAX_ROWS:,} rows, and this would have {rows:,}. "
            "Choose another format, or fewer reports.",
            "format",
        )


def _written(
    disclosure: Disclosure, selection: Selection, suffix: str, contents: Contents, layout: Layout
) -> Iterator[bytes]:
    if layout.rows:
        table = analysis_table(disclosure, selected(disclosure.study, selection), contents, layout.rows)
        if suffix in ANALYSIS_FORMATS:
            return ANALYSIS_FORMATS[suffix].write(table)
        return FORMATS[suffix].write(described(table, names=layout.names).flat())
    lines = _stream(disclosure, selection, contents)
    if suffix == "jsonl":
        return map(encode_lines, lines)
    return FORMATS[suffix].write(flatten(lines, disclosure.study.questions.values(), contents))


def _stream(disclosure: Disclosure, selection: Selection, contents: Contents) -> Iterator[list[Line]]:
    for chunk in selected_chunks(disclosure.study, selection):
        lines = lines_of(disclosure.study, chunk, contents)
        disclosure.extend(chunk)
        yield list(lines.values())


def checked_contents(study: Study, contents: Contents) -> Contents:
    if not contents.metadata:
        return contents
    known = metadata_names(study)
    by_folded_name = {name.casefold(): name for name in known}
    names = [name if name in known else by_folded_name.get(name.casefold(), "") for name in contents.metadata]
    if not all(names):
        raise Invalid(f"The metadata of this study is: {', '.join(known)}.", "metadata")
    return replace(contents, metadata=tuple(dict.fromkeys(names)))


def check_format(suffix: str, rows: int) -> None:
    if suffix not in FORMATS:
        raise Invalid(f"The format must be one of: {', '.join(FORMATS)}.", "format")
    if suffix == "parquet" and find_spec("pyarrow") is None:
        raise Invalid("Parquet needs pyarrow. The operator can add it with `pip install pyarrow`.", "format")
    if suffix == "xlsx" and rows > workbook.MAX_ROWS:
        raise Invalid(
            f"An Excel sheet holds {workbook.MAX_ROWS:,} rows, and this would have {rows:,}. "
            "Choose another format, or fewer reports.",
            "format",
        )


def check_texts_fit_cells(reports: Reports) -> None:
    texts = TextVersion.objects.filter(current=True).alias(length=Length("text"))
    too_long = texts.filter(length__gt=workbook.MAX_CELL_CHARACTERS)
    if count := sum(too_long.filter(report__in=part).count() for part in querysets_of(reports)):
        raise Invalid(
            f"An Excel cell holds {workbook.MAX_CELL_CHARACTERS:,} characters, and {count:,} of the texts "
            f"{'is' if count == 1 else 'are'} longer. Choose another format, or leave the text out.",
            "format",
        )


def view_report(*, actor: Actor, study: Study, report: Report, unblind: bool = False) -> dict[str, Any]:
    """One report's export line, with its state and suggestions. A hidden report's text is null."""
    require_role(actor, study, *EXPORTERS)
    line = lines_of(study, [report.pk], Contents(text=not report.hidden, text_answers=not report.hidden))[
        report.pk
    ]
    text = report.text_versions.values_list("pk", flat=True).get(number=line["text_version"])
    suggestion = None if report.hidden else suggestions.latest_for(text)
    # Asked last, so that it covers whatever was read above.
    disclose(actor, study, "report.viewed", report, Shows.SUGGESTIONS, unblind=unblind)
    return {
        **line,
        "text": line.get("text"),
        "state": report.state,
        "suggestions": suggestions.unpack(suggestion) if suggestion else None,
    }
