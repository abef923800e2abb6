import pytest

from annotation.core.permissions import OPERATOR
from modeling.language.endpoints import add_endpoint
from tests.harness.language_server import language_server


@pytest.fixture
def server():
    with language_server() as running:
        yield running


@pytest.fixture
def endpoint(db, server):
    return add_endpoint(actor=OPERATOR, name="local", url=server.url, model="small", key="sk-secret")
