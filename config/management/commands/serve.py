import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotation.accounts.services import setup_link
from annotation.core.errors import UserError
from annotation.management.base import OverreadCommand
from annotation.models import Job
from annotation.operations import file_store
from config import metrics
from config.processes.supervisor import supervising
from config.processes.web import Binding, serve
from config.processes.workers import embedded_workers
from config.proxies import networks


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
            "--trusted-proxy",
            action="append",
            metavar="ADDRESS",
            help="IP address or network of an HTTPS proxy in front; may be repeated",
        )
        parser.add_argument(
            "--processes", type=int, default=1, metavar="N", help="web processes (default: 1)"
        )

    def handle(self, *args: Any, processes: int, **options: Any) -> None:
        if processes < 1:
            raise UserError("--processes must be at least 1.")
        listener = Binding(options["host"], options["port"], options["certificate"], options["key"])
        listener.check()
        proxies = options["trusted_proxy"] or settings.OVERREAD_TRUSTED_PROXIES
        networks(proxies)
        file_store.require_shared()
        # The web processes and the workers read their settings from this environment.
        url = os.environ["OVERREAD_URL"] = (os.environ.get("OVERREAD_URL") or listener.url).rstrip("/")
        os.environ["OVERREAD_TRUSTED_PROXIES"] = ",".join(proxies)
        for warning in warnings_about_reach(listener, url, proxied=bool(proxies)):
            self.note(f"Warning: {warning}")

        lines = [f"Overread is at {url}/, with its data in {settings.OVERREAD_HOME}. Ctrl+C stops it."]
        if link := setup_link():
            lines.append(f"Create the administrator with this link, which works once:\n{url}{link}")
        if settings.REDIS_URL:
            self.note("REDIS_URL is set, so jobs wait for `overread worker`.")

        def announce() -> None:
            self.stdout.write("\n".join(lines))
            self.stdout.flush()

        workers = [] if settings.REDIS_URL else embedded_workers(Job.Queue.values)
        with metrics.shared_by_processes(), supervising(workers):
            serve(listener, processes=processes, when_ready=announce)


def warnings_about_reach(listener: Binding, url: str, *, proxied: bool) -> Iterator[str]:
    https = url.startswith("https://")
    cure = "Give --certificate and --key, or put an HTTPS proxy in front and name it with --trusted-proxy."
    if not listener.certificate and not (proxied and https):
        if proxied and url == listener.url:
            yield "set OVERREAD_URL to the proxy's https:// address, or logins through it will be refused."
        elif not listener.ip.is_loopback:
            yield f"other computers can reach this server, and reports would travel unencrypted. {cure}"
        elif https:
            yield f"OVERREAD_URL begins with https://, but nothing here speaks HTTPS. {cure}"
        elif proxied:
            yield "OVERREAD_URL does not begin with https://, so reports would travel unencrypted."
    if listener.ip.is_unspecified and url == listener.url and not proxied:
        yield "to admit other computers, set OVERREAD_URL to the address that their readers type."
