"""Files sent from a browser or a script: encrypted while they wait for a worker, and deleted once read."""

import io
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

import deid
from annotation import audit
from annotation.core.errors import Conflict, Invalid, UserError
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.core.sites import sites_meant
from annotation.formats.answer_columns import task_columns
from annotation.formats.detect import tables_in
from annotation.formats.errors import FormatError, MissingColumn, OpenQuestions, UnclearColumn
from annotation.formats.label_choices import LabelChoices
from annotation.formats.labels import open_labelled
from annotation.formats.layouts import Choices
from annotation.formats.preview import Column, Preview, columns_of, preview_of
from annotation.formats.reports import ReportFiles
from annotation.formats.sealed import SealedReader
from annotation.formats.sources import Source
from annotation.formats.understanding import Understanding
from annotation.importing.labels import read_labels
from annotation.importing.matching import study_facts, withdrawn_ids
from annotation.importing.predictions import check_model_name, read_outside_predictions
from annotation.importing.progress import AwaitsReview, ImportRun, locked, new_import
from annotation.importing.reports import read_reports
from annotation.jobs import kinds
from annotation.jobs import services as jobs
from annotation.jobs.running import JobRun
from annotation.models import Import, Role, Study, Upload
from annotation.models.imports import seal, unseal

FOLDER = "uploads"
KEPT_FOR = timedelta(days=1)


@dataclass(frozen=True, repr=False)
class SealedFile:
    """An upload as it was received: `stream` holds it encrypted, and `size` is that of the plain file."""

    name: str
    stream: IO[bytes]
    key: bytes
    size: int


def identifying_columns(given: Iterable[str]) -> dict[str, str]:
    """For `Choices.identifying`. Each is "COLUMN=TYPE", or a column of names."""
    columns = {}
    for each in given:
        column, _, kind = each.rpartition("=")
        if column and kind.upper() not in deid.TYPES:
            raise Invalid(
                f"An identifying column is COLUMN or COLUMN=TYPE, and the types are {', '.join(deid.TYPES)}.",
                "identifying",
            )
        columns[column or each] = kind.upper() if column else "NAME"
    return columns


def accept(
    *,
    actor: Actor,
    study: Study,
    kind: Import.Kind,
    files: Sequence[SealedFile],
    queue: bool = True,
    pool_near_duplicates: bool = False,
    review: bool = False,
    choices: Choices | LabelChoices | None = None,
    site: str = "",
    model_name: str = "",
    show: bool = False,
) -> Import:
    sizes = [(file.name, file.size) for file in files]
    import_ = new_import(
        actor, study, kind, sizes, site, queue=queue, pool_near_duplicates=pool_near_duplicates
    )
    import_.note_details(review=review)
    if isinstance(choices, LabelChoices):
        import_.note_details(label_choices=choices)
    else:
        import_.note_details(choices=replace(choices or Choices(), offer=review))
    sweep()
    if kind == Import.Kind.PREDICTIONS:
        import_.note_details(model=check_model_name(study, model_name), show=show)
    paths = [default_storage.save(f"{FOLDER}/{secrets.token_hex(16)}", File(file.stream)) for file in files]
    with transaction.atomic():
        _enqueue(actor, import_)
        Upload.objects.bulk_create(
            Upload(of=import_, path=path, size=file.size, sealed_key=seal([file.name, file.key.hex()]))
            for file, path in zip(files, paths, strict=True)
        )
        audit.record(actor, "import.uploaded", study, id=import_.pk, kind=kind, files=len(files))
    return import_


def _enqueue(actor: Actor, import_: Import) -> None:
    import_.state, import_.progressed_at = Import.State.RUNNING, timezone.now()
    import_.save()
    import_.job = jobs.enqueue(
        actor=actor,
        study=import_.study,
        title=f"Import of {import_.kind}",
        kind=kinds.IMPORT,
        arguments={"import": import_.pk},
    )
    import_.save(update_fields=["job"])


@contextmanager
def _open(import_: Import, path: str, name: str, key: bytes, size: int) -> Iterator[IO[bytes]]:
    with default_storage.open(path) as stream:
        import_.open_files.add(stream)
        yield io.BufferedReader(SealedReader(name, stream, key, size))


def sources_of(import_: Import) -> list[Source]:
    sources = []
    for upload in import_.uploads.order_by("pk"):
        name, key = unseal(upload.sealed_key)
        opener = partial(_open, import_, upload.path, name, bytes.fromhex(key), upload.size)
        sources.append(Source.named(name, opener, upload.size))
    if not sources:
        raise Conflict("The uploaded files are no longer on the server. Upload them again.")
    return sources


def _delete_files(import_: Import) -> None:
    paths = list(import_.uploads.values_list("path", flat=True))
    # With its key gone, a file that outlives a crash is only noise, and the next sweep removes it.
    import_.uploads.all().delete()
    # A reader that an error cut short still has its file open, and Windows cannot delete an open file.
    for file in list(import_.open_files):
        file.close()
    for path in paths:
        transaction.on_commit(partial(_delete_unless_open, path))


def _delete_unless_open(path: str) -> None:
    """Another process may be reading it. It is then left to the next sweep."""
    with suppress(PermissionError):
        default_storage.delete(path)


@contextmanager
def _questions_go_to_the_lead(import_: Import, understood: Understanding) -> Iterator[None]:
    try:
        yield
    except (MissingColumn, OpenQuestions, UnclearColumn) as error:
        questions = error.questions if isinstance(error, OpenQuestions) else (error,)
        import_.note_details(
            questions=[question.without_option() for question in questions], understood=understood
        )
        raise AwaitsReview from None


def _read(import_run: ImportRun) -> None:
    import_, details, sources = import_run.import_, import_run.import_.details, sources_of(import_run.import_)
    if import_.kind == Import.Kind.REPORTS:
        files = ReportFiles(sources, details.choices, study_facts(import_run.study))
        with files, _questions_go_to_the_lead(import_, files.understood):
            read_reports(import_run, files)
        return
    with _questions_go_to_the_lead(import_, Understanding()):
        if import_.kind == Import.Kind.LABELS:
            read_labels(import_run, sources[0], details.label_choices)
        else:
            read_outside_predictions(
                import_run, sources[0], details.model, details.show, details.label_choices
            )


def run(job_run: JobRun) -> dict[str, int]:
    import_ = job_run.study.imports.get(pk=job_run.arguments["import"])
    import_.study = job_run.study
    import_run = ImportRun(job_run.actor, import_, job_run.progress, job_run.publishing)
    try:
        if import_.state == Import.State.RUNNING:
            with import_run.running():
                _read(import_run)
    except AwaitsReview:
        with import_run.writing():
            import_.state = Import.State.MAPPING
            import_.note_details(choices=replace(import_.details.choices, offer=True))
    except Invalid:
        _delete_files(import_)
        # The cause names a file, so it stays with the import, encrypted.
        raise UserError("The files could not be imported. The import's page says why.") from None
    if import_.state == Import.State.DONE:
        _delete_files(import_)
    return import_.counts()


def _waiting(actor: Actor, study: Study, import_: Import, *states: Import.State) -> None:
    lock(study)
    require_role(actor, study, Role.LEAD)
    import_.refresh_from_db()
    if import_.present_state not in states or not import_.uploads.exists():
        raise Conflict("This upload is no longer waiting. Its page shows what became of it.")


@contextmanager
def _previewing(actor: Actor, study: Study, import_: Import) -> Iterator[None]:
    """Audit a preview as a view of originals, since it shows the first rows as they came."""
    require_role(actor, study, Role.LEAD)
    try:
        yield
    except FormatError as error:
        with locked(study):
            _delete_files(import_)
        ImportRun(actor, import_).end(Import.State.FAILED, str(error))
        raise Invalid(str(error)) from None
    audit.record(actor, "import.originals_previewed", study, id=import_.pk)


def preview_reports(*, actor: Actor, study: Study, import_: Import) -> Preview | None:
    """Preview an upload's table of reports, or return None if it has no table."""
    with (
        _previewing(actor, study, import_),
        ReportFiles(sources_of(import_), import_.details.choices, study_facts(study)) as files,
    ):
        return preview_of(files, partial(withdrawn_ids, study)) if files.tables else None


def preview_labels(*, actor: Actor, study: Study, import_: Import) -> list[Column]:
    """The columns of the first table that answers a task, or else of the first table."""
    facts, choices = study_facts(study, sites_meant(study, import_.site)), import_.details.label_choices
    with _previewing(actor, study, import_), ExitStack() as stack:
        tables = tables_in(
            next(open_labelled(sources_of(import_)[0], facts, choices, Understanding(), stack))
        )
        table = max(tables, key=lambda table: bool(task_columns(table, facts.tasks)))
        return columns_of(table, partial(withdrawn_ids, study))


@transaction.atomic
def choose_columns(
    *, actor: Actor, study: Study, import_: Import, choices: Choices | LabelChoices, review: bool = False
) -> None:
    """Import a waiting upload or, with `review`, check it again under other choices."""
    _waiting(actor, study, import_, Import.State.MAPPING)
    if isinstance(choices, Choices):
        import_.note_details(choices=choices)
    else:
        import_.note_details(label_choices=choices)
    import_.note_details(review=review, questions=[])
    _enqueue(actor, import_)
    audit.record(actor, "import.columns_chosen", study, id=import_.pk)


@transaction.atomic
def resume(*, actor: Actor, study: Study, import_: Import) -> None:
    _waiting(actor, study, import_, Import.State.INTERRUPTED)
    _enqueue(actor, import_)
    audit.record(actor, "import.resumed", study, id=import_.pk)


@transaction.atomic
def discard(*, actor: Actor, study: Study, import_: Import) -> None:
    """Delete a waiting upload. Whatever it had already stored stays, and can be undone."""
    _waiting(actor, study, import_, Import.State.MAPPING, Import.State.INTERRUPTED)
    audit.record(actor, "import.discarded", study, id=import_.pk)
    _give_up(import_)


def _give_up(import_: Import) -> None:
    _delete_files(import_)
    if not import_.read:
        import_.delete()


def sweep() -> None:
    """Delete uploads that have waited a day, and files that no import knows."""
    cutoff = timezone.now() - KEPT_FOR
    for import_ in Import.objects.filter(uploads__isnull=False, progressed_at__lt=cutoff).distinct():
        if import_.present_state != Import.State.RUNNING:
            _give_up(import_)
    if default_storage.exists(FOLDER):
        paths = {f"{FOLDER}/{name}" for name in default_storage.listdir(FOLDER)[1]}
        for path in paths - set(Upload.objects.values_list("path", flat=True)):
            if default_storage.get_modified_time(path) < cutoff:
                _delete_unless_open(path)
