"""Working out a report's next text. Nothing here writes, so the slow part needs no lock."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from django.db.models import QuerySet

import deid
from annotation.core import keys
from annotation.formats.record import Record
from annotation.models import SpanEdits, Study, TextVersion
from annotation.reports.storing import TextJob, patient_secret, prepare
from annotation.text import alignment
from annotation.text.preparation import PreparedText, TextSettings, prepare_text
from annotation.text.span_edits import Edits, as_spans, cut, listed_spans, ranges
from deid.spans import PEOPLE


def current_texts(study: Study) -> QuerySet[TextVersion]:
    texts = TextVersion.objects.filter(report__study=study, current=True)
    return texts.select_related("report__patient", "original__span_edits")


def _span_edits(version: TextVersion) -> SpanEdits | None:
    return getattr(version.original, "span_edits", None)


def found_unaided(version: TextVersion) -> list[deid.Span]:
    """What the de-identifier found in a current text's original, before any lead's edits."""
    edits = _span_edits(version)
    return as_spans(edits.found if edits else version.spans)


class TextOrigin:
    """What a report's next text is made from: its original or, once that is purged, its served text."""

    def __init__(self, version: TextVersion) -> None:
        self.version = version
        self.report = version.report
        self._sealed = version.original.unseal()
        self.purged = self._sealed is None
        self.text: str = version.text if self._sealed is None else self._sealed["text"]
        self.spans = [] if self.purged else as_spans(version.spans)
        self.secret = patient_secret(self.report.patient.lookup)
        day, identifiers = (self._sealed["date"], self._sealed["identifiers"]) if self._sealed else (None, [])
        self.date = datetime.date.fromisoformat(day[:10]) if day else None
        self.identifiers = tuple((kind, value) for kind, value in identifiers)

    def replaced(self, spans: Sequence[deid.Span], options: deid.Options) -> deid.Result:
        return deid.replace_spans(
            self.text,
            spans,
            mode=options.mode,
            patient_secret=self.secret,
            report_date=self.date,
            known=[deid.Known(*identifier) for identifier in self.identifiers],
            day_first=options.day_first,
        )

    @property
    def edits(self) -> Edits:
        row = _span_edits(self.version)
        if row is None or self.purged:
            return Edits()
        return Edits(as_spans(row.added), [(start, end) for start, end in row.restored])

    def by_hand(self, spans: Sequence[deid.Span], settings: TextSettings) -> "Draft":
        edits = self.edits.after(self.spans, spans)
        return Draft(self, spans, found_unaided(self.version), edits, settings)

    def without_listed(self, settings: TextSettings) -> "Draft":
        """Remove the terms that the study always removes, and change no other span."""
        listed = listed_spans(self.text, settings.options.always, [*ranges(self.spans), *self.edits.restored])
        return self.by_hand(sorted([*self.spans, *listed]), settings)

    def deidentified_again(self, settings: TextSettings) -> "Draft | None":
        """Run the de-identifier again, as an import would. None if it fails on this text."""
        if self._sealed is None:
            # The detectors would take surrogates for identifiers.
            return self.without_listed(settings) if settings.deidentify else self.by_hand([], settings)
        patient_id = self.report.patient.sealed_source_id
        record = Record(
            source_id=keys.decrypt(self.report.sealed_source_id).decode(),
            text=self.text,
            source_patient=keys.decrypt(patient_id).decode() if patient_id else "",
            date=self.date,
            identifiers=self.identifiers,
        )
        prepared = prepare(TextJob(record, settings, self.secret))
        if prepared is None:
            return None
        found = as_spans(prepared.spans)
        return Draft(self, self.edits.apply(self.text, found), found, self.edits, settings)

    def layout(self, served: str, spans: Sequence[deid.Span]) -> list[alignment.Run] | None:
        # A version does not record its mode, but only one mode can have written it.
        for day_first, mode in product((False, True), deid.MODES):
            whole = self.replaced(spans, deid.Options(mode=mode, day_first=day_first))
            if (runs := alignment.layout(served, whole)) is not None:
                return runs
        return None


@dataclass(repr=False)
class Draft:
    """A report's next text: `spans` are replaced in its source, and come from `found` and `edits`."""

    source: TextOrigin
    spans: Sequence[deid.Span]
    found: Sequence[deid.Span]
    edits: Edits
    settings: TextSettings

    def __post_init__(self) -> None:
        source, old = self.source, self.source.version
        if source.purged:
            text = source.replaced(self.spans, self.settings.options).text
            # With no original to point into, a span is kept for its class alone.
            classes = [(0, 0, kind, 0, 0) for _, _, kind, _, _ in old.spans]
            classes += [(0, 0, span.type, 0, 0) for span in self.spans]
            self.prepared = PreparedText(text, classes, old.sections)
        else:
            self.prepared = prepare_text(
                source.text,
                self.settings,
                identifiers=source.identifiers,
                patient_secret=source.secret,
                report_date=source.date,
                spans=self.spans,
            )

    @property
    def changes_text(self) -> bool:
        return self.prepared.text != self.source.version.text or list(self.spans) != self.source.spans

    @cached_property
    def leaked(self) -> list[deid.Span]:
        """What this draft removes and the current text did not."""
        newly = cut(self.source.text, self.spans, ranges(self.source.spans))
        return [span for span in newly if self.source.text[span.start : span.end].strip()]

    @cached_property
    def leaked_words(self) -> dict[str, str]:
        """The class of each leaked phrase, and of each part of a name, which may also stand alone."""
        phrases = {self.source.text[span.start : span.end]: span.type for span in self.leaked}
        names = {text: kind for text, kind in phrases.items() if kind in PEOPLE}
        words = {word: kind for text, kind in names.items() for word in re.findall(r"[^\W_]{3,}", text)}
        return {" ".join(text.lower().split()): kind for text, kind in (words | phrases).items()}

    def leaks_in(self, text: str) -> bool:
        """Whether an older text holds what this draft newly removes, or a listed term that it lacks."""
        plain = " ".join(text.lower().split())
        if any(word in plain for word in self.leaked_words):
            return True
        return bool(self._listed_in(text) - self._listed_in(self.prepared.text))

    def _listed_in(self, text: str) -> set[str]:
        spans = listed_spans(text, self.settings.options.always)
        return {" ".join(text[span.start : span.end].lower().split()) for span in spans}

    def alignment_from(self, old: TextVersion) -> alignment.Alignment:
        source, new = self.source, self.prepared.text
        if source.purged:
            old_runs = alignment.unchanged(old.text) if old.pk == source.version.pk else None
        elif old.original_id == source.version.original_id:
            old_runs = source.layout(old.text, as_spans(old.spans))
        else:
            old_runs = None
        return alignment.Alignment(old.text, new, old_runs, source.layout(new, self.spans))
