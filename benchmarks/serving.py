"""A filled scratch installation behind its real server, and people who use it over loopback.

It is embedded, unless DATABASE_URL and REDIS_URL name a PostgreSQL server and a Redis on this computer.

Server CPU is that of the web server, the workers and the PostgreSQL processes that serve them. It leaves
out Redis and PostgreSQL's background writers.
"""

import http.client
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import psutil
import psycopg

from benchmarks.installation import Client, RunningInstallation

STUDY = "scale"


@contextmanager
def filled(reports: int, keep_in: Path | None = None, **shares: float) -> Iterator[RunningInstallation]:
    """`shares` are those of `filling.fill`. With `keep_in`, a SQLite study serves later runs too."""
    with tempfile.TemporaryDirectory() as scratch, RunningInstallation(scratch) as site:
        if keep_in and not site.database_server:
            site.home = keep_in.resolve() / "-".join([str(reports), *(f"{k}-{v}" for k, v in shares.items())])
            site.environment["OVERREAD_HOME"] = str(site.home)
        if not (site.home / "filled").exists():
            options = [f"--{name.replace('_', '-')}={share}" for name, share in shares.items()]
            command = [sys.executable, "-m", "benchmarks.filling", str(reports), *options]
            subprocess.run(command, env=site.environment, check=True)
            (site.home / "filled").touch()
        yield site


class Server:
    """Starts the installation, and waits until its start-up has stopped using the processor."""

    def __init__(self, site: RunningInstallation, names: Sequence[str], processes: int = 1) -> None:
        self.site = site
        self.mode = "PostgreSQL" if site.database_server else "SQLite"
        self.mode += " + Redis" if site.redis_url else ""
        self._credentials = site.call(_credentials, list(names))
        self._spent: dict[int, float] = {}
        site.start("--processes", processes)
        self._services = {site.server, site.worker}
        spent = -1.0
        while (now := self.cpu_seconds()) - spent > 0.3:
            spent = now
            time.sleep(2)

    def script(self, name: str) -> Client:
        return Client(self.site.port, STUDY, self._credentials[name]["token"])

    def browser(self, name: str) -> Client:
        client = Client(self.site.port, STUDY)
        client.cookies.load(
            {"sessionid": self._credentials[name]["session"], "csrftoken": secrets.token_hex(16)}
        )
        return client

    def download(self, path: str) -> http.client.HTTPResponse:
        """From the study's API, as its lead, without reading the reply."""
        connection = http.client.HTTPConnection("127.0.0.1", self.site.port, timeout=3600)
        headers = {"Authorization": f"Bearer {self._credentials['lead']['token']}"}
        connection.request("GET", f"/api/v1/studies/{STUDY}/{path}", headers=headers)
        return connection.getresponse()

    def family(self) -> list[psutil.Process]:
        return [process for service in self._services for process in service.family()]

    def cpu_seconds(self) -> float:
        """Of the web server and the workers, and of the PostgreSQL processes that serve them."""
        for pid in [*(process.pid for process in self.family()), *self._database_processes()]:
            with suppress(psutil.NoSuchProcess):
                self._spent[pid] = sum(psutil.Process(pid).cpu_times()[:2])
        return sum(self._spent.values())

    def _database_processes(self) -> list[int]:
        if not self.site.database_server:
            return []
        query = "SELECT pid FROM pg_stat_activity WHERE datname = %s AND backend_type = 'client backend'"
        with psycopg.connect(self.site.database_server) as connection:
            return [pid for (pid,) in connection.execute(query, [self.site.database])]


def _credentials(names: list[str]) -> dict[str, dict[str, str]]:
    """Runs in the installation. A name that it does not know joins as an annotator."""
    from django.test import Client as Browser

    from annotation.accounts import services as accounts
    from annotation.core.permissions import OPERATOR
    from annotation.models import Study, User
    from annotation.studies import members

    study, credentials = Study.objects.get(slug=STUDY), {}
    for name in names:
        user = (
            User.objects.filter(username=name).first()
            or members.add_member(actor=OPERATOR, study=study, name=name, roles=["annotator"]).user
        )
        browser = Browser()
        browser.force_login(user)
        token = accounts.create_token(actor=OPERATOR, user=user)
        credentials[name] = {"token": token, "session": browser.cookies["sessionid"].value}
    return credentials


def succeeded(reply: Any) -> Any:
    if reply.status not in (200, 202):
        raise RuntimeError(f"The server answered {reply.status}: {reply.text[:300]}")
    return reply


def take_next(reader: Client) -> dict[str, Any]:
    return dict(succeeded(reader.post("next/")).json)


def submit(reader: Client, offer: dict[str, Any]) -> None:
    answers = dict.fromkeys(offer["tasks"], "0")
    succeeded(reader.post(f"assignments/{offer['assignment']}/submit/", {"answers": answers}))


def reading_cost(server: Server, readers: Iterator[Client], readings: int) -> float:
    """Milliseconds of server CPU for each next plus submit."""
    before = server.cpu_seconds()
    for reader in islice(readers, readings):
        submit(reader, take_next(reader))
    return (server.cpu_seconds() - before) * 1000 / readings


def spread(values: Sequence[float], digits: int = 1) -> str:
    """The median, with the least and the greatest."""
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"
