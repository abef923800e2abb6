"""The job that freezes a release."""

import tempfile
from contextlib import ExitStack

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from annotation import audit
from annotation.core.announcements import announce
from annotation.core.checksums import checksum
from annotation.core.errors import Conflict
from annotation.exporting.lines import lines_of
from annotation.exporting.release_files import delete_files, folder_of
from annotation.exporting.release_queries import facts_of
from annotation.exporting.selection import Selection, count_selection, selected_chunks
from annotation.jobs import study_wide
from annotation.jobs.running import JobRun
from annotation.models import Release, ReleasedReport, Report, Study, Webhook
from annotation.writers.card import card
from annotation.writers.release_archive import Spool, write_archive


def build(job: JobRun) -> None:
    study = job.study
    with job.publishing():
        release = study.releases.get(pk=job.arguments["release"])
        release.items.all().delete()
        scheme = _scheme(study)
    selection = Selection(**release.selection)
    counted = count_selection(study, selection)
    with ExitStack() as stack:
        spool = Spool(stack, study.questions)
        for chunk in selected_chunks(study, selection):
            # Under the lock, so that a leak or a withdrawal either comes first or finds the report listed.
            with job.publishing():
                _check_still_valid(study, release, scheme)
                still_in = Report.objects.filter(pk__in=chunk, excluded=False, hidden=False)
                lines = lines_of(study, list(still_in.values_list("pk", flat=True)), release.holds)
                ReleasedReport.objects.bulk_create(
                    ReleasedReport(release=release, report_id=pk) for pk in lines
                )
            spool.add(list(lines.values()))
            job.progress(spool.counts.reports.total(), counted.reports, "Gathering the reports")
        if not spool.counts.reports:
            raise Conflict("No report passes these choices any more, so there is nothing to release.")

        job.progress(0, None, "Writing the files")
        frozen_at = timezone.now()
        facts = facts_of(study, release, spool.counts, counted, frozen_at)
        file = stack.enter_context(tempfile.TemporaryFile())
        files = write_archive(file, spool, facts)
        size = file.tell()
        sha256 = checksum(file)
        archive = default_storage.save(f"{folder_of(release.pk)}/{job.job.attempt}.zip", File(file))

    try:
        with job.publishing():
            _check_still_valid(study, release, scheme)
            Release.objects.filter(pk=release.pk).update(
                frozen_at=frozen_at,
                archive=archive,
                size=size,
                sha256=sha256,
                files=files,
                counts=facts.counts,
                card=card(facts),
            )
            audit.record(job.actor, "release.frozen", study, release=release.pk, sha256=sha256)
            reports = spool.counts.reports.total()
            announce(study.pk, Webhook.Event.RELEASE, release=release.name, reports=reports, sha256=sha256)
            job.finish()
    except (InterfaceError, OperationalError):
        # A commit whose reply was lost may have gone through. If not, the next attempt clears the folder.
        raise
    except Exception:
        default_storage.delete(archive)
        raise
    delete_files(release.pk, keep=archive)


def _scheme(study: Study) -> list[object]:
    return [task.as_dict() for task in study.scheme.values()]


def _check_still_valid(study: Study, release: Release, scheme: list[object]) -> None:
    release.refresh_from_db(fields=["withdrawn_at", "withdrawn_for"])
    if release.withdrawn_at:
        raise Conflict(f"{release.get_withdrawn_for_display()} while it was being made. Make it again.")
    if _scheme(study) != scheme:
        raise Conflict("The questions changed while the release was being made. Make it again.")
    study_wide.require_finished(study)
