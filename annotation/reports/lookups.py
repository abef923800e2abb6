"""The keyed hashes by which a study finds the hospital's ids. Each site has ids of its own."""

from itertools import product

from annotation.core import keys
from annotation.models import Study

# An id with more letters than this is tried in upper, lower and title case only.
_MOST_LETTERS = 10


def _lookup(kind: str, study: Study, value: str, site: str) -> str:
    return keys.keyed_hash(f"{kind} {study.pk} at {site.casefold()}" if site else f"{kind} {study.pk}", value)


def report_lookup(study: Study, source_id: str, site: str = "") -> str:
    return _lookup("report", study, source_id, site)


def patient_lookup(study: Study, source_patient: str, site: str = "") -> str:
    return _lookup("patient", study, source_patient, site)


def other_cases(value: str) -> list[str]:
    """The same id with its letters in other cases. A hash finds only the exact spelling, so each is tried."""
    spellings = [value.upper(), value.lower(), value.title()]
    if sum(map(str.isalpha, value)) <= _MOST_LETTERS:
        spellings += map("".join, product(*(dict.fromkeys((c.upper(), c.lower())) for c in value)))
    return [spelling for spelling in dict.fromkeys(spellings) if spelling != value]
