"""Which of a classification's reports and patients pass a filter.

A task's label is its final label where people have given one, and otherwise the prediction. So the two are
never set side by side, and no filter can count the model's errors on test reports.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Max, Min, QuerySet

from annotation.batches.queries import pool
from annotation.core.bulk import among
from annotation.core.errors import Invalid
from annotation.models import Report, Split, Study, TextVersion
from annotation.questions.targets import YES
from annotation.search import filters
from annotation.search.finding import since
from annotation.stats.arrays import Ints, Mask
from annotation.stats.wording import plural
from modeling.cohorts.blocks import Block, blocks_of, usable_reports
from modeling.cohorts.rows import NO_LABEL, SPLITS
from modeling.ml.rulebook import Rulebook
from modeling.models import Classification
from modeling.rules.queries import rulebook_in
from modeling.second_looks.queries import awaiting_ruling
from modeling.versions.kinds import kind_of

FINAL, PREDICTED = ORIGINS = ("final", "predicted")
REPORT, PATIENT = LEVELS = ("report", "patient")
# Rules read this many reports in about a second.
_READ_FOR_HEDGES = 2000


@dataclass(frozen=True)
class Filter:
    """A report must pass every filter that is given, by any one of that filter's values."""

    # Each is "TASK=LABEL". Each task is a filter of its own.
    labels: tuple[str, ...] = ()
    # Either one replaces "the likeliest label" by a bound on the probability of each task's named labels.
    min_probability: float | None = None
    max_probability: float | None = None
    # `PREDICTED` if a task named, or any task if none is, rests on a prediction. Otherwise `FINAL`.
    origin: str = ""
    splits: tuple[str, ...] = ()
    level: str = REPORT
    # How many of a patient's reports must pass.
    min_reports: int = 1
    # In UTC. A report changes too when it gets its prediction.
    changed_since: str = ""

    @property
    def codes(self) -> dict[str, list[str]]:
        """The label codes to filter on, by task key."""
        codes = defaultdict(list)
        for label in self.labels:
            key, _, code = label.partition("=")
            codes[key].append(code)
        return codes

    @property
    def bounds(self) -> tuple[float, float] | None:
        if self.min_probability is None and self.max_probability is None:
            return None
        return self.min_probability or 0, 1 if self.max_probability is None else self.max_probability


def _of_target(study: Study, label: str) -> str:
    """`sites=sdh` asks for a tick, as `sites.sdh=1` does. `sites.sdh=0` asks for its absence."""
    key, _, code = label.rpartition("=")
    if (target := study.targets.get(key)) and target.tick and code in target.names:
        return label
    [resolved] = filters.resolved(study, filters.Filter(labels=(label,))).labels
    key, _, code = resolved.partition("=")
    return resolved if key in study.targets else f"{key}.{code}={YES}"


def filter_from(study: Study, options: Mapping[str, Any]) -> Filter:
    """Build a checked filter from options, which have the same names in the command, the API and the page."""
    labels = tuple(_of_target(study, label) for label in options.get("label") or ())
    wanted = Filter(
        labels,
        options.get("min_probability"),
        options.get("max_probability"),
        options.get("origin") or "",
        tuple(options.get("split") or ()),
        options.get("level") or REPORT,
        changed_since="" if (time := options.get("changed_since")) is None else filters.in_utc(time),
    )
    if wanted.changed_since and wanted.level == PATIENT:
        raise Invalid(
            "A patient's line rests on all their reports. Ask for reports instead.", "changed_since"
        )
    for name, given, allowed in (
        ("origin", [wanted.origin or FINAL], ORIGINS),
        ("split", wanted.splits, Split.values),
        ("level", [wanted.level], LEVELS),
    ):
        if not set(given) <= set(allowed):
            raise Invalid(f"The {name} must be one of: {', '.join(allowed)}.", name)
    if wanted.bounds and not 0 <= wanted.bounds[0] <= wanted.bounds[1] <= 1:
        raise Invalid("Give probabilities from 0 to 1, with the least first.", "min_probability")
    if wanted.bounds and not labels:
        raise Invalid("Name the label whose probability this is.", "label")
    if (least := options.get("min_reports")) is None or least == 1:
        return wanted
    if least < 1 or wanted.level != PATIENT:
        raise Invalid("The number of reports must be 1 or more, and applies only to patients.", "min_reports")
    return replace(wanted, min_reports=least)


class Sifted(NamedTuple):
    block: Block
    passes: Mask
    by_people: Mask
    # Those that might pass, but have no label for a task in the filter, for either of two reasons.
    awaiting_ruling: Mask
    unanswered: Mask


def sift(classification: Classification, wanted: Filter, after: int = 0) -> Iterator[Sifted]:
    splits = [SPLITS.index(split) for split in wanted.splits or SPLITS]
    # Whoever is to rule on a second look must not learn the model's view of it here.
    waiting = awaiting_ruling(classification.study)
    changed = _changed(classification, wanted)
    for block in blocks_of(classification, after):
        for key, reports in waiting.items():
            block.withhold(key, reports)
        sought = np.isin(block.rows["split"], splits)
        if changed is not None:
            sought &= block.among(changed)
        final = {key: block.final(key) != NO_LABEL for key in wanted.codes or block.study.targets}
        predicted = {key: ~known & (block.predicted(key) != NO_LABEL) for key, known in final.items()}
        by_people = np.any(list(final.values()), axis=0) & ~np.any(list(predicted.values()), axis=0)
        passes, possible, held = sought.copy(), sought.copy(), np.zeros(len(block), bool)
        for key, codes in wanted.codes.items():
            matches = _has_label(block, key, block.places_of(key, codes), wanted.bounds)
            passes &= matches
            possible &= matches | ~(final[key] | predicted[key])
            held |= block.withheld(key)
        undecided = possible & ~passes
        if wanted.origin:
            passes &= by_people == (wanted.origin == FINAL)
        yield Sifted(block, passes, by_people, undecided & held, undecided & ~held)


def _changed(classification: Classification, wanted: Filter) -> QuerySet[Report] | None:
    """None stands for every report, as when the whole cohort has been classified since that time."""
    if not wanted.changed_since or not classification.finished_at:
        return None
    time = since(wanted.changed_since)
    return Report.objects.filter(changed_at__gte=time) if classification.finished_at < time else None


def _has_label(block: Block, key: str, places: list[int], bounds: tuple[float, float] | None) -> Mask:
    final = block.final(key)
    label = np.where(final == NO_LABEL, block.predicted(key), final)
    if bounds is None:
        return np.isin(label, places)
    predicted = block.probabilities(key)[:, places].sum(axis=1).round(6).clip(0, 1)
    probability = np.where(final == NO_LABEL, predicted, np.isin(final, places))
    return np.asarray((label != NO_LABEL) & (bounds[0] <= probability) & (probability <= bounds[1]))


class Count(NamedTuple):
    """`final` and `predicted` divide the reports or, at patient level, the patients."""

    reports: int
    patients: int
    final: int
    predicted: int
    classified: int
    # Reports that arrived, were corrected or were restored after the classification.
    unclassified: int
    # Reports that might pass, but whose label in a task of the filter awaits a second look.
    awaiting_ruling: int
    # Reports that might pass, but have neither a final label nor a prediction in a task of the filter.
    unanswered: int

    @property
    def left_out(self) -> list[str]:
        """A sentence for each cause that keeps reports out whatever their label may be."""
        causes = {
            "with no prediction yet. If no job is taking them in, classify again": self.unclassified,
            "awaiting a second look at a question in the filter": self.awaiting_ruling,
            "with no final label in a question that no model has answered": self.unanswered,
        }
        return [f"Left out: {plural(count, 'report')} {cause}." for cause, count in causes.items() if count]


class Census:
    """One pass over the cohort. It keeps three counts for each patient, and nothing for a report."""

    def __init__(self, classification: Classification, wanted: Filter) -> None:
        self.classification, self.study, self.wanted = classification, classification.study, wanted
        span = self.study.patients.aggregate(first=Min("pk", default=0), last=Max("pk", default=0))
        self._first = span["first"]
        counts = np.zeros((3, span["last"] - self._first + 1), np.int32)
        self._awaiting_ruling = self._unanswered = 0
        for block, passes, by_people, awaiting, unanswered in sift(classification, wanted):
            self._awaiting_ruling += int(awaiting.sum())
            self._unanswered += int(unanswered.sum())
            places = block.rows["patient"] - self._first
            for row, counted in zip(
                counts, (places, places[passes], places[passes & by_people]), strict=True
            ):
                np.add.at(row, counted, np.int32(1))
        self._counts = counts
        self._passes = counts[1] >= wanted.min_reports

    @property
    def count(self) -> Count:
        classified = int(self._counts[0].sum())
        passing, by_people = self._counts[1][self._passes], self._counts[2][self._passes]
        reports, patients = int(passing.sum()), len(passing)
        if self.wanted.level == PATIENT:
            rows, final = patients, int((by_people >= self.wanted.min_reports).sum())
        else:
            rows, final = reports, int(by_people.sum())
        unclassified = max(usable_reports(self.study) - classified, 0)
        return Count(
            reports,
            patients,
            final,
            rows - final,
            classified,
            unclassified,
            self._awaiting_ruling,
            self._unanswered,
        )

    def patients(self, after: int = 0) -> Ints:
        ids = np.flatnonzero(self._passes) + self._first
        return np.asarray(ids[ids > after])

    def reports_of(self, patient: int) -> tuple[int, int, int]:
        """How many are classified, how many pass, and how many pass on final labels."""
        classified, passing, by_people = self._counts[:, patient - self._first].tolist()
        return classified, passing, by_people


def least_sure(classification: Classification, wanted: Filter, size: int) -> list[int]:
    """The train reports in the pool whose two likeliest labels are closest, in any task asked about.

    Rules have no probabilities, so where they answer every task, reports that hedge come first.
    """
    source = classification.source
    if by_rules := kind_of(source).answered_by_rules:
        version = source.version
        keys = version.shows.keys() & (wanted.codes or version.shows).keys()
        if keys <= by_rules:
            rulebook = rulebook_in(version if version.is_rules else version.built_on).only(keys)
            candidates = _closest_calls(classification, wanted, max(size, _READ_FOR_HEDGES))
            hedged = set(_hedged(rulebook, candidates[:_READ_FOR_HEDGES]))
            return sorted(candidates, key=lambda report: report not in hedged)[:size]
    return _closest_calls(classification, wanted, size)


def _hedged(rulebook: Rulebook, report_ids: list[int]) -> Iterator[int]:
    texts = TextVersion.objects.filter(report__in=among(report_ids), current=True)
    for report, text in texts.values_list("report", "text").iterator():
        if any(verdict.unsure for verdict in rulebook.read(text).values()):
            yield report


def _closest_calls(classification: Classification, wanted: Filter, size: int) -> list[int]:
    study = classification.study
    candidates = pool(study).filter(likeness__repeats__isnull=True)
    reports, margins = np.empty(0, np.int64), np.empty(0)
    for block, passes, *_ in sift(classification, replace(wanted, splits=(Split.TRAIN,))):
        closest = np.full(len(block), np.inf)
        for key in wanted.codes or study.targets:
            ranked = np.sort(block.probabilities(key), axis=1)
            open_ = (block.final(key) == NO_LABEL) & (block.predicted(key) != NO_LABEL)
            closest = np.minimum(closest, np.where(open_, ranked[:, -1] - ranked[:, -2], np.inf))
        kept = passes & np.isfinite(closest) & block.among(candidates)
        reports, margins = np.append(reports, block.reports[kept]), np.append(margins, closest[kept])
        best = margins.argsort(kind="stable")[:size]
        reports, margins = reports[best], margins[best]
    return list(reports.tolist())
