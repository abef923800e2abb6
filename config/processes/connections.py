"""Closing connections that have gone silent. granian times out only those that owe it a request's headers."""

import socket
import struct
import sys
import time
from contextlib import suppress

import psutil

from config.gateway.turns import TurnPool

BODY_SECONDS = 60
# A person may pause a download, and a script may work on what it has read.
DOWNLOAD_SECONDS = 600
_CHECK_SECONDS = 5
# In Linux's tcp_info: the milliseconds since data was last sent and last received, and the unsent bytes.
_TCP_INFO = struct.Struct("44xI4xI88xI")


def watch(port: int, pool: TurnPool) -> None:
    """Only Linux says how long a connection has been silent."""
    while sys.platform == "linux":
        time.sleep(_CHECK_SECONDS)
        with suppress(OSError, psutil.Error):
            close_silent(port, pool)


def close_silent(port: int, pool: TurnPool) -> None:
    # A connection is also silent while its request is worked on, and granian does not say whose it is.
    excused = pool.longest_request()
    for found in psutil.Process().net_connections("tcp"):
        # The copy keeps the socket from being replaced by another between the looking and the closing.
        with suppress(OSError), socket.fromfd(found.fd, found.family, found.type) as copy:
            if found.raddr and copy.getsockname()[1] == port:
                info = copy.getsockopt(socket.SOL_TCP, socket.TCP_INFO, _TCP_INFO.size)
                *silences, unsent_bytes = _TCP_INFO.unpack(info.ljust(_TCP_INFO.size, b"\0"))
                if min(silences) / 1000 > excused + (DOWNLOAD_SECONDS if unsent_bytes else BODY_SECONDS):
                    copy.shutdown(socket.SHUT_RDWR)
