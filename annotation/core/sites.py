"""The hospitals whose reports share a study."""

import unicodedata
from collections.abc import Iterable

from annotation.core.errors import Invalid
from annotation.models import Study
from annotation.models.reports import LONGEST_SITE

# Names the reports that were imported without a site, in a study that has sites too.
NO_SITE = "none"


def spelt_plainly(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def site_named(study: Study, name: str, *, must_exist: bool = False) -> str:
    """The site as the study already spells it. Case and spacing make no difference. No site is ""."""
    name = spelt_plainly(name)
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
