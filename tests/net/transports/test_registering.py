"""A game's own transport. None of these makes a socket."""

import pytest

from coir import CoirError, Connection, NetError, Transport
from tests.net.rig import heard, until


class Silent(Connection):
    """It never opens."""


class Echo(Connection):
    def write(self, data):
        self.feed(data)

    def poll(self, now):
        if not self.is_open:
            self.mark_open()


class Plain(Transport):
    def dial(self, address):
        return Echo(self.poller, self.endpoint, (address.host, address.port))


class Web(Plain):
    secure = has_paths = True
    default_port = 443


def test_a_scheme_belongs_to_the_engine_that_registered_it(engine, open_engine):
    engine.net.transports.register("web", f"{__name__}:Web")
    link = engine.net.connect("web://game.invalid/room?seat=2")
    got = heard(link, 7)
    link.send(7, b"hello")
    until(lambda: got, engine)
    assert (got, str(link.address)) == ([b"hello"], "web://game.invalid:443/room?seat=2")
    with pytest.raises(CoirError, match="does not begin with one of tls://"):
        open_engine(render=False).net.connect("web://game.invalid")


def test_a_transport_s_declarations_are_enforced(engine, identity):
    engine.net.transports.register("plain", Plain)
    engine.net.transports.register("web", Web)
    engine.net.transports.register("function", lambda poller, endpoint: Plain(poller, endpoint))
    for url, complaint in [
        ("plain://game.invalid:1", "is not encrypted"),
        ("plain://localhost", "a host and a port, and nothing else"),
        ("plain://localhost:1/room", "a host and a port, and nothing else"),
        ("function://localhost:1", "is not a class"),
    ]:
        with pytest.raises(CoirError, match=complaint):
            engine.net.connect(url)
    with pytest.raises(NetError, match="needs a certificate"):
        engine.net.listen("web://localhost", print)
    with pytest.raises(NetError, match="cannot be listened on"):
        engine.net.listen("web://localhost", print, identity=identity)


def test_each_address_is_tried_in_turn_until_one_opens(engine):
    tried = []

    class Several(Transport):
        def resolve(self, done):
            done([None, Silent, Echo, Silent])

        def dial(self, kind):
            tried.append(kind)
            if kind is None:
                raise OSError("No route")
            return kind(self.poller, self.endpoint, ("localhost", 1))

    engine.net.transports.register("several", Several)
    link = engine.net.connect("several://localhost:1", connect_timeout=0.1)
    until(lambda: link.state != "connecting", engine)
    assert (link.state, tried) == ("up", [None, Silent, Echo])


def test_what_transports_share_is_made_once_and_closed_with_the_engine(engine):
    story = []

    class Library:
        def __init__(self, poller):
            story.append("made")

        def close(self):
            story.append("closed")

    class Sharing(Plain):
        def dial(self, address):
            self.poller.shared(Library)
            return super().dial(address)

    engine.net.transports.register("sharing", Sharing)
    links = [engine.net.connect("sharing://localhost:1") for _ in range(2)]
    until(lambda: all(link.state == "up" for link in links), engine)
    engine.close()
    assert story == ["made", "closed"]
