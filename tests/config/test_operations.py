"""Proxies, probes, logs and the file store."""

import errno
import json
import logging

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import InternalError, OperationalError, connection
from django.http import HttpResponse
from django.test import Client, RequestFactory

from annotation.core.errors import Unavailable, UserError
from annotation.web.error_pages import server_error
from config.logs import JSONFormatter, RedactingFormatter
from config.management.commands.serve import warnings_about_reach
from config.processes.web import Binding
from config.proxies import networks, trusted_proxy_middleware
from modeling.core import storage
from tests.harness.cast import command


@pytest.fixture
def behind_https(settings):
    settings.OVERREAD_URL, settings.SECURE_SSL_HOST = "https://testserver", "testserver"
    settings.SECURE_SSL_REDIRECT = True
    settings.OVERREAD_TRUSTED_PROXIES = ["192.0.2.0/28"]


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", "198.51.100.7", "198.51.100.7"),
        ("::ffff:192.0.2.1", "198.51.100.7:50123", "198.51.100.7"),
        ("192.0.2.1", "[2001:db8::7]:50123", "2001:db8::7"),
        ("192.0.2.1", "203.0.113.9, 198.51.100.7, 192.0.2.2", "198.51.100.7"),
        ("192.0.2.1", "203.0.113.9, unknown", "192.0.2.1"),
        ("192.0.2.1", "", "192.0.2.1"),
        ("198.51.100.7", "203.0.113.9", "198.51.100.7"),
    ],
)
def test_only_a_trusted_proxy_is_believed_about_its_client(behind_https, peer, forwarded, client):
    request = RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)
    trusted_proxy_middleware(lambda request: HttpResponse())(request)
    assert request.META["REMOTE_ADDR"] == client
    assert request.is_secure() == ("192.0.2.1" in peer)


def test_plain_http_is_redirected_and_an_unknown_proxy_is_named(db, behind_https):
    def log_in_page(peer, **headers):
        return Client().get("/login/", REMOTE_ADDR=peer, **headers)

    assert log_in_page("192.0.2.1", HTTP_X_FORWARDED_PROTO="https").status_code == 200
    assert log_in_page("192.0.2.1", HTTP_X_FORWARDED_PROTO="http")["Location"] == "https://testserver/login/"
    assert log_in_page("198.51.100.7")["Location"] == "https://testserver/login/"
    refused = log_in_page("198.51.100.7", HTTP_X_FORWARDED_PROTO="https")
    assert refused.status_code == 400
    assert "a proxy at 198.51.100.7" in refused.text


@pytest.mark.parametrize(("name", "cure"), [("proxy.example.org", "IP address"), ("0.0.0.0/0", "anybody")])
def test_a_proxy_is_named_by_its_own_address(name, cure):
    with pytest.raises(UserError, match=cure):
        networks([name])


@pytest.mark.parametrize(
    ("host", "certificate", "url", "proxied", "warning"),
    [
        ("127.0.0.1", None, "", False, ""),
        ("0.0.0.0", "chain.pem", "https://example.org", False, ""),
        ("0.0.0.0", None, "https://example.org", True, ""),
        ("0.0.0.0", None, "", False, "other computers can reach"),
        ("0.0.0.0", None, "https://example.org", False, "other computers can reach"),
        ("0.0.0.0", None, "http://example.org", True, "other computers can reach"),
        ("0.0.0.0", "chain.pem", "", False, "set OVERREAD_URL"),
        ("127.0.0.1", None, "https://example.org", False, "nothing here speaks HTTPS"),
        ("127.0.0.1", None, "", True, "the proxy's https:// address"),
    ],
)
def test_serve_warns_unless_readers_get_https(host, certificate, url, proxied, warning):
    listener = Binding(host, 8000, certificate, certificate)
    said = " ".join(warnings_about_reach(listener, url or listener.url, proxied=proxied))
    assert warning in said if warning else not said


def test_probes_answer_over_plain_http_under_any_host_name(db, behind_https, settings, tmp_path):
    probe = Client(HTTP_HOST="198.51.100.7:8000")
    assert probe.get("/healthz").status_code == 200
    assert probe.get("/readyz").json() == {"status": "ready", "checks": {"database": True, "files": True}}
    settings.MEDIA_ROOT = tmp_path / "a file"
    settings.MEDIA_ROOT.touch()
    reply = probe.get("/readyz")
    assert (reply.status_code, reply.json()["status"]) == (200, "degraded")


@pytest.mark.parametrize("formatter", [RedactingFormatter(), JSONFormatter()], ids=["text", "json"])
def test_logs_hold_no_token_query_or_exception_message(ams, caplog, monkeypatch, formatter):
    def crash(*arguments, **options):
        raise ValueError(ams.study.description)

    ams.study.description = "secret-text"
    caplog.set_level(logging.INFO, "config")
    strict = Client(enforce_csrf_checks=True, raise_request_exception=False)
    link = "/set-password/MQ/secret-token/"
    assert strict.post(link, HTTP_ORIGIN="https://secret.example.org").status_code == 403
    assert strict.get(f"/mistyped{link}?q=secret-query").status_code == 404
    monkeypatch.setattr("annotation.jobs.views.jobs_of", crash)
    strict.force_login(ams.lead)
    assert strict.get(ams.url("jobs/?q=secret-query")).status_code == 500
    logging.getLogger("_granian").error('Stream broke\n  File "a.py", line 1, in b\nValueError: secret-text')

    log = "\n".join(map(formatter.format, caplog.records))
    assert "secret" not in log
    assert "/set-password/<uidb64>/<token>/" in log
    assert "ValueError" in log
    assert "a.py" in log


def test_a_request_is_logged_as_one_json_object(ams, caplog):
    caplog.set_level(logging.INFO, "config")
    ams.api(ams.ann).post(ams.api_url("next/"))
    [entry] = (json.loads(JSONFormatter().format(record)) for record in caplog.records)
    route = "/api/v1/studies/<slug:study>/next/"
    expected = {"event": "request", "route": route, "status": 204, "user": ams.ann.pk, "address": "127.0.0.1"}
    assert expected.items() <= entry.items()


def test_a_write_that_fails_halfway_leaves_no_file():
    class TooLarge(ContentFile):
        def chunks(self, chunk_size=None):
            yield b"the first half"
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(Unavailable, match="No space left on device"):
        default_storage.save("halfway/file", TooLarge(b""))
    assert default_storage.listdir("halfway") == ([], [])


def test_a_file_is_kept_if_its_commit_may_have_gone_through(ams):
    with pytest.raises(OperationalError), storage.saving(ams.study, "a.zip", ContentFile(b"a")) as stored:
        raise OperationalError
    assert default_storage.exists(stored)


@pytest.mark.parametrize("path", ["/api/v1/studies/", "/studies/"])
@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (InternalError("cannot execute INSERT in a read-only transaction"), 503),
        (OSError(errno.ENOSPC, "No space left on device"), 503),
        (OSError(errno.EROFS, "Read-only file system"), 503),
        (FileNotFoundError(errno.ENOENT, "No such file"), 500),
    ],
)
def test_storage_that_takes_no_writes_is_an_outage_and_not_a_bug(path, fault, status):
    try:
        raise fault
    except type(fault):
        reply = server_error(RequestFactory().post(path))
    assert (reply.status_code, "Retry-After" in reply) == (status, status == 503)


@pytest.mark.postgresql
@pytest.mark.django_db(transaction=True)
def test_a_command_says_in_a_sentence_that_the_database_takes_no_writes(ams, request):
    request.addfinalizer(connection.close)
    with connection.cursor() as cursor:
        cursor.execute("SET default_transaction_read_only = on")
    with pytest.raises(CommandError, match=r"read-only transaction.*takes writes"):
        command("user", "token", ams.ann.username)
