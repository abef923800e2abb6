"""The jackknife for measures of numbers, where patients seldom contribute alike as `tally` expects."""

import numpy as np

from annotation.stats.arrays import Floats, Ints, renumber
from annotation.stats.tally import Jackknifed


class PatientSums:
    """Each sum is a stack: the total over everyone, and then the total with each patient left out."""

    def __init__(self, patient: Ints) -> None:
        distinct, self.place = renumber(patient)
        self.patients = len(distinct)

    def of(self, terms: Floats, at: Ints | None = None) -> Floats:
        """A term for each observation or, with `at`, for the observations in those places."""
        return self._stack(np.bincount(self.place if at is None else self.place[at], terms, self.patients))

    def of_squared_totals(self, terms: Floats, at: Ints, group: Ints) -> Floats:
        """The sum over groups of the square of each group's total."""
        totals = np.bincount(group, terms)
        visits, visit = renumber(self.place[at] * len(totals) + group)
        own, patient, of_group = np.bincount(visit, terms), visits // len(totals), visits % len(totals)
        lost = np.bincount(patient, own * (2 * totals[of_group] - own), self.patients)
        return np.asarray((totals**2).sum() - np.append(0, lost))

    def estimate(self, values: Floats, n: int) -> Jackknifed:
        """From a measure's value on each row of the stacks."""
        variance = (self.patients - 1) * values[1:].var() if self.patients > 1 else np.nan
        return Jackknifed(float(values[0]), float(variance), n, self.patients)

    @staticmethod
    def _stack(by_patient: Floats | Ints) -> Floats:
        return np.asarray(by_patient.sum() - np.append(0, by_patient))
