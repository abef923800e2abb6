"""Withdrawing a patient. Their row stays as a tombstone: a keyed hash, which the next import honours."""

from django.db import transaction
from django.db.models import Count, F
from django.db.models.functions import Greatest
from django.utils import timezone

from annotation import audit
from annotation.audit.report_index import ReportIndex
from annotation.core import hooks, text_index
from annotation.core.bulk import insert
from annotation.core.erasing import erase
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import Actor, require_role
from annotation.exporting.releases import withdraw_releases_holding
from annotation.governance.withdrawal_queries import Erasure, erasure_of, find_patient
from annotation.models import Annotation, Patient, Release, Report, Role, Study
from annotation.models.reports import new_patient_id
from annotation.reading.finals import settle


def preview_withdrawal(*, actor: Actor, study: Study, kind: str, given: str, site: str = "") -> Erasure:
    require_role(actor, study, Role.LEAD)
    erasure = erasure_of(study, find_patient(study, kind, given, site))
    if kind in ("source_patient", "source_id"):
        # It ties a hospital's id to a public one, as the crosswalk does.
        audit.record(actor, "patient.looked_up", study, patient=erasure.patient)
    return erasure


@transaction.atomic
@allow_closed()
def withdraw_patient(*, actor: Actor, study: Study, kind: str, given: str, site: str = "") -> Erasure:
    """Erase a patient's data. `kind` is one of `withdrawal_queries.KINDS`. A repeat changes nothing."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    patients = find_patient(study, kind, given, site)
    erasure = erasure_of(study, patients)
    if erasure.already_withdrawn:
        return erasure
    # Kept in the event, so that the trail can still say who had seen these reports.
    erased: dict[str, int] = {}
    for patient in patients:
        if patient.withdrawn_at is None:
            patient.withdrawn_at, patient.sealed_source_id = timezone.now(), None
            patient.save()
        if patient.reports.exists():
            erased.update(patient.reports.values_list("public_id", "pk"))
            _erase_reports(actor, study, patient)
    number = audit.record(
        actor,
        "patient.withdrawn",
        study,
        patient=erasure.patient or patients[0].public_id,
        reports=erasure.reports,
        readings=erasure.readings,
        erased=erased,
    )
    ReportIndex(study, number).add(erased.values())
    return erasure


def _erase_reports(actor: Actor, study: Study, patient: Patient) -> None:
    lookups = dict(patient.reports.values_list("pk", "lookup"))
    hooks.listener.patient_withdrawn(study, patient)
    withdraw_releases_holding(actor=actor, study=study, report_ids=lookups, reason=Release.Reason.PATIENT)
    _uncount_readings(study, patient)
    erase(Report, lookups)
    # Imported again without the patient column, each report would stand as its own patient.
    tombstones = [(new_patient_id(), lookup) for lookup in lookups.values() if lookup != patient.lookup]
    insert(
        Patient,
        "public_id lookup",
        tombstones,
        study=study,
        split=patient.split,
        withdrawn_at=patient.withdrawn_at,
    )
    settle(study, [])
    transaction.on_commit(text_index.forget_erased)


def _uncount_readings(study: Study, patient: Patient) -> None:
    """Take the patient's readings off each reader's quota. Imported readings were never counted there."""
    readings = Annotation.objects.filter(report__patient=patient, imported=False)
    for reader, count in readings.values_list("annotator").annotate(Count("pk")):
        study.memberships.filter(user=reader).update(readings=Greatest(F("readings") - count, 0))
