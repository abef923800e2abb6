"""CPU time to import and queue 10,000 reports without de-identification, in turns with Label Studio.

    python -m benchmarks.import_speed LABEL_STUDIO_ENVIRONMENT

The reports are synthetic, of 250 words, with no patient column. Label Studio imports them by its API. The
result is the median of five runs, without start-up.
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from annotation import schemes
from benchmarks.import_common import measure_import, rows, write_file
from benchmarks.label_studio import LabelStudio


def label_studio_import(server: LabelStudio, count: int) -> dict[str, float]:
    tasks = {
        task["key"]: [label["code"] for label in task["labels"]] for task in schemes.built_in("head-ct").tasks
    }
    project = server.session.create_project(tasks)
    body = json.dumps([{"data": row} for row in rows(count)]).encode()
    cpu, wall = server.cpu_seconds(), time.perf_counter()
    reply = json.loads(server.session.send(f"/api/projects/{project}/import", body))
    if reply["task_count"] != count:
        raise RuntimeError(f"Label Studio imported {reply['task_count']} of {count} reports.")
    return {"cpu": server.cpu_seconds() - cpu, "wall": time.perf_counter() - wall}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="a virtual environment that holds label-studio")
    parser.add_argument("--reports", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    count = options.reports
    with (
        tempfile.TemporaryDirectory() as folder,
        LabelStudio(options.environment, Path(folder, "rival")) as server,
    ):
        files = {suffix: write_file(Path(folder, f"reports.{suffix}"), count) for suffix in ("csv", "jsonl")}
        label_studio_import(server, 100)  # its first request loads code
        contenders = {
            "Label Studio, JSON": lambda: label_studio_import(server, count),
            "Overread, JSON Lines": lambda: measure_import(files["jsonl"], count),
            "Overread, CSV": lambda: measure_import(files["csv"], count),
        }
        turns = [{name: run() for name, run in contenders.items()} for _ in range(options.repeats)]
    for name in contenders:
        cpu, wall = ([turn[name][clock] for turn in turns] for clock in ("cpu", "wall"))
        print(
            f"{name:<22} CPU {statistics.median(cpu):.2f} s ({min(cpu):.2f} to {max(cpu):.2f}), "
            f"wall {statistics.median(wall):.2f} s"
        )


if __name__ == "__main__":
    main()
