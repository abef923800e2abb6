"""Choosing the sections that a study reads and trains on."""

from collections.abc import Collection

from django.db import transaction

from annotation import audit
from annotation.core.errors import Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.deid_review.section_queries import last_cut
from annotation.deid_review.text_versions import refresh_texts
from annotation.models import Job, Role, Study, TextVersion
from annotation.text.sections import SECTIONS


@transaction.atomic
def choose_sections(*, actor: Actor, study: Study, sections: Collection[str]) -> Job | None:
    """Choose the sections to serve (none means all), and return the job that cuts the reports, if needed."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    if unknown := set(sections) - SECTIONS.keys():
        raise Invalid(
            f"There is no section “{min(unknown)}”. The sections are {', '.join(SECTIONS)}.", "sections"
        )
    chosen = [key for key in SECTIONS if key in sections]
    last = last_cut(study)
    if chosen == study.sections and not (last and last.state in (Job.State.FAILED, Job.State.CANCELLED)):
        return None
    study.sections = chosen
    study.save(update_fields=["sections"])
    audit.record(actor, "study.sections_chosen", study, sections=chosen)
    if not study.reports.exists():
        return None
    return refresh_texts(actor=actor, study=study, cause=TextVersion.Cause.SECTIONS)
