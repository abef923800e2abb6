"""The keyed hashes by which a study finds the hospital's ids. Each site has ids of its own."""

import unicodedata

from annotation.core import keys
from annotation.core.errors import Invalid
from annotation.models import Study
from annotation.models.reports import LONGEST_SITE


def _lookup(kind: str, study: Study, value: str, site: str) -> str:
    return keys.keyed_hash(f"{kind} {study.pk} at {site.casefold()}" if site else f"{kind} {study.pk}", value)


def report_lookup(study: Study, source_id: str, site: str = "") -> str:
    return _lookup("report", study, source_id, site)


def patient_lookup(study: Study, source_patient: str, site: str = "") -> str:
    return _lookup("patient", study, source_patient, site)


def sites_of(study: Study) -> list[str]:
    return sorted(study.reports.filter(site__gt="").values_list("site", flat=True).distinct())


def site_named(study: Study, name: str, *, must_exist: bool = False) -> str:
    """The site as the study already spells it. Case and spacing make no difference, and "" is no site."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not name:
        return ""
    if len(name) > LONGEST_SITE or not name.isprintable():
        raise Invalid(f"A site's name must be 1 to {LONGEST_SITE} printable characters.", "site")
    sites = sites_of(study)
    known = next((site for site in sites if site.casefold() == name.casefold()), "")
    if must_exist and not known:
        listed = f"Its sites are {', '.join(sites)}." if sites else "Its reports were imported without one."
        raise Invalid(f"This study has no site named “{name}”. {listed}", "site")
    return known or name
