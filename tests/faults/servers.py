"""A PostgreSQL and a Redis that belong to these tests alone, on free loopback ports."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import pytest
import redis

from tests.running import free_port, kill, running, wait_until


def _program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[4]))
    return str(debian[-1]) if debian else shutil.which(name) or pytest.skip(f"{name} is not installed")


class Postgres:
    def __init__(self):
        self.port = free_port()
        self.url = f"postgres://overread@127.0.0.1:{self.port}/postgres"
        self.initdb, self.postgres = _program("initdb"), _program("postgres")

    def __enter__(self):
        # PostgreSQL refuses to run as root, and its own user cannot enter pytest's folders.
        self.folder = Path(tempfile.mkdtemp(prefix="overread-postgres-"))
        self.options = {"cwd": self.folder, "start_new_session": True}
        if os.geteuid() == 0:
            shutil.chown(self.folder, "postgres")
            self.options |= {"user": "postgres", "group": "postgres", "extra_groups": []}
        settings = ["--username=overread", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([self.initdb, *settings, "data"], check=True, capture_output=True, **self.options)
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        log = self.folder / "log"
        command = [self.postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        with log.open("ab") as file:
            self.process = psutil.Popen(command, stdout=file, stderr=file, **self.options)

        def answers():
            assert self.process.poll() is None, log.read_text()
            with suppress(psycopg.OperationalError), psycopg.connect(self.url):
                return True

        wait_until(answers, "PostgreSQL to start")

    def stop(self):
        """As `pg_ctl stop` does: sessions are ended, and the data is written out."""
        self.process.send_signal(signal.SIGINT)
        self.process.wait(120)

    def crash(self):
        """As `pg_ctl stop --mode immediate` does: the next start must recover from the write-ahead log."""
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait(120)


@contextmanager
def pgbouncer(postgres, database, mode):
    """Gives the URL of a PgBouncer in front of the database."""
    program, port = _program("pgbouncer"), free_port()
    settings = postgres.folder / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\n{database} = host=127.0.0.1 port={postgres.port} user=overread\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\npool_mode = {mode}\n"
    )
    url = f"postgres://overread@127.0.0.1:{port}/{database}"
    process = psutil.Popen([program, "--quiet", settings], **postgres.options)

    def answers():
        assert process.poll() is None
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True

    try:
        wait_until(answers, "PgBouncer to start")
        yield url
    finally:
        process.kill()
        process.wait()


class Redis:
    def __init__(self, folder, *options):
        self.folder, self.port, self.program = folder, free_port(), _program("redis-server")
        self.options = list(map(str, options))
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url, socket_timeout=60)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.client.close()
        self.stop()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--logfile", "redis.log"]
        self.process = psutil.Popen([self.program, *options, *self.options], cwd=self.folder)

        def answers():
            assert self.process.poll() is None, (self.folder / "redis.log").read_text()
            with suppress(redis.ConnectionError):
                return self.client.ping()

        wait_until(answers, "Redis to start")

    def stop(self):
        kill(running([self.process]))
        self.process.wait()

    def waiting_messages(self):
        return sum(map(self.client.llen, self.client.scan_iter(_type="list")))
