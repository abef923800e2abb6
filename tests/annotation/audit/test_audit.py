"""The audit trail: its chain, its guards, its page and its exports."""

import csv
import io
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from annotation import audit
from annotation.audit.chain import Entry, link
from annotation.audit.queries import THE_OPERATOR, EventFilter, matching
from annotation.audit.verify import newest_checkpoint, verify
from annotation.core.locking import lock
from annotation.core.permissions import OPERATOR
from annotation.models import AuditChain, AuditEvent, User
from tests.harness.cast import Cast
from tests.harness.tampering import audit_unguarded


def faults(study=None, against=()):
    return [fault for verdict in verify(study, against) for fault in verdict.faults]


def command(*arguments):
    call_command("audit", *map(str, arguments), stdout=(printed := io.StringIO()))
    return printed.getvalue()


def test_the_hash_never_changes_since_stored_trails_rest_on_it():
    entry = Entry(2, datetime(2026, 1, 2, 3, 4, 5, 6, UTC), 7, "zoë", "a.b", "r1", '{"b": 1.5, "a": [2.0]}')
    assert link(3, "f" * 32, entry) == "7b4a47acb7eb02efb2ed59202bd3c899"


def test_details_verify_however_the_database_stores_them(ams):
    audit.record(ams.lead, "odd.details", ams.study, z=1e22, a=-0.0, b=1e-7, c={10: "é🧠", 9: (None, True)})
    assert faults() == []


def test_recording_takes_two_statements(ams, django_assert_num_queries):
    with django_assert_num_queries(2):
        audit.record(ams.lead, "study.changed", ams.study)


def test_an_sqlite_without_returning_keeps_the_chain(ams, monkeypatch):
    monkeypatch.setitem(vars(connection.features), "can_return_columns_from_insert", False)
    audit.record(ams.lead, "study.changed", ams.study)
    assert faults() == []


@pytest.mark.parametrize("statement", ["UPDATE {} SET event = 'x'", "DELETE FROM {}", "TRUNCATE {}"])
def test_the_database_refuses_to_change_an_event(ams, statement):
    if connection.vendor == "sqlite":
        statement = statement.replace("TRUNCATE", "DELETE FROM")
    connection.check_constraints()
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(statement.format("annotation_auditevent"))


def test_an_edit_to_any_column_is_found(ams):
    edits = {
        "actor": ams.bob,
        "actor_name": "bob",
        "event": "report.served",
        "report": "r",
        "details": {"user": 0},
        "at": datetime(2020, 1, 1, tzinfo=UTC),
        "hash": "0" * 32,
        "number": 99,
        "study": Cast().study,
    }
    assert set(edits) == {field.name for field in AuditEvent._meta.fields} - {"id"}
    for column, value in edits.items():
        with transaction.atomic():
            with audit_unguarded():
                if column == "study":
                    value.audit_events.filter(number=3).delete()
                ams.study.audit_events.filter(number=3).update(**{column: value})
            assert faults(ams.study)[0].startswith("Event 3 is "), column
            transaction.set_rollback(True)
    assert faults() == []


def test_deletions_are_found_even_at_the_end_and_after_more_is_written(ams):
    with audit_unguarded():
        ams.study.audit_events.filter(number__in=[1, 3, 4, 6]).delete()
    found = ["Event 1 is missing.", "Events 3 to 4 are missing.", "Event 6 is missing."]
    assert faults() == found
    audit.record(ams.lead, "study.changed", ams.study)
    assert faults() == found
    with pytest.raises(CommandError, match="altered or damaged"):
        command("verify")


def test_a_trail_cut_back_with_its_count_is_found_only_by_a_checkpoint(ams, tmp_path):
    (tmp_path / "kept").write_text(command("verify"), encoding="utf-16")
    kept = newest_checkpoint(ams.study)
    assert json.loads(command("verify", "ams", "--json", "--against", kept))["intact"]
    with audit_unguarded():
        ams.study.audit_events.filter(number__gt=4).delete()
    AuditChain.objects.filter(pk=ams.study.pk).update(length=4)
    assert faults() == []
    assert faults(against=[kept]) == ["Events 5 to 6 are missing."]
    for _ in range(3):
        audit.record(ams.lead, "study.changed", ams.study)
    assert faults(against=[kept]) == ["Event 6 is not the one in the checkpoint."]
    with pytest.raises(CommandError, match="altered or damaged"):
        command("verify", "--against", tmp_path / "kept")


def test_concurrent_writers_keep_one_chain_whether_or_not_they_hold_the_lock(transactional_db):
    cast, start = Cast("ams"), threading.Barrier(5)
    study, before = cast.study, AuditEvent.objects.count()

    def record(subject):
        return lambda: audit.record(cast.lead, "a.test", subject)

    def take_lock():
        lock(type(study)(pk=study.pk))

    def work(steps):
        start.wait()
        try:
            for _ in range(15):
                with transaction.atomic():
                    for step in steps:
                        step()
        finally:
            connection.close()

    kinds = [
        [record(study)],
        [record(None)],
        [take_lock, record(study)],
        [record(study), take_lock],
        [take_lock, record(None), record(study)],
    ]
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(work, kinds))
    assert AuditEvent.objects.count() == before + 15 * 6
    assert faults() == []


def test_filters_agree_with_a_plain_search(ams, monkeypatch):
    start = datetime.now(UTC) + timedelta(days=2)
    for step in range(12):
        monkeypatch.setattr("django.utils.timezone.now", lambda step=step: start + timedelta(hours=9 * step))
        audit.record([ams.ann, OPERATOR][step % 2], f"kind.{step % 3}", ams.study)
    events = list(ams.study.audit_events.order_by("number"))

    def found(**wanted):
        return list(matching(ams.study, EventFilter(**wanted)).order_by("number"))

    for day in [date.min, date.max, *(start.date() + timedelta(days) for days in range(-1, 6))]:
        assert found(since=day) == [event for event in events if event.at.date() >= day]
        assert found(until=day) == [event for event in events if event.at.date() <= day]
    assert found(actor=THE_OPERATOR, event="kind.0") == [events[9], events[15]]


def test_the_page_leads_through_every_event_and_exports_what_it_shows(ams):
    for _ in range(60):
        audit.record(ams.ann, "a.test", ams.study, note="=1+1")
    browser = ams.browser(ams.lead)
    first = browser.get(ams.url("audit/?actor=ann")).context["page"]
    second = browser.get(ams.url(f"audit/?actor=ann&before={first.following}")).context["page"]
    assert [event.number for event in first.items + second.items] == list(range(66, 6, -1))
    exported = browser.get(ams.url("audit/?actor=ann&export=csv")).getvalue().decode()
    assert [row["actor"] for row in csv.DictReader(io.StringIO(exported))] == ["ann"] * 60
    assert browser.get(ams.url("audit/?since=soon")).status_code == 400


def test_the_command_and_the_routes_give_the_same_events_and_record_the_export(ams):
    lines = [json.loads(line) for line in command("export", "ams").splitlines()]
    assert lines[-1]["event"] == "audit.exported"
    assert ams.api(ams.lead).get(ams.api_url("audit/")).json()["results"] == lines
    streamed = ams.api(ams.lead).get(ams.api_url("audit.jsonl?actor=lead")).getvalue()
    assert json.loads(streamed)["details"] == {"format": "jsonl", "filtered": True}


def test_an_administrator_sees_the_installations_trail_and_no_studys(ams):
    administrator = User.objects.create(username="root", is_superuser=True)
    page = ams.browser(administrator).get("/audit/").context["page"]
    assert {event.study_id for event in page.items} == {None}
    listed = ams.api(administrator).get("/api/v1/audit/?event=user.created").json()["results"]
    assert len(listed) == 6
