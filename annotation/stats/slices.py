"""Agreement by batch, by site, by guideline version and over time."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from annotation.stats.arrays import Ints, renumber
from annotation.stats.cohen import mean_kappa
from annotation.stats.fleiss import fleiss_kappa
from annotation.stats.inputs import Conditions, Names
from annotation.stats.percent import percent_agreement
from annotation.stats.ratings import CrossTables, Profiles, Ratings
from annotation.stats.shapes import Period, Slice, Slices

# The shortest period that spans the study in about two dozen steps, by the most days that it may span.
PERIODS: dict[Period, int] = {"day": 21, "week": 182, "month": 730, "quarter": 2190}


def slices(ratings: Ratings, conditions: Conditions, names: Names) -> Slices:
    """Agreement by batch, guideline, site and time. A report's last reading places it in time."""
    shared = ratings.take(ratings.compared)
    profiles, tables = shared.profiles, shared.tables
    whole = _slice("all", profiles, tables)

    def highest(values: Ints) -> Ints:
        per_report = np.full(profiles.n, np.iinfo(np.int64).min)
        np.maximum.at(per_report, shared.report_index, values[ratings.compared])
        return per_report

    def split(keys: Ints, name: Callable[[int], str]) -> list[Slice]:
        distinct, place = renumber(keys)
        if len(distinct) < 2:
            return [{**whole, "name": name(key)} for key in distinct.tolist()]
        of_couple = place[shared.report_index[shared.couples[0]]]
        return [
            _slice(
                name(key),
                replace(profiles, tally=profiles.tally.part(reports)),
                replace(tables, tally=tables.tally.part(couples)),
            )
            for key, reports, couples in zip(
                distinct.tolist(), _members(place), _members(of_couple), strict=True
            )
        ]

    day, guideline = highest(conditions.day), highest(conditions.guideline)
    span = int(np.ptp(day)) if len(day) else 0
    period: Period = next((period for period, days in PERIODS.items() if span <= days), "year")
    mixed = max(names.guidelines, default=0) + 1
    guideline[guideline != -highest(-conditions.guideline)] = mixed
    return {
        "whole": whole,
        "batch": split(highest(conditions.batch), names.batches.__getitem__),
        "site": split(highest(conditions.site), names.sites.__getitem__)
        if names.sites and conditions.site is not None
        else [],
        "guideline": split(guideline, {**names.guidelines, mixed: "Mixed versions"}.__getitem__),
        "time": split(_first_day(day, period), lambda start: str(np.datetime64(start, "D"))),
        "period": period,
    }


def _slice(name: str, profiles: Profiles, tables: CrossTables) -> Slice:
    return {
        "name": name,
        "n": profiles.n,
        "percent_agreement": percent_agreement(profiles),
        "cohen_kappa": mean_kappa(tables, profiles.n),
        # A slice leaves each pair of rotating readers few reports. This kappa pools them, and stays steady.
        "fleiss_kappa": fleiss_kappa(profiles),
    }


def _members(place: Ints) -> list[Ints]:
    narrow = place.astype(np.min_scalar_type(place.max()))  # which NumPy sorts by radix
    return np.split(np.argsort(narrow, kind="stable"), np.bincount(place).cumsum()[:-1])


def _first_day(day: Ints, period: Period) -> Ints:
    if period == "day":
        return day
    if period == "week":
        return day - (day + 3) % 7  # weeks start on Monday, and day 0 was a Thursday
    month = day.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    month -= month % {"month": 1, "quarter": 3, "year": 12}[period]
    return month.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
