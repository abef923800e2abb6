"""What `export` writes, `import` and `import-labels` read back."""

import json
import tempfile
from pathlib import Path

import pytest
from django.db import transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from annotation import schemes
from annotation.formats.cleaning import storable
from annotation.formats.record import Record
from tests.harness.cast import Cast, command

CODES = {"grade": ["-1", "01", "1", "NA"], "sign": ["+", "=", "None"]}
SCHEME = schemes.Scheme(
    [
        {
            "key": key,
            "title": key,
            "ordinal": False,
            "labels": [{"code": c, "name": f"Is {c}"} for c in codes],
        }
        for key, codes in CODES.items()
    ]
)
PIECES = [
    "=1+1",
    "- item",
    "'",
    "'=",
    '"',
    ",",
    ";",
    "\t",
    "\n",
    " ",
    "007",
    "é",
    "🧠",
    "\u2028",
    "<r>",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), min_size=1, max_size=5).map("".join)
texts = texts.map(storable).filter(str.strip)
labels = st.fixed_dictionaries({}, optional={key: st.sampled_from(codes) for key, codes in CODES.items()})
reports = st.tuples(
    texts, st.integers(0, 3), st.sampled_from(["", "North", "=A1", "007"]), labels, labels, labels
)
EVERY_PIECE = [
    (piece, 0, "=A1", {"sign": "+"}, {"sign": "=", "grade": "NA"}, {}) for piece in PIECES if piece.strip()
]


def substance(slug):
    """By source id, everything but the random ids and how each final label came about."""
    lines = command("export", slug, "--all", "--source-ids", "--metadata", "site").splitlines()
    found, patients = {}, {}
    for line in sorted(map(json.loads, lines), key=lambda line: line["source_id"]):
        found[line["source_id"]] = {
            **{key: line[key] for key in ("text", "split", "labels", "metadata")},
            "patient": patients.setdefault(line["patient"], len(patients)),
            "answers": {reading["annotator"]: reading["answers"] for reading in line["annotations"]},
        }
    return found


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
@settings(max_examples=5, suppress_health_check=list(HealthCheck))
@given(st.lists(reports, min_size=3, max_size=6))
@example(EVERY_PIECE)
def test_export_then_import_loses_nothing(db, suffix, drawn):
    with transaction.atomic(), tempfile.TemporaryDirectory() as folder:
        first, _ = (Cast(SCHEME, slug=slug, deidentify=False) for slug in ("first", "second"))
        first.add_reports([Record("@anchor", "Plain.", metadata={"site": "South"})])
        records = [
            Record(f"{number:05}", text, f"p{patient}", metadata={"site": site} if site else {})
            for number, (text, patient, site, *_) in enumerate(drawn)
        ]
        for report, (*_, by_ann, by_bob, final) in zip(first.add_reports(records), drawn, strict=True):
            for annotator, answers in (first.ann, by_ann), (first.bob, by_bob), (None, final):
                first.import_labels(report, annotator, **answers)
        first.import_labels(first.study.reports.earliest("pk"), grade="01")

        file = Path(folder) / f"corpus.{suffix}"
        command(
            "export", "first", "--all", "--answers", "--source-ids", "--metadata", "site", "--output", file
        )
        command("import", "second", file)
        command("import-labels", "second", file)
        assert substance("second") == substance("first")
        transaction.set_rollback(True)


def test_the_plain_csv_goes_into_another_study_and_back_into_its_own(corpus, tmp_path):
    def finals(slug):
        return {
            line["text"]: line["labels"] for line in map(json.loads, command("export", slug).splitlines())
        }

    before, file = finals("head-ct"), tmp_path / "corpus.csv"
    command("export", "head-ct", "--output", file)
    Cast(slug="copy", deidentify=False)
    assert json.loads(command("import", "copy", file, "--json"))["created"] == 3
    for slug in "copy", "head-ct":
        command("import-labels", slug, file)
        assert finals(slug) == before
