import pytest

from tests.running import RunningInstallation


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    """Shared, since making the tables costs more than most of these tests."""
    with RunningInstallation(tmp_path_factory.mktemp("processes")) as installation:
        yield installation


@pytest.fixture(scope="module")
def site(installation):
    """The shared installation, with nothing running at first."""
    environment = dict(installation.environment)
    yield installation
    installation.kill_all()
    installation.environment = environment
