"""Runs an experiment on a public corpus, cell after cell, and prints its tables and its cost.

    python -m benchmarks.model_experiments CORPORA/brain-mri shin
    python -m benchmarks.model_experiments CORPORA/brain-mri obeid '{"texts": ["de-identified"]}'

Obeid's networks are slow, because their embedding dropout rules out projection tables.
"""

import argparse
import json
import time
from pathlib import Path

from benchmarks.model_corpora import read_splits
from modeling.ml.experiments.cells import ExperimentData, run_cell
from modeling.ml.experiments.plan import EXPERIMENTS, plan
from modeling.ml.experiments.tables import combine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("experiment", choices=EXPERIMENTS)
    parser.add_argument("options", nargs="?", type=json.loads)
    arguments = parser.parse_args()

    splits = read_splits(arguments.corpus)
    data = ExperimentData(tasks=splits.tasks, train=splits.train, dev=splits.dev, test=splits.test)
    cells, results = plan(arguments.experiment, arguments.options), []
    for cell in cells:
        started = time.process_time()
        results.append(run_cell(cell, data))
        print(f"{cell['title']}: {time.process_time() - started:.1f} CPU-seconds", flush=True)
    for table in combine(cells, results)["tables"]:
        print(f"\n{table['title']}. {table['note']}")
        for row in (table["columns"], *table["rows"]):
            print(*(f"{value:.3f}" if isinstance(value, float) else value for value in row), sep="\t")
    print(f"\n{time.process_time():.0f} CPU-seconds in all")


if __name__ == "__main__":
    main()
