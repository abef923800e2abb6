"""Reads a public corpus, a folder with scheme.toml and reports.csv, for the model benchmarks.

The table has the columns id, split and text, and one for each question.
"""

import csv
import tomllib
from dataclasses import dataclass
from pathlib import Path

from modeling.ml.data import Example, Task


@dataclass(frozen=True)
class Splits:
    tasks: list[Task]
    train: list[Example]
    dev: list[Example]
    test: list[Example]


def read_splits(folder: Path) -> Splits:
    scheme = tomllib.loads((folder / "scheme.toml").read_text(encoding="utf-8"))
    tasks = [Task(task["key"], tuple(label["code"] for label in task["labels"])) for task in scheme["tasks"]]
    splits: dict[str, list[Example]] = {"train": [], "dev": [], "test": []}
    with (folder / "reports.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            labels = {task.key: row[task.key] for task in tasks if row[task.key]}
            splits[row["split"]].append(Example(id=row["id"], text=row["text"], labels=labels))
    return Splits(tasks, **splits)
