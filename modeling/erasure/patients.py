"""What a patient's withdrawal means for models."""

from annotation.core.locking import needs_lock
from annotation.models import Patient, Split, Study, TextVersion
from modeling.erasure.texts import forget_texts
from modeling.models import Scorecard


@needs_lock
def forget_patient(study: Study, patient: Patient) -> None:
    """Remove what models keep about a patient. Call it before their reports are erased."""
    forget_texts(study, TextVersion.objects.filter(report__patient=patient))
    if patient.split != Split.TEST:
        _forget_errors(study, set(patient.reports.values_list("public_id", flat=True)))


def _forget_errors(study: Study, report_ids: set[str]) -> None:
    """Remove these reports from stored lists of errors, which give away their final labels."""
    for card in Scorecard.objects.filter(source__study=study, split=Split.DEV).only("evaluations"):
        for evaluation in card.evaluations.values():
            evaluation["errors"] = [error for error in evaluation["errors"] if error["id"] not in report_ids]
        card.save(update_fields=["evaluations"])
