"""Importing readings, final labels and an outside model's predictions from a file."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import islice

from annotation.chunks import chunked
from annotation.formats.answers import Answers, TaskLabels
from annotation.formats.errors import FormatError
from annotation.formats.labels import LabelFile
from annotation.formats.predictions import Prediction, read_predictions
from annotation.formats.record import Skipped
from annotation.models import Report, Study, Suggestion, SuggestionSource, TextVersion
from annotation.models.imports import Import
from annotation.permissions import Actor
from annotation.refusals import Conflict, Invalid
from annotation.services import accounts, audit, suggestions
from annotation.services.import_ledger import File, Ledger, Progress, names_and_sizes, new_import, no_progress
from annotation.services.outside_labels import OutsideLabels, record_labels
from annotation.services.reports import report_lookup

CHUNK_ROWS = 400
UNKNOWN_REPORT = "the study has no report with its id"


def import_labels(
    *, actor: Actor, study: Study, file: File, id_column: str = "", progress: Progress = no_progress
) -> Ledger:
    ledger = Ledger(actor, new_import(actor, study, Import.Kind.LABELS, names_and_sizes([file])), progress)
    with ledger.running():
        read_labels(ledger, file, id_column)
    return ledger


def import_predictions(
    *,
    actor: Actor,
    study: Study,
    file: File,
    name: str,
    show: bool = False,
    id_column: str = "",
    progress: Progress = no_progress,
) -> Ledger:
    """`name` names the outside model. With `show`, readers see its suggestions in place of our model's."""
    ledger = Ledger(
        actor, new_import(actor, study, Import.Kind.PREDICTIONS, names_and_sizes([file])), progress
    )
    with ledger.running():
        read_outside_predictions(ledger, file, name, show, id_column)
    return ledger


def _tasks(study: Study) -> list[TaskLabels]:
    return [TaskLabels(task.key, task.title, task.names) for task in study.scheme.values()]


def _report_ids(study: Study, given: Collection[str]) -> dict[str, int]:
    """By source id or, failing that, by public id."""
    lookups = {report_lookup(study, name): name for name in given}
    found = {
        lookups[key]: pk for key, pk in study.reports.filter(lookup__in=lookups).values_list("lookup", "pk")
    }
    if others := [name for name in given if name not in found]:
        # Asked with the study, SQLite would walk all of the study's reports.
        rows = Report.objects.filter(public_id__in=others).values_list("public_id", "pk", "study")
        found |= {public_id: pk for public_id, pk, study_id in rows if study_id == study.pk}
    return found


def _require_a_match(study: Study, name: str, rows: Iterable[Answers | Prediction | Skipped]) -> None:
    seen = False
    for chunk in chunked(row.report for row in rows if not isinstance(row, Skipped)):
        if _report_ids(study, chunk):
            return
        seen = True
    if seen:
        cause = (
            "none of its ids is a report's in this study. Import the reports first, and check that the ids "
            "have kept their leading zeros"
        )
        raise FormatError(name, cause)


def user_name(annotator: str) -> str:
    """An account name for whatever a file calls a reader: "Dr Lee" becomes "Dr-Lee"."""
    name = re.sub(r"[^\w.@+-]+", "-", annotator).strip("-")[:150]
    return name if name and name.lower() != "final" else f"reader-{annotator.encode().hex()[:40]}"


def _without_repeats(rows: Iterable[Answers | Skipped], ledger: Ledger) -> Iterator[list[Answers | Skipped]]:
    """Chunks in which nobody answers for a report twice, as REDCap's rows for several events may."""
    chunk: list[Answers | Skipped] = []
    seen: set[tuple[str, str]] = set()
    size = ledger.chunk_size(CHUNK_ROWS)
    for row in rows:
        pair = (row.report, user_name(row.annotator).lower()) if isinstance(row, Answers) else None
        if pair in seen or len(chunk) >= size:
            yield chunk
            chunk, seen, size = [], set(), ledger.chunk_size(CHUNK_ROWS)
        chunk.append(row)
        if pair:
            seen.add(pair)
    if chunk:
        yield chunk


def read_labels(ledger: Ledger, file: File, id_column: str) -> None:
    actor, study = ledger.actor, ledger.study
    users: dict[str, int | None] = {"": None}
    with ExitStack() as stack:
        rows = LabelFile(file, _tasks(study), stack, id_column)
        total = rows.check()
        _require_a_match(study, file.name, rows)
        ledger.begin(total, notes=rows.notes[:20])
        for chunk in _without_repeats(islice(rows, ledger.import_.read, None), ledger):
            with ledger.writing():
                report_ids = _report_ids(study, {row.report for row in chunk if isinstance(row, Answers)})
                entries: dict[tuple[int, int | None], OutsideLabels] = {}
                skipped = []
                for row in chunk:
                    if isinstance(row, Skipped) or row.report not in report_ids:
                        skipped.append(
                            row if isinstance(row, Skipped) else Skipped(row.file, row.row, UNKNOWN_REPORT)
                        )
                        continue
                    if row.annotator not in users:
                        users[row.annotator] = accounts.ensure_user(
                            actor=actor, name=user_name(row.annotator)
                        ).pk
                    report_id, user_id = report_ids[row.report], users[row.annotator]
                    entry = OutsideLabels(report_id, row.codes, user_id, row.assisted, row.seconds)
                    if entries.setdefault((report_id, user_id), entry) is not entry:
                        skipped.append(
                            Skipped(row.file, row.row, "an earlier row names the same report by its other id")
                        )
                ledger.enter(record_labels(actor=actor, study=study, entries=list(entries.values())), skipped)


def check_model_name(study: Study, name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise Invalid("Name the outside model, in 100 characters at most.", "name")
    if re.fullmatch(r"v?\d+", name) or study.suggestion_sources.filter(name=name, outside=False).exists():
        raise Conflict("That name is kept for the study's own models. Choose another.")
    return name


def _suggested(study: Study, row: Prediction) -> dict[str, dict[str, object]]:
    # A model that gives only a label is taken at its word.
    return {
        key: {
            "label": label,
            "probabilities": row.probabilities.get(key)
            or {code: float(code == label) for code in study.scheme[key].names},
        }
        for key, label in row.labels.items()
    }


def _store_predictions(
    ledger: Ledger, source: SuggestionSource, chunk: Sequence[Prediction | Skipped]
) -> None:
    study = ledger.study
    report_ids = _report_ids(study, {row.report for row in chunk if isinstance(row, Prediction)})
    current = TextVersion.objects.filter(report__in=report_ids.values(), current=True)
    texts = dict(current.values_list("report", "pk"))
    stored = Suggestion.objects.filter(source=source, text_version__in=texts.values())
    labels: dict[int, Mapping[str, str]] = dict(stored.values_list("text_version", "labels"))
    new, statuses, skipped = {}, [], []
    for row in chunk:
        if isinstance(row, Skipped):
            skipped.append(row)
        elif row.report not in report_ids:
            skipped.append(Skipped(row.file, row.row, UNKNOWN_REPORT))
        elif (text := texts[report_ids[row.report]]) not in labels:
            new[text], labels[text] = _suggested(study, row), row.labels
            statuses.append("created")
        elif labels[text] == row.labels:
            statuses.append("unchanged")
        else:
            reason = "this model has already answered otherwise; import a new run under a new name"
            skipped.append(Skipped(row.file, row.row, reason))
    suggestions.store(source, new)
    ledger.enter(statuses, skipped)


def read_outside_predictions(ledger: Ledger, file: File, name: str, show: bool, id_column: str) -> None:
    study, tasks = ledger.study, _tasks(ledger.study)
    name = check_model_name(study, name)
    total = sum(1 for _ in read_predictions(file, tasks, id_column))
    _require_a_match(study, file.name, read_predictions(file, tasks, id_column))
    ledger.begin(total, model=name)
    rows = islice(read_predictions(file, tasks, id_column), ledger.import_.read, None)
    for chunk in chunked(rows, ledger.chunk_size(CHUNK_ROWS)):
        with ledger.writing():
            source, _ = study.suggestion_sources.get_or_create(name=name, outside=True)
            _store_predictions(ledger, source, chunk)
    if show and ledger.import_.read > ledger.import_.skipped:
        with ledger.writing():
            source = study.suggestion_sources.get(name=name)
            suggestions.activate(source)
            audit.record(ledger.actor, "outside_model.shown", study, source=source.pk)
