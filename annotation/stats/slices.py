"""Agreement by batch, by guideline version and over time."""

from collections.abc import Callable

import numpy as np

from annotation.stats.arrays import Ints, renumber
from annotation.stats.fleiss import fleiss_kappa
from annotation.stats.inputs import Conditions, Names
from annotation.stats.measures import headline
from annotation.stats.ratings import Ratings
from annotation.stats.shapes import Period, Slice, Slices

# The shortest period that spans the study in about two dozen steps, by the most days that it may span.
PERIODS: dict[Period, int] = {"day": 21, "week": 182, "month": 730, "quarter": 2190}


def slices(ratings: Ratings, conditions: Conditions, names: Names) -> Slices:
    """Two answers are compared within a batch or guideline version only if both belong to it.

    In time, a report belongs to the day of its last reading.
    """
    last_day = np.full(ratings.report_index.max(initial=-1) + 1, np.iinfo(np.int64).min)
    np.maximum.at(last_day, ratings.report_index, conditions.day)
    compared = ratings.compared
    shared, day = ratings.take(compared), last_day[ratings.report_index][compared]
    span = int(np.ptp(day)) if len(day) else 0
    period: Period = next((period for period, days in PERIODS.items() if span <= days), "year")
    whole = _slice("all", shared)

    def split(keys: Ints, name: Callable[[int], str]) -> list[Slice]:
        distinct, place = renumber(keys)
        if len(distinct) == 1:
            return [{**whole, "name": name(int(distinct[0]))}]
        members = np.split(np.argsort(place, kind="stable"), np.bincount(place).cumsum()[:-1])
        parts = (
            _slice(name(key), shared.take(members[index])) for index, key in enumerate(distinct.tolist())
        )
        return [part for part in parts if part["n"]]

    return {
        "whole": whole,
        "batch": split(conditions.batch[compared], names.batches.__getitem__),
        "guideline": split(conditions.guideline[compared], names.guidelines.__getitem__),
        "time": split(_first_day(day, period), lambda start: str(np.datetime64(start, "D"))),
        "period": period,
    }


def _slice(name: str, ratings: Ratings) -> Slice:
    # A slice leaves each pair of rotating readers few reports. Fleiss' kappa pools them, and stays steady.
    return {"name": name, **headline(ratings), "fleiss_kappa": fleiss_kappa(ratings.profiles)}


def _first_day(day: Ints, period: Period) -> Ints:
    if period == "day":
        return day
    if period == "week":
        return day - (day + 3) % 7  # weeks start on Monday, and day 0 was a Thursday
    month = day.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    month -= month % {"month": 1, "quarter": 3, "year": 12}[period]
    return month.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
