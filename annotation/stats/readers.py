"""Each reader against the final labels, gold reports, calibration reports and their own repeats."""

import numpy as np

from annotation.stats.arrays import Ints
from annotation.stats.cohen import kappa_per_table
from annotation.stats.inputs import AnswerPairs, Names, TaskData
from annotation.stats.intervals import undefined
from annotation.stats.lean import lean
from annotation.stats.percent import percent_per_table
from annotation.stats.ratings import CrossTables
from annotation.stats.shapes import Headline, ReaderFigures

NOTHING_TO_COMPARE = {
    "final": "None of this reader's shared reports has a final label.",
    "gold": "This reader has read no gold report.",
    "calibration": "This reader has read no calibration report with a final label.",
    "repeats": "This reader has read no report twice.",
}


def readers_in(task: TaskData) -> Ints:
    sources = task.ratings, task.final, task.gold, task.calibration, task.repeats
    return np.unique(np.concatenate([np.flatnonzero(np.bincount(each.reader)) for each in sources]))


def reader_summaries(task: TaskData, names: Names) -> list[ReaderFigures]:
    readers = readers_in(task)
    if not len(readers):
        return []
    labels = len(task.labels)
    answers = np.bincount(task.ratings.reader, minlength=readers[-1] + 1)
    final, gold, calibration, repeats = (
        _against(getattr(task, what), readers, labels, reason) for what, reason in NOTHING_TO_COMPARE.items()
    )
    leans = (
        lean(task.ratings, readers)
        if task.ordinal or labels == 2
        else [undefined("The labels of this question have no order.") for _ in readers]
    )
    return [
        {
            "annotator": names.readers[reader],
            "answers": int(answers[reader]),
            "final": final[place],
            "gold": gold[place],
            "calibration": calibration[place],
            "repeats": repeats[place],
            "lean": leans[place],
        }
        for place, reader in enumerate(readers.tolist())
    ]


def _against(comparison: AnswerPairs, readers: Ints, labels: int, empty_reason: str) -> list[Headline]:
    tables = CrossTables.count(
        row=comparison.label,
        column=comparison.reference,
        labels=labels,
        patient=comparison.patient,
        group=np.searchsorted(readers, comparison.reader),
        groups=len(readers),
    )
    percents = percent_per_table(tables, empty_reason)
    kappas = kappa_per_table(tables, empty_reason=empty_reason)
    return [
        {"n": percent["n"], "percent_agreement": percent, "cohen_kappa": kappa}
        for percent, kappa in zip(percents, kappas, strict=True)
    ]
