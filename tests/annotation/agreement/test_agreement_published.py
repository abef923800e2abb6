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
