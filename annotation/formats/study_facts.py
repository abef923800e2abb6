"""What the file readers may know of a study, so that they need not guess."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from annotation.formats.answers import TaskLabels
from annotation.formats.mappings import SavedMapping

# Of some source ids or public ids, those that the study has, each with a number that stands for its report.
FindReports = Callable[[Collection[str]], Mapping[str, int]]


@dataclass(frozen=True, repr=False)
class StudyFacts:
    tasks: Sequence[TaskLabels] = ()
    find_reports: FindReports = lambda ids: {}
    # How its tables of reports were read, the latest first.
    mappings: Sequence[SavedMapping] = ()
    # The user names of its members, and of anyone else whose readings it has.
    readers: Sequence[str] = ()
