"""The key from public ids back to the hospital's, for joining a cohort to its outcomes."""

from annotation.core import keys
from annotation.core.bulk import id_chunks
from annotation.core.downloads import Download
from annotation.core.permissions import Actor, require_role
from annotation.exporting.services import check_format
from annotation.models import Role, Study, TextVersion
from annotation.reading.disclosure import Shows, disclose
from annotation.writers.formats import FORMATS
from annotation.writers.shapes import FlatTable, Row

_COLUMNS = ("id", "patient", "source_id", "source_patient", "date", "other_ids")


def crosswalk(*, actor: Actor, study: Study, suffix: str) -> Download:
    """The table from public ids to hospital ids, for every report. It has no text or label to unblind."""
    require_role(actor, study, Role.LEAD)
    count = study.reports.count()
    check_format(suffix, count)
    disclose(
        actor, study, "crosswalk.exported", study.reports.all(), Shows.TEXT, format=suffix, reports=count
    )
    table = FlatTable(dict.fromkeys(_COLUMNS, str), map(_rows, id_chunks(study.reports.all())))
    return Download(
        f"{study.slug}-crosswalk.{suffix}", FORMATS[suffix].content_type, FORMATS[suffix].write(table)
    )


def _rows(report_ids: list[int]) -> list[Row]:
    texts = TextVersion.objects.filter(report__in=report_ids, current=True).order_by("report_id")
    return [_row(text) for text in texts.select_related("original", "report__patient").defer("text", "spans")]


def _row(text: TextVersion) -> Row:
    report, patient = text.report, text.report.patient
    source_id = keys.decrypt(report.sealed_source_id).decode()
    source_patient = keys.decrypt(patient.sealed_source_id).decode() if patient.sealed_source_id else None
    original = text.original.unseal()
    others = dict.fromkeys(
        value
        for kind, value in (original["identifiers"] if original else ())
        if kind == "ID" and value not in (source_id, source_patient)
    )
    date = original["date"] if original else None
    return report.public_id, patient.public_id, source_id, source_patient, date, " | ".join(others) or None
