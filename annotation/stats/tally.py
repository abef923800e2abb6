"""Count tables with each patient left out in turn: the jackknife behind every interval.

Every measure here is a function of sums over observations, so leaving a patient out is a subtraction.
Patients who contribute the same counts leave the same table behind, and it is evaluated once for all.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from annotation.stats.arrays import Floats, Ints, Mask, ratio, renumber

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Jackknifed:
    """A value with its jackknife variance. Either is NaN where it cannot be computed."""

    value: float
    variance: float
    n: int
    patients: int


@dataclass(frozen=True)
class Patterns:
    """Owners sorted into patterns: two owners share one when they hold the same kinds equally often."""

    of_owner: Ints
    example: Ints
    counts: "csr_array"


def find_patterns(owner: Ints, kind: Ints, kinds: int, group_of_owner: Ints) -> Patterns:
    """Owners are numbered from 0 with no gaps. Owners in different groups never share a pattern."""
    from scipy.sparse import csr_array

    # A sum of random tags names a multiset without sorting it. The seed keeps results repeatable.
    tags = np.random.default_rng(0).bit_generator.random_raw(kinds + group_of_owner.max(initial=0) + 1)
    signature = tags[kinds + group_of_owner]
    np.add.at(signature, owner, tags[kind])
    distinct, of_owner = renumber((signature >> len(signature).bit_length() + 1).astype(np.int64))
    example = np.empty(len(distinct), dtype=np.int64)
    example[of_owner] = np.arange(len(of_owner))
    is_example = np.zeros(len(of_owner), dtype=bool)
    is_example[example] = True
    kept = np.flatnonzero(is_example[owner])
    counts = csr_array((np.ones(len(kept)), (of_owner[owner[kept]], kind[kept])), (len(distinct), kinds))
    return Patterns(of_owner, example, counts)


class Observations:
    """Observations of a few kinds, counted per group (a pair of readers, say) and per patient.

    `sums` gives a stack of rows: one for each group, then one for each distinct way of leaving a patient
    out of a group. A measure maps the stack to a value per row and hands that to `estimates` or `pooled`.
    """

    def __init__(
        self, *, kind: Ints, kinds: int, patient: Ints, group: Ints | None = None, groups: int = 1
    ) -> None:
        group = np.zeros_like(kind) if group is None else group
        self._observations = kind, patient, group
        self._visits, visit = renumber(patient * groups + group)  # a visit is one patient in one group
        visit_group = self._visits - self._visits // groups * groups  # NumPy's % is several times slower
        patterns = find_patterns(visit, kind, kinds, visit_group)
        self._visit_pattern = patterns.of_owner
        self._removed = patterns.counts
        self._group = visit_group[patterns.example]
        self._repeats = np.bincount(patterns.of_owner, minlength=len(self._group))
        self.groups = groups
        self.counts: Ints = np.bincount(group * kinds + kind, minlength=groups * kinds).reshape(groups, kinds)

    def part(self, chosen: Ints) -> "Observations":
        """The tally of some of the observations, with the same kinds and groups."""
        kind, patient, group = (column[chosen] for column in self._observations)
        return Observations(
            kind=kind, kinds=self.counts.shape[1], patient=patient, group=group, groups=self.groups
        )

    def sums(self, terms: Floats) -> Floats:
        """Add up `terms`, which has one entry or row for each kind."""
        whole = self.counts @ terms
        return np.concatenate([whole, whole[self._group] - self._removed @ terms])

    def estimates(self, values: Floats, informative: Mask | None = None) -> list[Jackknifed]:
        """One estimate per group. Only the `informative` kinds count toward its n and its patients."""
        counted = np.ones(self.counts.shape[1], dtype=np.int64) if informative is None else informative * 1
        left_out = values[self.groups :]
        patients = self._per_group(np.ones(len(left_out)))
        mean = ratio(self._per_group(left_out), patients)
        variance = self._per_group((left_out - mean[self._group]) ** 2) * ratio(patients - 1, patients)
        informative_patients = self._per_group(self._removed @ counted > 0)
        columns = values[: self.groups], variance, self.counts @ counted, informative_patients
        return [Jackknifed(float(v), float(s), int(n), int(m)) for v, s, n, m in zip(*columns, strict=True)]

    def pooled(self, values: Floats, n: int) -> Jackknifed:
        """The mean over the groups where a value is defined, weighted by their observations.

        A patient leaves all groups at once, so overlap between the groups is allowed for.
        """
        weights = np.where(np.isnan(values), 0, self.sums(np.ones(self.counts.shape[1])))
        patients, patient = renumber(self._visits // self.groups)

        def across_groups(stack: Floats) -> Floats:
            """The total over all groups, then that total with each patient left out."""
            change = (stack[self.groups :] - stack[self._group])[self._visit_pattern]
            totals: Floats = np.append(0, np.bincount(patient, change)) + stack[: self.groups].sum()
            return totals

        means = ratio(across_groups(weights * np.nan_to_num(values)), across_groups(weights))
        variance = (len(patients) - 1) * means[1:].var() if len(patients) else np.nan
        return Jackknifed(float(means[0]), float(variance), n, len(patients))

    def _per_group(self, per_pattern: Floats) -> Floats:
        return np.bincount(self._group, per_pattern * self._repeats, self.groups).astype(np.float64)


def mean_sign(
    values: Floats | Ints, patient: Ints, group: Ints | None = None, groups: int = 1
) -> list[Jackknifed]:
    """In each group, the share of values above zero less the share below."""
    kind = np.sign(values).astype(np.int64) + 1
    tally = Observations(kind=kind, kinds=3, patient=patient, group=group, groups=groups)
    return tally.estimates(ratio(tally.sums(np.array([-1.0, 0.0, 1.0])), tally.sums(np.ones(3))))
