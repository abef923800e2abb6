"""What whoever reads an estimate of prevalence must be told beside it."""

from typing import Any

import numpy as np

from annotation.models import Annotation, Batch, SuggestionSource
from annotation.stats.wording import plural
from modeling.prevalence import samples
from modeling.prevalence.samples import Item
from modeling.versions.queries import made_elsewhere


def progress_notes(document: dict[str, Any], source: SuggestionSource) -> list[str]:
    tasks = [task for task in document["tasks"].values() if task["population"]]
    if not tasks:
        return []
    learnt, disputed, unread = (
        max(task[name] for task in tasks) for name in ("learnt_from", "disputed", "unread")
    )
    outside = document["reports"] - min(task["population"] for task in tasks)
    notes = []
    if outside > 0:
        notes.append(
            f"The figures leave out {outside:,} of the study's {document['reports']:,} reports. Each "
            "lacks a prediction, or has no final label and was not in the pool when the sample was drawn."
        )
    if learnt:
        notes.append(
            f"{source.name} was trained after readers had reached {learnt:,} of the sample's train and dev "
            "reports, so those cannot check it. The others stand in for them, which is sound if chance "
            "decided the splits. Any version from before the draw could use the whole sample."
        )
    if unread:
        notes.append(
            f"The sample is not wholly read: {unread:,} to go. Reports are served in random order, so those "
            "read stand for the rest. Do not stop reading because of what these figures say."
        )
    if disputed:
        notes.append(
            f"The sample has disputes awaiting a ruling: {disputed:,}. The intervals allow for a ruling "
            "either way, and will narrow once they are settled."
        )
    return notes


def cautions(source: SuggestionSource, sample: Batch, drawn: dict[int, Item]) -> list[str]:
    """What could shift an estimate, and is not in its interval."""
    notes = []
    if made_elsewhere(source):
        notes.append(f"The estimate holds only if {source.name} was not trained or tuned on the sample.")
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
