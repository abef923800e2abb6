"""`overread demo`, from end to end."""

import json
import re

import pytest

from tests.running import Client, RunningInstallation, free_port, running, wait_until

pytestmark = pytest.mark.processes

ROLES = {"annotator", "adjudicator", "lead", "analyst"}
STUDIES = ("head-ct", "ams")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with RunningInstallation(tmp_path_factory.mktemp("demo")) as site:
        start(site)
        yield site


def start(site):
    site.server = site.launch("demo", "--port", site.port)
    site.server.wait_for_output("Ctrl+C stops it", seconds=600)


def logins(site):
    return dict(re.findall(r"^  ([a-z]+) +([0-9a-f]{12}) ", site.server.output, re.MULTILINE))


def visit(site, role, study="head-ct"):
    return Client(site.port, study).log_in(role, logins(site)[role])


def test_each_role_can_log_in_and_is_told_that_the_data_is_synthetic(site):
    assert logins(site).keys() == ROLES
    for role in ROLES:
        assert "Synthetic data" in visit(site, role).get("/").text


@pytest.mark.parametrize("study", STUDIES)
def test_the_annotators_first_report_is_de_identified_and_comes_with_its_heatmap(site, study):
    offer = visit(site, "annotator", study).post("next/").json
    assert not re.search(r"\d{8}|\d\d/\d\d/\d\d", offer["report"]["text"])
    assert list(offer["suggestions"]) == offer["tasks"]
    for suggestion in offer["suggestions"].values():
        # A question keeps the rules until the model beats them, and rules shade only their evidence.
        assert suggestion.get("by_rules") or len({span["weight"] for span in suggestion["attention"]}) > 1
    assert any(each["evidence"] for each in offer["suggestions"].values())


def test_disputes_wait_and_readers_agree_well_but_not_always(site):
    adjudicator, analyst = visit(site, "adjudicator"), visit(site, "analyst")
    for study in STUDIES:
        adjudicator.study = analyst.study = study
        assert len(adjudicator.get("disagreements/").json["results"]) >= 5
        for task in analyst.get("agreement/").json["tasks"].values():
            assert 0.6 < task["cohen_kappa"]["value"] < 1
        lines = map(json.loads, analyst.get("export.jsonl").text.splitlines())
        assert {source for line in lines for source in line["label_sources"].values()} == {
            "agreed",
            "adjudicated",
        }


def test_the_pages_come_with_their_scripts_and_styles(site):
    pages = {
        "annotator": "/studies/head-ct/read/",
        "lead": "/studies/head-ct/models/",
        "analyst": "/api/v1/docs/",
    }
    for role, address in pages.items():
        person = visit(site, role)
        files = re.findall(r'"(/static/[^"]+)"', person.get(address).text)
        assert {file.rpartition(".")[2] for file in files} >= {"css", "js"}
        assert [file for file in files if person.get(file).status != 200] == []


def test_a_new_report_goes_from_import_to_export_cohort_and_study_report(site):
    lead, annotator, adjudicator = (visit(site, role, "ams") for role in ("lead", "annotator", "adjudicator"))
    text = "Mr. Tobias Whitlock is confused and disoriented. Call 617-555-0142."
    [added] = lead.post("reports/", [{"source_id": "new", "text": text}]).json
    stored = wait_until(
        lambda: (r := lead.get(f"reports/{added['id']}/").json)["suggestions"] and r, "a suggestion"
    )
    assert not re.search("Whitlock|0142", stored["text"])

    offer = annotator.post("next/").json
    reading = {"answers": {"ams": "1"}, "unsure": True}
    assert annotator.post(f"assignments/{offer['assignment']}/submit/", reading).status == 200
    report = offer["report"]["id"]
    [dispute] = [d for d in adjudicator.get("disagreements/").json["results"] if d["report"]["id"] == report]
    ruling = {"answers": {"ams": "1"}, "revision": dispute["revision"]}
    assert adjudicator.post(f"reports/{report}/adjudication/", ruling).status == 200
    lines = {line["id"]: line for line in map(json.loads, lead.get("export.jsonl").text.splitlines())}
    assert lines[report]["label_sources"] == {"ams": "adjudicated"}

    assert lead.post("cohort/classifications/").status == 202
    wait_until(
        lambda: not any(lead.get(f"jobs/?state={s}").json["results"] for s in ("queued", "running")), "jobs"
    )
    assert lead.get("jobs/?state=failed").json["results"] == []
    assert added["id"] in lead.get("cohort/export.csv").text
    assert "synthetic" in lead.get("report.html").text


def test_the_demo_keeps_to_its_own_folder_and_database(site):
    assert [path.name for path in site.home.iterdir()] == ["synthetic-demo"]
    assert (site.home / "synthetic-demo" / "data" / "overread.sqlite3").exists()


def test_a_second_demo_in_the_same_folder_is_refused(site):
    second = site.attempt("demo", "--reset", "--port", free_port())
    assert second.returncode == 1
    assert "A demo is already running" in second.stderr


def test_a_restart_keeps_the_logins_and_the_work(site):
    before, held = logins(site), visit(site, "annotator").post("next/").json["assignment"]
    family = site.server.family()
    assert site.server.stop() == 0
    wait_until(lambda: not running(family), "every process to end", 10)
    assert "Traceback" not in site.server.output

    start(site)
    assert logins(site) == before
    assert visit(site, "annotator").post("next/").json["assignment"] == held
