"""Models take each tick as a yes or no, and leave numbers and texts alone."""

import csv
import io
import json

import pytest
from django.core.management import CommandError

from annotation.batches.services import Draw, draw_batch
from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.importing.outside_labels import OutsideLabels, record_labels
from tests.harness.cast import Cast, command, run_jobs
from tests.harness.chart_review import NORMAL, SCHEME, scheme

CASES = {
    "The brain is normal.": NORMAL,
    "Hemorrhage, subdural.": {**NORMAL, "bleed": "2", "sites": ["sdh"], "depth": 4},
    "Hemorrhage, subarachnoid.": {**NORMAL, "bleed": "2", "sites": ["sah"]},
    "Hemorrhage, subdural and subarachnoid.": {**NORMAL, "bleed": "2", "sites": ["sdh", "sah"], "depth": 4},
}
PHRASES = SCHEME.replace(b'"Definite"', b'"Definite", phrases = ["hemorrhage"]')
PHRASES = PHRASES.replace(b'"Subdural"', b'"Subdural", phrases = ["subdural"]')
PHRASES = PHRASES.replace(b'"Subarachnoid"', b'"Subarachnoid", phrases = ["subarachnoid"]')


def add(cast, each, start=0):
    """Gives the reports, each with its true answers."""
    texts = list(CASES) * each
    records = [Record(f"r{start + n}", f"{text} Series {start + n}.") for n, text in enumerate(texts)]
    return dict(zip(cast.add_reports(records, queue=False), map(CASES.get, texts), strict=True))


def label(cast, truth):
    record_labels(
        actor=OPERATOR, study=cast.study, entries=[OutsideLabels(r.pk, each) for r, each in truth.items()]
    )


def predicted(tmp_path):
    path = tmp_path / "new.jsonl"
    path.write_text("".join(json.dumps({"id": f"n{n}", "text": text}) + "\n" for n, text in enumerate(CASES)))
    lines = map(json.loads, command("predict", "own", path, "--explain").splitlines())
    return [{key: each["label"] for key, each in line["suggestions"].items()} for line in lines]


WANTED = [{key: answers[key] for key in ("bleed", "sites") if key in answers} for answers in CASES.values()]


def test_phrases_tick_their_labels(db, tmp_path):
    cast = Cast(scheme(PHRASES), rules=True, suggestion_policy="all", deidentify=False)
    assert predicted(tmp_path) == WANTED
    cast.add_reports([Record("one", list(CASES)[3], split="train")])
    run_jobs()
    sites = cast.api(cast.ann).post(cast.api_url("next/")).json()["suggestions"]["sites"]
    assert (sites["label"], sites["by_rules"], len(sites["evidence"])) == (["sdh", "sah"], True, 2)
    page = cast.browser(cast.lead).get(cast.url("models/phrases/?task=sites")).text
    assert "<dt>Subdural</dt><dd>1</dd>" in page
    assert "<dt>Subarachnoid</dt><dd>1</dd>" in page


@pytest.mark.parametrize("model", ["svm", "nam"])
def test_a_model_learns_each_tick(db, tmp_path, model):
    cast = Cast(scheme(), deidentify=False)
    label(cast, add(cast, 30))
    trained = json.loads(command("train", "own", "--model", model, "--json"))
    assert set(trained["tasks"]) == {"bleed", "sites.sdh", "sites.sah"}
    assert predicted(tmp_path) == WANTED


def test_cohorts_prevalence_pages_and_sharing(db, tmp_path):
    cast = Cast(scheme(), deidentify=False)
    label(cast, add(cast, 20))
    command("train", "own", "--model", "svm")
    pool = add(cast, 20, start=100)
    batch = draw_batch(actor=OPERATOR, study=cast.study, draw=Draw(method="random", size=40))
    drawn = set(batch.items.values_list("report", flat=True))
    label(cast, {report: answers for report, answers in pool.items() if report.pk in drawn})
    command("cohort", "classify", "own")
    run_jobs()

    api = cast.api(cast.analyst)
    reply = api.get(cast.api_url("cohort/export.csv?label=sites=sdh"))
    rows = list(csv.DictReader(io.StringIO(b"".join(reply.streaming_content).decode())))
    assert len(rows) == 80
    assert {(row["labels.sites.sdh"], row["suggestions.sites.sdh.label"]) for row in rows} == {
        ("1", ""),
        ("", "1"),
    }
    assert {row["labels.depth"] for row in rows} == {"4", ""}
    reply = api.get(cast.api_url("cohort/export.csv?label=sites=sdh&names=true"))
    rows = list(csv.DictReader(io.StringIO(b"".join(reply.streaming_content).decode())))
    assert {row["labels.sites.sdh"] or row["suggestions.sites.sdh.label"] for row in rows} == {"Yes"}
    assert "Subdural" in {row["labels.sites"] for row in rows}
    assert {row["labels.depth"] for row in rows} == {"4", ""}
    share = json.loads(command("prevalence", "own", "--json"))["tasks"]["sites.sdh"]
    assert (share["population"], share["labels"]["1"]["raw"]["value"]) == (160, 0.5)
    assert share["labels"]["0"]["prediction_powered"]["value"] == pytest.approx(0.25, abs=0.03)

    lead = cast.api(cast.lead)
    assert lead.post(cast.api_url("active-learning/draws/"), {"size": 4}, format="json").status_code == 202
    run_jobs()
    assert cast.study.reports.filter(state="reading").count() == 4

    browser = cast.browser(cast.lead)
    for path in (
        "models/",
        "models/v1/?task=sites.sdh",
        "models/v1/errors/?task=sites.sah",
        "models/rules/",
        "cohort/",
        "cohort/prevalence/",
        "models/second-looks/",
        "models/active-learning/",
    ):
        assert browser.get(cast.url(path)).status_code == 200, path
    assert b"Where is the blood: Subdural" in b"".join(
        browser.post(cast.url("report/"), {"min_cell": 1}).streaming_content
    )
    command("model", "export", "own", "1", "--output", tmp_path / "bundle.zip")
    Cast(scheme(), slug="other", deidentify=False)
    command("model", "import", "other", tmp_path / "bundle.zip")


def test_an_outside_model_is_scored_on_each_tick(db, tmp_path):
    cast = Cast(scheme(), deidentify=False)
    label(cast, add(cast, 3))
    (tmp_path / "llm.csv").write_text(
        "id,sites,shift,cause\n" + "".join(f"r{n},sdh,3,Zorbo\n" for n in range(12))
    )
    command("import-predictions", "own", tmp_path / "llm.csv", "--name", "llm")
    source = cast.study.suggestion_sources.get(name="llm")
    assert source.suggestions.first().labels == {"sites": ["sdh"], "shift": 3}
    cast.api(cast.lead).post(
        cast.api_url(f"models/outside-{source.pk}/scores/"), {"split": "dev"}, format="json"
    )
    run_jobs()
    assert "sites.sdh" in source.scorecards.get().scores


def test_a_study_of_numbers_has_nothing_to_train(db):
    cast = Cast(
        scheme(b'[[tasks]]\nkey = "size"\ntitle = "Size"\nkind = "number"'), retrain_every=1, rules=True
    )
    cast.import_labels(cast.add_reports(1)[0], size=3)
    run_jobs()
    assert not cast.study.jobs.filter(state="failed").exists()
    with pytest.raises(CommandError, match="left to language models"):
        command("train", "own")
    for path in ("", "models/", "cohort/", "agreement/", "exports/", "reports/"):
        assert cast.browser(cast.lead).get(cast.url(path)).status_code == 200, path
