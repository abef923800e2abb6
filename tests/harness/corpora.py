"""Public corpora that some tests read. They are not part of the project, so those tests can skip."""

import os
from pathlib import Path

import pytest

ROOT = Path(os.environ.get("OVERREAD_CORPORA", Path(__file__).resolve().parents[3] / "shared" / "data"))
# Begins the reason of a skip that is expected on a machine without the corpora.
LEFT_OUT = "Left out for want of"


def corpus(name):
    path = ROOT / name
    if not path.exists():
        pytest.skip(f"{LEFT_OUT} the public corpus {name}. Set OVERREAD_CORPORA to the folder that holds it.")
    return path
