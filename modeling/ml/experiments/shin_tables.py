"""Tables I, III, IV and V and figure 4 of Shin et al. 2017."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from modeling.ml.experiments.plan import METHOD_TITLES
from modeling.ml.experiments.shapes import (
    Outcome,
    Plot,
    Series,
    Table,
    Value,
    small_sample,
    spread,
    spread_columns,
)
from modeling.ml.intervals import Statistic
from modeling.ml.presets import NETWORKS, TITLES

Run = Mapping[str, Any]
_FACTORS: dict[str, Callable[[Run], Any]] = {
    "Model": lambda run: TITLES[run["settings"]["model"]],
    "Method": lambda run: METHOD_TITLES[run["settings"]["embedding"]],
    "Width": lambda run: run["settings"]["width"],
    "Corpus reports": lambda run: run["corpus_reports"],
    "Attention filters": lambda run: run["settings"]["attention_filters"],
    "Train reports": lambda run: run["train_reports"],
}
OTHER_COLUMNS = (*_FACTORS, "Mean")
_CNN_FACTORS = ["Method", "Width", "Corpus reports"]
_NAM_FACTORS = ["Method", "Width", "Attention filters"]


@dataclass(frozen=True)
class _Task:
    key: str
    title: str
    dev_cases: Sequence[int]  # by label
    test_cases: Sequence[int]


def shin_outcome(
    results: Sequence[Mapping[str, Any]],
    human_agreement: Mapping[str, Statistic],
    title_of: Callable[[str], str],
) -> Outcome:
    runs = [run for result in results for run in result["runs"]]
    # A cell that was finished by release 1.0 did not count the cases.
    cases: dict[str, dict[str, list[int]]] = next(
        (result["cases"] for result in results if "cases" in result), {}
    )
    tasks = [
        _Task(key, title_of(key), *(cases.get(split, {}).get(key, []) for split in ("dev", "test")))
        for key in dict.fromkeys(key for run in runs for key in run["dev"])
    ]
    most_labels = max(run["train_share"] for run in runs)
    baselines = [run for run in runs if run["settings"]["model"] not in NETWORKS]
    every_cnn = [run for run in runs if run["settings"]["model"] == "cnn"]
    cnns = [run for run in every_cnn if run["train_share"] == most_labels]
    nams = [run for run in runs if "attention_filters" in run["settings"]]
    whole_corpus = max(run["corpus_reports"] for run in every_cnn)
    sizes = [run for run in every_cnn if run["corpus_reports"] == whole_corpus]

    comparison, plot = _comparison(tasks, baselines, cnns, nams, human_agreement)
    return {
        "tables": [
            comparison,
            _grid("baselines", "Baselines", tasks, baselines, ["Model"]),
            _grid("cnn", "CNN, by word vectors", tasks, cnns, _CNN_FACTORS),
            _grid("nam", "NAM, by word vectors and attention filters", tasks, nams, _NAM_FACTORS),
            _grid(
                "training-size", "CNN, by training size", tasks, sizes, ["Method", "Width", "Train reports"]
            ),
        ],
        "plots": [
            plot,
            _trend(tasks, cnns, "Corpus reports"),
            _trend(tasks, cnns, "Width"),
            _trend(tasks, sizes, "Train reports"),
        ],
        "warnings": [
            *(
                warning
                for task in tasks
                for warning in small_sample(task.title, task.dev_cases, "validation reports")
            ),
            *(
                warning
                for task in tasks
                for warning in small_sample(task.title, task.test_cases, "test reports")
            ),
        ],
    }


def _mean_on_dev(runs: Sequence[Run], tasks: Sequence[_Task]) -> float | None:
    found = [score for run in runs for task in tasks if (score := run["dev"].get(task.key)) is not None]
    return fmean(found) if found else None


def _grid(key: str, title: str, tasks: Sequence[_Task], runs: Sequence[Run], factors: list[str]) -> Table:
    sizes = "; ".join(f"{task.title}, n = {sum(task.dev_cases):,}" for task in tasks if task.dev_cases)
    return {
        "key": key,
        "title": title,
        "note": f"Accuracy on dev ({sizes})." if sizes else "Accuracy on dev.",
        "columns": [*factors, *(task.title for task in tasks), "Mean"],
        "rows": [
            [
                *(_FACTORS[name](run) for name in factors),
                *(run["dev"].get(task.key) for task in tasks),
                _mean_on_dev([run], tasks),
            ]
            for run in runs
        ],
    }


def _trend(tasks: Sequence[_Task], runs: Sequence[Run], factor: str) -> Plot:
    groups = defaultdict(list)
    for run in sorted(runs, key=_FACTORS[factor]):
        groups[f"{_FACTORS[factor](run):,}"].append(run)
    return {
        "title": f"CNN, by {factor.lower()}",
        "measure": "Mean accuracy on dev",
        "categories": list(groups),
        "series": [
            {
                "name": task.title,
                "values": [{"value": _mean_on_dev(group, [task])} for group in groups.values()],
            }
            for task in tasks
        ],
    }


def _comparison(
    tasks: Sequence[_Task],
    baselines: Sequence[Run],
    cnns: Sequence[Run],
    nams: Sequence[Run],
    human_agreement: Mapping[str, Statistic],
) -> tuple[Table, Plot]:
    """As in the paper, one baseline stands for all tasks, and each task has its own best networks."""
    baseline = max(baselines, key=lambda run: _mean_on_dev([run], tasks) or 0)
    families = {"Baseline": ([baseline], ["Model"]), "CNN": (cnns, _CNN_FACTORS), "NAM": (nams, _NAM_FACTORS)}
    series: dict[str, Series] = {
        name: {"name": name, "values": []} for name in ["Human agreement", *families]
    }
    rows: list[list[Value]] = []
    for task in tasks:
        key = task.key
        series["Human agreement"]["values"].append(human_agreement.get(key))
        rows.append([task.title, "Human agreement", *spread(human_agreement.get(key)), None, None])
        for family, (runs, factors) in families.items():
            best = runs[max(range(len(runs)), key=[run["dev"].get(key) or 0 for run in runs].__getitem__)]
            chosen = ", ".join(f"{name.lower()} {_FACTORS[name](best)}" for name in factors).removeprefix(
                "model "
            )
            series[family]["values"].append(best["test"].get(key))
            rows.append(
                [task.title, family, *spread(best["test"].get(key)), chosen, sum(task.test_cases) or None]
            )
    table: Table = {
        "key": "comparison",
        "title": "Models and readers",
        "note": "Accuracy on test of the model that was best on dev, with 95% intervals. Human agreement is "
        "how often two readers gave the same label, which is a yardstick rather than an accuracy.",
        "columns": ["Task", "Model", *spread_columns("Accuracy"), "Chosen on dev", "n"],
        "rows": rows,
    }
    plot: Plot = {
        "title": table["title"],
        "measure": "Accuracy on test",
        "categories": [task.title for task in tasks],
        "series": list(series.values()),
    }
    return table, plot
