"""The product's settings, with a scratch data folder. DATABASE_URL switches the suite to PostgreSQL."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from config.settings import *  # noqa: F403
from config.settings import DATABASES

OVERREAD_HOME = Path(tempfile.mkdtemp(prefix="overread-tests-"))
atexit.register(shutil.rmtree, OVERREAD_HOME, ignore_errors=True)
MEDIA_ROOT = OVERREAD_HOME / "files"
# Fixed, so that splits are the same in every run.
OVERREAD_KEYS = ",".join(f"{letter * 42}A=" for letter in "AB")
# Jobs run in the test's own process. The tests that start real workers read REDIS_URL themselves.
REDIS_URL = ""
OVERREAD_CHECK_LOCKS = True
# A whole test is one transaction, and some train a model inside it.
OVERREAD_IDLE_TRANSACTION_SECONDS = 600
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client would index the static files before its first request.
WHITENOISE_AUTOREFRESH = True

_database = DATABASES["default"]
_database["CONN_MAX_AGE"] = 0
if _database["ENGINE"].endswith("sqlite3"):
    # A file, not memory, so that threads meet the same locking as in use.
    _database["NAME"] = OVERREAD_HOME / "overread.sqlite3"
    _database["TEST"] = {"NAME": str(OVERREAD_HOME / "test.sqlite3")}
    _database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    _database["TEST"] = {"NAME": f"overread_test_{os.getpid()}"}
