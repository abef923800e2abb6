"""Each reader against the final labels, gold reports, calibration reports and their own repeats."""

import numpy as np

from annotation.stats.arrays import Ints
from annotation.stats.cohen import kappa_per_table
from annotation.stats.inputs import Comparison, Names, TaskData
from annotation.stats.intervals import undefined
from annotation.stats.lean import lean
from annotation.stats.percent import percent_per_table
from annotation.stats.ratings import CrossTables
from annotation.stats.shapes import Headline, ReaderFigures


def reader_summaries(task: TaskData, names: Names) -> list[ReaderFigures]:
    sources = task.ratings, task.final, task.gold, task.calibration, task.repeats
    readers = np.unique(np.concatenate([np.flatnonzero(np.bincount(each.reader)) for each in sources]))
    if not len(readers):
        return []
    labels = len(task.labels)
    answers = np.bincount(task.ratings.reader, minlength=readers[-1] + 1)
    final = _against(task.final, readers, labels, "None of this reader's shared reports has a final label.")
    gold = _against(task.gold, readers, labels, "This reader has read no gold report.")
    calibration = _against(
        task.calibration, readers, labels, "This reader has read no calibration report with a final label."
    )
    repeats = _against(task.repeats, readers, labels, "This reader has read no report twice.")
    leans = (
        lean(task.ratings, readers)
        if task.ordinal or labels == 2
        else [undefined("The labels of this task have no order.") for _ in readers]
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


def _against(comparison: Comparison, readers: Ints, labels: int, empty_reason: str) -> list[Headline]:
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
