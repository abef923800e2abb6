"""Two hospitals in one study, whose ids overlap."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.models import FinalLabel
from modeling.ml.data import Example
from modeling.study_report.subgroups import groups_of
from tests.harness.cast import Cast, command, run_jobs

NORTH = "id,mrn,text\nA1,555,Confused.\nA2,556,Alert.\n"
SOUTH = "id,mrn,text\nA1,555,Cough.\nA2,556,Drowsy.\nB3,557,Rash.\n"


@pytest.fixture
def both(db, run):
    cast = Cast("ams", deidentify=False)
    assert run(cast, NORTH, "--site", "North") == {"created": 2}
    assert run(cast, SOUTH, "--site", "South") == {"created": 3}
    return cast


def finals():
    return set(FinalLabel.objects.filter(current=True).values_list("report__site", "label"))


def test_a_site_is_known_again_however_it_is_typed(both, run):
    assert run(both, NORTH, "--site", " north ") == {"unchanged": 2}
    assert (both.study.sites(), both.study.patients.count()) == (["North", "South"], 5)


def test_forgetting_or_adding_the_site_doubles_no_report(both, run):
    assert run(both, NORTH) == {"skipped": 2}
    run(both, "id,mrn,text\nC1,1,Fever.\nC2,2,Fall.")
    command("withdraw", "ams", "--source-patient", "2", "--yes")
    assert run(both, "id,mrn,text\nC1,1,Fever.\nC2,2,Fall.", "--site", "East") == {"skipped": 2}


def test_withdrawing_a_number_erases_it_at_one_site(both, run, served):
    with pytest.raises(CommandError, match=r"several sites \(North, South\)"):
        command("withdraw", "ams", "--source-patient", "555", "--yes")
    with pytest.raises(CommandError, match="name their site"):
        command("withdraw", "ams", "--source-patient", "999", "--yes")
    with pytest.raises(CommandError, match="no site named “Nroth”"):
        command("withdraw", "ams", "--source-patient", "555", "--site", "Nroth", "--yes")
    command("withdraw", "ams", "--source-patient", "557", "--yes")
    given = {"kind": "source_patient", "given": "555", "site": "North"}
    lead = both.browser(both.lead)
    assert 'name="site" value="North"' in lead.post(both.url("exports/withdraw/"), given).text
    lead.post(both.url("exports/withdraw/"), given | {"confirm": "yes"})
    assert run(both, NORTH, "--site", "North") == {"skipped": 1, "unchanged": 1}
    assert served(both) == ["Alert.", "Cough.", "Drowsy."]


def test_a_number_withdrawn_before_any_import_holds_at_every_site(ams, run):
    command("withdraw", "ams", "--source-patient", "555", "--yes")
    assert run(ams, NORTH, "--site", "North") == {"skipped": 1, "created": 1}


def test_labels_need_their_site_only_where_ids_overlap(both, run):
    with pytest.raises(CommandError, match=r"several sites \(North, South\). Name its site"):
        run(both, "id,ams\nB3,0\nA1,1", using="import-labels")
    assert finals() == set()
    run(both, "id,ams\nA1,1", "--site", "North", using="import-labels")
    run(both, "id,ams\nB3,0", using="import-labels")
    assert finals() == {("North", "1"), ("South", "0")}
    run(both, "id,mrn,text\nA1,555,From before there were sites.")
    run(both, "id,ams\nA1,0", "--site", "none", using="import-labels")
    assert ("", "0") in finals()


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ("A1,South,1", ["--site", "North"]),
        ("B3,North,1", []),
        ("B3,East,1", []),
        ("A1,East,1\nA2,North,0", ["--site", "North"]),
    ],
)
@pytest.mark.parametrize("using", [["import-labels"], ["import-predictions", "--name", "other"]])
def test_a_row_of_another_site_refuses_its_file(both, run, rows, options, using):
    with pytest.raises(
        CommandError, match=r"row 2: its id was found at the site .* site column says otherwise"
    ):
        run(both, f"id,hospital,ams\n{rows}", *options, *using[1:], using=using[0])
    assert (finals(), both.study.suggestion_sources.filter(outside=True).count()) == (set(), 0)


def test_a_site_column_that_agrees_or_names_no_site_is_no_obstacle(both, run):
    run(both, "id,site,ams\nB3, south ,0", using="import-labels")
    run(both, "id,site,ams\nA1,forearm,1\nA2,scalp,1", "--site", "North", using="import-labels")
    run(both, "id,mrn,text\nC1,1,From before there were sites.")
    run(both, "id,site,ams\nC1,General,0", using="import-labels")
    assert finals() == {("South", "0"), ("North", "1"), ("", "0")}


def test_a_study_without_sites_takes_any_site_column(ams, run):
    run(ams, NORTH)
    assert run(ams, "id,site,ams\nA1,North,1\nA2,South,0", using="import-labels") == {"created": 2}


def test_the_page_and_rest_take_a_site(both):
    file = SimpleUploadedFile("a.csv", b"id,ams\nA1,1")
    both.browser(both.lead).post(both.url("imports/labels/"), {"file": file, "site": "south"})
    run_jobs()
    assert finals() == {("South", "1")}
    report = {"source_id": "A1", "text": "Mole.", "metadata": {"site": "forearm"}}
    both.api(both.lead).post(both.api_url("reports/?site=East"), [report], format="json")
    assert both.study.reports.get(site="East").metadata == {"site": "East", "site column": "forearm"}


def test_agreement_and_scores_are_sliced_by_site(both, run):
    readings = "id,annotator,ams\nA1,ann,1\nA1,bob,1\nA2,ann,0\nA2,bob,{}"
    run(both, readings.format(0), "--site", "North", using="import-labels")
    run(both, readings.format(1), "--site", "South", using="import-labels")
    parts = json.loads(command("agreement", "ams", "--json"))["tasks"]["ams"]["slices"]["site"]
    assert [(p["name"], p["percent_agreement"]["value"]) for p in parts] == [("North", 1), ("South", 0.5)]
    assert "By site" in both.browser(both.lead).get(both.url("agreement/")).text
    examples = [
        Example(id=r.public_id, text="", labels={}, patient=r.public_id)
        for r in both.study.reports.order_by("pk")
    ]
    assert groups_of(examples)["site"] == {"North": [0, 1], "South": [2, 3, 4]}
