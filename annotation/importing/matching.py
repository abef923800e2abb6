"""Matching the rows and columns of a file to a study's reports and tasks."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import product

from django.db.models import Exists, OuterRef

from annotation.core.chunks import chunked
from annotation.core.sites import NO_SITE, several_sites, spelt_plainly
from annotation.formats import limits
from annotation.formats.answers import Answers, TaskLabels
from annotation.formats.cleaning import storable
from annotation.formats.errors import FormatError
from annotation.formats.mappings import SavedMapping
from annotation.formats.predictions import Prediction
from annotation.formats.record import Skipped
from annotation.formats.study_facts import StudyFacts
from annotation.models import Annotation, Import, Membership, Report, Study, User
from annotation.reports.lookups import patient_lookup, report_lookup

CHUNK_ROWS = 400
UNKNOWN_REPORT = "the study has no report with its id"


def study_facts(study: Study, sites: Sequence[str] = ("",)) -> StudyFacts:
    tasks = [TaskLabels(task.key, task.title, task.names, task.question) for task in study.scheme.values()]
    is_member = Exists(Membership.objects.filter(study=study, user=OuterRef("pk")))
    has_read = Exists(Annotation.objects.filter(study=study, annotator=OuterRef("pk")))
    readers = User.objects.filter(is_member | has_read).order_by("pk").values_list("username", flat=True)
    return StudyFacts(tasks, partial(_find_reports, study, sites), _saved_mappings(study), list(readers))


def _saved_mappings(study: Study) -> list[SavedMapping]:
    """The latest mapping for each set of columns, except from undone imports, whose mapping may be wrong."""
    imports = study.imports.filter(kind=Import.Kind.REPORTS).order_by("-pk")
    latest: dict[frozenset[str], SavedMapping] = {}
    for import_ in imports.exclude(state__in=[Import.State.UNDOING, Import.State.UNDONE]):
        for mapping in import_.details.mappings if import_.read > import_.skipped else ():
            latest.setdefault(frozenset(mapping.columns), mapping)
    return list(latest.values())


def _possible_ids(cells: Collection[str]) -> list[str]:
    return [cell for cell in cells if len(cell) <= limits.ID_CHARACTERS and storable(cell) == cell]


def _find_reports(study: Study, sites: Sequence[str], cells: Collection[str]) -> dict[str, int]:
    chunks = chunked(_possible_ids(cells))
    return {name: pk for chunk in chunks for name, pk in report_ids_by_name(study, chunk, sites).items()}


def withdrawn_ids(study: Study, cells: Collection[str]) -> set[str]:
    """The values among these that are the id of a withdrawn patient, or of one of their reports."""
    tombstones = set(study.patients.exclude(withdrawn_at=None).values_list("lookup", flat=True))
    ids = _possible_ids(cells) if tombstones else []
    ways = list(product((patient_lookup, report_lookup), ["", *study.sites()]))
    return {id_ for id_ in ids if any(lookup(study, id_, site) in tombstones for lookup, site in ways)}


def require_right_sites(
    study: Study, sites: Sequence[str], rows: Iterable[Answers | Prediction | Skipped]
) -> None:
    """Refuse a file if an id is in use at several of the `sites`, or is found at another than its row names.

    A column may call the hospitals something else, or mean a part of the body. If it names none of the
    study's sites, naming the file's site overrules it.
    """
    known = {site.casefold() for site in study.sites()}
    names_a_site, doubt = False, None
    for chunk in chunked(row for row in (rows if known else ()) if not isinstance(row, Skipped)):
        ids = {row.report for row in chunk if row.sites or len(sites) > 1}
        found = {site: report_ids_by_name(study, ids, [site]) for site in sites}
        for row in chunk:
            holders = {site: reports[row.report] for site, reports in found.items() if row.report in reports}
            if len(set(holders.values())) > 1:
                raise FormatError(
                    row.file, f"some of its ids are {several_sites(holders)}. Name its site (--site)"
                )
            said = {spelt_plainly(site).casefold() for site in row.sites}
            names_a_site |= bool(said & known)
            # A public id is found at every site, and means the same report at all of them.
            if not (said and holders) or said & {site.casefold() for site in holders} or len(holders) > 1:
                continue
            [site] = holders
            if site or said & known:
                doubt = doubt or _other_site(row, site)
    if doubt and (names_a_site or len(sites) > 1):
        raise doubt


def _other_site(row: Answers | Prediction, site: str) -> FormatError:
    cause = (
        f"its id was found at the site “{site or NO_SITE}”, but its own site column says otherwise. Import "
        "each site's rows by themselves under that site's name, or remove the column if it means something "
        "else (--site)"
    )
    return FormatError(row.file, cause, row.row)


def report_ids_by_name(study: Study, given: Collection[str], sites: Sequence[str]) -> dict[str, int]:
    """Look reports up by source id or, failing that, by public id."""
    lookups = {report_lookup(study, name, site): name for name in given for site in sites}
    found = {
        lookups[key]: pk for key, pk in study.reports.filter(lookup__in=lookups).values_list("lookup", "pk")
    }
    if others := [name for name in given if name not in found]:
        # Asked with the study, SQLite would walk all of the study's reports.
        rows = Report.objects.filter(public_id__in=others).values_list("public_id", "pk", "study")
        found |= {public_id: pk for public_id, pk, study_id in rows if study_id == study.pk}
    return found
