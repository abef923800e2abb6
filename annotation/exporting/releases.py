"""Releases: asking for one, downloading it, and withdrawing it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.core.checksums import checksum
from annotation.core.downloads import Download
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import OPERATOR, Actor, as_user, require_role
from annotation.exporting.release_files import delete_files
from annotation.exporting.release_queries import releases_holding, releases_of, reports_in
from annotation.exporting.selection import Selection, guard_blindness, selected
from annotation.exporting.services import EXPORTERS, checked_contents
from annotation.jobs import kinds, study_wide
from annotation.jobs import services as jobs
from annotation.jobs.running import JobRun
from annotation.models import Release, Role, Study
from annotation.reading.disclosure import Shows, disclose
from annotation.search.filters import resolved, stored
from annotation.writers.shapes import Contents

MAX_DESCRIPTION = 10_000
MAX_LICENCE = 200
_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,58}[A-Za-z0-9])?")


@allow_closed()
def create_release(
    *,
    actor: Actor,
    study: Study,
    name: str,
    selection: Selection,
    contents: Contents,
    description: str = "",
    licence: str = "",
) -> Release:
    """Ask a worker to freeze a release. A name can be reused only if its release was never frozen."""
    require_role(actor, study, Role.LEAD)
    if not _NAME.fullmatch(name):
        raise Invalid(
            "Name it with up to 60 letters and digits, with . - or _ between them: v1.0, say.", "name"
        )
    for field, text, limit in (
        ("description", description, MAX_DESCRIPTION),
        ("licence", licence, MAX_LICENCE),
    ):
        if len(text) > limit:
            raise Invalid(f"The {field} may have {limit:,} characters at most.", field)
    if contents.source_ids:
        raise Invalid("A release never holds accession numbers. The crosswalk has them.")
    if selection.readers:
        raise Invalid("A release names no reader, so it cannot be filtered by one.", "reader")
    selection, contents = resolved(study, selection), checked_contents(study, contents)
    guard_blindness(actor, study, selection)
    if not selected(study, selection).exists():
        raise Invalid("No report passes these choices, so there is nothing to release.")

    with transaction.atomic():
        lock(study)
        study_wide.require_finished(study)
        if namesake := releases_of(study).filter(name__iexact=name).first():
            if namesake.state != "failed":
                raise Conflict(
                    f"There is already a release named {namesake.name}. Give this one another name."
                )
            delete_files(namesake.pk)
            namesake.delete()
        release = study.releases.create(
            name=name,
            description=description.replace("\r\n", "\n").strip(),
            licence=licence.strip(),
            selection=stored(selection),
            contents=asdict(contents),
            created_by=as_user(actor),
        )
        release.job = jobs.enqueue(
            actor=actor,
            study=study,
            title=f"Freezing the release {name}",
            kind=kinds.BUILD_RELEASE,
            arguments={"release": release.pk},
        )
        release.save(update_fields=["job"])
        audit.record(actor, "release.asked_for", study, release=release.pk)
    return release


def download_release(*, actor: Actor, study: Study, release: Release, unblind: bool = False) -> Download:
    require_role(actor, study, *EXPORTERS)
    if release.state != "ready":
        said = {
            "building": "is still being made",
            "failed": "could not be made",
            "withdrawn": "was withdrawn",
        }
        raise Conflict(f"The release {release.name} {said[release.state]}. {release.reason}".strip())
    if _stored_checksum(release) != release.sha256:
        raise Conflict(
            f"The file of the release {release.name} is missing or damaged. "
            f"The operator can restore {release.archive} from a backup."
        )
    disclose(
        actor,
        study,
        "release.downloaded",
        reports_in(release),
        Shows.ANSWERS,
        unblind=unblind,
        release=release.pk,
        reports=release.reports,
        text=release.holds.text,
    )
    name = f"{study.slug}-{release.name}.zip"
    return Download(name, "application/zip", _stored_chunks(release), size=release.size)


def _stored_chunks(release: Release) -> Iterator[bytes]:
    with default_storage.open(release.archive) as file:
        yield from file.chunks(1 << 20)


def _stored_checksum(release: Release) -> str:
    try:
        with default_storage.open(release.archive) as file:
            return checksum(file)
    except FileNotFoundError:
        return ""


@transaction.atomic
@allow_closed()
def withdraw_release(*, actor: Actor, study: Study, release: Release) -> None:
    lock(study)
    require_role(actor, study, Role.LEAD)
    release.refresh_from_db()
    if not release.withdrawn_at:
        _withdraw(actor, study, release, Release.Reason.LEAD)


@transaction.atomic
def withdraw_releases_holding(
    *, actor: Actor, study: Study, report_ids: Iterable[int], reason: str
) -> list[Release]:
    """Withdraw the releases that hold these reports.

    Call it before deleting them, with permission checked.
    """
    lock(study)
    reason = Release.Reason(reason)
    # A release of ids and labels alone holds no text to leak.
    doomed = [
        r
        for r in releases_holding(study, report_ids)
        if r.holds.text or r.holds.text_answers or reason != Release.Reason.LEAK
    ]
    for release in doomed:
        _withdraw(actor, study, release, reason)
    return doomed


def _withdraw(actor: Actor, study: Study, release: Release, reason: str) -> None:
    release.withdrawn_at, release.withdrawn_for, release.archive = timezone.now(), reason, ""
    release.save(update_fields=["withdrawn_at", "withdrawn_for", "archive"])
    audit.record(actor, "release.withdrawn", study, release=release.pk, reason=str(reason))
    transaction.on_commit(partial(_try_to_delete_files, release.pk))
    # For when this process dies first, or Windows holds the file open for a download.
    jobs.enqueue(
        actor=OPERATOR,
        study=study,
        title="Deleting the files of withdrawn releases",
        kind=kinds.DELETE_RELEASE_FILES,
        key="delete-releases",
    )


def _try_to_delete_files(release_id: int) -> None:
    with suppress(OSError):
        delete_files(release_id)


def delete_withdrawn_files(job: JobRun) -> None:
    for release_id in job.study.releases.exclude(withdrawn_at=None).values_list("pk", flat=True):
        delete_files(release_id)
