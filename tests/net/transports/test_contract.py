"""What every transport does. The null one, `memory`, passes the same tests as those on sockets."""

from collections import Counter

import pytest

from coir import LinkDrained, LinkUp, NetError
from tests.net.rig import SCHEMES, for_a_while, heard, port_of


@pytest.fixture(params=["memory", *SCHEMES])
def scheme(request):
    return request.param


@pytest.fixture
def peers():
    return []


@pytest.fixture
def listen(server, scheme, identity, peers):
    return lambda port=0, **options: server.net.listen(
        f"{scheme}://127.0.0.1:{port}", peers.append, identity=identity, **options
    )


@pytest.fixture
def port(listen):
    return listen()


@pytest.fixture
def link(client, server, port, peers):
    link = client.net.connect(port.url)
    server.run_until(lambda: link.state == "up" and peers, client)
    return link


def test_packets_arrive_whole_once_and_in_order_both_ways(client, server, link, peers):
    bodies = [b"", b"a", bytes(range(256)) * 4096, *(b"%d" % number for number in range(1000))]
    there, back = heard(peers[0], 7), heard(link, 8)
    for body in bodies:
        link.send(7, body)
        peers[0].send(8, body)
    server.run_until(lambda: min(len(there), len(back)) >= len(bodies) and not link.queued, client)
    assert there == back == bodies
    assert client.stats()["net"]["buffers"] == server.stats()["net"]["buffers"] == 0


def test_each_client_gets_a_link_of_its_own(client, server, scheme, port, peers):
    links = [client.net.connect(port.url) for _ in range(3)]
    answers = [heard(link, 7) for link in links]
    server.run_until(lambda: len(peers) == 3 and all(link.state == "up" for link in links), client)
    for number, (link, peer) in enumerate(zip(links, peers, strict=True)):
        peer.on(7, lambda body, peer=peer: peer.send(7, body))
        link.send(7, bytes([number]))
    server.run_until(lambda: all(answers), client)
    assert answers == [[b"\0"], [b"\1"], [b"\2"]]
    assert {peer.address[:2] for peer in peers} == {(scheme, "127.0.0.1")}


def test_dialling_a_closed_port_fails_in_a_later_frame(client, server, port):
    port.close()
    link = client.net.connect(port.url)
    assert link.state == "connecting"
    server.run_until(lambda: not link.alive, client)
    assert "refused" in link.reason


def test_a_port_is_taken_until_it_is_closed(listen, port):
    number = port_of(port.url)
    assert number not in (0, port_of(listen().url))
    with pytest.raises(NetError, match="cannot be listened on"):
        listen(number)
    port.close()
    assert listen(number).url == port.url


@pytest.mark.parametrize("side", ["client", "server"])
def test_closing_delivers_what_is_queued_and_then_ends_the_other_side(client, server, link, peers, side):
    closer, other = (link, peers[0]) if side == "client" else (peers[0], link)
    got = heard(other, 7)
    closer.send(7, body := bytes(600_000))
    closer.close()
    server.run_until(lambda: not other.alive, client)
    assert (got, other.reason) == ([body], "the peer closed the connection")


def test_closing_the_port_ends_its_links(client, server, port, link, peers):
    port.close()
    server.run_until(lambda: not (link.alive or peers[0].alive), client)
    assert peers[0].reason == "the port was closed"


def test_a_peer_that_does_not_read_holds_the_sender_back(client, server, link, peers):
    got, drained, sent = heard(peers[0], 7), heard(link, LinkDrained), 0
    while not link.congested:
        link.send(7, bytes(100_000))
        client.step()
        sent += 1
        assert sent < 1000
    client.step()
    server.run_until(lambda: len(got) == sent and drained, client, timeout=30)
    assert not link.congested


def test_a_flood_is_read_over_several_frames(client, server, link, peers):
    client.variables.override("network.max_read_kb", 16)
    frames = Counter()
    link.on(7, lambda body: frames.update([client.clock.frame]))
    for _ in range(500):
        peers[0].send(7, bytes(1000))
    server.run_until(lambda: frames.total() == 500, client, timeout=30)
    assert max(frames.values()) < 100


def test_a_frame_that_is_too_large_ends_the_connection(client, server, listen, peers):
    link = client.net.connect(listen(max_packet_kb=1).url)
    link.send(7, bytes(2000))
    server.run_until(lambda: not link.alive and peers and not peers[0].alive, client)
    assert "gives its length as 2002" in peers[0].reason


def test_only_a_frame_s_latest_body_of_each_key_arrives(client, server, link, peers):
    got = heard(peers[0], 7)
    for key, body in [(1, b"old"), (2, b"other"), (1, b"new")]:
        link.send_latest(7, body, key=key)
    server.run_until(lambda: len(got) >= 2, client)
    assert got == [b"new", b"other"]


def test_a_session_resumes_on_a_new_connection(client, server, session):
    got, ups = heard(session, 7), heard(session, LinkUp)
    session.send(7, b"before")
    client.step()
    session._channel._connection.fail("a tunnel")
    session.send(7, b"after")
    server.run_until(lambda: len(got) >= 2 and not session.queued, client)
    assert (got, [up.resumed for up in ups]) == ([b"before", b"after"], [True])


def test_a_simulated_delay_holds_packets_back(client, server, link, peers):
    client.variables.override("network.simulate.delay_ms", 60_000)
    there, back = heard(peers[0], 7), heard(link, 7)
    link.send(7), peers[0].send(7)
    for_a_while(client, server, seconds=0.03)
    assert there == back == []


def test_nothing_is_polled_once_everything_is_closed(client, server, port, link):
    link.send(7, b"last")
    link.close()
    port.close()
    server.run_until(lambda: client.net._polling is server.net._polling is None, client)
    assert client.net.links == server.net.links == []
