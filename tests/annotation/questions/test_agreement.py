"""Agreement on ticks, numbers and texts, wherever it is shown."""

import json

import numpy as np
import pytest

from annotation.stats.numbers import number_coefficients
from annotation.stats.patient_sums import PatientSums
from annotation.stats.ratings import Ratings
from annotation.stats.tables import TABLES
from tests.harness.cast import command
from tests.harness.chart_review import NORMAL, SUBDURAL, read


@pytest.fixture
def studied(cast):
    for first, second in ((2, 3), (5, 5), (9, 12), (4, None)):
        read(
            cast,
            {**SUBDURAL, "shift": first},
            {**SUBDURAL, "sites": ["sdh", "sah"][: 1 + (first == 9)], "shift": second},
        )
    read(cast, NORMAL, NORMAL)
    read(cast, {**SUBDURAL, "shift": 0}, NORMAL)
    return cast


def test_n_counts_the_reports_on_which_both_were_asked(studied):
    tasks = studied.api(studied.analyst).get(studied.api_url("agreement/")).json()["tasks"]
    assert {key: task["n"] for key, task in tasks.items()} == {
        "bleed": 6,
        "sites": 4,
        "depth": 4,
        "shift": 6,
        "cause": 6,
    }
    assert [round(tasks[key]["percent_agreement"]["value"], 3) for key in ("sites", "shift", "cause")] == [
        0.75,
        0.667,
        0.833,
    ]
    shift = tasks["shift"]
    assert (shift["icc"]["n"], shift["bland_altman"]["mean_difference"]["value"]) == (5, -0.8)
    assert {"mean": 0, "difference": 0, "n": 2} in shift["points"]
    assert [label["percent_agreement"]["value"] for label in tasks["sites"]["labels"]] == [1, 0.75]
    assert tasks["depth"]["icc"]["value"] is None
    assert "Fall" not in json.dumps(tasks)


def test_pages_commands_and_the_study_report_show_every_kind(studied):
    browser = studied.browser(studied.analyst)
    for key, words in (
        ("bleed", "Cohen"),
        ("sites", "ticked or not"),
        ("shift", "Bland-Altman plot"),
        ("cause", "Stated cause"),
    ):
        assert words in browser.get(studied.url(f"agreement/?task={key}")).text
        assert "Percent agreement" in command("agreement", "own", "--task", key, "--width", 0.2)
    assert "Upper limit" in browser.get(studied.url("agreement/plot/shift.svg")).text
    assert browser.get(studied.url("agreement/plot/cause.svg")).status_code == 404
    tables = {name: command("agreement", "own", "--csv", name) for name in TABLES}
    assert "shift,all,upper_limit," in tables["summary"]
    assert "sites,sah,Subarachnoid,cohen_kappa," in tables["labels"]
    report = b"".join(browser.post(studied.url("report/"), {"min_cell": 1}).streaming_content).decode()
    for words in ("Bland-Altman limits", "MASI", "no more than 1 mm", "Subarachnoid"):
        assert words in report


def test_with_nothing_read_every_figure_is_undefined(cast):
    tasks = json.loads(command("agreement", "own", "--json"))["tasks"]
    assert [tasks["shift"]["icc"]["value"], tasks["sites"]["masi_alpha"]["value"], tasks["cause"]["n"]] == [
        None,
        None,
        0,
    ]


def test_the_icc_of_rotating_readers_estimates_the_same_thing():
    rng, reports = np.random.default_rng(1), 4000
    bias, first = np.array([-1.0, 0, 1]), rng.integers(3, size=reports)
    report, reader = np.tile(np.arange(reports), 2), np.concatenate([first, (first + 1) % 3])
    values = rng.normal(1e6, 2, reports)[report] + bias[reader] + rng.normal(size=2 * reports)
    found = number_coefficients(Ratings(report, report, reader, np.arange(2 * reports), 2 * reports), values)
    assert found["icc"]["value"] == pytest.approx(4 / (4 + 1 + 1), abs=0.02)
    assert found["bland_altman"]["mean_difference"]["value"] is None


def test_leaving_a_patient_out_by_subtraction_is_leaving_them_out():
    rng = np.random.default_rng(2)
    patient, group, terms = rng.integers(5, size=30), rng.integers(3, size=30), rng.normal(size=30)
    stack = PatientSums(patient).of_squared_totals(terms, np.arange(30), group)
    slowly = [(np.bincount(group, terms * (patient != out)) ** 2).sum() for out in range(-1, 5)]
    assert stack == pytest.approx(slowly)
