"""Tables I, III, IV and V and figure 4 of Shin et al. 2017."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

from modeling.ml.experiments.plan import METHOD_TITLES
from modeling.ml.experiments.shapes import Outcome, Plot, Series, Table, Value, spread, spread_columns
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
_CNN_FACTORS = ["Method", "Width", "Corpus reports"]
_NAM_FACTORS = ["Method", "Width", "Attention filters"]


def shin_outcome(runs: Sequence[Run], human_agreement: Mapping[str, Statistic]) -> Outcome:
    keys = list(dict.fromkeys(key for run in runs for key, found in run["dev"].items() if found is not None))
    most_labels = max(run["train_share"] for run in runs)
    baselines = [run for run in runs if run["settings"]["model"] not in NETWORKS]
    every_cnn = [run for run in runs if run["settings"]["model"] == "cnn"]
    cnns = [run for run in every_cnn if run["train_share"] == most_labels]
    nams = [run for run in runs if "attention_filters" in run["settings"]]
    whole_corpus = max(run["corpus_reports"] for run in every_cnn)
    sizes = [run for run in every_cnn if run["corpus_reports"] == whole_corpus]

    comparison, plot = _comparison(keys, baselines, cnns, nams, human_agreement)
    return {
        "tables": [
            comparison,
            _grid("baselines", "Baselines", keys, baselines, ["Model"]),
            _grid("cnn", "CNN, by word vectors", keys, cnns, _CNN_FACTORS),
            _grid("nam", "NAM, by word vectors and attention filters", keys, nams, _NAM_FACTORS),
            _grid(
                "training-size", "CNN, by training size", keys, sizes, ["Method", "Width", "Train reports"]
            ),
        ],
        "plots": [
            plot,
            _trend(keys, cnns, "Corpus reports"),
            _trend(keys, cnns, "Width"),
            _trend(keys, sizes, "Train reports"),
        ],
    }


def _mean_on_dev(runs: Sequence[Run], keys: Sequence[str]) -> float | None:
    found = [run["dev"][key] for run in runs for key in keys if run["dev"].get(key) is not None]
    return fmean(found) if found else None


def _grid(key: str, title: str, keys: list[str], runs: Sequence[Run], factors: list[str]) -> Table:
    return {
        "key": key,
        "title": title,
        "note": "Accuracy on dev.",
        "columns": [*factors, *keys, "Mean"],
        "rows": [
            [
                *(_FACTORS[name](run) for name in factors),
                *map(run["dev"].get, keys),
                _mean_on_dev([run], keys),
            ]
            for run in runs
        ],
    }


def _trend(keys: list[str], runs: Sequence[Run], factor: str) -> Plot:
    groups = defaultdict(list)
    for run in sorted(runs, key=_FACTORS[factor]):
        groups[f"{_FACTORS[factor](run):,}"].append(run)
    return {
        "title": f"CNN, by {factor.lower()}",
        "measure": "Mean accuracy on dev",
        "categories": list(groups),
        "series": [
            {"name": key, "values": [{"value": _mean_on_dev(group, [key])} for group in groups.values()]}
            for key in keys
        ],
    }


def _comparison(
    keys: list[str],
    baselines: Sequence[Run],
    cnns: Sequence[Run],
    nams: Sequence[Run],
    human_agreement: Mapping[str, Statistic],
) -> tuple[Table, Plot]:
    """As in the paper, one baseline stands for all tasks, and each task has its own best networks."""
    baseline = max(baselines, key=lambda run: _mean_on_dev([run], keys) or 0)
    families = {"Baseline": ([baseline], ["Model"]), "CNN": (cnns, _CNN_FACTORS), "NAM": (nams, _NAM_FACTORS)}
    series: dict[str, Series] = {
        name: {"name": name, "values": []} for name in ["Human agreement", *families]
    }
    rows: list[list[Value]] = []
    for key in keys:
        series["Human agreement"]["values"].append(human_agreement.get(key))
        rows.append([key, "Human agreement", *spread(human_agreement.get(key)), None])
        for family, (runs, factors) in families.items():
            best = runs[max(range(len(runs)), key=[run["dev"].get(key) or 0 for run in runs].__getitem__)]
            chosen = ", ".join(f"{name.lower()} {_FACTORS[name](best)}" for name in factors).removeprefix(
                "model "
            )
            series[family]["values"].append(best["test"].get(key))
            rows.append([key, family, *spread(best["test"].get(key)), chosen])
    table: Table = {
        "key": "comparison",
        "title": "Models and readers",
        "note": "Accuracy on test of the model that was best on dev, with 95% intervals. Human agreement is "
        "how often two readers gave the same label, which is a yardstick rather than an accuracy.",
        "columns": ["Task", "Model", *spread_columns("Accuracy"), "Chosen on dev"],
        "rows": rows,
    }
    plot: Plot = {
        "title": table["title"],
        "measure": "Accuracy on test",
        "categories": keys,
        "series": list(series.values()),
    }
    return table, plot
