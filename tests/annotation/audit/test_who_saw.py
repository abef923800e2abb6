"""The trail answers "who saw this report?", in sentences."""

import ast
import html
import re
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.test import Client

import annotation
from annotation import audit
from annotation.audit.queries import ANONYMOUS, THE_OPERATOR, EventFilter, matching
from annotation.audit.report_index import ReportHistory, ReportIndex
from annotation.audit.sentences import sentences, wordings
from annotation.exporting.releases import create_release
from annotation.exporting.selection import Selection
from annotation.formats.record import Record
from annotation.governance.destruction import destroy_study
from annotation.governance.withdrawal import withdraw_patient
from annotation.models import AuditEvent
from annotation.writers.shapes import Contents
from tests.harness.cast import command, run_jobs

SOURCE = Path(annotation.__file__).parents[1]


@pytest.fixture
def reports(ams):
    """One that two readers agreed on, and one with no label."""
    [read] = ams.add_reports([Record("AC-77x", "Confused.", "p1")])
    ams.read(ams.ann, ams="1")
    ams.read(ams.bob, ams="1")
    return read, *ams.add_reports([Record("AC-78", "Alert.", "p2")], queue=False)


def seen(ams, report):
    events = matching(ams.study, EventFilter(report=report.public_id)).order_by("number")
    return [(event.actor_name, event.event) for event in events if event.actor_name not in ("ann", "bob")]


def told(page):
    return [html.unescape(cell) for cell in re.findall(r'<td title="[\w.]+">([^<]+)', page.text)]


def test_lists_exports_and_downloads_count_for_the_reports_that_they_held(ams, reports):
    create_release(actor=ams.lead, study=ams.study, name="v1", selection=Selection(), contents=Contents())
    run_jobs()
    ams.browser(ams.judge).get(ams.url("reports/"))
    ams.browser(ams.analyst).get(ams.url("agreement/reports/?task=ams&label=1&label=1"))
    ams.api(ams.analyst).get(ams.api_url("export.csv")).getvalue()
    ams.browser(ams.lead).post(ams.url("exports/releases/v1/download/")).getvalue()
    views = [
        ("judge", "reports.listed"),
        ("analyst", "agreement.reports_listed"),
        ("analyst", "corpus.exported"),
        ("lead", "release.downloaded"),
    ]
    assert (seen(ams, reports[0]), seen(ams, reports[1])) == (views, views[:1])

    withdraw_patient(actor=ams.lead, study=ams.study, kind="source_patient", given="p1")
    ams.api(ams.analyst).get(ams.api_url("export.csv?all=true")).getvalue()
    assert seen(ams, reports[0]) == [*views, ("lead", "patient.withdrawn")]


def test_a_report_that_arrives_during_an_export_is_recorded(ams, reports):
    download = ams.api(ams.analyst).get(ams.api_url("export.jsonl?all=true"))
    [late] = ams.add_reports(1, queue=False)
    assert late.public_id.encode() in download.getvalue()
    assert seen(ams, late) == [("analyst", "corpus.exported")]


def test_the_index_tells_neighbouring_ids_apart(ams):
    reports = ams.add_reports(125, queue=False)
    number = audit.record(ams.lead, "a.test", ams.study)
    ReportIndex(ams.study, number).add(report.pk for report in reports[::2])
    found = [{"number": number} in ReportHistory(ams.study, r.public_id).numbers() for r in reports]
    assert found == [True, False] * 62 + [True]


def test_events_from_before_the_index_are_found_or_called_doubtful(ams, reports):
    audit.record(ams.judge, "reports.listed", ams.study, reports=[reports[0].public_id])
    audit.record(ams.analyst, "corpus.exported", ams.study, format="csv", reports=1)
    [migration] = (SOURCE / "annotation/migrations").glob("*_mark_unindexed_events.py")
    import_module(f"annotation.migrations.{migration.stem}").mark(apps, None)
    ams.api(ams.lead).get(ams.api_url("export.csv")).getvalue()
    assert [who for who, _ in seen(ams, reports[0])] == ["judge", "analyst", "lead"]
    page = ams.browser(ams.lead).get(ams.url(f"audit/?report={reports[1].public_id}"))
    assert told(page) == ["analyst exported 1 report as csv. "]
    assert "May have held this report" in page.text


@pytest.mark.parametrize("given", ["AC-77x", " ac-77X "])
def test_an_accession_number_finds_its_report_and_stays_out_of_the_address(ams, reports, given):
    browser, public = ams.browser(ams.lead), reports[0].public_id
    page = browser.post(ams.url("audit/"), {"report": given}, follow=True)
    assert page.redirect_chain == [(ams.url(f"audit/?report={public}"), 302)]
    assert told(page)[:2] == ["lead looked the report up by the hospital's id.", "bob saved a reading."]
    assert public in ams.api(ams.lead).get(ams.api_url("audit/"), {"report": given}).text
    assert public in command("audit", "export", "ams", "--report", given)
    assert "holds no report with that number" in browser.post(ams.url("audit/"), {"report": "AC-1"}).text


def test_events_read_as_sentences_with_names(ams):
    ams.join("cy", "annotator", "analyst")
    audit.record(ams.lead, "report.adjudicated", ams.study, tasks=["ams"])
    audit.record(ams.lead, "batch.drawn", ams.study, batch=99, reports=1200)
    audit.record(ams.lead, "some_topic.newly_done", ams.study, user=ams.bob.pk, at_once=2)
    assert told(ams.browser(ams.lead).get(ams.url("audit/")))[:4] == [
        "Some topic: newly done, by lead (user: bob; at once: 2).",
        "lead drew 1,200 reports as the batch no. 99.",
        f"lead ruled on “{ams.study.scheme['ams'].title}”.",
        "The operator added cy as annotator, analyst.",
    ]


def test_every_event_has_a_wording_that_can_do_without_its_details(db):
    recorded = set()
    for file in [*SOURCE.glob("annotation/**/*.py"), *SOURCE.glob("modeling/**/*.py")]:
        source = file.read_text(encoding="utf-8")
        for call in ast.walk(ast.parse(source)) if re.search(r"audit\.record|disclose\(", source) else ():
            if isinstance(call, ast.Call) and ast.unparse(call.func) in ("audit.record", "disclose"):
                recorded.update(re.findall(r"'(\w+\.\w+)'", " ".join(map(ast.unparse, call.args))))
    assert len(recorded) > 100
    assert sorted(recorded - wordings().keys()) == [], "Word these in annotation/audit/sentences.toml."
    bare = sentences(None, [AuditEvent(event=event) for event in wordings()])
    assert [sentence for sentence in bare if re.search(r"[\[\]{}]", sentence)] == []


def test_a_failed_login_is_not_the_operators(ams):
    for name in ("ann", "nobody"):
        Client().post("/login/", {"username": name, "password": "guess"})
    browser = ams.browser(ams.administrator())
    assert told(browser.get("/audit/", {"actor": ANONYMOUS})) == [
        "Somebody at 127.0.0.1 failed to log in under no known name (password).",
        "Somebody at 127.0.0.1 failed to log in as ann (password).",
    ]
    assert "failed to log in" not in browser.get("/audit/", {"actor": THE_OPERATOR}).text


def test_a_destroyed_studys_trail_opens_from_its_receipt(transactional_db, ams, reports):
    ams.api(ams.analyst).get(ams.api_url("export.csv")).getvalue()
    destroy_study(actor=ams.lead, study=ams.study, confirm="ams")
    run_jobs()
    browser, address = ams.browser(ams.lead), "/receipts/ams/audit/"
    assert address in browser.get("/receipts/ams/").text
    assert told(browser.get(address))[0].startswith("The study was destroyed.")
    about = told(browser.get(address, {"report": reports[0].public_id}))
    assert about[:2] == ["analyst exported 1 report as csv, with text. ", "bob saved a reading."]
    assert b"study.destroyed" in browser.get(address, {"export": "csv"}).getvalue()
    assert "The trail is intact" in browser.get(f"{address}?verify", follow=True).text
    assert ams.browser(ams.analyst).get(address).status_code == 404
