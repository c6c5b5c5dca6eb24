from contextlib import closing
from dataclasses import dataclass

import pytest

from coir import Server
from tests.net.rig import MESSAGES, Chat, Login, PlainPeer, Welcome, frame, heard, until


@pytest.fixture
def peer():
    with closing(PlainPeer()) as peer:
        yield peer


@pytest.fixture
def link(engine, profiler, peer):
    engine.net.register(MESSAGES)
    return peer.link(engine)


def test_the_totals_are_the_bytes_on_the_socket_and_outlive_the_link(engine, profiler, peer, link):
    link.send(7, b"x" * 100), link.send(7, b""), link.send(Chat("hello"))
    got = heard(link, 9)
    peer.socket.sendall(frame(9, b"y" * 50))
    until(lambda: got and peer.data.endswith(b"hello"), engine, peer)
    link.close(), peer.close()
    until(lambda: not engine.net._links, engine)
    totals = {name: (out[:2], back[:2]) for name, (out, back) in profiler.messages().items()}
    assert totals == {
        "7": ((112, 2), (0, 0)),
        "9": ((0, 0), (56, 1)),
        "Chat": ((len(peer.data) - 112, 1), (0, 0)),
    }
    assert sum(packet.size for packet in profiler.packets() if packet.way == "sent") == len(peer.data)


def test_rates_are_for_each_second(engine, profiler, link):
    engine.on_update(lambda dt: link.send(7, b"x" * 94))
    for _ in range(60):
        engine.step()
    assert profiler.rates()[-1] == (pytest.approx((6000, 60, 0)), (0, 0, 0), None)


def test_a_slow_packet_listener_is_named(engine, profiler, peer, link, time):
    def apply_snapshot(body):
        time.spend(25)

    link.on(9, apply_snapshot)
    peer.socket.sendall(frame(9, b""))
    until(lambda: profiler.slow_frames, engine)
    assert profiler.slow_frames[0].culprit.name == "apply_snapshot"


def test_packets_show_no_secret(engine, profiler, link):
    @dataclass
    class Join:
        room: str
        keys: dict
        login: Login

    engine.net.register({4: Join})
    link.send(Login("ann", "hunter2-hunter2")), link.send(Login("bob", "1234"))
    link.send(Join("hall", {"api_key": [1, 2]}, Login("cy", "a b")))
    link.send(7, b"\x00\xffhunter2-hunter2\n"), link.send(7, b'{"token": "abc"}')
    link.send(3, b"\xc1hunter2"), link.send(7, b"x" * 20_000), link.send(7, b"x" * 500)
    link.send(7, b"\x82\xa3jwt\xa3abc\xa1n\x01")
    engine.step()
    assert [(packet.name, packet.text) for packet in profiler.packets()] == [
        ("Login", "account='ann' password=***"),
        ("Login", "account='bob' password=***"),
        ("Join", "room='hall' keys=( api_key=*** ) login=( account='cy' password=*** )"),
        ("7", r"\x00\xff***\n"),
        ("7", '{"token": ***}'),
        ("Chat", "malformed"),
        ("7", "too large to keep"),
        ("7", "x" * 200 + "…"),
        ("7", "jwt=*** n=1"),
    ]
    assert "hunter2" not in repr(profiler.packets())


def test_only_the_latest_packets_are_kept_and_only_while_measuring(engine, peer):
    link = peer.link(engine)
    link.send(1, b"")
    engine.step()
    assert engine.profiler.packets() == []
    with engine.profiler.measure():
        for id in range(500):
            link.send(id, b"")
        engine.step()
    assert [packet.name for packet in engine.profiler.packets()] == [str(id) for id in range(400, 500)]


def test_a_session_has_a_round_trip_and_requests_by_name(engine, profiler):
    engine.net.register(MESSAGES)
    engine.variables.override("network.simulate.delay_ms", 20)
    with closing(Server()) as server:
        server.net.register(MESSAGES)
        server.answer(Login, lambda peer, login: Welcome(login.account))
        link = engine.net.connect(server.listen("tcp://127.0.0.1:0", session=True), session=True)
        reply = link.request(Login("ann", "sesame"))
        server.run_until(lambda: reply.done and any(rate.round_trip_ms for rate in profiler.rates()), engine)
    assert profiler.rates()[-1].round_trip_ms >= 40
    assert [(packet.way, packet.name, packet.text) for packet in profiler.packets()] == [
        ("sent", "Login request", "account='ann' password=***"),
        ("received", "Welcome reply", "name='ann' scores=[]"),
    ]


def test_looking_does_not_start_the_network(engine, profiler):
    engine.step()
    assert (profiler.rates(), profiler.messages(), profiler.packets()) == ([], {}, [])
    assert "net" not in engine.systems
