"""The data folder and its keys, through the real command."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from annotation.core import keys

pytestmark = pytest.mark.processes


def overread(home, *arguments, **variables):
    environment = {
        k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL", "OVERREAD_KEYS")
    }
    return subprocess.run(
        [sys.executable, "manage.py", *arguments],
        cwd=Path(__file__).parents[3],
        env={**environment, "OVERREAD_HOME": str(home), **variables},
        capture_output=True,
        text=True,
    )


def test_keys_are_made_once_and_any_others_are_refused(tmp_path):
    home = tmp_path / "new" / "folder"
    assert overread(home, "study", "create", "ct", "--scheme", "head-ct").returncode == 0
    own = (home / "secret.keys").read_text().strip()
    half_wrong = f"{own.split(',')[0]},{keys.generate().split(',')[1]}"
    (home / "secret.keys").unlink()

    for given, cause in [
        ("", "not here"),
        (keys.generate(), "not the ones"),
        (half_wrong, "not the ones"),
        ("x", "does not hold"),
    ]:
        refused = overread(home, "study", "list", OVERREAD_KEYS=given)
        assert (refused.returncode, refused.stdout) == (1, "")
        assert cause in refused.stderr
        assert "Traceback" not in refused.stderr

    assert not (home / "secret.keys").exists()
    assert overread(home, "study", "list", OVERREAD_KEYS=own).stdout == "ct\tct\topen\n"
