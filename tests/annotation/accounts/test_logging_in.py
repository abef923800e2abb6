"""Lock-outs, idle log-off, and what the audit trail says of them."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from annotation.accounts import lockouts
from annotation.models import AuditEvent, FailedLogins
from tests.harness.cast import command
from tests.harness.logging_in import PASSWORD, events, is_in, log_in, with_password


@pytest.fixture
def ann(ams):
    return with_password(ams.ann)


@pytest.fixture
def wait(monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return lambda minutes: now.insert(0, now[0] + minutes * 60)


def guess(name, times=5, **options):
    return [log_in(name, "wrong", **options)[1].text for _ in range(times)][-1]


def test_a_lock_out_binds_one_account_at_one_address_for_a_while(ams, ann):
    with_password(ams.bob)
    guess("ann", 3)
    guess(" ANN", 2)

    client, page = log_in("ann")
    assert not is_in(client)
    assert "Try again in 15 minutes" in page.text
    assert is_in(log_in("bob")[0])
    assert is_in(log_in("ann", address="10.0.0.2")[0])
    assert not is_in(log_in("ann", address="::ffff:10.0.0.1")[0])
    assert events("user.locked_out") == [{"user": ann.pk, "step": "password", "address": "10.0.0.1"}]

    FailedLogins.objects.update(last_at=F("last_at") - timedelta(minutes=15))
    assert is_in(log_in("ann")[0])


def test_logging_in_clears_the_count_and_an_ipv6_network_is_one_address(ann):
    for _ in range(2):
        guess("ann", 4)
        assert is_in(log_in("ann")[0])
    for host in range(5):
        guess("ann", 1, address=f"2001:db8::{host}")
    assert not is_in(log_in("ann", address="2001:db8::99")[0])


def test_an_unknown_name_is_treated_alike_and_is_stored_nowhere(db):
    assert "Wrong user name or password" in guess("hunter2-typed-here")
    assert "Too many wrong attempts" in guess("hunter2-typed-here", 1)
    assert len(events("user.login_failed")) == 5
    assert "hunter2" not in str([*AuditEvent.objects.values(), *FailedLogins.objects.values()])


def test_guesses_sent_at_once_do_not_outrun_the_count(transactional_db):
    checked = []

    def attempt(_):
        try:
            lockouts.try_password(user=None, name="x", address="10.0.0.1", is_right=lambda: checked.append(1))
        except lockouts.LockedOut:
            pass
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(attempt, range(16)))
    assert len(checked) == 5


def test_guesses_at_the_old_password_count_too(ann):
    client = log_in("ann")[0]
    form = {"new_password1": "a new long one", "new_password2": "a new long one"}
    for _ in range(5):
        assert "Wrong password" in client.post("/account/", {**form, "old_password": "wrong"}).text
    assert "Too many" in client.post("/account/", {**form, "old_password": PASSWORD}).text


def test_an_administrator_sees_and_lifts_a_lock_out(ams, ann):
    guess("ann")
    assert [
        row["name"] for row in json.loads(command("user", "list", "--json"))["users"] if row["locked_out"]
    ] == ["ann"]
    administrator = ams.browser(ams.administrator())
    assert "Locked out" in administrator.get("/users/").text
    assert "From 10.0.0.1" in administrator.get(f"/users/{ann.pk}/").text
    administrator.post(f"/users/{ann.pk}/", {"action": "unlock"})
    assert is_in(log_in("ann")[0])


def test_disabling_ends_sessions_and_tokens_for_good(ams, ann):
    client, script = log_in("ann")[0], ams.api(ann)
    command("user", "disable", "ann")
    assert not is_in(log_in("ann")[0])
    command("user", "enable", "ann")
    assert not is_in(client)
    assert script.get(ams.api_url("scheme/")).status_code == 401
    assert is_in(log_in("ann")[0])


@pytest.mark.parametrize("elsewhere", ["//example.org/", "https://example.org/", "/\\example.org", "logout"])
def test_a_login_leads_nowhere_else(ann, elsewhere):
    assert log_in("ann", next=elsewhere)[1].redirect_chain == [("/", 302)]


def test_work_keeps_a_session_alive_without_a_write(ann, wait):
    client = log_in("ann")[0]
    with CaptureQueriesContext(connection) as queries:
        for _ in range(3):
            wait(14)
            assert client.post("/account/activity/").json() == {"user": ann.pk, "seconds_left": 900}
    assert [query["sql"].split()[0] for query in queries] == ["SELECT"] * 6


@pytest.mark.parametrize(
    "poll", [{"HX-Request": "true"}, {"X-Background": "true"}, {"Cache-Control": "max-age=0"}]
)
def test_polling_does_not(ann, wait, poll):
    client = log_in("ann")[0]
    wait(14)
    assert client.get("/account/activity/", headers=poll).json()["seconds_left"] == pytest.approx(60, abs=1)
    wait(2)
    assert client.get("/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert not is_in(client)
    assert "you were away" in client.get("/login/").text
    assert events("user.logged_out") == [{"reason": "idle", "address": "10.0.0.1"}]


@pytest.mark.parametrize("stamp", ["missing", "borrowed"])
def test_an_idle_session_is_not_revived_by_changing_its_cookie(ann, wait, stamp):
    client = log_in("ann")[0]
    wait(16)
    client.cookies["active"] = log_in("ann")[0].cookies["active"].value if stamp == "borrowed" else ""
    assert not is_in(client)


def test_idle_log_off_can_be_turned_off(ann, wait, settings):
    settings.OVERREAD_IDLE_MINUTES = 0
    client = log_in("ann")[0]
    wait(300)
    assert is_in(client)
    assert "idle.js" not in client.get("/").text


def test_logging_in_and_out_are_audited(ann):
    log_in("ann")[0].post("/logout/")
    assert events("user.logged_in", "user.logged_out") == [
        {"method": "password", "second_factor": False, "address": "10.0.0.1"},
        {"reason": "asked", "address": "10.0.0.1"},
    ]


@pytest.mark.parametrize("address", ["/accounts/signup/", "/accounts/login/", "/accounts/password/reset/"])
def test_there_is_no_other_door(db, client, address):
    assert client.get(address).status_code == 404


def test_guesses_from_many_addresses_lock_an_account_except_where_its_owner_has_been(ams, ann, settings):
    settings.OVERREAD_LOCKOUT_ATTEMPTS = 2
    log_in("ann")
    for host in range(8):
        assert "Wrong user name" in guess("ann", 1, address=f"10.0.1.{host}")
    assert "Too many" in log_in("ann", address="10.0.2.1")[1].text
    assert is_in(log_in("ann")[0])
    assert [event["scope"] for event in events("user.locked_out")] == ["account"]
    assert "From any new address" in ams.browser(ams.administrator()).get(f"/users/{ann.pk}/").text
    command("user", "unlock", "ann")
    assert is_in(log_in("ann", address="10.0.2.1")[0])


def test_guesses_at_many_accounts_lock_an_address_except_for_those_who_work_there(ams, ann, settings):
    settings.OVERREAD_LOCKOUT_ATTEMPTS = 1
    with_password(ams.bob)
    log_in("ann")
    for number in range(20):
        assert "Wrong user name" in guess(f"name{number}", 1)
    assert "Too many" in log_in("bob")[1].text
    assert is_in(log_in("ann")[0])
    assert is_in(log_in("bob", address="10.0.0.2")[0])
    FailedLogins.objects.update(last_at=F("last_at") - timedelta(minutes=15))
    assert is_in(log_in("bob")[0])
