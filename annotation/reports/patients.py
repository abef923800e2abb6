"""Which patient a number means.

A patient may have several numbers, such as a FHIR id and a record number. One number may belong to several
patients, if different authorities assigned it. A number with no authority, as in a CSV file, fits any.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from annotation.core.bulk import among, insert
from annotation.formats.record import FHIR_ID, PatientNumber, Record, Retraction
from annotation.models import Original, PatientAlias, Study
from annotation.reports.lookups import patient_lookup

AMBIGUOUS = "its record number belongs to several patients, from different assigning authorities"


class Holder(NamedTuple):
    """A patient who has a certain number."""

    patient: str  # their lookup
    authority: str = ""
    withdrawn: bool = False
    has_record_number: bool = False


def numbers_of(item: Record | Retraction) -> tuple[PatientNumber, ...]:
    return item.patient_numbers or ((PatientNumber(item.source_patient),) if item.source_patient else ())


def authorities_differ(one: str, other: str) -> bool:
    """Only like is compared with like: a name with a name, an OID with an OID, and a URL with a URL."""
    (name, universal), (other_name, other_universal) = (
        a.casefold().partition("&")[::2] for a in (one, other)
    )
    if universal and other_universal and (":" in universal) == (":" in other_universal):
        return universal.rstrip("/") != other_universal.rstrip("/")
    return bool(name and other_name and name != other_name)


def are_several(holders: Sequence[Holder]) -> bool:
    pairs = combinations(holders, 2)
    return any(a.patient != b.patient and authorities_differ(a.authority, b.authority) for a, b in pairs)


class PatientDirectory:
    """What a study knows of some numbers at one site, and what it learns of them from a chunk of records."""

    def __init__(self, study: Study, site: str, numbers: Iterable[PatientNumber]) -> None:
        self.study, self.site = study, site
        self._lookups = {number.value: patient_lookup(study, number.value, site) for number in numbers}
        self._holders: defaultdict[str, list[Holder]] = defaultdict(list)
        self._learnt: list[tuple[str, Holder]] = []
        wanted = among(set(self._lookups.values()))
        record_numbers = PatientAlias.objects.filter(patient=OuterRef("patient")).exclude(authority=FHIR_ID)
        aliases = study.patient_aliases.filter(lookup__in=wanted).order_by("pk")
        for lookup, patient, authority, withdrawn_at, has_number in aliases.values_list(
            "lookup", "patient__lookup", "authority", "patient__withdrawn_at", Exists(record_numbers)
        ):
            self._holders[lookup].append(Holder(patient, authority, bool(withdrawn_at), has_number))
        for lookup, withdrawn_at in study.patients.filter(lookup__in=wanted).values_list(
            "lookup", "withdrawn_at"
        ):
            if not self._is_taken(lookup):
                self._holders[lookup].insert(0, Holder(lookup, withdrawn=bool(withdrawn_at)))

    def _is_taken(self, lookup: str) -> bool:
        return any(holder.patient == lookup for holder in self._holders[lookup])

    def holders(self, value: str) -> list[Holder]:
        return self._holders[self._lookups[value]]

    def _fitting(self, number: PatientNumber, numbers: Sequence[PatientNumber], owner: str) -> list[Holder]:
        """The holders that fit a number. A FHIR id is no record number, though a table may use it as one."""
        holders, is_plain = self.holders(number.value), not number.value.isdigit()
        fhir = [holder for holder in holders if holder.authority == FHIR_ID]
        if number.authority == FHIR_ID:
            return fhir or [
                holder
                for holder in holders
                if not holder.authority
                and (
                    is_plain
                    or len(numbers) == 1
                    or holder.patient == owner
                    or self._came_with(holder, numbers)
                )
            ]
        others = [
            h for h in holders if h not in fhir and not authorities_differ(h.authority, number.authority)
        ]
        if others or number.authority:
            return others
        return [
            holder for holder in fhir if is_plain or not holder.has_record_number or holder.patient == owner
        ]

    def _came_with(self, holder: Holder, numbers: Sequence[PatientNumber]) -> bool:
        """Whether a patient stored under a FHIR id alone had one of these record numbers in their reports."""
        originals = Original.objects.filter(report__study=self.study, report__patient__lookup=holder.patient)
        sealed = filter(None, (original.unseal() for original in originals[:20]))
        given = {value for secret in sealed for _, value in secret["identifiers"]}
        return holder.withdrawn or any(number.value in given for number in numbers[1:])

    def find(self, numbers: Sequence[PatientNumber], owner: str = "") -> list[Holder] | None:
        """The patients with these numbers, or None if it is in doubt. `owner` already has the report."""
        found: list[Holder] = []
        in_doubt = False
        for number in numbers:
            fitting = self._fitting(number, numbers, owner)
            if are_several(fitting):
                in_doubt, fitting = True, [holder for holder in fitting if holder.patient == owner]
            found += fitting
        if in_doubt and not found:
            return None
        return sorted(found, key=lambda holder: (not holder.withdrawn, holder.patient != owner))

    def enter(self, numbers: Sequence[PatientNumber], owner: str = "") -> str | None:
        """The lookup of the patient with these numbers, who may be new. None if it is in doubt."""
        found = self.find(numbers, owner)
        if found is None:
            return None
        patient, withdrawn = self._lookups[numbers[0].value], bool(found and found[0].withdrawn)
        if found:
            patient = found[0].patient
        elif self._is_taken(patient):
            patient = patient_lookup(self.study, "\0".join(numbers[0]), self.site)
        has_record_number = any(number.authority != FHIR_ID for number in numbers)
        for value, authority in numbers:
            self._learn(value, Holder(patient, authority.rstrip("&"), withdrawn, has_record_number))
        return patient

    def _learn(self, value: str, new: Holder) -> None:
        lookup, holders = self._lookups[value], self.holders(value)
        own = [holder for holder in holders if holder.patient == new.patient]
        # A withdrawal made by number alone goes on holding for every authority.
        if own and (new.withdrawn or not new.authority or new.authority in {h.authority for h in own}):
            return
        holders[:] = [*(holder for holder in holders if holder.authority or holder not in own), new]
        if new.authority or lookup != new.patient:
            self._learnt.append((lookup, new))

    def save(self) -> None:
        """Store the new patient numbers. Call it once the patients are stored."""
        if self._learnt:
            patients = self.study.patients.filter(lookup__in=among({h.patient for _, h in self._learnt}))
            ids = dict(patients.values_list("lookup", "pk"))
            rows = [(ids[h.patient], lookup, h.authority) for lookup, h in self._learnt if h.patient in ids]
            insert(PatientAlias, "patient_id lookup authority", rows, study=self.study)
