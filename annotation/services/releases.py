"""Releases: asking for one, downloading it, and withdrawing it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotation.chunks import chunked
from annotation.jobs.running import JobRun
from annotation.models import Study
from annotation.models.releases import Release, ReleasedReport
from annotation.permissions import OPERATOR, Actor
from annotation.services import audit, jobs
from annotation.services.locking import lock


@transaction.atomic
def withdraw_releases_holding(
    *, actor: Actor, study: Study, report_ids: Iterable[int], reason: str
) -> list[Release]:
    """`reason` is a `Release.Reason`. The caller checks permission, and calls before deleting the reports."""
    lock(study)
    reason = Release.Reason(reason)
    holding: set[int] = set()
    for chunk in chunked(report_ids):
        holding.update(ReleasedReport.objects.filter(report__in=chunk).values_list("release", flat=True))
    releases = study.releases.filter(pk__in=holding, withdrawn_at=None).order_by("pk")
    # A release of ids and labels alone holds no text to leak.
    doomed = [release for release in releases if release.contents["text"] or reason != Release.Reason.LEAK]
    for release in doomed:
        _withdraw(actor, study, release, reason)
    return doomed


def _withdraw(actor: Actor, study: Study, release: Release, reason: str) -> None:
    release.withdrawn_at, release.withdrawn_for = timezone.now(), reason
    release.save(update_fields=["withdrawn_at", "withdrawn_for"])
    audit.record(actor, "release.withdrawn", study, release=release.pk, reason=str(reason))
    if release.archive:
        # The job is for when this process dies first, or Windows holds the file open for a download.
        transaction.on_commit(partial(_try_to_delete_archives, study))
        jobs.enqueue(
            actor=OPERATOR,
            study=study,
            title="Delete the files of withdrawn releases",
            handler=f"{__name__}.delete_archives",
            key="delete-releases",
        )


def delete_archives(job: JobRun) -> None:
    _delete_archives(job.study)


def _try_to_delete_archives(study: Study) -> None:
    with suppress(OSError):
        _delete_archives(study)


def _delete_archives(study: Study) -> None:
    withdrawn = study.releases.exclude(withdrawn_at=None).exclude(archive="")
    for pk, archive in withdrawn.values_list("pk", "archive"):
        default_storage.delete(archive)
        withdrawn.filter(pk=pk).update(archive="")
