"""Logging in as a person does: by password, with a phone that shows codes."""

import base64
import re
import time

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.test import Client

from annotation.accounts import services as accounts
from annotation.models import AuditEvent

PASSWORD = "correct horse battery"


def with_password(user):
    accounts.set_password(user=user, password=PASSWORD)
    return user


def log_in(name, password=PASSWORD, address="10.0.0.1", **fields):
    """The client, and the last page that it was led to."""
    client = Client(REMOTE_ADDR=address)
    return client, client.post("/login/", {"username": name, "password": password, **fields}, follow=True)


def is_in(client):
    """Pages and the API must agree."""
    statuses = (client.get("/account/").status_code, client.get("/api/v1/studies/").status_code)
    assert statuses in [(200, 200), (302, 401)]
    return statuses == (200, 200)


def events(*names):
    return list(AuditEvent.objects.filter(event__in=names).order_by("pk").values_list("details", flat=True))


class Phone:
    """An authenticator app that has read the set-up page. It shares no code with the server's."""

    def __init__(self, page_text):
        self.key = re.search(r'id="key">([A-Z2-7 ]+)<', page_text)[1].replace(" ", "")

    def code(self, seconds_ahead=0):
        return TOTP(base64.b32decode(self.key), 6, SHA1(), 30).generate(time.time() + seconds_ahead).decode()


def set_up_phone(client, address="/account/second-factor/set-up/", **fields):
    """The phone, whose present code is now spent, and the recovery codes."""
    phone = Phone(client.get(address).text)
    shown = client.post(address, {"code": phone.code(), **fields}).text
    return phone, re.findall(r"\d{4} \d{4} \d{4}", shown)
