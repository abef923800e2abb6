"""The installation's secret keys, and the hashing and encryption done with them.

The keys are one line: the permanent key, then the encryption keys, joined by commas. The permanent key fixes
look-ups, splits and date offsets, so it can never change. The first encryption key encrypts; all decrypt.
"""

import hashlib
import hmac
import math
import os
import time
from collections.abc import Sequence
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings

from annotation.core.atomic_files import atomic_write
from annotation.core.errors import UserError

# How long a running process may go on with the keys that it last read.
REREAD_SECONDS = 1.0
CONNECTION_PREFIX = "overread key "


def key_id(key: str) -> str:
    """Names a key without giving it away."""
    return hashlib.sha256(key.strip().encode()).hexdigest()[:12]


def connection_name(line: str) -> str:
    """Tells PostgreSQL which key a process encrypts with, so that a rotation can see one left behind."""
    return CONNECTION_PREFIX + key_id(line.partition(",")[2].partition(",")[0])


class Keys:
    def __init__(self, permanent: str, encryption: Sequence[str]) -> None:
        Fernet(permanent)
        self.permanent, self.encryption = permanent, tuple(encryption)
        self.ids = [key_id(key) for key in encryption]
        self.cipher = MultiFernet([Fernet(key) for key in encryption])
        self.line = ",".join([permanent, *encryption])
        self._mac = hmac.new(permanent.encode(), digestmod="sha256")

    def digest(self, purpose: str, value: str) -> bytes:
        # Copying is quicker than keying again, and an import takes several digests a report.
        mac = self._mac.copy()
        mac.update(f"{purpose}\0{value}".encode())
        return mac.digest()

    @property
    def fingerprint(self) -> str:
        return self.digest("installation", "fingerprint")[:16].hex()


def parse(line: str, source: object) -> Keys:
    permanent, *encryption = (key.strip() for key in line.split(","))
    try:
        return Keys(permanent, encryption)
    except ValueError:
        raise UserError(
            f"{source} does not hold Overread's keys. "
            "It must be the whole line of the installation's secret.keys file."
        ) from None


def read(path: Path) -> Keys:
    try:
        with path.open("rb") as file:
            data = file.read(64 * 1024)
    except OSError as error:
        raise UserError(f"The keys in {path} cannot be read ({error.strerror}).") from None
    # Keys are ASCII, so this drops only the marks and zeros with which Windows may have saved them.
    return parse(data.replace(b"\0", b"").decode("ascii", "ignore"), path)


def key_file() -> Path:
    return Path(settings.OVERREAD_HOME) / "secret.keys"


def exist() -> bool:
    return bool(settings.OVERREAD_KEYS) or key_file().exists()


def new_key() -> str:
    return Fernet.generate_key().decode()


def generate() -> str:
    return f"{new_key()},{new_key()}"


def write(line: str, path: Path) -> None:
    with atomic_write(path) as file:
        file.write(f"{line}{os.linesep}".encode())
    forget()


class _Held:
    keys: Keys | None = None
    until = -math.inf


def forget() -> None:
    _Held.keys = None


def load() -> Keys:
    held = _Held.keys
    if held is None or time.monotonic() >= _Held.until:
        if settings.OVERREAD_KEYS:
            held, _Held.until = parse(settings.OVERREAD_KEYS, "OVERREAD_KEYS"), math.inf
        else:
            held, _Held.until = _reread(held), time.monotonic() + REREAD_SECONDS
        _Held.keys = held
    return held


def _reread(held: Keys | None) -> Keys:
    if held is None:
        return read(key_file())
    try:
        found = read(key_file())
    except UserError:
        # Windows cannot open a file at the moment that it is replaced.
        return held
    if found.permanent != held.permanent:
        raise UserError("The key file now holds another installation's keys. Overread must be restarted.")
    return found


def keyed_digest(purpose: str, value: str) -> bytes:
    return load().digest(purpose, value)


def keyed_hash(purpose: str, value: str) -> str:
    """A stable name for a secret value, from which the value cannot be guessed without the keys."""
    return keyed_digest(purpose, value)[:16].hex()


def encrypt(data: bytes) -> bytes:
    return load().cipher.encrypt(data)


def decrypt(token: bytes | memoryview) -> bytes:
    try:
        return load().cipher.decrypt(bytes(token))
    except InvalidToken:
        # Another process may have begun with a new key within the last moment.
        _Held.until = -math.inf
        return load().cipher.decrypt(bytes(token))
