"""Public corpora that some tests read. They are not part of the project, so those tests can skip."""

import os
from pathlib import Path

import pytest

ROOT = Path(os.environ.get("OVERREAD_CORPORA", Path(__file__).resolve().parents[3] / "shared" / "data"))


def corpus(name):
    path = ROOT / name
    if not path.exists():
        pytest.skip(f"the public corpus {name} is absent; set OVERREAD_CORPORA to the folder that holds it")
    return path
