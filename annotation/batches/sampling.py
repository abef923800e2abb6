"""Drawing reports from a frame, with the probability that each had of being drawn."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotation.core.errors import Invalid

CASES, CONTROLS = "case", "control"
MAX_STRATA = 200


class Unit(NamedTuple):
    report_id: int
    patient_id: int
    stratum: str = ""


@dataclass(frozen=True)
class Sample:
    # Report id to its stratum and probability.
    drawn: dict[int, tuple[str, float]]
    # By stratum: {"frame": reports in it, "eligible": those left after one per patient, "drawn"}.
    strata: dict[str, dict[str, int]]


Allocation = Callable[[int, Mapping[str, int]], Mapping[str, int]]


def draw(
    units: Sequence[Unit],
    size: int,
    allocate: Allocation,
    *,
    one_per_patient: bool,
    seed: int,
    or_fewer: bool = False,
) -> Sample:
    """A stratified random sample without replacement.

    With `one_per_patient`, one report of each patient is first picked at random. A report's probability is
    then that of being picked times that of being drawn from the picked. Its inverse is an unbiased weight.
    """
    generator = random.Random(seed)
    groups = defaultdict(list)
    for unit in units:
        groups[unit.patient_id if one_per_patient else unit.report_id].append(unit)
    eligible = defaultdict(list)
    for group in groups.values():
        picked = generator.choice(group)
        eligible[picked.stratum].append((picked.report_id, 1 / len(group)))
    if len(eligible) > MAX_STRATA:
        raise Invalid(f"That column has over {MAX_STRATA} values, too many to stratify by.", "column")
    if or_fewer and groups:
        size = min(size, len(groups))
    if size > len(groups):
        things = "patients" if one_per_patient else "reports"
        raise Invalid(f"There are only {len(groups):,} {things} to draw from.", "size")

    quotas = allocate(size, {stratum: len(members) for stratum, members in sorted(eligible.items())})
    drawn = {
        report_id: (stratum, picking * quota / len(eligible[stratum]))
        for stratum, quota in quotas.items()
        for report_id, picking in generator.sample(eligible[stratum], quota)
    }
    strata = {
        stratum: {"frame": count, "eligible": len(eligible[stratum]), "drawn": quotas.get(stratum, 0)}
        for stratum, count in sorted(Counter(unit.stratum for unit in units).items())
    }
    return Sample(drawn, strata)


def proportionally(size: int, strata: Mapping[str, int]) -> dict[str, int]:
    return _apportion(size, strata, strata)


def equally(size: int, strata: Mapping[str, int]) -> dict[str, int]:
    return _apportion(size, strata, dict.fromkeys(strata, 1))


def _apportion(size: int, strata: Mapping[str, int], weights: Mapping[str, int]) -> dict[str, int]:
    # Every stratum gets a place, or its reports would have no chance and no weight could stand for them.
    if size < len(strata):
        raise Invalid(f"There are {len(strata)} groups, so draw at least that many reports.", "size")
    quotas = dict.fromkeys(strata, 1)
    for _ in range(size - len(strata)):
        with_room = (stratum for stratum in strata if quotas[stratum] < strata[stratum])
        quotas[max(with_room, key=lambda stratum: weights[stratum] / (quotas[stratum] + 0.5))] += 1
    return quotas


def half_and_half(size: int, strata: Mapping[str, int]) -> dict[str, int]:
    cases, controls = strata.get(CASES, 0), strata.get(CONTROLS, 0)
    if size % 2:
        raise Invalid("An enriched batch is half cases and half controls, so its size must be even.", "size")
    if size // 2 > min(cases, controls):
        raise Invalid(
            f"The unassigned reports include {cases:,} reports that match and {controls:,} that do not, "
            f"so this batch can have {2 * min(cases, controls):,} at most.",
            "size",
        )
    return {CASES: size // 2, CONTROLS: size // 2}


def up_to_half_and_half(size: int, strata: Mapping[str, int]) -> dict[str, int]:
    pairs = min(size // 2, strata.get(CASES, 0), strata.get(CONTROLS, 0))
    return half_and_half(2 * max(pairs, 1), strata)


def code_matcher(patterns: Iterable[str]) -> Callable[[Iterable[str]], bool]:
    """A code matches itself and all beneath it: R41, R41.x and R41* all match R41.82."""
    stems = (re.sub(r"(?<=[\d.])X$|\*$", "", pattern.strip().upper()) for pattern in patterns)
    prefixes = tuple(filter(None, (stem.replace(".", "") for stem in stems)))
    return lambda codes: any(code.strip().upper().replace(".", "").startswith(prefixes) for code in codes)


def keyword_matcher(keywords: Iterable[str]) -> Callable[[str], bool]:
    """A keyword matches, in any case, where a word begins with it: "confus" finds "Confusion"."""
    phrases = [r"\s+".join(map(re.escape, keyword.split())) for keyword in keywords if keyword.strip()]
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(phrases)})", re.IGNORECASE)
    return lambda text: bool(phrases) and pattern.search(text) is not None
