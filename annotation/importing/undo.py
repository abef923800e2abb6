"""Undoing an import of reports, which erases what it stored. It is refused once any of that has been read."""

from collections.abc import Collection, Sequence
from itertools import chain

from django.db import transaction
from django.db.models import Min, Q

from annotation import audit
from annotation.core import hooks, text_index
from annotation.core.erasing import erase
from annotation.core.errors import Conflict
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.deid_review.text_drafts import Draft, TextOrigin
from annotation.deid_review.text_versions import publish_or_hide, redraft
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
    MetadataChange,
    Original,
    Patient,
    Release,
    Report,
    Revision,
    Role,
    Round,
    SpanEdits,
    Study,
    TextVersion,
)
from annotation.reading.finals import settle
from annotation.studies.queries import text_settings

_SETTLED = (Import.State.DONE, Import.State.FAILED, Import.State.INTERRUPTED)
_READ = (
    "Some of this import's reports have been read or labelled, so it cannot be undone. "
    "Exclude the reports that do not belong."
)
_HELD = "Somebody is reading a text that this import corrected, so it cannot be undone."
_CHANGED = "Some of this import's reports have changed since. Undo the later import first."
_ERASED = "A text that this import corrected was erased for a leak, so it cannot be put back."


def may_undo(import_: Import) -> bool:
    changed = import_.created + import_.updated > 0
    return import_.kind == Import.Kind.REPORTS and changed and import_.present_state in _SETTLED


def _corrections(chunk: ImportedChunk) -> dict[int, int]:
    """The originals that a chunk's corrections added, each with its report.

    A mend or a change of sections makes a new text version, but from the same original.
    """
    return dict(TextVersion.objects.filter(pk__in=chunk.corrected_texts).values_list("original", "report"))


def _earlier_texts(chunk: ImportedChunk) -> list[TextVersion]:
    """For each report that a chunk corrected, the last text version from before."""
    corrections = TextVersion.objects.filter(pk__in=chunk.corrected_texts)
    first = dict(
        corrections.exclude(report__in=chunk.created_reports).values_list("report").annotate(Min("number"))
    )
    texts = TextVersion.objects.filter(report__in=first).select_related(
        "report__patient", "original__span_edits"
    )
    return [text for text in texts if text.number == first[text.report_id] - 1]


def _can_remake(erased: TextVersion) -> bool:
    """Whether an erased text can be remade from its original without undoing a removal made by hand."""
    by_hand = (
        erased.report.leaks.exists() or SpanEdits.objects.filter(original__report=erased.report).exists()
    )
    return erased.original.sealed is not None and not by_hand


def _obstacles(chunk: ImportedChunk) -> dict[int, str]:
    """The reports of a chunk that cannot be taken back, each with the reason."""
    created, corrections = chunk.created_reports, _corrections(chunk)
    first = {report: original for original, report in sorted(corrections.items(), reverse=True)}
    obstacles = {
        text.report_id: _ERASED for text in _earlier_texts(chunk) if not (text.text or _can_remake(text))
    }
    others = TextVersion.objects.filter(report__in=[*created, *first], cause=TextVersion.Cause.CORRECTION)
    later = {
        pk: report
        for pk, report, original in others.values_list("pk", "report", "original")
        if original > first.get(report, 0) and original not in corrections
    }
    if later:
        own = set(chain.from_iterable(chunk.of.chunks.values_list("corrected_texts", flat=True)))
        obstacles |= {report: _CHANGED for pk, report in later.items() if pk not in own}
    held = Assignment.objects.filter(
        round__text_version__original__in=corrections, state=Assignment.State.LEASED
    )
    obstacles |= dict.fromkeys(held.values_list("round__report", flat=True), _HELD)
    for read in (
        Annotation.objects.filter(report__in=created).values_list("report", flat=True),
        Adjudication.objects.filter(report__in=created).values_list("report", flat=True),
        Revision.objects.filter(text_version__original__in=corrections).values_list(
            "annotation__report", flat=True
        ),
    ):
        obstacles |= dict.fromkeys(read, _READ)
    return obstacles


@transaction.atomic
def undo(*, actor: Actor, study: Study, import_: Import) -> None:
    lock(study)
    require_role(actor, study, Role.LEAD)
    import_.refresh_from_db()
    if not may_undo(import_):
        raise Conflict("Only a finished import that stored reports can be undone.")
    for chunk in import_.chunks.defer("sealed_skipped").iterator(50):
        # An undo that stopped part of the way must be able to end.
        if import_.state != Import.State.UNDOING and (obstacles := _obstacles(chunk)):
            raise Conflict(next(iter(obstacles.values())))
        # From this moment nobody can take or answer one of its reports.
        seats = Assignment.objects.filter(
            round__report__in=chunk.created_reports, state__in=Assignment.PENDING
        )
        seats.update(state=Assignment.State.CLOSED)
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


def _restore_texts(
    actor: Actor, study: Study, originals: Collection[int], drafts: dict[TextOrigin, Draft | None]
) -> None:
    """Erase the corrections' originals, and serve the texts from before them under today's settings."""
    for origin in drafts:
        corrected = {"text_version__report": origin.report, "text_version__original__in": originals}
        Round.objects.filter(**corrected).update(text_version=origin.version)
    Assignment.objects.filter(text_version__original__in=originals).update(text_version=None)
    Original.objects.filter(pk__in=originals).delete()
    if restored := [origin.version.pk for origin in drafts]:
        TextVersion.objects.filter(pk__in=restored).update(current=True)
        hooks.listener.texts_arrived(study, restored)
        is_mend = any(draft and draft.leaked for draft in drafts.values())
        cause = TextVersion.Cause.MEND if is_mend else TextVersion.Cause.SECTIONS
        publish_or_hide(actor, study, list(drafts), list(drafts.values()), cause)


def _restore_metadata(changes: Sequence[MetadataChange]) -> None:
    """Put back the metadata from before an import, keeping whatever a later import changed."""
    for change in changes:
        report, before, after = Report.objects.get(pk=change.report_id), change.before, change.after
        if report.year == after["year"]:
            report.year = before["year"]
        # A change that an earlier version recorded has no day.
        if "day" in after and (report.day, report.minute) == (after["day"], after["minute"]):
            report.day, report.minute = before["day"], before["minute"]
        added = set(after["icd_codes"]) - set(before["icd_codes"])
        report.icd_codes = [code for code in report.icd_codes if code not in added]
        for key, value in after["metadata"].items():
            if report.metadata.get(key) == value:
                del report.metadata[key]
        report.metadata = before["metadata"] | report.metadata
        report.save(update_fields=["year", "day", "minute", "icd_codes", "metadata"])


def _take_back(
    actor: Actor, study: Study, chunk: ImportedChunk, drafts: dict[TextOrigin, Draft | None]
) -> set[int]:
    """Undo one chunk, and return the reports that stay because they have been labelled or changed since."""
    kept = set(_obstacles(chunk))
    created = [pk for pk in chunk.created_reports if pk not in kept]
    originals = [original for original, report in _corrections(chunk).items() if report not in kept]
    erased = TextVersion.objects.filter(Q(report__in=created) | Q(original__in=originals))
    report_ids = dict(erased.values_list("pk", "report"))
    hooks.listener.import_undone(study, list(report_ids))
    withdraw_releases_holding(
        actor=actor, study=study, report_ids=report_ids.values(), reason=Release.Reason.ERASED
    )
    reports = Report.objects.filter(pk__in=created)
    patients = list(reports.values_list("patient", flat=True))
    # Those that their patients had withdrawn stay listed, so that the study report does not count them twice.
    withdrawn = sorted(set(created) - set(reports.values_list("pk", flat=True)))
    erase(Report, created)
    Patient.objects.filter(pk__in=patients, reports=None, withdrawn_at=None).delete()
    restored = set(report_ids.values()).difference(created)
    _restore_texts(
        actor, study, originals, {o: draft for o, draft in drafts.items() if o.report.pk in restored}
    )
    _restore_metadata(list(chunk.metadata_changes.exclude(report__in=kept).order_by("-pk")))
    chunk.metadata_changes.all().delete()
    settle(study, kept, revised=False)
    ImportedChunk.objects.filter(pk=chunk.pk).update(created_reports=withdrawn, corrected_texts=[])
    return kept


def run(job_run: JobRun) -> None:
    study = job_run.study
    import_ = study.imports.get(pk=job_run.arguments["import"])
    chunk_ids = list(import_.chunks.order_by("-pk").values_list("pk", flat=True))
    kept: set[int] = set()
    for done, pk in enumerate(chunk_ids):
        job_run.progress(done, len(chunk_ids), "Erasing the reports")
        chunk, settings = import_.chunks.get(pk=pk), text_settings(study)
        # The sections, or the names to remove, may have changed since these texts were last served.
        drafts = {origin: redraft(origin, settings) for origin in map(TextOrigin, _earlier_texts(chunk))}
        with job_run.publishing():
            chunk.refresh_from_db()
            kept |= _take_back(job_run.actor, study, chunk, drafts)
    text_index.forget_all_erased()
    with job_run.publishing():
        if (batch := import_.batch) and not batch.items.exists():
            batch.delete()
        import_.batch = None
        import_.note_details(kept_by_undo=len(kept))
        ImportRun(job_run.actor, import_).end(Import.State.UNDONE)
