"""Server CPU time to export 10,000 double-read reports by REST, in turns with Label Studio.

    python -m benchmarks.export_speed LABEL_STUDIO_ENVIRONMENT

The reports are synthetic, of 250 words, with five questions. Label Studio holds the same texts and
readings.
"""

import argparse
import csv
import io
import json
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from annotation.core.chunks import chunked
from benchmarks.label_studio import LabelStudio, choices
from benchmarks.serving import Server, filled


def copy_into(rival: LabelStudio, ours: Server, limit: int) -> int:
    scheme = json.load(ours.download("scheme/"))["tasks"]
    project = rival.session.create_project(
        {t["key"]: [label["code"] for label in t["labels"]] for t in scheme}
    )
    tasks = [
        {
            "data": {"id": line["id"], "text": line["text"]},
            "annotations": [{"result": choices(reading["answers"])} for reading in line["annotations"]],
        }
        for line in map(json.loads, ours.download("export.jsonl").readlines()[:limit])
    ]
    for chunk in chunked(tasks, 2000):
        rival.session.post(f"/api/projects/{project}/import", chunk)
    return project


def cpu_seconds(server: Server | LabelStudio, export: Callable[[], list[Any]], expected: int) -> float:
    before = server.cpu_seconds()
    found = export()
    spent = server.cpu_seconds() - before
    if len(found) != expected:
        raise RuntimeError(f"The export held {len(found):,} reports in place of {expected:,}.")
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="a virtual environment that holds label-studio")
    parser.add_argument("--reports", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    count = options.reports
    with (
        tempfile.TemporaryDirectory() as folder,
        filled(count) as site,
        LabelStudio(options.environment, Path(folder, "rival")) as rival,
    ):
        ours = Server(site, ["lead"])

        def read_twice(reports: Any) -> list[Any]:
            return [report for report in reports if len(report["annotations"]) == 2]

        def from_rival(project: int) -> list[Any]:
            path = f"/api/projects/{project}/export?exportType=JSON&download_all_tasks=true"
            return read_twice(json.loads(rival.session.send(path)))

        def our_lines() -> list[Any]:
            return read_twice(map(json.loads, ours.download("export.jsonl")))

        def our_rows() -> list[Any]:
            return list(csv.DictReader(io.StringIO(ours.download("export.csv").read().decode())))

        from_rival(copy_into(rival, ours, 10))  # its first export loads code
        project = copy_into(rival, ours, count)
        contenders: dict[str, tuple[Server | LabelStudio, Callable[[], list[Any]]]] = {
            "Label Studio, JSON": (rival, lambda: from_rival(project)),
            "Overread, JSON Lines": (ours, our_lines),
            "Overread, CSV": (ours, our_rows),
        }
        turns = [[cpu_seconds(*each, count) for each in contenders.values()] for _ in range(options.repeats)]
    baseline = statistics.median(turn[0] for turn in turns)
    for name, times in zip(contenders, zip(*turns, strict=True), strict=True):
        median = statistics.median(times)
        print(f"{name:<22} {median:.2f} s ({min(times):.2f} to {max(times):.2f}), {baseline / median:.1f}x")


if __name__ == "__main__":
    main()
