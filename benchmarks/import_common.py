"""Synthetic files to import, and `overread import` measured in a fresh process and data folder."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from annotation.synthetic import head_ct_reports

WORDS = 250

# Start-up, with the migrations, comes before the clock starts.
_MEASURED = """
import gc, io, json, os, resource, sys, time
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
import django
django.setup()
from django.core.management import call_command, load_command_class
quiet = {"stdout": io.StringIO(), "stderr": io.StringIO()}
call_command("study", "create", "s", "--scheme", "head-ct", *json.loads(sys.argv[1]), **quiet)
load_command_class("annotation", "import")
gc.collect()
output, cpu, wall = io.StringIO(), sum(os.times()[:4]), time.perf_counter()
call_command("import", "s", *sys.argv[2:], "--json", stdout=output)
print(json.dumps({
    "cpu": sum(os.times()[:4]) - cpu,
    "wall": time.perf_counter() - wall,
    "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    **json.loads(output.getvalue()),
}))
"""


def rows(count: int) -> Iterator[dict[str, str]]:
    """Reports of 250 words, each made of synthetic head-CT reports and unlike every other."""
    words = (word for report in head_ct_reports(6000) for word in report.text.split(" "))
    texts = [" ".join(islice(words, WORDS - 2)) for _ in range(2000)]
    for number, text in enumerate(islice(cycle(texts), count)):
        yield {"id": f"A{number:08}", "text": f"Series {number}. {text}"}


def write_file(path: Path, count: int) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            writer = csv.DictWriter(file, ["id", "text"])
            writer.writeheader()
            writer.writerows(rows(count))
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows(count))
    return path


def measure_import(path: Path, count: int, *options: str, deidentify: bool = False) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(dir=path.parent) as home:
        environment = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        command = [
            sys.executable,
            "-c",
            _MEASURED,
            json.dumps([] if deidentify else ["--no-deid"]),
            path,
            *options,
        ]
        result = subprocess.run(
            command, env=environment | {"OVERREAD_HOME": home}, stdout=subprocess.PIPE, check=True
        )
    figures = dict(json.loads(result.stdout))
    if figures["created"] != count:
        raise RuntimeError(f"Only {figures['created']} of {count} reports were imported.")
    return figures
