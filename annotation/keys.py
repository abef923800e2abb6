"""The installation's secret keys, and the hashing and encryption done with them.

The keys are one line: the permanent key, then the encryption keys from newest to oldest, joined by commas.
The permanent key fixes look-ups, splits and date offsets, so it can never change. Encryption keys can.
"""

import hmac
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cryptography.fernet import Fernet, MultiFernet
from django.conf import settings

from annotation.refusals import Refusal


@dataclass(frozen=True, repr=False)
class Keys:
    permanent: bytes
    cipher: MultiFernet


def key_file() -> Path:
    return Path(settings.OVERREAD_HOME) / "secret.keys"


def exist() -> bool:
    return bool(settings.OVERREAD_KEYS) or key_file().exists()


def generate() -> str:
    return ",".join(Fernet.generate_key().decode() for _ in range(2))


def write_new() -> None:
    descriptor = os.open(key_file(), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "w", encoding="ascii") as file:
        file.write(generate() + "\n")
        file.flush()
        os.fsync(file.fileno())


@cache
def load() -> Keys:
    line = settings.OVERREAD_KEYS or key_file().read_text(encoding="utf-8-sig")
    permanent, *encryption = (key.strip() for key in line.split(","))
    try:
        Fernet(permanent)
        return Keys(permanent.encode(), MultiFernet([Fernet(key) for key in encryption]))
    except ValueError:
        raise Refusal(
            f"{'OVERREAD_KEYS' if settings.OVERREAD_KEYS else key_file()} does not hold Overread's keys. "
            "It must be the whole line of the installation's secret.keys file."
        ) from None


@cache
def _keyed(permanent: bytes) -> hmac.HMAC:
    return hmac.new(permanent, digestmod="sha256")


def keyed_digest(purpose: str, value: str) -> bytes:
    # Copying is quicker than keying afresh, and an import takes several digests a report.
    mac = _keyed(load().permanent).copy()
    mac.update(f"{purpose}\0{value}".encode())
    return mac.digest()


def keyed_hash(purpose: str, value: str) -> str:
    """A stable name for a secret value, from which the value cannot be guessed without the keys."""
    return keyed_digest(purpose, value)[:16].hex()


def encrypt(data: bytes) -> bytes:
    return load().cipher.encrypt(data)


def decrypt(token: bytes | memoryview) -> bytes:
    return load().cipher.decrypt(bytes(token))
