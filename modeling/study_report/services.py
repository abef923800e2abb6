"""Making the study report. It holds aggregates alone, so it unblinds nobody."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from annotation import audit
from annotation.agreement.queries import is_large
from annotation.core import aside
from annotation.core.counts import reports_by_state
from annotation.core.downloads import Download
from annotation.core.errors import Invalid
from annotation.core.permissions import Actor, require_role
from annotation.exporting.services import checked_contents
from annotation.models import Role, Study, SuggestionSource
from annotation.writers.shapes import Contents
from modeling.study_report.parts import Subject
from modeling.versions.queries import source_named, sources_on_offer

if TYPE_CHECKING:
    from modeling.study_report.document import StudyReport

DEFAULT_MIN_CELL, MAX_MIN_CELL = 5, 100
MANY_REPORTS = 10_000


def make_report(
    *,
    actor: Actor,
    study: Study,
    min_cell: int = DEFAULT_MIN_CELL,
    metadata: Sequence[str] = (),
    model_version: str | None = None,
) -> "StudyReport":
    require_role(actor, study, Role.LEAD, Role.ANALYST)
    if not 1 <= min_cell <= MAX_MIN_CELL:
        raise Invalid(f"The smallest count to show is from 1 to {MAX_MIN_CELL}.", "min_cell")
    columns = checked_contents(study, Contents(metadata=tuple(metadata))).metadata
    source = source_named(study, model_version) if model_version else usual_source(study)
    subject = Subject(study, source, min_cell, columns, source_was_named=bool(model_version))
    if aside.in_web_thread() and (reports_by_state(study).total() > MANY_REPORTS or is_large(study)):
        with aside.turn():
            document = aside.call(_document, subject)
    else:
        document = _document(subject)
    audit.record(actor, "study_report.exported", study, min_cell=min_cell, text=False)
    return document


def _document(subject: Subject) -> "StudyReport":
    # Its statistics need scipy, which a web process does not load at start-up.
    from modeling.study_report.document import StudyReport

    return StudyReport.of(subject)


def usual_source(study: Study) -> SuggestionSource | None:
    """The active model, or else the latest."""
    return sources_on_offer(study).first()


def download(document: "StudyReport", suffix: str) -> Download:
    name = f"{document.subject.study.slug}-report.{suffix}"
    if suffix == "zip":
        return Download(name, "application/zip", iter([document.as_zip()]))
    return Download(name, "text/html; charset=utf-8", iter([document.as_html()]))
