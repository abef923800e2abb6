"""A report's year and metadata as categories, alike in the cohort's table and in scores by subgroup."""

import re
from collections.abc import Mapping

NOT_GIVEN = "Not given"
MOST_CATEGORIES = 15
# Longer values are likely to be prose, which the report must not quote.
_LONGEST_VALUE = 60
# As a word of the column's name: patient_age, PatientAge or AgeAtExam, but not stage.
_AGE = re.compile(r"(?<![A-Za-z])(age|AGE(?![A-Z]))(?![a-z])|(?<![A-Z])Age(?![a-z])")
# DICOM writes an age in years as 092Y.
_YEARS = re.compile(r"([0-9]{1,3})(\.[0-9]+|Y)?")
_OLDEST_DECADE = 90


def categories(year: int | None, metadata: Mapping[str, str]) -> dict[str, str | None]:
    """Each report's category, by column. None stands for a value that must not be shown."""
    found: dict[str, str | None] = {"year": str(year)} if year else {}
    for column, given in metadata.items():
        if value := str(given).strip():
            found[column] = _category(column, value)
    return found


def _category(column: str, value: str) -> str | None:
    if (years := _YEARS.fullmatch(value)) and _AGE.search(column):
        decade = int(years[1]) // 10 * 10
        return f"{_OLDEST_DECADE} and over" if decade >= _OLDEST_DECADE else f"{decade} to {decade + 9}"
    return value if len(value) <= _LONGEST_VALUE else None
