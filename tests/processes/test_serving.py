"""Starting and stopping `overread serve`."""

import datetime
import ipaddress
import os
import re
import shutil
import signal
import ssl
import sys
import urllib.request
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from annotation.core.errors import UserError
from config.processes.web import Binding
from tests.running import Client, free_port, kill, running, wait_until

pytestmark = pytest.mark.processes


def healthy(site):
    try:
        return Client(site.port).get("/healthz").status == 200
    except OSError:
        return False


def test_a_first_start_prints_the_administrators_link_and_ctrl_c_leaves_nothing_behind(site):
    server = site.serve()
    [link] = re.findall(rf"^{site.url}(/\S+)$", server.output, re.MULTILINE)
    assert 'type="password"' in Client(site.port).get(link).text

    second = site.attempt("serve", "--port", site.port)
    assert second.returncode == 1
    assert f"Port {site.port} is in use. Choose another with --port." in second.stderr

    family = server.family()
    os.killpg(server.process.pid, signal.SIGINT)
    assert server.process.wait(60) == 0
    wait_until(lambda: not running(family), "every process to end", 10)
    assert "Traceback" not in server.output


def test_a_dead_web_process_is_replaced_and_no_child_outlives_a_killed_server(site):
    server = site.serve()
    kill([site.web_process()])
    wait_until(lambda: healthy(site), "a new web process")

    family = server.family()
    server.process.kill()
    wait_until(lambda: not running(family), "the orphans to end", 60)


def test_metrics_need_no_disk_and_their_loss_fails_no_request(site, tmp_path):
    site.kill_all()
    site.environment |= {"OVERREAD_METRICS_TOKEN": "secret", "TMPDIR": str(tmp_path)}
    server = site.serve()
    wait_until(lambda: healthy(site), "the web process")
    folder = Path(site.web_process().environ()["PROMETHEUS_MULTIPROC_DIR"])
    shutil.rmtree(folder)
    assert Client(site.port).get("/login/").status == 200
    assert "overread_database_up 1.0" in Client(site.port, token="secret").get("/metrics").text
    assert sys.platform != "linux" or folder.parent == Path("/dev/shm")
    server.kill()


def test_a_certificate_gives_https_and_sigterm_stops_the_server(site, tmp_path):
    certificate, key = self_signed(tmp_path)
    server = site.serve("--certificate", certificate, "--key", key)
    url = f"https://127.0.0.1:{site.port}"
    assert f"Overread is at {url}/" in server.output
    handler = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate))
    with urllib.request.build_opener(urllib.request.ProxyHandler({}), handler).open(url) as login_page:
        assert "Secure" in login_page.headers["Set-Cookie"]

    # A service manager and `make` may each pass the signal on, so that several arrive at once.
    family = server.family()
    for _ in range(200):
        server.process.terminate()
    assert server.process.wait(60) == 0
    wait_until(lambda: not running(family), "every process to end", 10)


def self_signed(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=test"), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem, paths = serialization.Encoding.PEM, (folder / "certificate.pem", folder / "key.pem")
    paths[0].write_bytes(certificate.public_bytes(pem))
    paths[1].write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return paths


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"port": 0}, "between 1 and 65535"),
        ({"port": 70_000}, "between 1 and 65535"),
        ({"host": "a name"}, "belongs in OVERREAD_URL"),
        ({"certificate": __file__}, "needs both --certificate and --key"),
        ({"certificate": __file__, "key": __file__}, "in PEM format"),
        ({"certificate": "absent.pem", "key": "absent.pem"}, "No such file"),
    ],
)
def test_bad_options_are_refused_with_their_cure(options, message):
    with pytest.raises(UserError, match=message):
        Binding(**{"host": "127.0.0.1", "port": free_port()} | options).check()
