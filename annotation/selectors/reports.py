from annotation.models import Report, Study
from annotation.refusals import NotFound


def report_named(study: Study, public_id: str) -> Report:
    report = study.reports.filter(public_id=public_id).select_related("patient").first()
    if report is None:
        raise NotFound("This study has no report with that id.")
    return report
