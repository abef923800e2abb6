"""Undoing an import of reports, which erases what it stored. It is refused once any of that has been read."""

from itertools import chain

from django.db import transaction
from django.db.models import F, Q

from annotation import audit
from annotation.core import hooks
from annotation.core.errors import Conflict
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.exporting.releases import withdraw_releases_holding
from annotation.importing.progress import ImportRun
from annotation.jobs import kinds
from annotation.jobs import services as jobs
from annotation.jobs.running import JobRun
from annotation.models import (
    Adjudication,
    Annotation,
    Assignment,
    Import,
    ImportedChunk,
    Original,
    Patient,
    Release,
    Report,
    Revision,
    Role,
    Round,
    Study,
    TextVersion,
)

_SETTLED = (Import.State.DONE, Import.State.FAILED, Import.State.INTERRUPTED)


def may_undo(import_: Import) -> bool:
    changed = import_.created + import_.updated > 0
    return import_.kind == Import.Kind.REPORTS and changed and import_.present_state in _SETTLED


def _require_untouched(chunk: ImportedChunk) -> None:
    created, corrected = chunk.created_reports, chunk.corrected_texts
    if (
        Annotation.objects.filter(report__in=created).exists()
        or Adjudication.objects.filter(report__in=created).exists()
        or Revision.objects.filter(text_version__in=corrected).exists()
    ):
        raise Conflict(
            "Some of this import's reports have been read or labelled, so it cannot be undone. "
            "Exclude the reports that do not belong."
        )
    if Assignment.objects.filter(round__text_version__in=corrected, state=Assignment.State.LEASED).exists():
        raise Conflict("Somebody is reading a text that this import corrected, so it cannot be undone.")
    texts = TextVersion.objects.all()
    later = Q(report__in=created, cause=TextVersion.Cause.CORRECTION) | Q(pk__in=corrected, current=False)
    if newest := set(
        texts.filter(report__in=texts.filter(later).values("report"), current=True).values_list(
            "pk", flat=True
        )
    ):
        own = chain.from_iterable(chunk.of.chunks.values_list("corrected_texts", flat=True))
        if not newest.issubset(own):
            raise Conflict("Some of this import's reports have changed since. Undo the later import first.")
    if texts.filter(report__in=texts.filter(pk__in=corrected).values("report"), text="").exists():
        raise Conflict("A text that this import corrected was erased for a leak, so it cannot be put back.")


@transaction.atomic
def undo(*, actor: Actor, study: Study, import_: Import) -> None:
    lock(study)
    require_role(actor, study, Role.LEAD)
    import_.refresh_from_db()
    if not may_undo(import_):
        raise Conflict("Only a finished import that stored reports can be undone.")
    for chunk in import_.chunks.defer("sealed_skipped").iterator(50):
        _require_untouched(chunk)
    import_.job = jobs.enqueue(
        actor=actor,
        study=study,
        title="Undoing an import",
        kind=kinds.UNDO_IMPORT,
        arguments={"import": import_.pk},
    )
    import_.state = Import.State.UNDOING
    import_.save()
    import_.uploads.all().delete()
    audit.record(actor, "import.undo_asked", study, id=import_.pk)


def _take_back(actor: Actor, study: Study, chunk: ImportedChunk) -> None:
    erased = TextVersion.objects.filter(Q(report__in=chunk.created_reports) | Q(pk__in=chunk.corrected_texts))
    report_ids = dict(erased.values_list("pk", "report"))
    hooks.listener.import_undone(study, list(report_ids))
    withdraw_releases_holding(
        actor=actor, study=study, report_ids=report_ids.values(), reason=Release.Reason.ERASED
    )
    restored = []
    for text in TextVersion.objects.filter(pk__in=chunk.corrected_texts).order_by("-pk"):
        before = TextVersion.objects.get(report=text.report_id, number=text.number - 1)
        Round.objects.filter(text_version=text).update(text_version=before)
        Assignment.objects.filter(text_version=text).update(text_version=None)
        Original.objects.filter(pk=text.original_id).delete()
        TextVersion.objects.filter(pk=before.pk).update(current=True)
        restored.append(before.pk)
    if restored:
        hooks.listener.texts_arrived(study, restored)
    reports = Report.objects.filter(pk__in=chunk.created_reports)
    patients = list(reports.values_list("patient", flat=True))
    # Those that their patients had withdrawn stay listed, so that the study report does not count them twice.
    withdrawn = sorted(set(chunk.created_reports) - set(reports.values_list("pk", flat=True)))
    reports.delete()
    Patient.objects.filter(pk__in=patients, reports=None, withdrawn_at=None).delete()
    Study.objects.filter(pk=study.pk).update(revision=F("revision") + 1)
    ImportedChunk.objects.filter(pk=chunk.pk).update(created_reports=withdrawn, corrected_texts=[])


def run(job_run: JobRun) -> None:
    study = job_run.study
    import_ = study.imports.get(pk=job_run.arguments["import"])
    chunk_ids = list(import_.chunks.order_by("-pk").values_list("pk", flat=True))
    for done, pk in enumerate(chunk_ids):
        job_run.progress(done, len(chunk_ids), "Erasing the reports")
        with job_run.publishing():
            chunk = import_.chunks.get(pk=pk)
            # A reader may have got to one since the undo was asked for.
            _require_untouched(chunk)
            _take_back(job_run.actor, study, chunk)
    with job_run.publishing():
        if (batch := import_.batch) and not batch.items.exists():
            batch.delete()
        import_.batch = None
        ImportRun(job_run.actor, import_).end(Import.State.UNDONE)
