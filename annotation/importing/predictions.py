"""Importing an outside model's predictions from a file, as its suggestions."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import islice

from annotation import audit
from annotation.core.chunks import chunked
from annotation.core.errors import Conflict, Invalid
from annotation.core.permissions import Actor
from annotation.core.sites import sites_meant
from annotation.formats.label_choices import LabelChoices
from annotation.formats.predictions import Prediction, PredictionFile
from annotation.formats.record import Skipped
from annotation.importing.matching import (
    CHUNK_ROWS,
    UNKNOWN_REPORT,
    report_ids_by_name,
    require_right_sites,
    study_facts,
)
from annotation.importing.progress import (
    File,
    ImportRun,
    OnProgress,
    names_and_sizes,
    new_import,
    no_progress,
)
from annotation.importing.quotations import QuotationPlacer
from annotation.models import Import, Study, Suggestion, SuggestionSource, TextVersion
from annotation.questions import Values
from annotation.questions.conditions import values_of
from annotation.reading import suggestions


def import_predictions(
    *,
    actor: Actor,
    study: Study,
    file: File,
    name: str,
    show: bool = False,
    choices: LabelChoices | None = None,
    site: str = "",
    progress: OnProgress = no_progress,
) -> ImportRun:
    """`name` names the outside model. With `show`, readers see its suggestions in place of our model's."""
    import_run = ImportRun(
        actor, new_import(actor, study, Import.Kind.PREDICTIONS, names_and_sizes([file]), site), progress
    )
    with import_run.running():
        read_outside_predictions(import_run, file, name, show, choices or LabelChoices())
    return import_run


def check_model_name(study: Study, name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise Invalid("Name the outside model, in 100 characters at most.", "name")
    own = study.suggestion_sources.exclude(outside=True, prompted=False)
    if re.fullmatch(r"(v|outside-)?\d+", name) or own.filter(name=name).exists():
        raise Conflict("That name is kept for the study's own models. Choose another.")
    return name


def _suggested(study: Study, row: Prediction, placer: QuotationPlacer | None) -> dict[str, dict[str, object]]:
    # A model that gives only a label is taken at its word.
    return {
        key: {
            "label": question.decode(label),
            "probabilities": row.probabilities.get(key)
            or {code: float(code in question.codes(label)) for code in question.names},
            **(placer.placed(row.quotations[key]) if placer and key in row.quotations else {}),
        }
        for key, label in row.labels.items()
        for question in [study.scheme[key].question]
    }


def _store_predictions(
    import_run: ImportRun, source: SuggestionSource, chunk: Sequence[Prediction | Skipped], sites: list[str]
) -> None:
    study = import_run.study
    report_ids = report_ids_by_name(
        study, {row.report for row in chunk if isinstance(row, Prediction)}, sites
    )
    current = TextVersion.objects.filter(report__in=report_ids.values(), current=True)
    texts = dict(current.values_list("report", "pk"))
    stored = Suggestion.objects.filter(source=source, text_version__in=texts.values())
    labels: dict[int, Values] = dict(stored.values_list("text_version", "labels"))
    quoted = any(isinstance(row, Prediction) and row.quotations for row in chunk)
    versions = current.select_related("report__patient", "original").in_bulk() if quoted else {}
    new, statuses, skipped = {}, [], []
    for row in chunk:
        if isinstance(row, Skipped):
            skipped.append(row)
        elif row.report not in report_ids:
            skipped.append(Skipped(row.file, row.row, UNKNOWN_REPORT))
        elif (text := texts[report_ids[row.report]]) not in labels:
            placer = QuotationPlacer(versions[text], row) if row.quotations else None
            new[text], labels[text] = _suggested(study, row, placer), values_of(study.questions, row.labels)
            statuses.append("created")
        elif labels[text] == values_of(study.questions, row.labels):
            statuses.append("unchanged")
        else:
            reason = "this model has already answered otherwise; import a new run under a new name"
            skipped.append(Skipped(row.file, row.row, reason))
    suggestions.store(source, new)
    import_run.record(statuses, skipped)


def read_outside_predictions(
    import_run: ImportRun, file: File, name: str, show: bool, choices: LabelChoices
) -> None:
    study = import_run.study
    name, sites = check_model_name(study, name), sites_meant(study, import_run.import_.site)
    with ExitStack() as stack:
        rows = PredictionFile(file, study_facts(study, sites), stack, choices)
        import_run.import_.note_details(model=name)
        total = rows.check()
        require_right_sites(study, sites, rows)
        import_run.begin(total, rows.understood)
        for chunk in chunked(islice(rows, import_run.import_.read, None), import_run.chunk_size(CHUNK_ROWS)):
            with import_run.writing():
                source, _ = study.suggestion_sources.get_or_create(name=name, outside=True)
                _store_predictions(import_run, source, chunk, sites)
    if show and import_run.import_.read > import_run.import_.skipped:
        with import_run.writing():
            source = study.suggestion_sources.get(name=name)
            suggestions.activate(source)
            audit.record(import_run.actor, "outside_model.shown", study, source=source.pk)
