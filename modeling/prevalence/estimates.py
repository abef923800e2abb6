"""Each label's prevalence in the cohort, from one probability sample and one classification.

Reports whose label is known outside the sample are counted. The rest of the sample's frame is estimated.
Whatever is neither is no part of the population, and the answer says how much that is.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from annotation.models import Batch, Study
from annotation.questions.targets import Target
from annotation.stats.arrays import Floats, Mask
from annotation.stats.prevalence import Design, Estimate, from_labels, prediction_powered
from modeling.cohorts.blocks import Block, blocks_of, usable_reports
from modeling.cohorts.rows import NO_LABEL
from modeling.cohorts.run_queries import classification_to_use, finished
from modeling.models import Classification
from modeling.prevalence import samples
from modeling.prevalence.notes import cautions, progress_notes
from modeling.prevalence.samples import Item, Pending

MIN_SAMPLE = 10
NOT_CLASSIFIED = "The cohort has not been classified yet, so there are no predictions to count or to correct."
NOT_ANSWERED = "The model does not answer this question. Classify the cohort with one that does."
NO_SAMPLE = (
    "No batch has been drawn at random from the unassigned reports. Labels that came any other way may not "
    "be typical of the cohort, so they cannot correct the model's count. Draw a random or stratified batch "
    "to be read. A study that reads every report needs none, since its counts of final labels are exact."
)


def prevalence(study: Study, *, model: str = "", batch: int | None = None) -> dict[str, Any]:
    """Prevalence estimates as the command prints them. They are aggregates, the same for everyone.

    `reason` says why nothing is estimated, or is empty. An estimate is `{"value", "low", "high"}` with a 95%
    interval, or has `"value": None` and a `"reason"`. Until the cohort is classified, `tasks` is empty.
    """
    offered = [classification_to_use(study, model)] if model else list(finished(study))
    sample = samples.most_useful(study, offered) if batch is None else samples.sample_numbered(study, batch)
    drawn = samples.drawn_in(sample) if sample else {}
    classification = samples.least_trained(offered, sample, drawn)
    document: dict[str, Any] = {
        "model": classification and classification.source.address,
        "batch": sample
        and {"id": sample.pk, "name": sample.name, "method": sample.method, "drawn": len(drawn)},
        "reports": usable_reports(study),
        "reason": NOT_CLASSIFIED if not classification else "" if sample else NO_SAMPLE,
        "notes": [],
        "tasks": {},
    }
    if classification is None:
        return document
    tallies = [_TaskTally(task) for task in study.targets.values()]
    _count_into(tallies, classification, sample, drawn)
    if skipped := {t.task.key: _TaskTally(t.task, answered=False) for t in tallies if not t.with_model.size}:
        _count_into(skipped.values(), classification, sample, drawn)
        tallies = [skipped.get(tally.task.key, tally) for tally in tallies]
    for tally in tallies:
        disputed = samples.awaiting_ruling(sample, tally.task) if sample else {}
        document["tasks"][tally.task.key] = tally.summary(drawn, disputed, document["reason"])
    if sample:
        document["notes"] = [
            *progress_notes(document, classification.source),
            *cautions(classification.source, sample, drawn),
            *(
                f"“{question.title}” applies only to some reports, but its shares are of them all."
                for question in study.questions.values()
                if question.show_if and question.names
            ),
        ]
    return document


def mostly_learnt(found: dict[str, Any]) -> bool:
    """Whether the model learnt from most of the sample, so that the figure from labels alone is the better.

    It goes by how the sample was used, since choosing the narrower interval would spoil its coverage.
    """
    return any(task["learnt_from"] > task["n"] for task in found["tasks"].values())


def _count_into(
    tallies: Collection["_TaskTally"],
    classification: Classification,
    sample: Batch | None,
    drawn: dict[int, Item],
) -> None:
    frame = sample and samples.frame_of(sample)
    sampled = np.array(list(drawn), np.int64)
    trained = np.array(list(samples.set_apart(classification.source, sample, drawn)), np.int64)
    for block in blocks_of(classification):
        in_frame = frame.holds(block.reports) if frame else np.ones(len(block), bool)
        learnt, in_sample = np.isin(block.reports, trained), np.isin(block.reports, sampled)
        for tally in tallies:
            tally.add(block, in_frame, learnt & tally.answered, in_sample)


class _Sampled(NamedTuple):
    report: int
    final: int
    probabilities: Floats
    learnt: bool


@dataclass
class _Population:
    """Its reports with known labels, by label, and how many others the sample stands for."""

    known: Floats
    estimated: int = 0

    def add(self, final: Any, estimated: Mask) -> None:
        self.known += np.bincount(final[(final != NO_LABEL) & ~estimated], minlength=len(self.known))
        self.estimated += int(estimated.sum())

    @property
    def size(self) -> int:
        return int(self.known.sum()) + self.estimated

    def share(self, label: int, estimates: Iterable[Estimate]) -> dict[str, Any]:
        """One label's prevalence, with disputes counted as readers split, all against, and all for."""
        values, lows, highs = zip(*estimates, strict=True)
        shares = {"value": values[0], "low": min(lows), "high": max(highs)}
        return {
            name: float(self.known[label] + self.estimated * share) / self.size
            for name, share in shares.items()
        }


@dataclass
class _TaskTally:
    task: Target
    # Where the model skipped the task, labels alone still give an estimate.
    answered: bool = True
    sampled: list[_Sampled] = field(default_factory=list)

    def __post_init__(self) -> None:
        labels = len(self.task.names)
        # The last place counts the reports to which the task does not apply. They are in every share's base.
        self.predicted, self.probability_sums = np.zeros(labels + 1), np.zeros(labels)
        # Labels alone can use the reports that the model learnt from, so each has its own division.
        self.with_model, self.without_model = (_Population(np.zeros(labels + 1)) for _ in range(2))

    def add(self, block: Block, in_frame: Mask, learnt: Mask, in_sample: Mask) -> None:
        key = self.task.key
        predicted, final, probabilities = block.predicted(key), block.final(key), block.probabilities(key)
        classified = (predicted != NO_LABEL) | (not self.answered)
        final, in_frame = np.where(classified, final, NO_LABEL), in_frame & classified
        estimated = in_frame & ~(learnt & (final != NO_LABEL))
        self.with_model.add(final, estimated)
        self.without_model.add(final, in_frame)
        self.probability_sums += estimated @ probabilities
        self.predicted += np.bincount(
            predicted[(in_frame | (final != NO_LABEL)) & (predicted != NO_LABEL)],
            minlength=len(self.predicted),
        )
        self.sampled += [
            _Sampled(int(block.reports[row]), int(final[row]), probabilities[row].copy(), bool(learnt[row]))
            for row in np.flatnonzero(in_sample & in_frame)
        ]

    def summary(self, drawn: dict[int, Item], disputed: dict[int, Pending], reason: str) -> dict[str, Any]:
        kept = [each for each in self.sampled if not drawn[each.report].taken_since]
        read = [each for each in kept if each.final != NO_LABEL or each.report in disputed]
        unseen = [each for each in read if not each.learnt]
        size, labels = self.with_model.size, {}
        counted = [each for each in read if each.learnt and each.final != NO_LABEL]
        reason = reason or ("" if size else NOT_ANSWERED)
        powered = reason or (self._design(drawn, unseen, counted) if self.answered else NOT_ANSWERED)
        alone = reason or self._design(drawn, read, [])
        for label, (code, name) in enumerate(self.task.names.items()):
            count = int(self.predicted[label])
            labels[code] = {
                "name": name,
                "raw": {"count": count, "value": count / size if size and self.answered else None},
                "labels_only": self._from_labels(alone, read, label, disputed),
                "prediction_powered": self._powered(powered, unseen, label, disputed),
            }
        return {
            "title": self.task.title,
            "population": size,
            "counted": int(self.with_model.known.sum()),
            "n": len(unseen) if self.answered else 0,
            "learnt_from": len(read) - len(unseen),
            "disputed": sum(each.final == NO_LABEL for each in read),
            "unread": len(self.sampled) - len(read),
            "labels": labels,
        }

    def _design(self, drawn: dict[int, Item], used: list[_Sampled], counted: list[_Sampled]) -> Design | str:
        """The sampling weights. Within a stratum, a usable report also stands for those that are not usable.

        Where there can be no estimate, this gives the reason.
        """
        needed, held = defaultdict[str, float](float), defaultdict[str, float](float)
        for each in self.sampled:
            needed[drawn[each.report].stratum] += drawn[each.report].weight
        for stratum, count in Counter(drawn[each.report].stratum for each in counted).items():
            needed[stratum] -= count
        items = [drawn[each.report] for each in used]
        for item in items:
            held[item.stratum] += item.weight
        which = "read and new to the model" if counted else "read"
        if len(used) < MIN_SAMPLE:
            return f"It needs {MIN_SAMPLE} sampled reports that are {which}, and has {len(used)}."
        if empty := sum(stratum not in held and weight > 1e-9 for stratum, weight in needed.items()):
            return f"In {empty} of the sample's {len(needed)} groups, no report is {which} yet."
        return Design(
            np.array([item.weight * needed[item.stratum] / held[item.stratum] for item in items]),
            np.unique([item.stratum for item in items], return_inverse=True)[1],
            np.array([item.patient for item in items]),
        )

    def _outcomes(self, used: list[_Sampled], label: int, disputed: dict[int, Pending]) -> list[Floats]:
        """Each report's outcome. Disputes are included, since they are the hard cases, under any ruling."""
        code, outcomes = list(self.task.names)[label], np.array([each.final == label for each in used], float)
        pending = [row for row, each in enumerate(used) if each.final == NO_LABEL]
        if not pending:
            return [outcomes]
        least, most = outcomes.copy(), outcomes.copy()
        for row in pending:
            given, possible = disputed[used[row].report]
            outcomes[row], most[row] = given.count(code) / len(given), code in possible
        return [outcomes, least, most]

    def _from_labels(
        self, design: Design | str, used: list[_Sampled], label: int, disputed: dict[int, Pending]
    ) -> dict[str, Any]:
        if isinstance(design, str):
            return _undefined(design)
        estimates = (from_labels(design, outcomes) for outcomes in self._outcomes(used, label, disputed))
        return self.without_model.share(label, estimates)

    def _powered(
        self, design: Design | str, used: list[_Sampled], label: int, disputed: dict[int, Pending]
    ) -> dict[str, Any]:
        if isinstance(design, str):
            return _undefined(design)
        predictions = np.array([each.probabilities[label] for each in used])
        mean = self.probability_sums[label] / self.with_model.estimated
        outcomes = self._outcomes(used, label, disputed)
        return self.with_model.share(
            label, (prediction_powered(design, y, predictions, mean) for y in outcomes)
        )


def _undefined(reason: str) -> dict[str, Any]:
    return {"value": None, "low": None, "high": None, "reason": reason}
