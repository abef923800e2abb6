"""The page, its downloads, the REST route and the command."""

import csv
import html
import io
import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError

from annotation.importing.outside_labels import OutsideLabels, record_labels
from annotation.models import Exposure, Report
from annotation.stats.tables import TABLES
from tests.harness.cast import Cast, command

# What ann and bob answer: kappa is (4/6 - 1/2) / (1 - 1/2).
ANSWERS = ["00", "00", "11", "11", "01", "10"]


@pytest.fixture
def read(ams):
    """The cast, with `reports` read as in ANSWERS."""
    ams.reports = ams.add_reports([f"Note number {place}." for place in range(len(ANSWERS))])
    entries = [
        OutsideLabels(report.pk, {"ams": label}, reader.pk)
        for report, labels in zip(ams.reports, ANSWERS, strict=True)
        for reader, label in zip([ams.ann, ams.bob], labels, strict=True)
    ]
    record_labels(actor=ams.lead, study=ams.study, entries=entries)
    return ams


def page(cast, path="", user=None):
    reply = cast.browser(user or cast.lead).get(cast.url(f"agreement/{path}"))
    assert reply.status_code == 200
    return html.unescape(reply.content.decode())


def test_the_command_and_the_route_give_the_same_document(read):
    document = json.loads(command("agreement", "ams", "--json"))
    assert read.api(read.analyst).get(read.api_url("agreement/")).json() == document
    task = document["tasks"]["ams"]
    assert (task["n"], task["pairs"][0]["annotators"]) == (6, ["ann", "bob"])
    assert task["cohen_kappa"]["value"] == pytest.approx(1 / 3)


def test_the_command_prints_a_readable_table(read):
    assert re.search(r"Cohen's kappa +0\.333 \(-0\.\d+ to 0\.\d+\)", command("agreement", "ams"))
    details = command("agreement", "ams", "--task", "ams", "--width", "0.2")
    assert re.search(r"ann, bob +6 +66\.7%", details)
    assert re.search(r"An interval 0\.2 wide needs \d+ more double reads", details)


def test_the_page_shows_the_figures_and_draws_them(read):
    text = page(read)
    assert "66.7%" in text
    assert "0.333" in text
    assert text.count("<svg") == 2
    assert "style=" not in text


def test_an_empty_study_says_what_to_do(cast):
    assert "Have two annotators read the same reports" in page(cast)
    assert "0 reports with two or more readings" in command("agreement", "head-ct")
    kappa = cast.api(cast.lead).get(cast.api_url("agreement/")).json()["tasks"]["bleed"]["cohen_kappa"]
    assert (kappa["value"], kappa["reason"]) == (None, "No report has two independent readings.")


def test_an_undefined_figure_is_shown_with_its_reason(ams):
    ams.add_reports(1)
    ams.read(ams.ann)
    ams.read(ams.bob)
    for text in page(ams), command("agreement", "ams"), command("agreement", "ams", "--csv", "summary"):
        assert "Every answer was the same label" in text
        assert not re.search(r"\b(nan|None)\b", text)


def test_every_cell_opens_the_reports_that_it_counts(read):
    links = re.findall(r'agreement/(reports/\?[^"]+)"[^>]*>(\d+)<', page(read))
    assert [count for _, count in links] == ["2", "1", "1", "2"]
    opened = [re.findall(r"Note number (\d)", page(read, link)) for link, _ in links]
    assert opened == [["1", "0"], ["4"], ["5"], ["3", "2"]]


def test_with_rotating_readers_a_cell_holds_both_orders_and_a_pair_can_be_chosen(read):
    read.import_labels(read.reports[0], read.join("cy", "annotator"), ams="1")
    either_order = page(read, "reports/?task=ams&label=0&label=1")
    assert re.findall(r"Note number (\d)", either_order) == ["5", "4", "0"]
    assert "Rows are bob's answers and columns are cy's" in page(read, "?annotator=bob&annotator=cy")


def test_a_cell_withholds_what_the_viewer_could_still_read_blind(db):
    cast = Cast("ams", readers=3)
    both = cast.join("both", "lead", "annotator")
    [report] = cast.add_reports(["Alert and oriented."])
    cast.read(cast.ann)
    cast.read(cast.bob)
    cell = "reports/?task=ams&label=0&label=0"
    withheld = page(cast, cell, both)
    assert "1 of them is not shown" in withheld
    assert report.public_id not in withheld
    assert "Alert and oriented." in page(cast, cell, cast.analyst)
    assert [exposure.user for exposure in Exposure.objects.all()] == [cast.analyst]


def test_a_cell_does_not_show_hidden_text(read):
    Report.objects.filter(pk=read.reports[0].pk).update(hidden=True)
    assert re.findall(r"Note number (\d)", page(read, "reports/?task=ams&label=0&label=0")) == ["1"]


def test_tables_download_as_csv_and_names_stay_text(read):
    read.study.batches.update(name='=HYPERLINK("x") é')
    tables = {}
    for name in TABLES:
        reply = read.browser(read.analyst).get(read.url(f"agreement/{name}.csv"))
        assert reply["Content-Disposition"] == f'attachment; filename="ams-agreement-{name}.csv"'
        header, *rows = csv.reader(io.StringIO(reply.content.decode("utf-8-sig")))
        tables[name] = [dict(zip(header, row, strict=True)) for row in rows]
    assert all(tables.values())
    kappa = next(row for row in tables["summary"] if row["measure"] == "cohen_kappa")
    assert (float(kappa["value"]), kappa["n"]) == (pytest.approx(1 / 3), "6")
    assert float(kappa["low"]) < 0
    assert tables["slices"][0]["slice"] == '\'=HYPERLINK("x") é'
    assert [row["n"] for row in tables["confusion"]] == ["2", "1", "1", "2"]


@pytest.mark.parametrize(("path", "options"), [("forest.svg", []), ("over-time/ams.svg", ["--task", "ams"])])
def test_plots_download_as_svg(read, path, options):
    reply = read.browser(read.analyst).get(read.url(f"agreement/{path}"))
    assert ElementTree.fromstring(reply.content).tag == "{http://www.w3.org/2000/svg}svg"
    assert "0.333" in reply.content.decode()
    assert command("agreement", "ams", "--svg", *options).strip() == reply.content.decode()


def test_the_planner_is_on_the_page_and_the_route_and_leaves_no_trace(read):
    api = read.api(read.lead)
    plan = api.get(read.api_url("agreement/?width=0.2&kappa=0.6")).json()["tasks"]["ams"]["plan"]
    assert (plan["basis"], plan["more"]) == ("assumed", plan["total"] - 6)
    assert f"<strong>{plan['more']}</strong>" in page(read, "?width=0.2&kappa=0.6")
    assert "plan" not in api.get(read.api_url("agreement/")).json()["tasks"]["ams"]


def test_a_plan_that_cannot_be_made_is_refused_with_its_cause(read):
    api = read.api(read.lead)
    for query in "width=0", "width=nan", "width=wide", "width=0.1&kappa=1":
        assert api.get(read.api_url(f"agreement/?{query}")).status_code == 400, query
        assert 'role="alert"' in page(read, f"?{query}"), query


def test_unknown_names_are_not_found(read):
    browser, cell = read.browser(read.lead), "reports/?task=ams&label=0"
    for path in [
        "?task=nope",
        "nope.csv",
        "over-time/nope.svg",
        "reports/",
        cell,
        f"{cell}&label=9",
        f"{cell}&label=0&annotator=ann",
        f"{cell}&label=0&annotator=ann&annotator=%00",
    ]:
        assert browser.get(read.url(f"agreement/{path}")).status_code == 404, path


def test_the_command_names_the_tasks_when_given_another(ams):
    with pytest.raises(CommandError, match=r"Its questions are: “Altered mental status” \(ams\)"):
        command("agreement", "ams", "--task", "bleed")


def test_the_pages_load_no_mathematics_at_start_up():
    script = (
        "import django, sys; django.setup(); import annotation.agreement.views, annotation.agreement.api;"
        "sys.exit(' '.join({'scipy', 'statsmodels', 'sklearn', 'matplotlib'} & set(sys.modules)) or 0)"
    )
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")
