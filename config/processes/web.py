"""The web server: granian, in front of the Django application."""

import _thread
import copy
import errno
import ipaddress
import logging
import multiprocessing
import os
import signal
import socket
import ssl
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

from django.conf import settings
from django.utils.module_loading import import_string
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from annotation.core.errors import UserError
from annotation.core.log_events import event
from annotation.core.orphans import die_with_parent
from config.processes import connections
from config.processes.supervisor import GRACE_SECONDS

logger = logging.getLogger(__name__)

CONNECTIONS = 2048


@dataclass(frozen=True)
class Binding:
    """An address to serve on, with its certificate if it speaks HTTPS."""

    host: str
    port: int
    certificate: Path | None = None
    key: Path | None = None

    @property
    def ip(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
        if self.host == "localhost":
            return ipaddress.ip_address("127.0.0.1")
        try:
            return ipaddress.ip_address(self.host)
        except ValueError:
            raise UserError(
                f"--host takes one of this computer's IP addresses, or 0.0.0.0 for all, not {self.host!r}. "
                "The name that readers type belongs in OVERREAD_URL."
            ) from None

    @property
    def local_ip(self) -> str:
        """Where this computer itself finds the server."""
        if self.ip.is_unspecified:
            return "::1" if self.ip.version == 6 else "127.0.0.1"
        return str(self.ip)

    @property
    def url(self) -> str:
        host = f"[{self.local_ip}]" if self.ip.version == 6 else self.local_ip
        return f"{'https' if self.certificate else 'http'}://{host}:{self.port}"

    def check(self) -> None:
        self._check_port()
        self._check_certificate()

    def _check_port(self) -> None:
        if not 0 < self.port < 65536:
            raise UserError(f"--port must be between 1 and 65535, not {self.port}.")
        family = socket.AF_INET6 if self.ip.version == 6 else socket.AF_INET
        try:
            # granian would share a port with another granian, and each would get half of the requests.
            socket.create_server((str(self.ip), self.port), family=family).close()
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise UserError(f"Port {self.port} is in use. Choose another with --port.") from None
            raise UserError(
                f"Cannot listen on {self.host}, port {self.port}: {error.strerror}. Check --host and --port."
            ) from None

    def _check_certificate(self) -> None:
        if bool(self.certificate) != bool(self.key):
            raise UserError("HTTPS needs both --certificate and --key.")
        if self.certificate:
            try:
                ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.certificate, self.key, "")
            except OSError as error:
                raise UserError(
                    f"{self.certificate} and {self.key} cannot be used ({error.strerror}). "
                    "They must be a certificate and its private key, in PEM format, with no password."
                ) from None


class _Server(Granian):  # type: ignore[misc,valid-type]
    def signal_handler_interrupt(self, *args: object) -> None:
        # granian's handler takes a lock, and deadlocks if the signal finds the main thread holding it.
        _thread.start_new_thread(super().signal_handler_interrupt, ())


class _PolledEvent(threading.Event):
    """A signal may land on any thread, and Python handles it only once the main thread wakes."""

    def wait(self, timeout: float | None = None) -> bool:
        while not (is_set := super().wait(timeout or 0.5)) and timeout is None:
            pass
        return is_set


def serve(listener: Binding, *, processes: int = 1, when_ready: Callable[[], None]) -> None:
    """Serve until Ctrl+C or SIGTERM, replacing any web process that dies."""
    multiprocessing.set_start_method("spawn", force=True)
    threading.Thread(target=_await_listening, args=(listener, when_ready), daemon=True).start()
    server = _Server(
        settings.WSGI_APPLICATION,
        address=str(listener.ip),
        port=listener.port,
        interface=Interfaces.WSGI,
        workers=processes,
        # Threads are started as needed. `config.gateway` lets only a few of them work at a time.
        backpressure=CONNECTIONS,
        blocking_threads=CONNECTIONS,
        blocking_threads_idle_timeout=5,
        # With HTTP/2 on offer, a connection that never sends a byte is never timed out.
        http=HTTPModes.http1,
        ssl_cert=listener.certificate,
        ssl_key=listener.key,
        respawn_failed_workers=True,
        workers_kill_timeout=GRACE_SECONDS,
        log_level=LogLevels.error,
        log_dictconfig=copy.deepcopy(settings.LOGGING),
    )
    server.main_loop_interrupt = _PolledEvent()
    if sys.platform != "win32":
        # granian takes a hang-up to mean "reload", and so would outlive the terminal that it runs in.
        on_hang_up = signal.getsignal(signal.SIGHUP)
        server.on_startup(lambda: signal.signal(signal.SIGHUP, on_hang_up))
    server.serve(target_loader=partial(_load_application, listener.port))


def _load_application(port: int, dotted_path: str) -> Callable[..., object]:
    die_with_parent()
    if sys.platform != "win32":
        # Out of reach of Ctrl+C, which can hang granian when it arrives with the parent's own signal.
        os.setpgrp()
        _allow_open_files(2 * CONNECTIONS)
    # A writer gives up the interpreter at every statement, and must not wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    application = import_string(dotted_path)
    threading.Thread(target=connections.watch, args=[port, application.pool], daemon=True).start()
    logger.info("A web process has started", extra=event("process.started", name="web"))
    # Django would leave importing the views to the first reader's request.
    import_string(f"{settings.ROOT_URLCONF}.urlpatterns")
    return cast(Callable[..., object], application)


def _allow_open_files(wanted: int) -> None:
    """The usual limit is 1,024 on Linux and 256 on macOS, and each connection is an open file."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(wanted, hard)), hard))


def _await_listening(listener: Binding, when_ready: Callable[[], None]) -> None:
    while True:
        try:
            socket.create_connection((listener.local_ip, listener.port), timeout=1).close()
        except OSError:
            time.sleep(0.1)
        else:
            when_ready()
            return
