"""Giving reports a new text version: one at a time after a mend, or a whole study's after a change."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import astuple
from typing import Any

from django.db import transaction

from annotation import audit
from annotation.core import hooks, keys, text_index
from annotation.core.errors import Conflict, UserError
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import Actor, require_role
from annotation.deid_review import leaks
from annotation.deid_review.text_drafts import Draft, TextOrigin, current_texts
from annotation.deid_review.text_moves import move_onto, scrub_typed
from annotation.exporting.releases import withdraw_releases_holding
from annotation.jobs import kinds
from annotation.jobs import services as jobs
from annotation.jobs.running import JobRun
from annotation.models import Job, Release, Report, Role, SpanEdits, Study, TextVersion
from annotation.studies.queries import text_settings
from annotation.text.preparation import TextSettings, prepare_text
from annotation.text.span_edits import as_rows

Cause = TextVersion.Cause
_TITLES = {Cause.MEND: "De-identify again", Cause.SECTIONS: "Cut the sections again"}
_CHUNK = 50
_COUNTS = ("read", "changed", "purged", "failed")


@needs_lock
def publish(
    actor: Actor, study: Study, drafts: Sequence[Draft], cause: str, *, reported: Collection[int] = ()
) -> set[int]:
    """Serve the drafts, and blank every version that holds what they newly remove, or is `reported`.

    It gives the patients whose notes and typed answers it scrubbed. The caller writes the audit event, and
    has the text index forget what was blanked.
    """
    for draft in drafts:
        _keep_edits(draft)
        # A report that is all one section keeps its text, but no longer lacks that section.
        if not draft.changes_text and draft.prepared.sections != draft.source.version.sections:
            TextVersion.objects.filter(pk=draft.source.version.pk).update(sections=draft.prepared.sections)
    # A text that needs no change may have older versions that do.
    drafts = [draft for draft in drafts if draft.changes_text or reported or draft.source.version.number > 1]
    if not drafts:
        return set()
    earlier = defaultdict(list)
    for version in TextVersion.objects.filter(report__in=[draft.source.report for draft in drafts]):
        earlier[version.report_id].append(version)

    arrived: list[int] = []
    mended: list[int] = []
    scrubbed: set[int] = set()
    for draft in drafts:
        new, versions = draft.source.version, earlier[draft.source.report.pk]
        if draft.changes_text:
            new = _add_version(draft, max(version.number for version in versions) + 1, cause)
            arrived.append(new.pk)
        # The source is blank where an undo goes back to a text that had been erased.
        others = [old for old in versions if old.pk != new.pk and (old.text or old == draft.source.version)]
        leaking = [old for old in others if old.pk in reported or draft.leaks_in(old.text)]
        if not (draft.changes_text or leaking):
            continue
        # A reading of the text as it was before a correction stays with that text, unless it leaks.
        move_onto(new, draft, [old for old in others if old in leaking or old.original_id == new.original_id])
        if leaking:
            TextVersion.objects.filter(pk__in=[old.pk for old in leaking]).update(text="")
            # Readers may have had this text beside the patient's later reports, and quoted it there.
            theirs = Report.objects.filter(patient=draft.source.report.patient_id)
            mended += scrub_typed(study, theirs, draft.settings.options.always, draft.leaked_words)
            mended.append(new.report_id)
            scrubbed.add(draft.source.report.patient_id)
    if arrived or mended:
        study.revision += 1
        study.save(update_fields=["revision"])
    if arrived:
        hooks.listener.texts_arrived(study, arrived)
    if mended:
        withdraw_releases_holding(actor=actor, study=study, report_ids=mended, reason=Release.Reason.LEAK)
    return scrubbed


@needs_lock
def publish_or_hide(
    actor: Actor,
    study: Study,
    sources: Sequence[TextOrigin],
    drafts: Sequence[Draft | None],
    cause: str,
    *,
    reported: Collection[int] = (),
) -> set[int]:
    """Publish each source's draft. Where the de-identifier failed there is none, so hide the report."""
    scrubbed = publish(actor, study, [draft for draft in drafts if draft], cause, reported=reported)
    for source, draft in zip(sources, drafts, strict=True):
        if draft is None and not source.report.hidden:
            leaks.open_leak(actor, study, source.version, reporter=None)
    return scrubbed


def _keep_edits(draft: Draft) -> None:
    edits = draft.edits
    if (edits.added or edits.restored) and not draft.source.purged:
        SpanEdits.objects.update_or_create(
            original=draft.source.version.original,
            defaults={
                "found": as_rows(draft.found),
                "added": as_rows(edits.added),
                "restored": edits.restored,
            },
        )


def _add_version(draft: Draft, number: int, cause: str) -> TextVersion:
    old, prepared = draft.source.version, draft.prepared
    TextVersion.objects.filter(pk=old.pk).update(current=False)
    return TextVersion.objects.create(
        report_id=old.report_id,
        number=number,
        cause=cause,
        original_id=old.original_id,
        spans=prepared.spans,
        sections=prepared.sections,
        text=prepared.text,
    )


@transaction.atomic
def refresh_texts(
    *, actor: Actor, study: Study, cause: TextVersion.Cause = Cause.MEND, serve_originals: bool = False
) -> Job:
    """Ask for every report's text to be made again under the study's settings, keeping the leads' edits.

    With de-identification off, that brings the identifiers back, which `serve_originals` must confirm.
    """
    lock(study)
    require_role(actor, study, Role.LEAD)
    serve_originals = serve_originals and not study.deidentify
    if cause == Cause.MEND and not study.deidentify and not serve_originals:
        raise Conflict(
            "De-identification is off, so this would put every identifier that was found back before the "
            "readers. Turn it on first, or confirm that the originals are to be served (serve_originals)."
        )
    job = jobs.enqueue(
        actor=actor,
        study=study,
        title=_TITLES[cause],
        kind=kinds.REFRESH_TEXTS,
        arguments={"cause": cause, "serve_originals": serve_originals},
        key="texts originals" if serve_originals else f"texts {cause}",
    )
    audit.record(actor, "texts.refresh_asked", study, job=job.pk, cause=cause, originals=serve_originals)
    return job


@needs_lock
def remove_listed_terms(*, actor: Actor, study: Study) -> Job:
    """Ask for the terms that the study always removes to be taken out of its reports, and nothing else."""
    job = jobs.enqueue(
        actor=actor,
        study=study,
        title="Remove words from every report",
        kind=kinds.REFRESH_TEXTS,
        arguments={"cause": Cause.MEND, "serve_originals": False, "listed_only": True},
        key="texts listed",
    )
    audit.record(actor, "texts.removal_asked", study, job=job.pk)
    return job


def run_refresh(run: JobRun) -> dict[str, int]:
    """Remake every report's text. Progress is saved with each chunk, so a retry resumes."""
    study, serve_originals = run.study, run.arguments["serve_originals"]
    listed_only = run.arguments.get("listed_only", False)
    tally: dict[str, Any] = run.job.result or dict.fromkeys(("after", *_COUNTS), 0)
    total, settings = study.reports.count(), _working_settings(study)
    _start_over_if_changed(tally, settings)
    while ids := list(
        study.reports.filter(pk__gt=tally["after"]).order_by("pk").values_list("pk", flat=True)[:_CHUNK]
    ):
        texts = current_texts(study).filter(report__in=ids)
        sources = [TextOrigin(version) for version in texts]
        drafts = [
            source.without_listed(settings) if listed_only else redraft(source, settings, serve_originals)
            for source in sources
        ]
        with run.publishing():
            fresh = set(texts.values_list("pk", flat=True)) == {source.version.pk for source in sources}
            settled = text_settings(study) == settings
            if fresh and settled:
                _write_chunk(run, sources, drafts, settings, tally)
                tally["after"] = ids[-1]
                run.renew(result=tally, done=tally["read"], total=max(total, tally["read"]))
        if not settled:
            settings = _working_settings(study)
            _start_over_if_changed(tally, settings)
    text_index.forget_all_erased()
    return {name: tally[name] for name in _COUNTS}


def _start_over_if_changed(tally: dict[str, Any], settings: TextSettings) -> None:
    """Restart if the settings have changed. They list names, so the job stores only their hash."""
    digest = keys.keyed_hash("text settings", repr(astuple(settings)))
    if tally.get("settings") != digest:
        tally.update(after=0, read=0, purged=0, settings=digest)


def _working_settings(study: Study) -> TextSettings:
    """The study's text settings, tried on a harmless text, or a broken model would hide every report."""
    settings = text_settings(study)
    try:
        prepare_text("No acute finding.", settings)
    except (ImportError, OSError, ValueError) as error:
        raise UserError(f"The de-identifier could not start. Check the study's settings. {error}") from None
    return settings


def redraft(source: TextOrigin, settings: TextSettings, serve_originals: bool = False) -> Draft | None:
    if not settings.deidentify and not serve_originals:
        # Neither other sections nor a setting changed while the job waited may bring identifiers back.
        return source.without_listed(settings)
    return source.deidentified_again(settings)


def _write_chunk(
    run: JobRun,
    sources: list[TextOrigin],
    drafts: list[Draft | None],
    settings: TextSettings,
    tally: dict[str, int],
) -> None:
    scrubbed = publish_or_hide(run.actor, run.study, sources, drafts, run.arguments["cause"])
    # People may have typed a listed term that the report's own text never held.
    others = [source.report.pk for source in sources if source.report.patient_id not in scrubbed]
    if typed := scrub_typed(run.study, Report.objects.filter(pk__in=others), settings.options.always):
        withdraw_releases_holding(
            actor=run.actor, study=run.study, report_ids=typed, reason=Release.Reason.LEAK
        )
    changed = sum(draft.changes_text for draft in drafts if draft)
    if changed:
        audit.record(run.actor, "texts.refreshed", run.study, job=run.job.pk, reports=changed)
    tally["read"] += len(sources)
    tally["changed"] += changed
    tally["purged"] += sum(source.purged for source in sources)
    tally["failed"] += sum(draft is None for draft in drafts)
