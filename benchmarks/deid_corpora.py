"""The corpora that the de-identification benchmarks read.

The labelled sets are JSON Lines, as `overread deid-score` reads them.
"""

import csv
import gzip
import json
from pathlib import Path

Labelled = tuple[str, list[tuple[int, int, str]]]


def labelled_texts(data: Path, corpus: str) -> list[Labelled]:
    """Texts with their gold spans. brain-mri has no identifiers, and those of mtsamples are not marked."""
    if corpus == "brain-mri":
        with (data / "brain-mri/reports.csv").open(encoding="utf-8", newline="") as file:
            return [(row["text"], []) for row in csv.DictReader(file)]
    if corpus == "mtsamples":
        with gzip.open(data / "mtsamples/notes.csv.gz", "rt", encoding="utf-8", newline="") as file:
            return [(row["text"], []) for row in csv.DictReader(file)][7::12]
    folder = Path(__file__).parent / "data" if corpus.endswith(("-dev", "-heldout")) else data / "deid"
    rows = map(json.loads, (folder / f"{corpus}.jsonl").read_text("utf-8").strip().split("\n"))
    return [
        (row["text"], [(span["start"], span["end"], span["type"]) for span in row["spans"]]) for row in rows
    ]
