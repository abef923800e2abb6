"""Importing readings and final labels from a file."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice

from annotation.accounts import services as accounts
from annotation.core.permissions import Actor
from annotation.core.sites import sites_meant
from annotation.formats.answers import Answers
from annotation.formats.label_choices import LabelChoices
from annotation.formats.labels import LabelFile
from annotation.formats.record import Skipped
from annotation.importing.matching import (
    CHUNK_ROWS,
    UNKNOWN_REPORT,
    report_ids_by_name,
    require_right_sites,
    study_facts,
)
from annotation.importing.misplaced import StoredParents
from annotation.importing.outside_labels import OutsideLabels, record_labels
from annotation.importing.progress import (
    File,
    ImportRun,
    OnProgress,
    names_and_sizes,
    new_import,
    no_progress,
)
from annotation.models import Import, Study
from annotation.questions.conditions import Refused, values_of


def import_labels(
    *,
    actor: Actor,
    study: Study,
    file: File,
    choices: LabelChoices | None = None,
    site: str = "",
    progress: OnProgress = no_progress,
) -> ImportRun:
    import_run = ImportRun(
        actor, new_import(actor, study, Import.Kind.LABELS, names_and_sizes([file]), site), progress
    )
    with import_run.running():
        read_labels(import_run, file, choices or LabelChoices())
    return import_run


def user_name(annotator: str) -> str:
    """An account name for whatever a file calls a reader: "Dr Lee" becomes "Dr-Lee"."""
    name = re.sub(r"[^\w.@+-]+", "-", annotator).strip("-")[:150]
    return name if name and name.lower() != "final" else f"reader-{annotator.encode().hex()[:40]}"


def _without_repeats(
    rows: Iterable[Answers | Skipped], import_run: ImportRun
) -> Iterator[list[Answers | Skipped]]:
    """Chunks in which nobody answers for a report twice, as REDCap's rows for several events may."""
    chunk: list[Answers | Skipped] = []
    seen: set[tuple[str, str]] = set()
    size = import_run.chunk_size(CHUNK_ROWS)
    for row in rows:
        pair = (row.report, user_name(row.annotator).lower()) if isinstance(row, Answers) else None
        if pair in seen or len(chunk) >= size:
            yield chunk
            chunk, seen, size = [], set(), import_run.chunk_size(CHUNK_ROWS)
        chunk.append(row)
        if pair:
            seen.add(pair)
    if chunk:
        yield chunk


def read_labels(import_run: ImportRun, file: File, choices: LabelChoices) -> None:
    actor, study = import_run.actor, import_run.study
    sites = sites_meant(study, import_run.import_.site)
    users: dict[str, int | None] = {"": None}
    with ExitStack() as stack:
        rows = LabelFile(file, study_facts(study, sites), stack, choices)
        total = rows.check()
        require_right_sites(study, sites, rows)
        import_run.begin(total, rows.understood)
        for chunk in _without_repeats(islice(rows, import_run.import_.read, None), import_run):
            with import_run.writing():
                report_ids = report_ids_by_name(
                    study, {row.report for row in chunk if isinstance(row, Answers)}, sites
                )
                entries: dict[tuple[int, int | None], OutsideLabels] = {}
                skipped, parents = [], StoredParents(study, report_ids.values())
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
                    given = values_of(study.questions, row.codes)
                    try:
                        answers = parents.applying(report_id, user_id, given)
                    except Refused as refusal:
                        skipped.append(Skipped(row.file, row.row, str(refusal)))
                        continue
                    entry = OutsideLabels(report_id, answers, user_id, row.assisted, row.seconds)
                    if entries.setdefault((report_id, user_id), entry) is not entry:
                        skipped.append(
                            Skipped(row.file, row.row, "an earlier row names the same report by its other id")
                        )
                import_run.record(
                    record_labels(actor=actor, study=study, entries=list(entries.values())), skipped
                )
