"""Table 3 and figure 1 of Obeid et al. 2019, with the paired difference."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from modeling.ml.arrays import log_softmax
from modeling.ml.experiments.plan import DEIDENTIFIED, ORIGINAL
from modeling.ml.experiments.shapes import Outcome, Plot, Table, Value, small_sample, spread, spread_columns
from modeling.ml.intervals import Bootstrap, Resampled, mean_over_labels
from modeling.ml.presets import TITLES

Scores = dict[str, Resampled]  # by measure
_MEASURES = ("AUC", "Accuracy", "Precision", "Recall")


def obeid_outcome(results: Sequence[Mapping[str, Any]], title_of: Callable[[str], str]) -> Outcome:
    repeats, vocabularies, cases = defaultdict(list), {}, {}
    for result in results:
        for key, predictions in result["tasks"].items():
            name = (title_of(key), TITLES[result["cell"]["settings"]["model"]], result["cell"]["text"])
            repeats[name].append(predictions)
            vocabularies[name] = result.get("vocabulary")
            cases[title_of(key)] = list(Counter(predictions["truth"]).values())
    scores = {name: _pooled(repeats[name]) for name in sorted(repeats, key=lambda name: name[0])}

    cell = results[0]["cell"]
    tables: list[Table] = [
        {
            "key": "scores",
            "title": "Every model on each text",
            "note": f"Predictions pooled over {cell['folds']} folds and all repeats, with 95% intervals that "
            "resample patients. With two labels, the second is the positive one; with more, AUC, precision "
            "and recall are means over the labels. The vocabulary counts stems for a bag of words, and words "
            "for a network.",
            "columns": ["Task", "Model", "Text", *spread_columns("AUC"), *_MEASURES[1:], "n", "Vocabulary"],
            "rows": [
                [
                    *name,
                    *spread(found["AUC"].statistic()),
                    *(found[m].statistic()["value"] for m in _MEASURES[1:]),
                    sum(cases[name[0]]),
                    vocabularies[name],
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
                f"holds zero shows no difference.{_replaced(results)}",
                "columns": ["Task", "Model", *spread_columns("AUC"), *spread_columns("Accuracy"), "n"],
                "rows": [[*row, sum(cases[str(row[0])])] for row in differences],
            }
        )
    return {
        "tables": tables,
        "plots": [_plot(key, scores) for key in dict.fromkeys(name[0] for name in scores)],
        "warnings": [
            warning for title, counts in cases.items() for warning in small_sample(title, counts, "reports")
        ],
    }


def _replaced(results: Sequence[Mapping[str, Any]]) -> str:
    """A sentence on how much de-identification changed, to follow another."""
    counts = next((result["deidentification"] for result in results if result.get("deidentification")), None)
    if not counts:
        return ""
    replaced, total = counts["replaced"], counts["tokens"]
    return f" De-identification replaced {replaced:,} of {total:,} tokens ({replaced / max(total, 1):.1%})."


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


def _plot(title: str, scores: Mapping[tuple[str, str, str], Scores]) -> Plot:
    models = list(dict.fromkeys(model for task, model, _ in scores if task == title))
    return {
        "title": title,
        "measure": "AUC",
        "categories": models,
        "series": [
            {
                "name": text.capitalize(),
                "values": [scores[title, model, text]["AUC"].statistic() for model in models],
            }
            for text in dict.fromkeys(text for _, _, text in scores)
        ],
    }
