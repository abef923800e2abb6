"""A write that is sent twice is done once. The walk of routes tries every one; these try the hard cases."""

import copy
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from annotation.batches import services as batches
from annotation.models import ApiToken, IdempotentRequest
from annotation.web import idempotency
from tests.harness.logging_in import PASSWORD, Phone, events, is_in, set_up_phone, with_password

CODES = r"\d{4} \d{4} \d{4}"
SET_UP = "/account/second-factor/set-up/"


def browser(user=None):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user)
    return client


def filled(page, **fields):
    return {"csrfmiddlewaretoken": re.search(r'middlewaretoken" value="(\w+)"', page.text)[1], **fields}


def send_twice(client, address, form, first_reply_read):
    """A browser that is clicked twice may drop the first reply, and with it the cookies that it set."""
    cookies = copy.deepcopy(client.cookies)
    first = client.post(address, form)
    if not first_reply_read:
        client.cookies = cookies
    return first, client.post(address, form)


def draw(ams, key="k", user=None, size=2):
    client = ams.api(user or ams.lead)
    return client.post(ams.api_url("batches/"), {"size": size}, headers={"Idempotency-Key": key})


def test_a_reload_shows_the_same_token_but_a_fresh_form_makes_another(ams, monkeypatch):
    monkeypatch.setattr(idempotency, "DOUBLE_CLICK_SECONDS", 0)
    client = browser(ams.lead)
    form = filled(client.get("/account/"), label="R")
    first, again = (client.post("/account/tokens/", form) for _ in range(2))
    assert (again.text, ApiToken.objects.count()) == (first.text, 1)
    page = client.get("/account/")
    assert "had already been sent" in page.text
    client.post("/account/tokens/", filled(page, label="R"))
    assert ApiToken.objects.count() == 2
    assert not any(b"ovr_" in bytes(row.reply) for row in IdempotentRequest.objects.all())


@pytest.mark.parametrize("who", ["nobody", "another", "idle"])
def test_a_reply_is_not_repeated_for_whoever_uses_the_browser_next(ams, who, settings):
    client = browser(ams.lead)
    form = filled(client.get("/account/"))
    token = re.search(r"ovr_[\w-]{40}", client.post("/account/tokens/", form).text)[0]
    if who == "idle":
        settings.OVERREAD_IDLE_MINUTES = 1e-9
    else:
        client.logout()
    if who == "another":
        client.force_login(ams.ann)
    assert token not in client.post("/account/tokens/", form).text
    assert ApiToken.objects.count() == 1


@pytest.mark.parametrize("first_reply_read", [True, False])
def test_turning_on_a_second_factor_twice_shows_the_recovery_codes(ams, first_reply_read):
    client = browser(ams.ann)
    page = client.get(SET_UP)
    first, again = send_twice(client, SET_UP, filled(page, code=Phone(page.text).code()), first_reply_read)
    assert re.findall(CODES, again.text) == re.findall(CODES, first.text) != []
    assert is_in(client)


@pytest.mark.parametrize("first_reply_read", [True, False])
def test_each_step_of_a_login_can_be_sent_twice(ams, first_reply_read):
    phone, _ = set_up_phone(ams.browser(with_password(ams.ann)))
    client = browser()
    for address, fields, following in (
        ("/login/", {"username": "ann", "password": PASSWORD}, "/login/code/"),
        ("/login/code/", {"code": phone.code(30)}, "/"),
    ):
        _, again = send_twice(client, address, filled(client.get(address), **fields), first_reply_read)
        assert again["Location"] == following
    assert is_in(client)
    assert (len(events("user.logged_in")), events("user.login_failed")) == (1, [])


def test_a_spent_code_does_not_log_in_again_later(ams, monkeypatch):
    phone, _ = set_up_phone(ams.browser(with_password(ams.ann)))
    client = browser()
    client.post("/login/", filled(client.get("/login/"), username="ann", password=PASSWORD))
    monkeypatch.setattr(idempotency, "DOUBLE_CLICK_SECONDS", 0)
    send_twice(client, "/login/code/", filled(client.get("/login/code/"), code=phone.code(30)), False)
    assert not is_in(client)


def test_a_refused_form_is_tried_again(ams):
    client, address = browser(ams.lead), ams.url("cohort/prevalence/draw/")
    form = filled(client.get("/account/"), size=2)
    assert client.post(address, form).status_code >= 400
    ams.add_reports(4, queue=False)
    assert [client.post(address, form).status_code for _ in range(2)] == [302, 302]
    assert ams.study.batches.count() == 1


def test_an_upload_sent_twice_waits_once(ams):
    client = browser(ams.lead)
    form = filled(client.get(ams.url("imports/")), destination="pool")
    for _ in range(2):
        file = SimpleUploadedFile("a.csv", b"id,text\n1,No bleed.\n")
        assert client.post(ams.url("imports/"), {**form, "reports": file}).status_code == 302
    assert ams.study.imports.count() == 1


def test_a_key_belongs_to_one_request_of_one_user_for_a_day(ams):
    assert draw(ams).status_code >= 400
    ams.add_reports(8, queue=False)
    first, again = draw(ams), draw(ams)
    assert (again.status_code, again.json(), again["Idempotent-Replayed"]) == (201, first.json(), "true")
    assert draw(ams, size=3).json()["code"] == "key_reused"
    assert draw(ams, key=" ").status_code == 400
    assert ams.study.batches.count() == 1

    assert draw(ams, user=ams.join("other", "lead")).json() != first.json()
    IdempotentRequest.objects.update(created_at=timezone.now() - timedelta(hours=25))
    idempotency.forget_old_requests()
    draw(ams)
    assert ams.study.batches.count() == 3


def test_a_request_that_was_cut_off_is_not_done_again(ams, monkeypatch):
    ams.add_reports(4, queue=False)
    draw(ams)
    IdempotentRequest.objects.update(reply=None)
    monkeypatch.setattr(idempotency, "WAIT_SECONDS", 0)
    assert (draw(ams).json()["code"], ams.study.batches.count()) == ("in_progress", 1)


def test_a_repeat_waits_for_the_first_request(transactional_db, ams, monkeypatch):
    ams.add_reports(4, queue=False)
    waiting, real = threading.Event(), batches.create_batch
    monkeypatch.setattr(idempotency.time, "sleep", lambda seconds: waiting.set())
    monkeypatch.setattr(batches, "create_batch", lambda *a, **k: waiting.wait(20) and real(*a, **k))

    def send(client):
        try:
            return client.post(ams.api_url("batches/"), {"size": 2}, headers={"Idempotency-Key": "k"})
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(send, [ams.api(ams.lead), ams.api(ams.lead)])
    assert (first.status_code, second.json(), ams.study.batches.count()) == (201, first.json(), 1)


def test_another_file_of_the_same_name_and_size_is_no_repeat(ams):
    api, client = ams.api(ams.lead), browser(ams.lead)
    form = filled(client.get(ams.url("imports/")), destination="pool")
    replies = []
    for number in (1, 1, 2):
        first, second = (SimpleUploadedFile("a.csv", b"id,text\n%d,No bleed.\n" % number) for _ in range(2))
        replies.append(
            api.post(ams.api_url("imports/"), {"file": first}, "multipart", HTTP_IDEMPOTENCY_KEY="feed")
        )
        client.post(ams.url("imports/"), {**form, "reports": second})
    assert [reply.status_code for reply in replies] == [202, 202, 409]
    assert (replies[1].json(), replies[2].json()["code"]) == (replies[0].json(), "key_reused")
    assert ams.study.imports.count() == 3
