"""What we export, we import again with nothing lost."""

import json

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from annotation.formats.record import Record
from tests.harness.cast import Cast, command

letters = st.characters(exclude_categories=["Cs", "Cc"], include_characters="\n\t")
awkward = st.sampled_from(["=1+1", "'=a", "-", "@x", '"', "a,b;c", " lead", "007", "1E5", "TRUE", "_x000D_"])
texts = (st.text(letters, min_size=1, max_size=30) | awkward).filter(str.strip)
reports = st.lists(
    st.tuples(texts, st.sampled_from("01"), st.sampled_from("01"), st.sampled_from("AB")),
    min_size=1,
    max_size=3,
)


def content(cast):
    exported = command("export", cast.study.slug, "--all", "--source-ids", "--metadata", "site")
    lines = [json.loads(line) for line in exported.split("\n") if line]
    patients = [line["patient"] for line in lines]
    return [
        (
            [line[name] for name in ("source_id", "text", "split", "labels", "metadata")],
            patients.index(line["patient"]),
            sorted((a["annotator"], a["answers"]["ams"]) for a in line["annotations"]),
        )
        for line in lines
    ]


@pytest.mark.parametrize(
    "options", [["jsonl"], ["csv", "--answers"], ["xlsx", "--answers"]], ids=lambda options: options[0]
)
@settings(
    max_examples=5, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(reports)
def test_export_then_import(db, tmp_path, options, drawn):
    with transaction.atomic():
        first, second = (Cast("ams", slug=slug, deidentify=False) for slug in "ab")
        for number, (text, by_ann, by_bob, patient) in enumerate([*drawn, ("=cmd()", "0", "0", "A")]):
            [report] = first.add_reports([Record(f"-0{number}x", text, patient, metadata={"site": "+N"})])
            first.import_labels(report, first.ann, ams=by_ann)
            first.import_labels(report, first.bob, ams=by_bob)
        path = tmp_path / f"export.{options[0]}"
        command(
            "export",
            "a",
            "--all",
            "--source-ids",
            "--metadata",
            "site",
            "--output",
            path,
            "--format",
            *options,
        )
        command("import", "b", path)
        command("import-labels", "b", path)
        assert content(second) == content(first)
        transaction.set_rollback(True)
