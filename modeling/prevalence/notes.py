"""What whoever reads an estimate of prevalence must be told beside it."""

from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter
from typing import Any

import numpy as np

from annotation.models import Annotation, Batch, SuggestionSource
from annotation.stats.wording import plural
from modeling.models import Workbench
from modeling.prevalence import samples
from modeling.prevalence.samples import Item
from modeling.versions.kinds import kind_of


def progress_notes(document: dict[str, Any], source: SuggestionSource) -> list[str]:
    tasks = [task for task in document["tasks"].values() if task["population"]]
    notes = [
        f"{which}The figures leave out {count:,} of the study's {document['reports']:,} reports. Each "
        "lacks a prediction, or has no final label and was already assigned when the sample was drawn."
        for which, count in _counts(tasks, lambda task: document["reports"] - task["population"])
    ]
    if learnt := max((task["learnt_from"] for task in tasks), default=0):
        notes.append(
            f"{source.name} was trained after readers had reached {learnt:,} of the sample's training and "
            "validation reports, so those cannot check it. The others stand in for them, which is sound if "
            "chance "
            "decided the sets. Any version from before the draw could use the whole sample."
        )
    notes += [
        f"{which}The sample is not wholly read: {count:,} to go. Reports are read in random order, so "
        "those read stand for the rest. Do not stop reading because of what these figures say."
        for which, count in _counts(tasks, itemgetter("unread"))
    ]
    notes += [
        f"{which}The sample has disputes awaiting a ruling: {count:,}. The intervals allow for a ruling "
        "either way, and will narrow once they are settled."
        for which, count in _counts(tasks, itemgetter("disputed"))
    ]
    return notes


def _counts(tasks: list[dict[str, Any]], count_of: Callable[[Any], int]) -> list[tuple[str, int]]:
    """Each count above zero. One that holds for only some tasks, as after one was added, names them."""
    titles = defaultdict(list)
    for task in tasks:
        titles[count_of(task)].append(f"“{task['title']}”")
    return [
        ("" if len(titles) == 1 else f"For {', '.join(named)}: ", count)
        for count, named in titles.items()
        if count > 0
    ]


def cautions(source: SuggestionSource, sample: Batch, drawn: dict[int, Item]) -> list[str]:
    """What could shift an estimate, and is not in its interval."""
    notes = []
    if kind_of(source).made_elsewhere:
        notes.append(f"The estimate holds only if {source.name} was not trained or tuned on the sample.")
    elif source.version.is_rules:
        if source.created_at > sample.created_at and Workbench.of(source.study).edited_tasks:
            notes.append("The estimate holds only if the phrases were not edited to fit the sample's labels.")
    elif source.created_at > sample.created_at:
        others = np.array(list(samples.learnt_from(source) - drawn.keys()), np.int64)
        if since := int(samples.frame_of(sample).holds(others).sum()):
            notes.append(
                f"{source.name} learnt from {plural(since, 'other report')} of the sample's frame, and fits "
                "those better than the sample can show. A version from before the draw has no such bias."
            )
    readings = Annotation.objects.filter(round__batch=sample, assisted=True)
    if assisted := readings.values("report").distinct().count():
        notes.append(
            f"A reader was shown a suggestion on {assisted:,} of the sample's reports. Where readers follow "
            "a model, its errors go uncorrected."
        )
    if excluded := sample.items.filter(report__excluded=True).count():
        notes.append(
            f"The study has excluded {excluded:,} of the sample's {len(drawn):,} reports. Unread reports "
            "like them still enter the prediction-powered figure, by their predictions. If they are many, "
            "report the labels-only figure."
        )
    return notes
