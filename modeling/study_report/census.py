"""The cohort's reports and patients, counted by split and by each value of each column."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q

from annotation.models import FinalLabel, Split, Study
from modeling.study_report.characteristics import categories

UNLABELLED = "unlabelled"
PLACES = (*Split.values, UNLABELLED)
# A column with more values than this is an id, a measurement or prose. It also bounds the memory used.
_MOST_COUNTED = 2000


@dataclass
class _Value:
    reports: Counter[str] = field(default_factory=Counter)
    patients: int = 0
    last_patient: int = 0


@dataclass
class StudyCensus:
    """Every report's characteristics and split, or `UNLABELLED`, in parallel arrays."""

    reports: Counter[str] = field(default_factory=Counter)
    patients: Counter[str] = field(default_factory=Counter)
    all_patients: int = 0
    without_patient_id: int = 0
    columns: defaultdict[str, dict[str | None, _Value]] = field(default_factory=lambda: defaultdict(dict))


def take_census(study: Study) -> StudyCensus:
    labelled = Exists(FinalLabel.objects.filter(report=OuterRef("pk"), current=True))
    unknown = ExpressionWrapper(Q(patient__sealed_source_id__isnull=True), BooleanField())
    reports = study.reports.filter(excluded=False, hidden=False).order_by("patient")
    rows = reports.values_list("patient", "patient__split", labelled, unknown, "year", "metadata")
    census, last, last_in = StudyCensus(), 0, dict.fromkeys(PLACES, 0)
    for patient, split, is_labelled, is_unknown, year, metadata in rows.iterator(5000):
        place = split if is_labelled else UNLABELLED
        census.reports[place] += 1
        census.patients[place] += last_in[place] != patient
        census.all_patients += last != patient
        census.without_patient_id += is_unknown
        last = last_in[place] = patient
        for column, category in categories(year, metadata).items():
            values = census.columns[column]
            key = category if category in values or len(values) < _MOST_COUNTED else None
            value = values.get(key) or values.setdefault(key, _Value())
            value.reports[place] += 1
            value.patients += value.last_patient != patient
            value.last_patient = patient
    return census
