"""Everything that is reported about one task."""

from annotation.stats.anchoring import anchoring
from annotation.stats.inputs import Names, TaskData
from annotation.stats.measures import confusion, label_agreement, measures, pairs
from annotation.stats.notes import notes
from annotation.stats.ratings import Ratings
from annotation.stats.readers import reader_summaries
from annotation.stats.shapes import TaskAgreement
from annotation.stats.slices import slices


def unassisted(task: TaskData) -> Ratings:
    ratings, assisted = task.ratings, task.conditions.assisted
    if not assisted.any():
        return ratings
    blind = ratings.take(~assisted)
    # A blind answer whose only co-reader was assisted must not pass for a single read.
    return blind.take(blind.compared | ~ratings.compared[~assisted])


def summarise(task: TaskData, names: Names) -> TaskAgreement:
    ratings, blind = task.ratings, unassisted(task)
    overall = measures(ratings, ordinal=task.ordinal)
    result: TaskAgreement = {
        "title": task.title,
        "ordinal": task.ordinal,
        **overall,  # type: ignore[typeddict-item]  # mypy wants it to supply the optional plan too
        "unassisted": overall if blind is ratings else measures(blind, ordinal=task.ordinal),
        "pairs": pairs(ratings, names, ordinal=task.ordinal),
        "confusion": confusion(ratings, names),
        "labels": label_agreement(task),
        "readers": reader_summaries(task, names),
        "slices": slices(ratings, task.conditions, names),
        "anchoring": anchoring(ratings, task.conditions),
        "left_out": task.left_out,
        "notes": [],
    }
    result["notes"] = notes(result)
    return result
