"""What a site may put between Overread and its database or broker."""

import pytest

from config.broker import verifying
from config.health import _redis_answers
from tests.faults.servers import Redis, pgbouncer
from tests.processes.test_serving import self_signed
from tests.running import free_port

pytestmark = [
    pytest.mark.faults,
    pytest.mark.processes,
    pytest.mark.parametrize("site", ["cluster"], indirect=True),
]


def test_pgbouncer_works_in_session_mode_and_is_refused_in_transaction_mode(site, monkeypatch):
    with pgbouncer(site.postgres, site.database, "session") as url:
        monkeypatch.setitem(site.environment, "DATABASE_URL", url)
        assert "reading" in site.run("study", "list")
    with pgbouncer(site.postgres, site.database, "transaction") as url:
        monkeypatch.setitem(site.environment, "DATABASE_URL", url)
        refused = site.attempt("study", "list")
    assert refused.returncode == 1
    assert "Set its pool_mode to session" in refused.stderr


def test_a_role_that_may_not_create_tables_is_told_what_to_ask_for(site, monkeypatch):
    site._administer("CREATE ROLE guest LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    monkeypatch.setitem(site.environment, "DATABASE_URL", site.postgres.url.replace("overread@", "guest@"))
    refused = site.attempt("study", "list")
    assert refused.returncode == 1
    assert "GRANT USAGE, CREATE ON SCHEMA public TO guest;" in refused.stderr
    assert "Traceback" not in refused.stderr


def test_the_certificate_of_redis_is_checked_unless_the_address_says_not_to(site, settings, tmp_path):
    def answers(address):
        settings.REDIS_URL = verifying(f"rediss://{address}")
        return _redis_answers()

    (certificate, key), port = self_signed(tmp_path), free_port()
    tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key]
    with Redis(tmp_path, *tls, "--tls-auth-clients", "no"):
        assert answers(f"127.0.0.1:{port}/0?ssl_ca_certs={certificate}")
        assert answers(f"127.0.0.1:{port}/0?ssl_ca_certs={certificate}&ssl_cert_reqs=CERT_REQUIRED")
        assert answers(f"127.0.0.1:{port}/0?ssl_cert_reqs=CERT_NONE")
        assert not answers(f"127.0.0.1:{port}/0")
        assert not answers(f"localhost:{port}/0?ssl_ca_certs={certificate}")
