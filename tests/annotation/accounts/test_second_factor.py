import time

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.test import Client

from annotation.accounts import second_factor
from annotation.accounts import services as accounts
from annotation.core import keys
from annotation.core.permissions import OPERATOR
from annotation.operations.key_rotation import rotate
from tests.harness.cast import command
from tests.harness.logging_in import PASSWORD, Phone, events, is_in, log_in, set_up_phone, with_password


@pytest.fixture
def ann(ams):
    return with_password(ams.ann)


def enters_with(code, address="10.0.0.1"):
    client, _ = log_in("ann", address=address)
    client.post("/login/code/", {"code": code})
    return is_in(client)


def test_a_password_alone_opens_nothing_and_each_code_works_once(ams, ann):
    elsewhere, here = log_in("ann")[0], log_in("ann")[0]
    assert "not the app" in here.post("/account/second-factor/set-up/", {"code": "é"}).text
    phone, recovery = set_up_phone(here)
    assert (is_in(here), is_in(elsewhere), len(recovery)) == (True, False, 10)

    client, page = log_in("ann", next=ams.url())
    assert "Enter your code" in page.text
    assert not is_in(client)
    assert client.get("/login/second-factor/").url == "/login/"
    code = phone.code(30)
    assert client.post("/login/code/", {"code": f"{code[:3]} {code[3:]}"}).url == ams.url()
    assert is_in(client)

    assert [enters_with(c) for c in (code, phone.code(), phone.code(120))] == [False] * 3
    assert [enters_with(c) for c in (recovery[3], recovery[3])] == [True, False]
    assert "9 recovery codes left" in client.get("/account/").text


def test_the_first_step_lapses_with_time_and_with_the_password(ann, monkeypatch):
    _, recovery = set_up_phone(log_in("ann")[0])
    slow, overtaken = log_in("ann")[0], log_in("ann")[0]
    with monkeypatch.context() as patch:
        later = time.time() + 901
        patch.setattr(time, "time", lambda: later)
        assert slow.post("/login/code/", {"code": recovery[0]}).url == "/login/"
    accounts.set_password(user=ann, password="another long one")
    assert overtaken.post("/login/code/", {"code": recovery[0]}).url == "/login/"


def test_wrong_codes_add_up_over_addresses_and_the_password_does_not_clear_them(ann):
    phone, _ = set_up_phone(log_in("ann")[0])
    assert not any(enters_with("000", address=f"10.0.0.{n}") for n in range(5))
    with_password(ann)
    assert not enters_with(phone.code(30), address="10.9.9.9")
    command("user", "unlock", "ann")
    assert enters_with(phone.code(30))


def test_secrets_are_encrypted_and_follow_a_new_key(ann, settings):
    client = log_in("ann")[0]
    key = Phone(client.get("/account/second-factor/set-up/").text).key
    assert key not in str([session.get_decoded() for session in Session.objects.all()])
    phone, recovery = set_up_phone(client)
    assert phone.key == key
    assert key not in str(list(Authenticator.objects.values()))

    permanent, old = settings.OVERREAD_KEYS.split(",")
    new = "C" * 42 + "A="
    try:
        settings.OVERREAD_KEYS = f"{permanent},{new},{old}"
        keys.forget()
        assert rotate() == 2
        settings.OVERREAD_KEYS = f"{permanent},{new}"
        keys.forget()
        assert enters_with(phone.code(30))
        assert enters_with(recovery[0])
    finally:
        keys.forget()


def test_changing_it_takes_a_code(ann):
    client = log_in("ann")[0]
    old, recovery = set_up_phone(client)
    assert set_up_phone(client, old_code="123")[1] == []
    assert "is wrong" in client.post("/account/second-factor/", {"code": "123", "turn_off": ""}).text

    new, renewed = set_up_phone(client, old_code=recovery[0])
    assert new.key != old.key
    assert not enters_with(old.code(30))
    assert not enters_with(recovery[1])

    assert "Your recovery codes" in client.post("/account/second-factor/", {"code": renewed[0]}).text
    assert not enters_with(renewed[1])
    client.post("/account/second-factor/", {"code": new.code(30), "turn_off": ""})
    assert is_in(client)
    assert is_in(log_in("ann")[0])


def test_once_required_no_older_session_or_token_gets_round_it(ams, ann, settings):
    session, script = log_in("ann")[0], ams.api(ann)
    settings.OVERREAD_REQUIRE_SECOND_FACTOR = True

    assert session.get(ams.api_url("scheme/")).status_code == 401
    assert "without a second factor" in script.get(ams.api_url("scheme/")).json()["detail"]
    with pytest.raises(CommandError, match="set one up first"):
        command("user", "token", "ann")

    client, page = log_in("ann")
    assert "This server requires one" in page.text
    assert not is_in(client)
    assert client.post("/account/tokens/").status_code == 302
    _, recovery = set_up_phone(client, "/login/second-factor/")
    assert is_in(client)
    assert "requires" in client.post("/account/second-factor/", {"code": recovery[0], "turn_off": ""}).text
    assert second_factor.is_set_up(ann)
    assert script.get(ams.api_url("scheme/")).status_code == 401
    assert ams.api(ann).get(ams.api_url("scheme/")).status_code == 200


@pytest.mark.parametrize(("has_phone", "goes_to"), [(True, "/login/code/"), (False, "/login/second-factor/")])
def test_nor_does_a_link(ann, settings, has_phone, goes_to):
    if has_phone:
        set_up_phone(log_in("ann")[0])
        ann.refresh_from_db()
    settings.OVERREAD_REQUIRE_SECOND_FACTOR = not has_phone
    client = Client()
    form = client.get(accounts.issue_password_link(actor=OPERATOR, user=ann)).url
    assert client.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD}).url == goes_to
    assert not is_in(client)


def test_nor_does_the_first_administrator(db, settings):
    settings.OVERREAD_REQUIRE_SECOND_FACTOR = True
    client = Client()
    client.post(accounts.setup_link(), {"username": "boss", "password": PASSWORD, "again": PASSWORD})
    assert not is_in(client)
    set_up_phone(client, "/login/second-factor/")
    assert is_in(client)


def test_an_administrator_cures_a_lost_phone_but_a_lead_cannot(ams, ann):
    client = log_in("ann")[0]
    set_up_phone(client)
    script, reset = ams.api(ann), {"action": "reset-second-factor"}
    assert ams.browser(ams.lead).post(f"/users/{ann.pk}/", reset).status_code == 403

    ams.browser(ams.administrator()).post(f"/users/{ann.pk}/", reset)

    assert not is_in(client)
    assert script.get(ams.api_url("scheme/")).status_code == 401
    assert is_in(log_in("ann")[0])
    assert events("second_factor.reset") == [{"user": ann.pk}]
    with pytest.raises(CommandError, match="has no second factor"):
        command("user", "reset-second-factor", "ann")
