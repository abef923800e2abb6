"""Finding a report by whichever id a lead has to hand."""

from annotation import audit
from annotation.core.errors import Invalid
from annotation.core.permissions import Actor, require_role
from annotation.core.sites import sites_meant
from annotation.formats.cleaning import storable
from annotation.formats.table import value_of
from annotation.models import Role, Study
from annotation.reports.lookups import other_cases, report_lookup


def public_id_of(*, actor: Actor, study: Study | None, given: str) -> str:
    """The public id of the report with this accession number, in any case; or else `given` as a public id.

    Finding one ties a hospital's id to a public one, as the crosswalk does, so that is audited.
    """
    given = storable(given).strip()
    if study is None or study.state == Study.State.DESTROYED or not given:
        return given.lower()
    require_role(actor, study, Role.LEAD)
    bare, sites = value_of(given) or given, sites_meant(study, "")
    for spellings in ([given, bare], other_cases(bare)):
        lookups = [report_lookup(study, spelling, site) for spelling in spellings for site in sites]
        documents = study.document_aliases.filter(lookup__in=lookups).values_list("report", flat=True)
        own = study.reports.filter(lookup__in=lookups).values_list("pk", flat=True)
        found = list(study.reports.filter(pk__in=[*own, *documents]).order_by("pk"))
        for report in found:
            audit.record(actor, "report.looked_up", report)
        if len(found) > 1:
            listed = ", ".join(f"{r.public_id} ({r.site})" if r.site else r.public_id for r in found)
            raise Invalid(f"Several reports have that number. Give one of their ids: {listed}.", "report")
        if found:
            return found[0].public_id
    return given.lower()
