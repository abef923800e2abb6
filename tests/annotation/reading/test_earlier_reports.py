from datetime import date
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from annotation.deid_review.purging import purge_originals
from annotation.formats.dates import minute_of
from annotation.formats.record import Record
from annotation.models import Report
from tests.harness.cast import command, run_jobs


def record(name, day, minute=None, patient="p1"):
    when = day and date(2021, 3, day)
    return Record(name, f"Findings of the {name} scan.", patient, date=when, minute=minute)


@pytest.fixture
def chart(ams):
    """The report to read is of 10 March at noon."""
    ams.configure(earlier_reports=5)
    others = [
        record("later", 12),
        record("first", 1),
        record("morning", 10, 8 * 60),
        record("evening", 10, 20 * 60),
        record("untimed", 10),
        record("undated", None),
        record("second", 7),
        record("stranger", 2, patient="p2"),
    ]
    ams.others = dict(
        zip((each.source_id for each in others), ams.add_reports(others, queue=False), strict=True)
    )
    [ams.report] = ams.add_reports([record("present", 10, 12 * 60)])
    return ams


def offered(cast, reader=None):
    offer = cast.api(reader or cast.ann).post(cast.api_url("next/")).json()
    return [(each["text"].split()[3], each["days_before"]) for each in offer["earlier_reports"]]


ALL = [("morning", 0), ("second", 3), ("first", 9)]


def test_only_reports_known_to_be_earlier_are_shown_latest_first(chart):
    assert offered(chart) == ALL
    chart.configure(earlier_reports=2)
    page = chart.browser(chart.ann).get(chart.url("read/")).text
    assert "3 days before" in page
    assert "first scan" not in page
    assert "1 older report is not shown" in page
    assert "2 other reports are not shown" in page


def test_a_study_shows_none_unless_it_asks(chart):
    chart.configure(earlier_reports=0)
    assert "earlier_reports" not in chart.api(chart.ann).post(chart.api_url("next/")).json()
    assert "second scan" not in chart.browser(chart.ann).get(chart.url("read/")).text


def test_their_labels_are_never_shown_and_they_can_still_be_read_blind(chart):
    chart.import_labels(chart.others["second"], ams="1")
    [_, second, _] = chart.api(chart.ann).post(chart.api_url("next/")).json()["earlier_reports"]
    assert set(second) == {"id", "text", "text_version", "days_before"}
    assert not chart.ann.exposures.exists()


def test_what_was_shown_is_on_the_reading_and_in_the_trail(chart):
    offered(chart)
    chart.read(chart.ann)
    line = chart.api(chart.lead).get(chart.api_url(f"reports/{chart.report.public_id}/")).json()
    shown = [{"id": chart.others[name].public_id, "text_version": 1} for name, _ in ALL]
    assert line["annotations"][0]["earlier_reports"] == shown
    trail = chart.browser(chart.lead).get(chart.url("audit/"), {"report": shown[1]["id"]}).text
    assert "ann was shown 3 reports as the earlier history" in trail


def test_the_study_report_says_that_readers_had_the_history(chart):
    offered(chart)
    chart.read(chart.ann)
    assert "In 1 reading the reader also had" in command("report", "ams", "--json")


def test_the_adjudicator_has_the_same_history(chart):
    chart.read(chart.ann, ams="0")
    chart.read(chart.bob, ams="1")
    assert (
        "second scan" in chart.browser(chart.judge).get(chart.url(f"disputes/{chart.report.public_id}/")).text
    )


def test_a_reader_can_hide_an_earlier_report_that_leaks_but_no_other(chart):
    offered(chart)

    def leak(name):
        return (
            chart.api(chart.ann)
            .post(chart.api_url(f"reports/{chart.others[name].public_id}/leak/"))
            .status_code
        )

    assert (leak("later"), leak("second")) == (404, 204)
    assert offered(chart) == [ALL[0], ALL[2]]


def test_the_order_outlasts_a_purge_and_takes_in_later_imports(chart):
    purge_originals(actor=chart.lead, study=chart.study, confirm=chart.study.slug)
    run_jobs()
    chart.add_reports([record("found", 5)], queue=False)
    assert offered(chart) == [*ALL[:2], ("found", 5), ALL[2]]


def test_a_stored_day_is_not_the_date(chart):
    first, stranger = chart.others["first"], chart.others["stranger"]
    assert first.day != date(2021, 3, 1).toordinal()
    assert stranger.day - first.day != 1


def test_an_upgrade_places_the_reports_that_were_already_there(chart):
    before = dict(Report.objects.values_list("pk", "day"))
    Report.objects.update(day=None)
    [path] = Path(apps.get_app_config("annotation").path).glob("migrations/*_patient_history.py")
    import_module(f"annotation.migrations.{path.stem}").place_reports(
        apps, SimpleNamespace(connection=connection)
    )
    assert dict(Report.objects.values_list("pk", "day")) == before


def test_times_in_a_file_order_one_days_reports(ams, tmp_path):
    ams.configure(earlier_reports=5)
    for name, time, options in (("dawn", "6:05 AM", ["--no-queue"]), ("dusk", "6:05 PM", [])):
        (file := tmp_path / f"{name}.csv").write_text(
            f"id,patient_id,date,text\n{name},7,3/14/2021 {time},A scan at {name}\n"
        )
        command("import", ams.study.slug, file, "--date", "date", *options)
    assert offered(ams) == [("dawn", 0)]


@pytest.mark.parametrize(
    ("value", "minute"),
    [
        ("2021-03-04T14:30:05+01:00", 870),
        ("2021-03-04 09:05", 545),
        ("20210304143005-0500", 870),
        ("3/4/2021 2:30:05 PM", 870),
        ("3/4/2021 12:10 a.m.", 10),
        ("04MAR2021:14:30:00", 870),
        ("Thu Mar 4 14:30:05 UTC 2021", 870),
        ("44259.5", 720),
        *(
            (untimed, None)
            for untimed in ("2021-03-04", "2021-03-04 00:00:00", "2021-03-04+01:00", "44259", "")
        ),
    ],
)
def test_the_time_of_day_is_read(value, minute):
    assert minute_of(value) == minute
