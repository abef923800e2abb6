"""What the summary of one task is computed from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotation.stats.arrays import Ints, Mask
from annotation.stats.ratings import Ratings
from annotation.stats.shapes import LeftOut


@dataclass(frozen=True)
class Names:
    """What to call each numbered reader, batch, guideline and site. Results follow the numbers' order."""

    readers: Mapping[int, str]
    batches: Mapping[int, str]
    guidelines: Mapping[int, str]
    # Empty unless the study has sites.
    sites: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Conditions:
    """The circumstances of each answer in a task's ratings, in the same order.

    `day` counts from 1 January 1970. `suggested` is the model's label, shown or not, or MISSING.
    """

    batch: Ints
    guideline: Ints
    day: Ints
    assisted: Mask
    suggested: Ints
    site: Ints | None = None


@dataclass(frozen=True)
class AnswerPairs:
    """Answers, each beside the label that it should have matched."""

    reader: Ints
    patient: Ints
    label: Ints
    reference: Ints


@dataclass(frozen=True)
class TaskData:
    """`labels` maps codes to names, in the scheme's order; `final_labels` counts each of them.

    For a task that does not take one label, its keys are the distinct stored answers.
    """

    title: str
    ordinal: bool
    labels: Mapping[str, str]
    ratings: Ratings
    conditions: Conditions
    final: AnswerPairs
    gold: AnswerPairs
    calibration: AnswerPairs
    repeats: AnswerPairs
    final_labels: list[int]
    left_out: LeftOut
