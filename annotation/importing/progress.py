"""The account that an import keeps as it goes: its counts, its skipped rows, and how it ended."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.core import hooks, keys
from annotation.core.bulk import refresh_statistics, tuned_for_bulk
from annotation.core.errors import Invalid, UserError
from annotation.core.locking import lock, require_open
from annotation.core.permissions import Actor, as_user, require_role
from annotation.core.sites import NO_SITE, site_named
from annotation.formats.errors import FormatError
from annotation.formats.record import Skipped
from annotation.formats.sources import Source
from annotation.formats.understanding import Understanding
from annotation.jobs.pacing import Pace
from annotation.models import Import, MetadataChange, Role, Study
from annotation.models.imports import STATUSES, seal
from annotation.reports.writer import StoreResult

File = Path | Source
# Rows done, rows in all if known, and what is being done.
OnProgress = Callable[[int, int | None, str], None]
Transaction = Callable[[], AbstractContextManager[None]]

# An import that changes this many rows has changed what the best query plans are.
_LARGE = 5000


class AwaitsReview(Exception):
    """The import stops here until a lead has seen what it understood."""


def no_progress(done: int, total: int | None, stage: str) -> None:
    pass


def new_import(
    actor: Actor,
    study: Study,
    kind: Import.Kind,
    files: Sequence[tuple[str, int]],
    site: str = "",
    **fields: object,
) -> Import:
    """Build an unsaved import, as a dry run leaves it. `files` gives each file's name and size."""
    require_role(actor, study, Role.LEAD)
    # Before any file is stored or read. The lock has the last word.
    require_open(study)
    fingerprint = keys.keyed_hash("import", repr(sorted(files)) + site.strip().casefold())
    # Reports may bring a new site. Labels join to one that is there, and for them "none" is a choice too.
    named = site_named(study, site, must_exist=kind != Import.Kind.REPORTS)
    fields["site"] = named or (NO_SITE if site.strip() and kind != Import.Kind.REPORTS else "")
    import_ = Import(study=study, kind=kind, fingerprint=fingerprint, created_by=as_user(actor), **fields)
    import_.note_details(files=[name for name, _ in files[:20]], file_count=len(files))
    return import_


def names_and_sizes(files: Iterable[File]) -> list[tuple[str, int]]:
    return [
        (file.name, file.size if isinstance(file, Source) else file.stat().st_size if file.is_file() else 0)
        for file in files
    ]


@contextmanager
def locked(study: Study) -> Iterator[None]:
    with transaction.atomic():
        lock(study)
        yield


class ImportRun:
    """An import in progress. A job passes its own `writing`, so a superseded attempt can write nothing."""

    def __init__(
        self,
        actor: Actor,
        import_: Import,
        progress: OnProgress = no_progress,
        writing: Transaction | None = None,
    ) -> None:
        self.actor, self.import_, self.study = actor, import_, import_.study
        self.progress = progress
        self._writing = writing or partial(locked, self.study)
        self._pace = Pace(self.study)
        # The first few, for a terminal to show.
        self.first_skipped: list[Skipped] = []

    def chunk_size(self, usual: int) -> int:
        return self._pace.step_size(usual, 100)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction for a chunk's changes and their entry here."""
        with self._pace.step(), self._writing():
            yield
            self.import_.progressed_at = timezone.now()
            self.import_.save()
        if self.import_.state == Import.State.RUNNING:
            self.progress(self.import_.read, self.import_.total, f"Importing {self.import_.kind}")

    def count(self, statuses: Iterable[str], skipped: Sequence[Skipped]) -> None:
        counts = Counter(statuses) + Counter(skipped=len(skipped))
        for status in STATUSES:
            setattr(self.import_, status, getattr(self.import_, status) + counts[status])
        self.first_skipped += skipped[: 10 - len(self.first_skipped)]

    def record(
        self, statuses: Iterable[str], skipped: Sequence[Skipped], stored: Sequence[StoreResult] = ()
    ) -> None:
        """Record a chunk's outcome, inside `writing`.

        `statuses` are those of the rows that were not skipped.
        """
        self.count(statuses, skipped)
        created = [result.report_id for result in stored if result.status == "created"]
        corrected = [r.text_version_id for r in stored if r.status == "updated" and r.text_version_id]
        changes = [(result.report_id, *result.redescribed) for result in stored if result.redescribed]
        if skipped or created or corrected or changes:
            rows = seal([[row.file, row.row, row.reason] for row in skipped]) if skipped else None
            chunk = self.import_.chunks.create(
                created_reports=created, corrected_texts=corrected, sealed_skipped=rows
            )
            MetadataChange.objects.bulk_create(
                MetadataChange(chunk=chunk, report_id=pk, before=before, after=after)
                for pk, before, after in changes
            )

    def begin(self, total: int, understood: Understanding) -> None:
        """Mark the import as started, once its files are checked and before anything is stored."""
        with self.writing():
            self.import_.total = total
            self.import_.note_details(understood=understood)
        if self.import_.details.review:
            raise AwaitsReview

    def end(self, state: Import.State, error: str = "") -> None:
        with self.writing():
            self.import_.state = state
            self.import_.note_details(error=error)
            event = f"import.{'finished' if state == Import.State.DONE else state}"
            audit.record(
                self.actor,
                event,
                self.study,
                id=self.import_.pk,
                kind=self.import_.kind,
                **self.import_.counts(),
            )
            if self.import_.kind == Import.Kind.LABELS:
                # The listener must find that the import has ended.
                self.import_.save(update_fields=["state"])
                hooks.listener.labels_became_final(self.study)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Ends the import as done, or as failed with a refusal that says how far it got."""
        try:
            with tuned_for_bulk():
                yield
        except (FormatError, UserError) as error:
            message = str(error)
            if self.import_.pk:
                self.import_.refresh_from_db()
                if self.import_.read:
                    message += f" The {self.import_.read:,} rows before that were imported."
                self.end(Import.State.FAILED, message)
            raise Invalid(message) from None
        except KeyboardInterrupt:
            Import.objects.filter(pk=self.import_.pk).update(state=Import.State.INTERRUPTED)
            raise
        if self.import_.pk:
            if self.import_.created + self.import_.updated >= _LARGE:
                refresh_statistics()
            self.end(Import.State.DONE)
