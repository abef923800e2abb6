"""One task's answers, and the two ways of counting them: by report and by pair of readers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.stats.arrays import Floats, Ints, Mask, renumber
from annotation.stats.tally import Observations, find_patterns


@dataclass(frozen=True)
class Profiles:
    """Reports, counted by how many of their readers chose each label. A row of `votes` is one kind."""

    tally: Observations
    votes: Floats

    @cached_property
    def readings(self) -> Floats:
        return np.asarray(self.votes.sum(axis=1))

    @cached_property
    def compared(self) -> Mask:
        """The kinds of report with two or more readings."""
        return self.readings >= 2

    @property
    def n(self) -> int:
        return int(self.tally.counts[0, self.compared].sum())

    @cached_property
    def labels_agreed_on(self) -> int:
        return int((self.votes[self.tally.counts[0] > 0] >= 2).any(axis=0).sum())

    def against_rest(self, label: int) -> "Profiles":
        chosen = self.votes[:, label]
        return Profiles(self.tally, np.column_stack([self.readings - chosen, chosen]))


@dataclass(frozen=True)
class CrossTables:
    """Square tables of one label against another, one table per group.

    Each kind is a cell, which holds the labels `row` and `column`. After `against_rest`, many kinds
    stand for one cell.
    """

    tally: Observations
    row: Ints
    column: Ints
    labels: int

    @classmethod
    def count(
        cls, *, row: Ints, column: Ints, labels: int, patient: Ints, group: Ints, groups: int
    ) -> "CrossTables":
        cells, kind = renumber(row * labels + column)
        tally = Observations(kind=kind, kinds=len(cells), patient=patient, group=group, groups=groups)
        return cls(tally, cells // labels, cells % labels, labels)

    @cached_property
    def counts(self) -> Ints:
        cells = np.zeros((self.labels**2, self.tally.groups), dtype=np.int64)
        np.add.at(cells, self.row * self.labels + self.column, self.tally.counts.T)
        return cells.T.reshape(-1, self.labels, self.labels)

    def against_rest(self, label: int) -> "CrossTables":
        return CrossTables(self.tally, (self.row == label) * 1, (self.column == label) * 1, 2)


@dataclass(frozen=True)
class Ratings:
    """Parallel arrays with one entry per answer. A reader answers a report at most once.

    Reports, patients and readers are any non-negative integers; labels are places in the task's list.
    """

    report: Ints
    patient: Ints
    reader: Ints
    label: Ints
    labels: int

    def take(self, chosen: Mask | Ints) -> "Ratings":
        if chosen.dtype == bool and chosen.all():
            return self  # with whatever it has already counted
        return Ratings(
            self.report[chosen], self.patient[chosen], self.reader[chosen], self.label[chosen], self.labels
        )

    @cached_property
    def report_index(self) -> Ints:
        """Each answer's report, numbered from 0 with no gaps."""
        return renumber(self.report)[1]

    @cached_property
    def compared(self) -> Mask:
        """The answers on reports with two or more readings."""
        return np.bincount(self.report_index)[self.report_index] >= 2

    @cached_property
    def profiles(self) -> Profiles:
        patient = np.zeros(self.report_index.max(initial=-1) + 1, dtype=np.int64)
        patterns = find_patterns(self.report_index, self.label, self.labels, np.zeros_like(patient))
        patient[self.report_index] = self.patient
        votes = patterns.counts.toarray()
        return Profiles(Observations(kind=patterns.of_owner, kinds=len(votes), patient=patient), votes)

    @cached_property
    def couples(self) -> tuple[Ints, Ints]:
        """The places of every two answers on one report, the lower-numbered reader's first."""
        order = np.argsort(self.report_index * (self.reader.max(initial=0) + 1) + self.reader, kind="stable")
        report = self.report[order]
        first, second = [order[:0]], [order[:0]]
        for step in range(1, np.bincount(self.report_index).max(initial=0)):
            same = report[step:] == report[:-step]
            first.append(order[:-step][same])
            second.append(order[step:][same])
        return np.concatenate(first), np.concatenate(second)

    @cached_property
    def _pairing(self) -> tuple[list[tuple[int, int]], Ints]:
        first, second = self.couples
        base = int(self.reader.max(initial=0)) + 1
        codes, pair = renumber(self.reader[first] * base + self.reader[second])
        return [divmod(code, base) for code in codes.tolist()], pair

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The pairs of readers who share a report, in the order of `tables`."""
        return self._pairing[0]

    @property
    def pair_of_couple(self) -> Ints:
        """For each of `couples`, its place among `pairs`."""
        return self._pairing[1]

    @cached_property
    def tables(self) -> CrossTables:
        first, second = self.couples
        return CrossTables.count(
            row=self.label[first],
            column=self.label[second],
            labels=self.labels,
            patient=self.patient[first],
            group=self.pair_of_couple,
            groups=max(len(self.pairs), 1),
        )
