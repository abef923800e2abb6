"""Table 3 and figure 1 of Obeid et al. 2019, with the paired difference."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from modeling.ml.arrays import log_softmax
from modeling.ml.experiments.plan import DEIDENTIFIED, ORIGINAL
from modeling.ml.experiments.shapes import Outcome, Plot, Table, Value, spread, spread_columns
from modeling.ml.intervals import Bootstrap, Resampled, mean_over_labels
from modeling.ml.presets import TITLES

Scores = dict[str, Resampled]  # by measure
_MEASURES = ("AUC", "Accuracy", "Precision", "Recall")


def obeid_outcome(results: Sequence[Mapping[str, Any]]) -> Outcome:
    repeats = defaultdict(list)
    for result in results:
        for key, predictions in result["tasks"].items():
            repeats[key, TITLES[result["cell"]["settings"]["model"]], result["cell"]["text"]].append(
                predictions
            )
    scores = {name: _pooled(repeats[name]) for name in sorted(repeats, key=lambda name: name[0])}

    cell = results[0]["cell"]
    tables: list[Table] = [
        {
            "key": "scores",
            "title": "Every model on each text",
            "note": f"Predictions pooled over {cell['folds']} folds and all repeats, with 95% intervals that "
            "resample patients. With two labels, the second is the positive one; with more, AUC, precision "
            "and recall are means over the labels.",
            "columns": ["Task", "Model", "Text", *spread_columns("AUC"), *_MEASURES[1:]],
            "rows": [
                [
                    *name,
                    *spread(found["AUC"].statistic()),
                    *(found[m].statistic()["value"] for m in _MEASURES[1:]),
                ]
                for name, found in scores.items()
            ],
        }
    ]
    if differences := _differences(scores):
        tables.append(
            {
                "key": "differences",
                "title": "De-identified less original",
                "note": "Both texts share their folds and their resamples of patients. An interval that "
                "holds zero shows no difference.",
                "columns": ["Task", "Model", *spread_columns("AUC"), *spread_columns("Accuracy")],
                "rows": differences,
            }
        )
    return {
        "tables": tables,
        "plots": [_plot(key, scores) for key in dict.fromkeys(name[0] for name in scores)],
    }


def _pooled(repeats: Sequence[Mapping[str, Any]]) -> Scores:
    truth, patients, logits = (
        np.concatenate([repeat[part] for repeat in repeats]) for part in ("truth", "patients", "logits")
    )
    bootstrap = Bootstrap(truth, log_softmax(logits), patients, len(repeats))

    def overall(measure: Callable[[int], Resampled]) -> Resampled:
        return (
            measure(1)
            if bootstrap.labels == 2
            else mean_over_labels([*map(measure, range(bootstrap.labels))])
        )

    return {
        "AUC": overall(bootstrap.auc),
        "Accuracy": bootstrap.accuracy(),
        "Precision": overall(bootstrap.precision),
        "Recall": overall(bootstrap.recall),
    }


def _differences(scores: Mapping[tuple[str, str, str], Scores]) -> list[list[Value]]:
    rows: list[list[Value]] = []
    for (key, model, text), after in scores.items():
        if text == DEIDENTIFIED and (before := scores.get((key, model, ORIGINAL))):
            auc, accuracy = (
                (after[measure] - before[measure]).statistic() for measure in ("AUC", "Accuracy")
            )
            rows.append([key, model, *spread(auc), *spread(accuracy)])
    return rows


def _plot(key: str, scores: Mapping[tuple[str, str, str], Scores]) -> Plot:
    models = list(dict.fromkeys(model for task, model, _ in scores if task == key))
    return {
        "title": f"Task {key}",
        "measure": "AUC",
        "categories": models,
        "series": [
            {
                "name": text.capitalize(),
                "values": [scores[key, model, text]["AUC"].statistic() for model in models],
            }
            for text in dict.fromkeys(text for _, _, text in scores)
        ],
    }
