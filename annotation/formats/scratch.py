"""Working space on disk, for sorting and looking up more than fits in memory.

It is an unnamed SQLite file that vanishes when closed. What goes in is hashed or encrypted with a key that
exists only in this process, so nothing readable is left even after a crash.
"""

import hashlib
import itertools
import json
import os
import sqlite3
from typing import Any

from cryptography.hazmat.primitives.ciphers.aead import AESGCM


class Scratch:
    def __init__(self) -> None:
        self.database = sqlite3.connect("")
        self.database.execute("PRAGMA journal_mode = OFF")
        self.database.execute("PRAGMA cache_size = -16000")
        self.database.execute("CREATE TABLE facts (key PRIMARY KEY, value)")
        self._hash_key = os.urandom(16)
        self._cipher = AESGCM(os.urandom(32))
        self._nonces = itertools.count()

    def close(self) -> None:
        self.database.close()

    def digest(self, *parts: str) -> bytes:
        data = "\0".join(parts).encode("utf-8", "surrogatepass")
        return hashlib.blake2b(data, key=self._hash_key, digest_size=16).digest()

    def remember(self, *key: str, value: object) -> None:
        self.database.execute("REPLACE INTO facts VALUES (?, ?)", (self.digest(*key), self.seal(value)))

    def recall(self, *key: str) -> Any:
        """The value that was remembered under a key, or None."""
        row = self.database.execute("SELECT value FROM facts WHERE key = ?", [self.digest(*key)]).fetchone()
        return self.unseal(row[0]) if row else None

    def seal(self, value: object) -> bytes:
        nonce = next(self._nonces).to_bytes(12, "big")
        return nonce + self._cipher.encrypt(nonce, json.dumps(value).encode(), None)

    def unseal(self, sealed: bytes) -> Any:
        return json.loads(self._cipher.decrypt(sealed[:12], sealed[12:], None))
