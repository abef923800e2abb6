import os
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotation.management.base import OverreadCommand
from annotation.models import Job
from annotation.refusals import Refusal
from annotation.services.accounts import setup_link
from config.processes.supervisor import supervising
from config.processes.web import Listener, serve
from config.processes.workers import embedded_workers


class Command(OverreadCommand):
    help = "Run the web server and, unless REDIS_URL is set, the worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="IP address to listen on (default: 127.0.0.1)"
        )
        parser.add_argument("--port", type=int, default=8000, help="port to listen on (default: 8000)")
        parser.add_argument(
            "--certificate", type=Path, metavar="FILE", help="serve HTTPS with this PEM chain"
        )
        parser.add_argument("--key", type=Path, metavar="FILE", help="the certificate's private key")
        parser.add_argument(
            "--processes", type=int, default=1, metavar="N", help="web processes (default: 1)"
        )

    def handle(self, *args: Any, processes: int, **options: Any) -> None:
        if processes < 1:
            raise Refusal("--processes must be at least 1.")
        listener = Listener(options["host"], options["port"], options["certificate"], options["key"])
        listener.check()
        # The web processes and the workers read their settings from this environment.
        url = os.environ["OVERREAD_URL"] = (os.environ.get("OVERREAD_URL") or listener.url).rstrip("/")
        self._warn_about_reach(listener, url)

        lines = [f"Overread is at {url}/, with its data in {settings.OVERREAD_HOME}. Ctrl+C stops it."]
        if link := setup_link():
            lines.append(f"Create the administrator with this link, which works once:\n{url}{link}")
        if settings.REDIS_URL:
            self.note("REDIS_URL is set, so jobs wait for `overread worker`.")

        def announce() -> None:
            self.stdout.write("\n".join(lines))
            self.stdout.flush()

        with supervising([] if settings.REDIS_URL else embedded_workers(Job.Queue.values)):
            serve(listener, processes=processes, when_ready=announce)

    def _warn_about_reach(self, listener: Listener, url: str) -> None:
        if listener.ip.is_loopback:
            return
        if not url.startswith("https://"):
            self.note(
                "Warning: other computers can reach this server, and reports and passwords would travel "
                "unencrypted. Give --certificate and --key, or put an HTTPS proxy in front."
            )
        if listener.ip.is_unspecified and url == listener.url:
            self.note("To admit other computers, set OVERREAD_URL to the address that their readers type.")
