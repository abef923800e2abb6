from annotation.core.errors import NotFound
from annotation.models import Report, Study


def report_named(study: Study, public_id: str) -> Report:
    report = study.reports.filter(public_id=public_id).select_related("patient").first()
    if report is None:
        raise NotFound("This study has no report with that id.")
    return report
