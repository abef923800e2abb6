import csv
import io
import json

import pytest
from django.core.management import CommandError

from annotation.adjudication.services import send_for_second_look
from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.models import Exposure, FinalLabel
from annotation.reading import disclosure
from annotation.reading.exclusions import exclude
from annotation.studies.scheme_changes import update_scheme
from modeling.cohorts import runs
from modeling.cohorts.queries import Filter
from modeling.cohorts.services import export_cohort
from modeling.models import Classification
from tests.harness.cast import command, locked

# Source id: patient, split, and the model's probability of label 1.
REPORTS = {
    "sure": ("a", "train", 0.9),
    "likely": ("a", "train", 0.6),
    "clear": ("a", "train", 0.05),
    "doubtful": ("b", "train", 0.45),
    "refuted": ("c", "test", 0.95),
    "found": ("d", "dev", 0.1),
    "even": ("e", "test", 0.51),
    "queued": ("f", "train", 0.52),
}


@pytest.fixture
def lab(new_lab, monkeypatch):
    """People have overruled the model on `refuted` and on `found`."""
    monkeypatch.setattr(runs, "CHUNK_REPORTS", 3)
    lab = new_lab()
    lab.named = {}
    for name, (patient, split, _) in REPORTS.items():
        [lab.named[name]] = lab.add_reports(
            [Record(name, f"={name}", patient, split)], queue=name == "queued"
        )
    lab.import_labels(lab.named["refuted"], ams="0")
    lab.import_labels(lab.named["found"], ams="1")
    source = lab.outside("Rules", {lab.named[name]: row[2] for name, row in REPORTS.items()})
    runs.classify(actor=OPERATOR, study=lab.study, source=source)
    lab.work()
    return lab


def exported(*options):
    return [
        json.loads(line) for line in command("cohort", "export", "ams", "--source-ids", *options).splitlines()
    ]


def names(*options):
    return " ".join(line["source_id"] for line in exported(*options))


def test_a_final_label_stands_in_place_of_the_prediction_in_every_filter(lab):
    for options, expected in {
        "--label ams=1": "sure likely found even queued",
        "--label ams=1 --origin final": "found",
        "--label ams=1 --origin predicted --split test": "even",
        "--label ams=1 --min-probability 0.9": "sure found",
        "--label ams=1 --min-probability 0.45 --max-probability 0.55": "doubtful even queued",
        "--label ams=1 --max-probability 0.1": "clear refuted",
        "--label ams=0 --label ams=1 --min-probability 1": " ".join(REPORTS),
    }.items():
        assert names(*options.split()) == expected, options
    count = json.loads(command("cohort", "count", "ams", "--label", "ams=1", "--json"))
    assert [count[name] for name in ("reports", "patients", "final", "predicted")] == [5, 4, 1, 4]


def test_a_patient_passes_by_enough_reports(lab):
    lines = exported("--label", "ams=1", "--level", "patient")
    assert [(line["source_patient"], line["origin"]) for line in lines] == [
        ("a", "predicted"),
        ("d", "final"),
        ("e", "predicted"),
        ("f", "predicted"),
    ]
    [line] = exported("--label", "ams=1", "--level", "patient", "--min-reports", 2)
    assert (line["reports"], line["matching_final"], line["matching_predicted"]) == (3, 0, 2)


def test_a_bad_filter_is_refused_with_its_cure(lab):
    for options, cure in {
        "--label ams=7": "The labels of “Altered mental status” are: 0, 1",
        "--min-probability 0.5": "Name the label",
        "--label ams=1 --min-probability 90": "from 0 to 1",
        "--label ams=1 --max-probability nan": "from 0 to 1",
        "--min-reports 2": "only to patients",
        "--split holdout": "train, dev, test",
        "--level patient --text": "belong to reports",
        "--format xlsx": "--output",
    }.items():
        with pytest.raises(CommandError, match=cure):
            exported(*options.split())
    assert lab.events("cohort.exported") == []
    assert lab.api(lab.lead).get(lab.api_url("cohort/export.csv?lable=ams=1")).status_code == 400


def test_what_has_changed_since_is_left_out_and_counted(lab):
    exclude(actor=lab.lead, study=lab.study, report=lab.named["sure"], reason="wrong_exam")
    lab.add_reports([Record("likely", "Corrected.", "a"), Record("new", "New.", "z")], queue=False)
    lab.named["even"].delete()
    assert names("--label", "ams=1") == "found queued"
    reply = lab.api(lab.analyst).get(lab.api_url("cohort/export.csv?label=ams=1"))
    assert (reply["Overread-Reports"], reply["Overread-Left-Out"]) == ("2", "filtered=3, unclassified=2")


def test_each_label_carries_its_origin(lab):
    lines = {line["source_id"]: line for line in exported()}
    assert [lines["refuted"][name] for name in ("labels", "origins", "suggestions")] == [
        {"ams": "0"},
        {"ams": "imported"},
        {},
    ]
    assert (lines["sure"]["labels"], lines["sure"]["origins"]) == ({}, {"ams": "predicted"})
    suggestion = {"source": "Rules", "label": "1", "probabilities": {"0": 0.1, "1": 0.9}}
    assert lines["sure"]["suggestions"] == {"ams": suggestion}
    row = next(csv.DictReader(io.StringIO(command("cohort", "export", "ams", "--format", "csv", "--text"))))
    assert [row[name] for name in ("origins.ams", "labels.ams", "suggestions.ams.label")] == [
        "predicted",
        "",
        "1",
    ]
    assert (row["text"], row["suggestions.ams.probabilities.1"]) == ("'=sure", "0.9")
    assert lab.events("cohort.exported")[-1]["predicted"] == 6


def test_every_door_gives_labels_by_name_when_asked_and_otherwise_by_code(lab):
    def labels(content):
        rows = csv.DictReader(io.StringIO(content))
        return {(row["labels.ams"], row["suggestions.ams.label"]) for row in rows}

    def downloaded(reply):
        return labels(b"".join(reply.streaming_content).decode("utf-8-sig"))

    api, address = lab.api(lab.analyst), lab.api_url("cohort/export.csv?label=ams=1")
    name = lab.study.scheme["ams"].names["1"]
    assert downloaded(api.get(address)) == {("1", ""), ("", "1")}
    named = {(name, ""), ("", name)}
    assert downloaded(api.get(f"{address}&names=true")) == named
    page = lab.url("cohort/export/?label=ams=1")
    assert downloaded(lab.browser(lab.analyst).post(page, {"format": "csv", "names": "on"})) == named
    assert (
        labels(command("cohort", "export", "ams", "--label", "ams=1", "--format", "csv", "--names")) == named
    )
    line = exported("--label", "ams=1", "--origin", "predicted", "--names")[0]
    assert (line["suggestions"]["ams"]["label"], *line["suggestions"]["ams"]["probabilities"]) == (
        name,
        "0",
        "1",
    )


def test_a_download_by_name_outlasts_a_label_that_is_added_meanwhile(lab):
    classification = Classification.objects.get()
    download, _ = export_cohort(
        actor=OPERATOR, classification=classification, wanted=Filter(), suffix="jsonl", names=True
    )
    begun = next(download.chunks)
    task = lab.study.scheme["ams"].as_dict()
    labels = [*task["labels"], {"code": "9", "name": "Sedated"}]
    update_scheme(actor=lab.lead, study=lab.study, tasks=[{**task, "labels": labels}])
    lab.import_labels(lab.named["even"], ams="9")
    lines = [json.loads(line) for line in b"".join([begun, *download.chunks]).splitlines()]
    assert len(lines) == len(REPORTS)
    assert lines[-2]["labels"] == {"ams": "9"}


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_importing_the_export_again_makes_no_prediction_final(lab, tmp_path, suffix):
    file = tmp_path / f"cohort.{suffix}"
    command("cohort", "export", "ams", "--output", file)
    assert json.loads(command("import-labels", "ams", file, "--json"))["skipped"] == 6
    assert set(FinalLabel.objects.values_list("report", flat=True)) == {
        lab.named[n].pk for n in ("refuted", "found")
    }


@pytest.mark.parametrize(("route", "name", "count"), [("reports", "id", 8), ("patients", "patient", 6)])
def test_pages_follow_one_another(lab, route, name, count):
    client, url, seen = lab.api(lab.analyst), lab.api_url(f"cohort/{route}/?limit=2"), []
    while url:
        page = client.get(url).json()
        url = page["next"]
        seen += [line[name] for line in page["results"]]
    assert len(seen) == len(set(seen)) == count


@pytest.mark.parametrize("route", ["reports/?", "patients/?", "export.csv?", "export.jsonl?level=patient&"])
def test_a_lead_who_reads_is_warned_and_then_given_no_report_whose_prediction_they_saw(lab, route):
    both = lab.join("both", "lead", "annotator")
    client, url = lab.api(both), lab.api_url(f"cohort/{route}label=ams=1&split=train")
    assert client.get(lab.api_url("cohort/?label=ams=1")).json()["reports"] == 5
    assert client.get(url).status_code == 409
    assert not Exposure.objects.exists()
    assert client.get(f"{url}&unblind=true").getvalue()
    assert client.get(url).status_code == 200
    command("cohort", "send", "ams", "--size", 2)
    assert lab.read(both).report == lab.named["doubtful"]
    assert lab.claim(both) is None


def test_the_page_gives_counts_but_asks_before_it_lists(lab):
    browser, url = lab.browser(lab.join("both", "lead", "annotator")), lab.url("cohort/?label=ams%3D1")
    page, sure = browser.get(url).text, lab.named["sure"].public_id
    assert "would unblind you" in page
    assert sure not in page
    assert sure in browser.post(url, {"unblind": "true"}, follow=True).text


@pytest.mark.parametrize(
    ("level", "offered", "column"),
    [("report", "Accession numbers, which", "source_id"), ("patient", "MRNs, which", "source_patient")],
)
def test_the_page_offers_the_ids_that_its_download_holds(lab, level, offered, column):
    browser = lab.browser(lab.lead)
    assert offered in browser.get(lab.url(f"cohort/?level={level}")).text
    file = browser.post(lab.url(f"cohort/export/?level={level}"), {"format": "csv", "source_ids": "on"})
    header = next(csv.reader(io.StringIO(file.getvalue().decode())))
    assert [name for name in header if name.startswith("source_")] == [column]


def test_a_large_download_by_an_analyst_is_recorded_without_a_row_for_each_report(lab, monkeypatch):
    monkeypatch.setattr(disclosure, "RECORDED_SINGLY", 2)
    assert len(lab.api(lab.analyst).get(lab.api_url("cohort/export.jsonl")).getvalue().splitlines()) == 8
    assert not Exposure.objects.exists()
    lab.join("analyst", "annotator")
    assert set(Exposure.objects.values_list("report", flat=True)) == {
        lab.named[n].pk for n in ("refuted", "found")
    }


def test_only_the_least_sure_train_reports_of_the_pool_are_sent(lab):
    batch = lab.study.batches.get(
        pk=json.loads(command("cohort", "send", "ams", "--size", 2, "--json"))["batch"]
    )
    assert {item.report for item in batch.items.all()} == {lab.named["doubtful"], lab.named["likely"]}
    assert not batch.items.exclude(probability=None).exists()
    assert command("cohort", "send", "ams").startswith("Queued 2 reports")
    with pytest.raises(CommandError, match="No unassigned training report"):
        command("cohort", "send", "ams")
    with pytest.raises(CommandError, match="Only training reports"):
        command("cohort", "send", "ams", "--split", "test")


def test_the_prevalence_page_offers_to_draw_a_sample(lab):
    browser = lab.browser(lab.lead)
    assert "Draw from 5 unassigned" in browser.get(lab.url("cohort/prevalence/")).text
    page = browser.post(lab.url("cohort/prevalence/draw/"), {"size": 5}, follow=True).text
    assert "It needs 10 sampled reports that are read, and has 0." in page


def counted(lab, query=""):
    return lab.api(lab.lead).get(lab.api_url(f"cohort/?{query}")).json()


def test_a_report_that_awaits_a_second_look_is_left_out_aloud(lab):
    before = counted(lab, "label=ams=1")
    final = lab.named["found"].final_labels.get()
    with locked(lab.study):
        [reopening] = send_for_second_look(lab.lead, lab.study, [final])
    look = {"report": final.report, "task": final.task, "label": "1", "source": final.source}
    check = lab.study.label_checks.create(labels_ranked=2, labels_doubted=1, seed=0)
    check.looks.create(**look, reopening=reopening, predicted="0", probability=0.1)
    after = counted(lab, "label=ams=1")
    assert (before["awaiting_ruling"], after["awaiting_ruling"]) == (0, 1)
    assert after["reports"] == before["reports"] - 1
    assert "awaiting a second look" in lab.browser(lab.lead).get(lab.url("cohort/?label=ams=1")).text
    download = lab.api(lab.lead).get(lab.api_url("cohort/export.csv?label=ams=1"))
    assert download["Overread-Left-Out"].endswith("awaiting_ruling=1")


def test_an_added_task_changes_no_count_and_a_filter_on_it_says_what_it_cannot_judge(lab):
    before, ams = counted(lab), lab.study.scheme["ams"].as_dict()
    update_scheme(actor=lab.lead, study=lab.study, tasks=[ams, ams | {"key": "fall", "title": "Fall"}])
    assert counted(lab) == before
    assert before["final"] == 2
    on_it = counted(lab, "label=fall=1")
    assert (on_it["reports"], on_it["unanswered"]) == (0, before["classified"])
