"""A scratch installation, run through its real commands and processes.

It is embedded unless the environment has DATABASE_URL (it then makes a database of its own on that server)
or REDIS_URL (it then starts Celery workers). OVERREAD_COMMAND names an installed `overread` to run in place
of the checkout's.
"""

import http.client
import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

import psutil
import psycopg

MANAGE = [sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py")]
if installed := os.environ.get("OVERREAD_COMMAND"):
    MANAGE = [installed]


def wait_until(condition, what, seconds=120, pause=0.1):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(pause)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def running(processes):
    """Those that are alive. A zombie is not: a container may have nobody to reap it."""
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    wait_until(lambda: not running(processes), "killed processes to end")


class Reply(NamedTuple):
    status: int
    text: str

    @property
    def json(self) -> Any:
        return json.loads(self.text)


class Client:
    """Requests by one person. A path with no leading slash is under the study's API."""

    def __init__(self, port, study="", token=""):
        self.port, self.study, self.token = port, study, token
        self.cookies = SimpleCookie()

    def log_in(self, name, password):
        self.get("/login/")
        form = urlencode({"username": name, "password": password})
        reply = self._request("POST", "/login/", form, "application/x-www-form-urlencoded")
        assert reply.status == 302, reply.text
        return self

    def get(self, path):
        return self._request("GET", path)

    def post(self, path, body=None):
        return self._request("POST", path, json.dumps({} if body is None else body))

    def post_files(self, path, fields, files):
        """A form with `files`, each a name and its text."""
        parts = [(f'name="{name}"', value) for name, value in fields.items()]
        parts += [(f'name="{field}"; filename="{name}"', text) for field, (name, text) in files.items()]
        boundary = secrets.token_hex(16)
        body = "".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {a}\r\n\r\n{b}\r\n" for a, b in parts
        )
        content_type = f"multipart/form-data; boundary={boundary}"
        return self._request("POST", path, f"{body}--{boundary}--\r\n".encode(), content_type)

    def _request(self, method, path, body=None, content_type="application/json"):
        headers = {"Content-Type": content_type}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        if "csrftoken" in self.cookies:
            headers["Cookie"] = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
            headers["X-CSRFToken"] = self.cookies["csrftoken"].value
        if not path.startswith("/"):
            path = f"/api/v1/studies/{self.study}/{path}"
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            for cookie in response.headers.get_all("Set-Cookie", []):
                self.cookies.load(cookie)
            return Reply(response.status, response.read().decode())


class Service:
    """A command that runs until it is stopped."""

    def __init__(self, arguments, environment, log):
        self.log = log
        with log.open("wb") as file:
            self.process = psutil.Popen(
                [*MANAGE, *arguments], env=environment, stdout=file, stderr=file, start_new_session=True
            )

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")

    def wait_for_output(self, text, seconds=120):
        def printed():
            assert self.process.poll() is None, f"it ended early:\n{self.output}"
            return text in self.output

        wait_until(printed, repr(text), seconds)

    def family(self):
        """The command's process, and all that it has started."""
        return running([self.process, *self.process.children(recursive=True)])

    def kill(self):
        if self.process.poll() is None:
            kill(self.family())
            self.process.wait()

    def stop(self):
        """Ask it to end, and give its exit code."""
        self.process.terminate()
        return self.process.wait(60)


class RunningInstallation:
    """A context manager. Keyword arguments are set in the environment of every command."""

    def __init__(self, folder, **environment):
        self.folder, self.home, self.port = Path(folder), Path(folder) / "home", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("OVERREAD_")}
        self.environment = inherited | {"OVERREAD_HOME": str(self.home)} | environment
        # Dozens of processes would each compile the whole project.
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.database_server = self.environment.get("DATABASE_URL")
        self.redis_url = self.environment.get("REDIS_URL")
        self.database = f"overread_scratch_{secrets.token_hex(6)}"
        self.services = []
        self.server = self.worker = None

    def __enter__(self):
        if self.database_server:
            self._administer(f"CREATE DATABASE {self.database} ENCODING 'UTF8' TEMPLATE template0")
            own = urlsplit(self.database_server)
            self.environment["DATABASE_URL"] = f"{own.scheme}://{own.netloc}/{self.database}?{own.query}"
        return self

    def __exit__(self, *exception):
        self.kill_all()
        if self.database_server:
            self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def kill_all(self):
        for service in self.services:
            service.kill()

    def _administer(self, statement):
        with psycopg.connect(self.database_server, autocommit=True) as connection:
            connection.execute(statement)

    def attempt(self, *arguments):
        """Run `overread ARGUMENTS` to its end."""
        command = [*MANAGE, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, encoding="utf-8", timeout=600
        )

    def run(self, *arguments):
        """The standard output of `overread ARGUMENTS`, which must succeed."""
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def call(self, function, *arguments):
        """Call a module-level function in a process of this installation. Arguments and result are JSON."""
        script = (
            "import json; from annotation.operations import installation; installation.open_installation(); "
            f"from {function.__module__} import {function.__name__} as function; "
            f"print(json.dumps(function(*json.loads({json.dumps(arguments)!r}))))"
        )
        return json.loads(self.run("shell", "--no-imports", "--command", script))

    def add_study(self, slug, scheme, roles, **settings):
        """Make a study of a built-in scheme, with `roles` by user name. Gives a client for each name."""
        tokens = self.call(_add_study, slug, scheme, roles, settings)
        return {name: Client(self.port, slug, token) for name, token in tokens.items()}

    def launch(self, *arguments):
        log = self.folder / f"{arguments[0]}-{len(self.services)}.log"
        self.services.append(Service(map(str, arguments), self.environment, log))
        return self.services[-1]

    def serve(self, *options):
        """Start `overread serve`, and wait until it answers."""
        self.server = self.launch("serve", "--port", self.port, *options)
        self.server.wait_for_output("Overread is at")
        return self.server

    def web_process(self):
        def listens(process):
            return any(c.status == "LISTEN" and c.laddr.port == self.port for c in process.net_connections())

        return next(filter(listens, reversed(self.server.family())))

    def start(self, *options):
        """Serve, with whatever else this mode needs to run jobs. `worker` is the service that runs them."""
        self.worker = self.launch("worker") if self.redis_url else None
        self.serve(*options)
        self.worker = self.worker or self.server
        return self


def _add_study(slug, scheme, roles, settings):
    from annotation.accounts import services as accounts
    from annotation.core.permissions import OPERATOR
    from annotation.schemes import built_in
    from annotation.studies import members
    from annotation.studies import services as studies

    study = studies.create_study(actor=OPERATOR, slug=slug, scheme=built_in(scheme), **settings)
    users = [
        members.add_member(actor=OPERATOR, study=study, name=n, roles=[r]).user for n, r in roles.items()
    ]
    return {user.username: accounts.create_token(actor=OPERATOR, user=user) for user in users}
