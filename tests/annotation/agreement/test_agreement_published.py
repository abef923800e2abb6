"""Published agreement tables, taken through `import`, `import-labels` and `agreement`."""

import csv
import json

import pytest

from tests.annotation.stats.cases import published_rows
from tests.harness.cast import command
from tests.harness.corpora import corpus


def agreement_after_importing(scheme, reports, labels):
    command("study", "create", "table", "--scheme", scheme, "--no-deid", "--retrain-every", 0)
    command("import", "table", reports, "--no-queue")
    command("import-labels", "table", labels)
    [task] = json.loads(command("agreement", "table", "--json"))["tasks"].values()
    return task


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def test_pubmedqa(db):
    folder = corpus("pubmedqa")
    task = agreement_after_importing(folder / "scheme.toml", folder / "reports.csv", folder / "labels.csv")
    assert (task["n"], task["disagreements"], task["percent_agreement"]["value"]) == (1000, 299, 0.701)
    assert round(task["cohen_kappa"]["value"], 5) == 0.45674
    [pair] = task["pairs"]
    assert [round(bound, 4) for bound in pair["asymptotic_interval"].values()] == [0.4088, 0.5047]
    finals = {label["code"]: label["final_labels"] for label in task["labels"]}
    assert finals == {"yes": 552, "no": 338, "maybe": 110}


@pytest.mark.parametrize(
    ("name", "printed"),
    {
        "fleiss-diagnoses": {"fleiss_kappa": "0.43024"},
        "four-raters-with-gaps": {
            "krippendorff_alpha": "0.74342",
            "ordinal_alpha": "0.815",
            "fleiss_kappa": "0.76117",
            "gwet_ac1": "0.77544",
        },
        "abstractors-table": {"cohen_kappa": "0.79641", "gwet_ac1": "0.84933"},
        "vision": {"cohen_kappa": "0.5954", "linear_kappa": "0.6524", "quadratic_kappa": "0.7023"},
    }.items(),
)
def test_textbook_tables(db, tmp_path, name, printed):
    rows = published_rows(name)
    names = sorted({cell for row in rows for cell in row} - {""})
    labels = ", ".join(f'{{ code = "c{place}", name = "{label}" }}' for place, label in enumerate(names))
    scheme = tmp_path / "scheme.toml"
    scheme.write_text(
        f'[[tasks]]\nkey = "grade"\ntitle = "Grade"\nordinal = true\nlabels = [{labels}]', "utf-8"
    )
    reports = [(subject, f"Subject {subject}") for subject in range(len(rows))]
    answers = [
        (subject, f"r{rater}", cell) for subject, row in enumerate(rows) for rater, cell in enumerate(row)
    ]
    task = agreement_after_importing(
        scheme,
        write_csv(tmp_path / "reports.csv", [("id", "text"), *reports]),
        write_csv(tmp_path / "labels.csv", [("id", "annotator", "grade"), *answers]),
    )
    assert {key: f"{task[key]['value']:.{len(value) - 2}f}" for key, value in printed.items()} == printed


def agreement_of_table(tmp_path, task, rows):
    """`rows` has a row for each subject and a cell for each rater, and `task` the question's settings."""
    scheme = tmp_path / "scheme.toml"
    scheme.write_text(f'[[tasks]]\nkey = "value"\ntitle = "Value"\n{task}', "utf-8")
    reports = [(subject, f"Subject {subject}") for subject in range(len(rows))]
    answers = [
        (subject, f"r{rater}", cell) for subject, row in enumerate(rows) for rater, cell in enumerate(row)
    ]
    return agreement_after_importing(
        scheme,
        write_csv(tmp_path / "reports.csv", [("id", "text"), *reports]),
        write_csv(tmp_path / "labels.csv", [("id", "annotator", "value"), *answers]),
    )


def with_bounds(statistic):
    return [round(statistic[name], 4) for name in ("value", "low", "high")]


def test_shrout_and_fleiss(db, tmp_path):
    task = agreement_of_table(tmp_path, 'kind = "number"', published_rows("shrout-fleiss"))
    assert (task["n"], round(task["icc"]["value"], 6)) == (6, 0.289764)
    assert with_bounds(task["icc"]) == [0.2898, 0.0188, 0.7611]


def test_bland_and_altman(db, tmp_path):
    rows = [(wright, mini) for wright, _, mini, _ in published_rows("peak-flow")]
    limits = agreement_of_table(tmp_path, 'kind = "number"', rows)["bland_altman"]
    assert with_bounds(limits["mean_difference"]) == [-2.1176, -22.0488, 17.8135]
    assert round(limits["sd"], 5) == 38.76513
    assert [round(limits[side]["value"], 4) for side in ("lower_limit", "upper_limit")] == [-78.0973, 73.862]


@pytest.mark.parametrize(
    ("name", "alpha"), [("hayes-krippendorff", 0.757378), ("four-raters-with-gaps", 0.849107)]
)
def test_interval_alpha(db, tmp_path, name, alpha):
    task = agreement_of_table(tmp_path, 'kind = "number"', published_rows(name))
    assert round(task["interval_alpha"]["value"], 6) == alpha


def test_alpha_of_sets(db, tmp_path):
    rows = published_rows("sets")
    codes = sorted({code for row in rows for cell in row for code in cell.split("|")} - {"none"})
    labels = ", ".join(f'{{ code = "{code}", name = "Label {code}" }}' for code in codes)
    task = agreement_of_table(tmp_path, f'kind = "multiple"\nlabels = [{labels}]', rows)
    assert [round(task[name]["value"], 6) for name in ("masi_alpha", "krippendorff_alpha")] == [
        0.273081,
        0.238806,
    ]
