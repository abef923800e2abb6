"""The keyed hashes by which a study finds the hospital's ids. Each site has ids of its own."""

import unicodedata
from collections.abc import Iterable
from itertools import product

from annotation.core import keys
from annotation.core.errors import Invalid
from annotation.models import Study
from annotation.models.reports import LONGEST_SITE

# Names the reports that were imported without a site, in a study that has sites too.
NO_SITE = "none"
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


def site_named(study: Study, name: str, *, must_exist: bool = False) -> str:
    """The site as the study already spells it. Case and spacing make no difference. No site is ""."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if name.casefold() in {"", NO_SITE}:
        return ""
    if len(name) > LONGEST_SITE or not name.isprintable():
        raise Invalid(f"A site's name must be 1 to {LONGEST_SITE} printable characters.", "site")
    sites = study.sites()
    known = next((site for site in sites if site.casefold() == name.casefold()), "")
    if must_exist and not known:
        listed = f"Its sites are {', '.join(sites)}." if sites else "Its reports were imported without one."
        raise Invalid(f"This study has no site named “{name}”. {listed}", "site")
    return known or name


def sites_meant(study: Study, name: str) -> list[str]:
    """The sites in which to look for an id: the one that is named, or else all."""
    return [site_named(study, name, must_exist=True)] if name.strip() else ["", *study.sites()]


def several_sites(sites: Iterable[str]) -> str:
    return f"in use at several sites ({', '.join(site or NO_SITE for site in sites)})"
