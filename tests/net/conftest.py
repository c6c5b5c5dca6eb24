from contextlib import ExitStack, closing

import pytest

from coir import Server
from coir.backends.sockets.certificate import development_identity
from tests.net.rig import MESSAGES, SCHEMES, Loop, PlainPeer

QUICK = {"network.retry_delay": 0.01, "network.max_retry_delay": 0.05, "network.heartbeat": 0.02}


@pytest.fixture
def keep():
    """Closes what it is given after the test."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture(scope="session")
def identity(tmp_path_factory):
    return development_identity(tmp_path_factory.mktemp("identity"))


@pytest.fixture(scope="session")
def stranger(tmp_path_factory):
    return development_identity(tmp_path_factory.mktemp("stranger"))


@pytest.fixture
def open_server(keep, identity):
    def start(**options):
        server = keep(Server(identity=identity, overrides=QUICK, **options))
        server.net.register(MESSAGES)
        return server

    return start


@pytest.fixture
def server(open_server):
    return open_server()


@pytest.fixture
def client(open_engine, identity):
    engine = open_engine(render=False, overrides=QUICK | {"network.pin": identity.pin})
    engine.net.register(MESSAGES)
    return engine


@pytest.fixture(params=SCHEMES)
def scheme(request):
    return request.param


@pytest.fixture
def url(server, scheme):
    """Takes sessions and raw links, and echoes packet 7."""
    server.on(7, lambda peer, body: peer.send(7, body))
    return server.listen(f"{scheme}://127.0.0.1:0", session=True)


@pytest.fixture
def session(client, server, url):
    link = client.net.connect(url, session=True)
    server.run_until(lambda: link.state == "up", client)
    return link


@pytest.fixture
def plain(keep):
    return keep(PlainPeer())


@pytest.fixture
def loop(keep):
    return keep(Loop())
