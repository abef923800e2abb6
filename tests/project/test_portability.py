"""What every command pays at its start, and what older interpreters get wrong."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_no_pattern_has_a_possessive_group():
    """Python before 3.11.5, as in Debian 12, matches them wrongly. An atomic group does the same job."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    packages = ("annotation", "config", "deid", "modeling")
    sources = [path for name in packages for path in (ROOT / name).rglob("*.py")]
    assert [str(path) for path in sources if possessive.search(path.read_text(encoding="utf-8"))] == []


def test_listing_the_studies_imports_no_heavy_library(tmp_path):
    script = (
        "import sys, django; django.setup(); import annotation.management.commands.study; print(*sys.modules)"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings", "OVERREAD_HOME": str(tmp_path)}
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment, text=True)
    heavy = {"celery", "faker", "matplotlib", "numpy", "rest_framework.fields", "scipy", "sklearn", "torch"}
    assert heavy & set(loaded.split()) == set()
