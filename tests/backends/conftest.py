import pytest

from tests.backends import x11
from tests.desktop import Desktop


@pytest.fixture(scope="module")
def server():
    with Desktop() as desktop:
        yield desktop


@pytest.fixture
def desktop(server):
    yield server
    server.end_processes()
    x11.set_dpi(server, 96)
