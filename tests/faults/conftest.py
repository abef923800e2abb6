import pytest

from tests.faults.servers import Postgres, Redis
from tests.faults.site import Site


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """These tests mostly wait for leases to run out, so three installations work through them at once."""
    for item in items:
        if item.get_closest_marker("faults"):
            mode = item.callspec.params["site"]
            kills = mode == "cluster" and item.path.stem == "test_kills"
            item.add_marker(pytest.mark.xdist_group("cluster-kills" if kills else mode))


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("embedded")) as site:
        yield site.prepare()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with Postgres() as postgres, Redis(folder) as redis, Site(folder, postgres, redis) as site:
        yield site.prepare()


@pytest.fixture(params=["embedded", "cluster"])
def site(request):
    """Shared by all the tests, so each begins with everything running and nothing to do."""
    site = request.getfixturevalue(request.param)
    site.revive()
    site.wait_until_idle()
    return site
