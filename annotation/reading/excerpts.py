"""A line of each report's text, for lists that would otherwise show bare ids."""

from collections.abc import Collection

from annotation.core.chunks import chunked
from annotation.core.permissions import Actor
from annotation.models import Study, TextVersion
from annotation.reading.disclosure import Shows, disclose
from annotation.text.markup import excerpt_of


def excerpts_of(study: Study, public_ids: Collection[str]) -> dict[str, str]:
    """Excerpts by public id, of reports that the caller has disclosed. A hidden report has none."""
    return dict(_excerpts(study, public_ids).values())


def show_excerpts(actor: Actor, study: Study, public_ids: Collection[str]) -> dict[str, str]:
    """Excerpts by public id. The audit trail records that the actor saw them."""
    found = _excerpts(study, public_ids)
    excerpts = dict(found.values())
    if found:
        disclose(actor, study, "reports.listed", list(found), Shows.TEXT, reports=list(excerpts))
    return excerpts


def _excerpts(study: Study, public_ids: Collection[str]) -> dict[int, tuple[str, str]]:
    texts = TextVersion.objects.filter(current=True, report__hidden=False)
    rows = texts.values_list("report", "report__public_id", "report__study", "text")
    # The study is checked here, since SQLite would walk all of its reports if the query named it.
    return {
        pk: (public_id, str(excerpt_of(text)))
        for chunk in chunked(public_ids)
        for pk, public_id, study_id, text in rows.filter(report__public_id__in=chunk)
        if study_id == study.pk
    }
