import socket

import pytest

from coir import CoirError, ConfigError


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    """Nothing here can make a socket or look up a name."""
    tried = []

    def refuse(*arguments, **options):
        tried.append(arguments)
        raise OSError("This test has no network")

    monkeypatch.setattr(socket, "socket", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield
    assert tried == []


@pytest.fixture
def configured(open_engine, game_folder):
    def start(endpoints):
        text = f'<variables>\n<group name="network.endpoints">\n{endpoints}\n</group>\n</variables>'
        return open_engine(game_folder({"config/network.xml": text}), render=False, repeatable=True)

    return start


@pytest.mark.parametrize(
    "host", ["192.0.2.1", "[2001:db8::1]", "game.invalid", "localhost.invalid", "127.0.0.1.invalid"]
)
def test_plain_tcp_is_refused_off_loopback(engine, host):
    with pytest.raises(CoirError, match=r"is not encrypted.*Use tls://"):
        engine.net.connect(f"tcp://{host}:9000")
    with pytest.raises(CoirError, match="is not encrypted"):
        engine.net.listen(f"tcp://{host}:9000", print)


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1:9000",
        "udp://127.0.0.1:1",
        "tcp://127.0.0.1",
        "tcp://[::1:1",
        "tls://ann:hunter2@localhost:1",
    ],
)
def test_a_bad_address_is_refused_without_being_quoted(engine, url):
    with pytest.raises(CoirError, match="Write it as tls://") as caught:
        engine.net.connect(url)
    assert "hunter2" not in str(caught.value)


def test_an_endpoint_has_settings_of_its_own_over_the_common_ones(configured):
    engine = configured("""
        <string name="lobby"> TCP://LocalHost:9000/ </string>
        <group name="old">
          <string name="url">tcp://127.0.0.1:7000</string>
          <bool name="session">false</bool>
          <string name="byte_order">Little</string>
          <int name="timeout">3</int>
        </group>""")
    lobby, old = engine.net.connect("lobby"), engine.net.connect("old", heartbeat=0.5)
    assert (str(lobby.address), lobby.is_session, lobby.endpoint.timeout) == (
        "tcp://localhost:9000",
        True,
        10,
    )
    assert (old.is_session, old.endpoint.timeout, old.endpoint.heartbeat) == (False, 3, 0.5)
    assert old.endpoint.byte_order == "little"
    assert engine.net.find("old") is old
    with pytest.raises(KeyError, match="Did you mean 'lobby'"):
        engine.net.connect("loby")


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ('<int name="timout">3</int>', "Did you mean 'timeout'"),
        ('<string name="timeout">soon</string>', "timeout cannot be 'soon'"),
        ('<string name="pin">abc</string>', "not a SHA-256 fingerprint"),
        ('<string name="header">id:2</string>', "needs one length"),
        ('<string name="header">length:3</string>', "not a field of a header"),
    ],
)
def test_a_wrong_setting_is_told_with_its_line(configured, setting, complaint):
    engine = configured(f'<group name="a"><string name="url">tcp://127.0.0.1:1</string>\n{setting}</group>')
    with pytest.raises(ConfigError, match=rf"network\.xml:4: .*{complaint}"):
        engine.net.connect("a")


def test_two_messages_cannot_share_an_id(engine):
    engine.net.register({1: dict})
    engine.net.register({1: dict})
    with pytest.raises(CoirError, match="clashes with dict as 1"):
        engine.net.register({1: list})
