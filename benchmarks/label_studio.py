"""Runs Label Studio on loopback with its calls home turned off, for benchmarks to drive by its API.

Install it in an environment of its own: `python -m venv DIR && DIR/bin/pip install label-studio`.
"""

import json
import os
import secrets
import socket
import subprocess
import time
import urllib.parse
import urllib.request
from collections.abc import Mapping, Sequence
from contextlib import suppress
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any, Self

import psutil

OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}
# Its first start runs every migration.
START_SECONDS = 1800


def choices(answers: Mapping[str, str]) -> list[dict[str, Any]]:
    """An annotation's `result`."""
    return [
        {"from_name": key, "to_name": "text", "type": "choices", "value": {"choices": [code]}}
        for key, code in answers.items()
    ]


class Session:
    """A person who has signed up."""

    def __init__(self, url: str, name: str) -> None:
        self.url, self.email, self.cookies = url, f"{name}@example.org", CookieJar()
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies)
        )
        self.send("/user/signup/")
        form = {"email": self.email, "password": secrets.token_urlsafe(), "csrfmiddlewaretoken": self._csrf()}
        self.send("/user/signup/", urllib.parse.urlencode(form).encode(), "application/x-www-form-urlencoded")

    def _csrf(self) -> str:
        return next((cookie.value or "" for cookie in self.cookies if cookie.name == "csrftoken"), "")

    def send(self, path: str, body: bytes | None = None, content_type: str = "application/json") -> bytes:
        headers = {"Content-Type": content_type, "X-CSRFToken": self._csrf()}
        with self.opener.open(urllib.request.Request(self.url + path, body, headers), timeout=3600) as reply:
            return bytes(reply.read())

    def post(self, path: str, document: object) -> Any:
        return json.loads(self.send(path, json.dumps(document).encode()))

    def create_project(self, tasks: Mapping[str, Sequence[str]]) -> int:
        """A project with two readings a report, asking for one of each task's codes."""
        questions = "".join(
            f'<Choices name="{key}" toName="text">'
            + "".join(f'<Choice value="{c}"/>' for c in codes)
            + "</Choices>"
            for key, codes in tasks.items()
        )
        config = f'<View><Text name="text" value="$text"/>{questions}</View>'
        project = {"title": secrets.token_hex(8), "label_config": config, "maximum_annotations": 2}
        return int(self.post("/api/projects/", project)["id"])


class LabelStudio:
    """Use as a context manager, which gives it a signed-up `session` and stops it afterwards."""

    def __init__(self, environment: Path, folder: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        folder.mkdir(parents=True, exist_ok=True)
        self.log = folder / "server.log"
        program = environment / ("Scripts" if os.name == "nt" else "bin") / "label-studio"
        variables = {k: v for k, v in os.environ.items() if k not in ("DJANGO_SETTINGS_MODULE", "PYTHONPATH")}
        with self.log.open("wb") as log:
            self.process = psutil.Popen(
                [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(self.port)],
                env=variables | OFFLINE | {"LABEL_STUDIO_BASE_DATA_DIR": str(folder)},
                cwd=folder,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def __enter__(self) -> Self:
        try:
            self._wait()
            self.session = Session(self.url, f"lead-{secrets.token_hex(4)}")
        except BaseException:
            self.__exit__()
            raise
        return self

    def _wait(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=1):
                return
            time.sleep(0.5)
        raise RuntimeError(f"Label Studio did not start:\n{self.log.read_text('utf-8', 'replace')[-2000:]}")

    def __exit__(self, *exception: object) -> None:
        with suppress(psutil.NoSuchProcess):
            for process in self._family():
                process.kill()
        self.process.wait()

    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in self._family()))
