import csv
import io
import json
import os
import shutil
import subprocess
import zipfile
from datetime import date

import pandas
import pyreadstat
import pytest
from django.core.management import CommandError
from python_calamine import CalamineWorkbook

from annotation import schemes
from annotation.deid_review.purging import purge_originals
from annotation.formats.record import Record
from annotation.writers import stata_and_spss
from annotation.writers.analysis import Names
from tests.harness.cast import Cast, command, run_jobs
from tests.harness.corpora import LEFT_OUT

SCHEME = """
[[tasks]]
key = "bleed"
title = "Bleed"
ordinal = true
labels = [
  { code = 0, name = "None" }, { code = 1, name = "Stable" }, { code = 2, name = 'New, or "worse" ≥ 2' }
]

[[tasks]]
key = "sites"
title = "Where?"
kind = "multiple"
show_if = { task = "bleed", labels = ["1", "2"] }
labels = [{ code = "sdh", name = "Subdural" }, { code = "SAH", name = "Subarachnoid" }]

[[tasks]]
key = "shift"
title = "Midline shift"
kind = "number"
unit = "mm"
min = -30
max = 30

[[tasks]]
key = "side"
title = "Side"
labels = [{ code = "+", name = "Right" }, { code = "l", name = "Left" }]
"""
WORSE = 'New, or "worse" ≥ 2'
LONG = "=Long. " + "Œdème. " * 400
# A name, a patient, a day of March, and final labels.
REPORTS = [
    ("b", "p1", 11, {"bleed": "2", "sites": ["SAH"], "shift": 7.5, "side": "l"}),
    ("a", "p1", 1, {"bleed": "1", "sites": ["sdh"], "shift": -2, "side": "+"}),
    ("c", "p1", 31, {"bleed": "0", "shift": None, "side": "+"}),
    ("d", "p2", None, {"bleed": "0", "shift": 0, "side": "+"}),
    ("e", "p2", 5, {"bleed": "0", "shift": 1, "side": "l"}),
]


@pytest.fixture
def study(db):
    cast = Cast(schemes.from_file("s.toml", SCHEME.encode()), deidentify=False, readers=1)
    for name, patient, day, labels in REPORTS:
        text = LONG.strip() if name == "b" else f"Scan {name}."
        cast.add_reports([Record(name, text, patient, date=day and date(2021, 3, day))])
        seat = cast.claim(cast.ann)
        sent = cast.api(cast.ann).post(
            cast.api_url(f"assignments/{seat.pk}/submit/"), {"answers": labels}, "json"
        )
        assert sent.status_code == 200
    cast.add_reports([Record("unread", "Scan f.", "p2", date=date(2021, 3, 3))], queue=False)
    return cast


def fetched(cast, path):
    reply = cast.api(cast.lead).get(cast.api_url(f"export.{path}"))
    assert reply.status_code == 200, reply.content
    return b"".join(reply.streaming_content)


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def column(table, name):
    return [row[name] for row in table]


def test_a_row_for_each_report_tells_not_stated_from_not_asked(study):
    purge_originals(actor=study.lead, study=study.study, confirm=study.study.slug)
    run_jobs()
    table = rows(fetched(study, "csv?rows=report"))
    assert column(table, "days_since_first") == ["10", "0", "30", "", "2"]
    assert column(table, "bleed") == ["2", "1", "0", "0", "0"]
    assert column(table, "sites_sah") == ["1", "0", "", "", ""]
    assert column(table, "shift") == ["7.5", "-2", "", "0", "1"]
    assert column(table, "shift_stated") == ["1", "1", "0", "1", "1"]


def test_labels_can_be_had_by_name(study):
    table = rows(command("export", "own", "--format", "csv", "--names").encode())
    assert [table[0][name] for name in ("bleed", "sites_sah", "side")] == [WORSE, "Yes", "Left"]


def test_final_labels_roll_up_to_patients_and_no_order_is_guessed(study):
    first, second = map(json.loads, fetched(study, "jsonl?rows=patient&source_ids=true").splitlines())
    expected = {"source_patient": "p1", "reports": 3, "first_day": 0, "last_day": 30, "complete": "1"}
    expected |= {"bleed_first": "1", "bleed_worst": "2", "bleed_any_0": "1", "side_first": "+"}
    expected |= {"sites_first_sah": "0", "sites_any_sah": "1", "shift_min": -2, "shift_max": 7.5}
    assert first.items() >= expected.items()
    assert "side_worst" not in first
    # Either of the second patient's reports may be the first, and one more has no labels.
    expected = {
        "bleed_first": "0",
        "side_first": None,
        "bleed_any_2": "0",
        "sites_any_sah": None,
        "complete": "0",
    }
    assert second.items() >= expected.items()


def test_the_cohorts_patients_need_no_model(study):
    client = study.api(study.analyst)
    [patient] = client.get(study.api_url("cohort/patients/?label=bleed=2")).json()["results"]
    assert (patient["reports"], patient["matching_final"], patient["origin"]) == (3, 1, "final")
    assert patient["labels"]["bleed"] == {"first": "1", "worst": "2", "any": ["0", "1", "2"]}
    counted = client.get(study.api_url("cohort/?label=bleed=2&level=patient")).json()
    assert (counted["patients"], counted["unanswered"]) == (1, 1)
    assert len(command("cohort", "export", "own", "--level", "patient").splitlines()) == 2
    assert client.get(study.api_url("cohort/reports/")).status_code == 409


def test_a_row_for_each_reading_has_no_row_of_final_labels(study):
    table = rows(fetched(study, "csv?rows=reading&text=false"))
    assert column(table, "annotator") == ["ann"] * 5
    assert column(table, "sites_sdh") == ["0", "1", "", "", ""]
    assert len(set(column(table, "reading"))) == 5


@pytest.mark.parametrize(("suffix", "read"), [("dta", pyreadstat.read_dta), ("sav", pyreadstat.read_sav)])
def test_stata_and_spss_files_read_back_with_their_labels(study, tmp_path, suffix, read):
    command("export", "own", "--output", path := tmp_path / f"out.{suffix}")
    frame, about = read(str(path))
    assert list(frame["bleed"]) == [2, 1, 0, 0, 0]
    assert about.variable_value_labels["bleed"] == {0: "None", 1: "Stable", 2: WORSE}
    assert [about.variable_value_labels["side"][code] for code in frame["side"][:2]] == ["Left", "Right"]
    assert about.column_names_to_labels["shift"] == "Midline shift (mm)"
    assert list(frame["shift"].fillna(99)) == [7.5, -2, 99, 0, 1]
    assert list(frame["sites_sah"].isna()) == [False, False, True, True, True]
    assert list(frame["text"][:2]) == [LONG.strip(), "Scan a."]


def test_another_library_reads_the_stata_file_alike(study):
    frame = pandas.read_stata(io.BytesIO(fetched(study, "dta")))
    assert list(frame["bleed"][:3]) == [WORSE, "Stable", "None"]
    assert frame["text"][0] == LONG.strip()


@pytest.mark.parametrize("suffix", ["dta", "sav", "r.zip", "redcap.zip", "parquet", "xlsx"])
@pytest.mark.parametrize("layout", ["report", "patient", "reading"])
def test_an_export_of_nothing_is_still_a_file(ams, suffix, layout):
    assert fetched(ams, f"{suffix}?rows={layout}")


def test_r_reads_its_factors(study, tmp_path):
    if not (rscript := os.environ.get("OVERREAD_RSCRIPT") or shutil.which("Rscript")):
        pytest.skip(f"{LEFT_OUT} R. Put Rscript on PATH, or name it in OVERREAD_RSCRIPT.")
    zipfile.ZipFile(io.BytesIO(fetched(study, "r.zip"))).extractall(tmp_path)
    check = r"""source("read.R"); with(overread, stopifnot(
        is.ordered(bleed), bleed[1] == "New, or \"worse\" \u2265 2", side[2] == "Right", is.na(sites_sah[3]),
        shift[2] == -2, startsWith(text[1], "=Long. \u0152d"),
        attr(shift, "label") == "Midline shift (mm)"))"""
    (tmp_path / "check.R").write_text(check)
    subprocess.run([rscript, "check.R"], cwd=tmp_path, check=True, timeout=60)


def test_the_redcap_records_have_the_columns_that_their_dictionary_implies(study):
    files = zipfile.ZipFile(io.BytesIO(fetched(study, "redcap.zip")))
    fields = {row["Variable / Field Name"]: row for row in rows(files.read("dictionary.csv"))}
    records, choices = rows(files.read("records.csv")), "Choices, Calculations, OR Slider Labels"
    implied = [
        name for field in fields for name in (["sites___sdh", "sites___sah"] if field == "sites" else [field])
    ]
    assert list(records[0]) == [*implied, "overread_complete"]
    assert implied[0] == "record_id"
    assert fields["sites"]["Branching Logic (Show field only if...)"] == "[bleed] = '1' or [bleed] = '2'"
    assert fields["side"][choices] == "1, Right | 2, Left"
    assert [records[0][name] for name in ("bleed", "sites___sah", "shift", "side")] == ["2", "1", "7.5", "2"]


def test_the_workbook_has_a_codebook(study):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(fetched(study, "xlsx")))
    assert workbook.sheet_names == ["Reports", "Codebook"]
    codebook = workbook.get_sheet_by_name("Codebook").to_python()
    assert ["bleed", "Bleed", "2", WORSE, "In order, from least to most."] in codebook
    assert next(row for row in codebook if row[0] == "sites")[4].endswith(f"“Bleed” is Stable or {WORSE}.")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rows", "patient", "--answers"], "need a row for each reading"),
        (["--rows", "patient", "--metadata", "year"], "Metadata belongs to reports"),
        (["--crosswalk", "--format", "dta"], "format must be one of"),
        (["--format", "sav"], "may have 4 rows, and this would have 5"),
        (["--format", "sav", "--label", "bleed=2"], "Leave the text out"),
    ],
)
def test_what_cannot_be_written_is_refused_whole(study, tmp_path, monkeypatch, options, cause):
    monkeypatch.setattr(stata_and_spss, "MAX_ROWS", 4)
    monkeypatch.setattr(stata_and_spss, "MAX_TEXT_BYTES", 1000)
    with pytest.raises(CommandError, match=cause):
        command("export", "own", *options, "--output", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_column_names_suit_every_package():
    given = list(
        map(Names().give, ["Mass-effect", "mass_effect", "in", "compartments_that_hold_blood_subarachnoid"])
    )
    assert given == ["mass_effect", "mass_effect_2", "in_answer", "compartments_that_d_subarachnoid"]
