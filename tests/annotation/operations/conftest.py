import pytest

from annotation.core import keys
from annotation.operations.installation import open_installation


@pytest.fixture
def home(settings, tmp_path):
    """A data folder of the test's own, with the suite's keys in a key file."""
    line, settings.OVERREAD_KEYS = settings.OVERREAD_KEYS, ""
    settings.OVERREAD_HOME = tmp_path / "home"
    settings.MEDIA_ROOT = settings.OVERREAD_HOME / "files"
    settings.OVERREAD_HOME.mkdir()
    keys.write(line, keys.key_file())
    yield settings.OVERREAD_HOME
    keys.forget()


@pytest.fixture
def opened(home, db, monkeypatch):
    monkeypatch.setattr(keys, "REREAD_SECONDS", 0.01)
    open_installation()
