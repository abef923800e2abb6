import json
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.db import connection

from annotation.core import hooks
from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.importing.reports import add_reports
from annotation.models import AuditEvent, Patient, Suggestion, SuggestionSource
from annotation.reading import suggestions
from tests.harness.cast import Cast, command, run_jobs


def withdraw(cast, **body):
    return cast.api(cast.lead).post(cast.api_url("withdrawals/"), body)


def comes_back(cast, source_id, patient=""):
    [stored] = add_reports(
        actor=OPERATOR, study=cast.study, records=[Record(source_id, "Again.", patient)], queue=False
    )
    assert stored.status == "created" or "withdrawn" in stored.reason
    return stored.status == "created"


def every_row():
    return repr([list(model.objects.values_list()) for model in apps.get_models()])


def test_their_texts_answers_and_suggestions_go_and_nobody_elses(corpus):
    source = SuggestionSource.objects.create(study=corpus.study, name="v1")
    for report in corpus.agreed, corpus.ruled:
        suggestions.store(source, {report.text_versions.get().pk: {"bleed": {"label": "2"}}})
    command("release", "create", "head-ct", "whole", "--no-text")
    command("release", "create", "head-ct", "others", "--split", "test")
    others = command("export", "head-ct", "--all", "--split", "test", "--split", "dev")
    assert json.loads(command("agreement", "head-ct", "--json"))["tasks"]["bleed"]["n"] == 3
    expected = {"patient": corpus.agreed.patient.public_id, "already_withdrawn": False}
    expected |= {"reports": 2, "readings": 4, "suggestions": 1, "releases": ["whole"]}

    assert withdraw(corpus, source_patient="000451", dry_run=True).json() == expected
    assert "agreed scan" in every_row()
    assert withdraw(corpus, source_patient=" 000451 ").json() == expected
    run_jobs()

    rows = every_row()
    assert [left for left in ("agreed scan", "partial scan", "North", "'000451") if left in rows] == []
    assert command("export", "head-ct", "--all") == others
    assert Suggestion.objects.count() == 1
    assert not corpus.study.disputes.exists()
    assert json.loads(command("agreement", "head-ct", "--json"))["tasks"]["bleed"]["n"] == 1
    assert {r.name: r.state for r in corpus.study.releases.all()} == {"whole": "withdrawn", "others": "ready"}
    assert Patient.objects.get(pk=corpus.agreed.patient_id).sealed_source_id is None

    assert withdraw(corpus, source_patient="000451").json()["already_withdrawn"] is True
    assert withdraw(corpus, source_id="agreed-00012").json()["already_withdrawn"] is True
    assert AuditEvent.objects.filter(event="patient.withdrawn").count() == 1


def test_the_tombstone_keeps_them_out_with_or_without_the_patient_column(corpus):
    withdraw(corpus, report=corpus.agreed.public_id)
    withdraw(corpus, source_id="unread-00012")
    assert not comes_back(corpus, "agreed-00012", "000451")
    assert not comes_back(corpus, "a-later-scan", "000451")
    assert not comes_back(corpus, "partial-00012")
    assert not comes_back(corpus, "unread-00012")
    assert not comes_back(corpus, "unread-00012", "000999")
    assert comes_back(corpus, "another-scan", "000452")


def test_someone_not_yet_imported_can_be_kept_out_of_one_study(cast):
    assert "Nothing was erased" in command("withdraw", "head-ct", "--source-patient", '="0077"', "--yes")
    assert not comes_back(cast, "first", "0077")
    assert comes_back(Cast("ams"), "first", "0077")


def test_models_are_told_while_the_reports_are_still_there(corpus, monkeypatch):
    told = []
    monkeypatch.setattr(hooks.listener, "patient_withdrawn", lambda _, p: told.append(p.reports.count()))
    withdraw(corpus, patient=corpus.agreed.patient.public_id)
    assert told == [2]


def test_a_reader_who_holds_the_report_moves_on(ams):
    ams.add_reports(2)
    seat = ams.claim(ams.ann)
    withdraw(ams, report=seat.round.report.public_id)
    late = ams.api(ams.ann).post(ams.api_url(f"assignments/{seat.pk}/submit/"), {"answers": {"ams": "1"}})
    assert late.status_code == 404
    assert ams.claim(ams.ann).round.report == ams.study.reports.get()


def test_nothing_is_erased_without_a_clear_yes(corpus):
    with pytest.raises(
        CommandError, match=r"This would erase 2 reports, 4 readings, 0 suggestions.* Add --yes"
    ):
        command("withdraw", "head-ct", "--source-id", "agreed-00012")
    other = Cast("ams").add_reports(1)[0]
    for body in {}, {"patient": "p", "report": "r"}, {"report": other.public_id}, {"source_id": "unknown"}:
        assert withdraw(corpus, **body).status_code == 400
    assert withdraw(corpus, source_patient="000451", dryrun=True).status_code == 400

    browser, url = corpus.browser(corpus.lead), corpus.url("exports/withdraw/")
    assert "Erase this patient" in browser.get(f"{url}?report={corpus.ruled.public_id}&confirm=yes").text
    assert "leading zeros" in browser.post(url, {"kind": "source_patient", "given": "451"}).text
    assert corpus.study.reports.count() == 5
    done = browser.post(
        url, {"kind": "report", "given": corpus.ruled.public_id, "confirm": "yes"}, follow=True
    )
    assert "Erased 1 report, 2 readings, 0 suggestions." in done.text


def test_no_trace_of_the_text_stays_in_the_database_or_its_files(transactional_db):
    def stored():
        if connection.vendor != "sqlite":
            return every_row().encode()
        database = Path(connection.settings_dict["NAME"])
        return b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))

    cast = Cast("ams", deidentify=False)
    [report] = cast.add_reports(["A zygomatic finding. " * 500])
    cast.read(cast.ann, note="Also zygomatic.")
    assert b"zygomatic" in stored()
    withdraw(cast, report=report.public_id)
    assert b"zygomatic" not in stored()


def test_erased_readings_no_longer_count_towards_a_quota(ams):
    ams.add_reports(3)
    ams.study.memberships.filter(user=ams.ann).update(quota=2)
    erased = ams.read(ams.ann).report
    ams.read(ams.ann)
    # An imported reading was never counted, so it must not be taken off.
    ams.import_labels(erased, ams.bob, ams="0")
    ams.read(ams.bob)
    assert ams.claim(ams.ann) is None

    assert withdraw(ams, patient=erased.patient.public_id).json()["readings"] == 2
    counts = dict(ams.study.memberships.values_list("user__username", "readings"))
    assert (counts["ann"], counts["bob"]) == (1, 1)
    assert ams.claim(ams.ann) is not None
