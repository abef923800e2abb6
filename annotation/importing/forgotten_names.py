"""Removing names from stored reports, when a later import brings identifiers that the first one lacked."""

from collections import defaultdict
from collections.abc import Sequence

import deid
from annotation import audit
from annotation.core.bulk import among
from annotation.core.permissions import Actor
from annotation.deid_review.text_drafts import Draft, TextOrigin, current_texts
from annotation.deid_review.text_versions import publish_or_hide
from annotation.models import Original, Study, TextVersion
from annotation.models.imports import seal, unseal
from annotation.reports.writer import PlannedReport
from annotation.studies.queries import text_settings

Identifiers = list[tuple[str, str]]


class ForgottenNames:
    """The removal of newly known names. Building it is slow and needs no lock; `remove` needs the lock."""

    def __init__(self, study: Study, plans: Sequence[PlannedReport]) -> None:
        self.study, self.plans = study, plans
        # The lookups of the reports whose text still held one of the identifiers.
        self.leaking: set[str] = set()
        self._versions: list[TextVersion] = []
        self._origins: list[TextOrigin] = []
        self._drafts: list[Draft | None] = []
        self._leaking_earlier: list[int] = []
        self._new = self._new_identifiers()
        if self._new:
            self._settings = text_settings(study)
            self._versions = list(current_texts(study).filter(report__lookup__in=among(self._new)))
        for version in self._versions if study.deidentify else ():
            self._draft(version, self._new[version.report.lookup])

    def _new_identifiers(self) -> dict[str, Identifiers]:
        given: defaultdict[str, Identifiers] = defaultdict(list)
        for planned in self.plans:
            if planned.owner and planned.record.identifiers:
                given[planned.lookup] += planned.record.identifiers
        if not given:
            return {}
        originals = Original.objects.filter(
            report__study=self.study, report__lookup__in=among(given), text_versions__current=True
        )
        new = {}
        for lookup, sealed in originals.values_list("report__lookup", "sealed"):
            known = set(map(tuple, unseal(sealed)["identifiers"])) if sealed else set()
            if identifiers := [pair for pair in dict.fromkeys(given[lookup]) if pair not in known]:
                new[lookup] = identifiers
        return new

    def _missed_in(self, served: str, identifiers: Identifiers) -> list[deid.Span]:
        """The spans that only the known identifiers find. The detectors alone would also find surrogates."""
        options, known = self._settings.options, [deid.Known(*pair) for pair in identifiers]
        unaided = {(span.start, span.end) for span in deid.find_spans(served, options=options)}
        found = deid.find_spans(served, known=known, options=options)
        return [span for span in found if (span.start, span.end) not in unaided]

    def _draft(self, version: TextVersion, identifiers: Identifiers) -> None:
        _add_identifiers(version.original, identifiers)
        origin = TextOrigin(version)
        if origin.purged:
            draft: Draft | None = origin.by_hand(self._missed_in(origin.text, identifiers), self._settings)
        else:
            draft = origin.deidentified_again(self._settings)
        # A round that began before a correction is still served the earlier text.
        earlier = (
            version.report.text_versions.exclude(original=version.original) if version.number > 1 else []
        )
        leaking = [old.pk for old in earlier if self._missed_in(old.text, identifiers)]
        if draft is None or draft.leaked or leaking:
            self.leaking.add(version.report.lookup)
            self._origins.append(origin)
            self._drafts.append(draft)
            self._leaking_earlier += leaking

    def remove(self, actor: Actor) -> None:
        if not self._versions:
            return
        planned_on = TextVersion.objects.filter(pk__in=among([version.pk for version in self._versions]))
        if planned_on.filter(current=True).count() < len(self._versions):
            ForgottenNames(self.study, self.plans).remove(actor)
            return
        # Every original keeps them, so that neither an undo nor "De-identify again" brings a name back.
        lookups = {version.report_id: version.report.lookup for version in self._versions}
        originals = list(Original.objects.filter(report__in=among(lookups), sealed__isnull=False))
        for original in originals:
            _add_identifiers(original, self._new[lookups[original.report_id]])
        Original.objects.bulk_update(originals, ["sealed"], batch_size=100)
        for planned in self.plans:
            if planned.relinked:
                planned.relinked[1]["identifiers"] += self._new.get(planned.lookup, [])
        if self._origins:
            cause, reported = TextVersion.Cause.MEND, self._leaking_earlier
            publish_or_hide(actor, self.study, self._origins, self._drafts, cause, reported=reported)
            audit.record(actor, "texts.refreshed", self.study, reports=len(self._origins))


def _add_identifiers(original: Original, identifiers: Identifiers) -> None:
    if content := original.unseal():
        content["identifiers"] += identifiers
        original.sealed = seal(content)
