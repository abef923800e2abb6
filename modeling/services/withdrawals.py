"""What a patient's withdrawal means for models."""

from django.db.models import Min
from django.utils import timezone

from annotation.models import Patient, Split, Study, TextVersion
from annotation.permissions import OPERATOR
from annotation.services import audit
from modeling import storage
from modeling.models import Scorecard
from modeling.services.embeddings import discard_learnt


def forget_patient(study: Study, patient: Patient) -> None:
    """Call before the patient's reports are erased, holding the study's lock."""
    first_report = patient.reports.aggregate(first=Min("pk"))["first"]
    if first_report is None:
        return
    if patient.split != Split.TEST:
        discard_learnt(study)
        trained = study.model_versions.filter(last_report__gte=first_report, flagged_at=None)
        if numbers := list(trained.values_list("number", flat=True)):
            for bundle in trained.values_list("bundle", flat=True):
                storage.delete_on_commit(bundle)
            trained.update(flagged_at=timezone.now(), bundle="")
            audit.record(OPERATOR, "model.flagged", study, versions=numbers)
    if patient.split == Split.DEV:
        _forget_errors(study, set(patient.reports.values_list("public_id", flat=True)))
    texts = set(TextVersion.objects.filter(report__patient=patient).values_list("pk", flat=True))
    for experiment in study.experiments.filter(finished_at=None):
        if any(text_id in texts for text_id, _ in experiment.labels):
            experiment.labels = []
            experiment.save(update_fields=["labels"])
            experiment.cells.update(result=None)


def _forget_errors(study: Study, report_ids: set[str]) -> None:
    """A listed error gives away the report's final label."""
    for card in Scorecard.objects.filter(source__study=study, split=Split.DEV).only("evaluations"):
        for evaluation in card.evaluations.values():
            evaluation["errors"] = [error for error in evaluation["errors"] if error["id"] not in report_ids]
        card.save(update_fields=["evaluations"])
