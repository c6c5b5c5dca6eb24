import socket
import subprocess
import sys
import tracemalloc
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given, settings, strategies as st

from coir import (
    STOP,
    BadValueError,
    DPacket,
    EPacket,
    LinkClosed,
    LinkDrained,
    MessagesLost,
    NetError,
    Owner,
    PacketError,
    QueueFullError,
    UsageError,
)
from coir.net.arrivals import ARRIVALS
from tests.net.rig import for_a_while, frame, heard, until


def test_the_default_frame_is_all_that_a_raw_link_sends(client, plain):
    link = plain.link(client)
    link.send(7, b"hello")
    until(lambda: plain.data, client, plain)
    for_a_while(client, plain)
    assert plain.data == b"\0\0\0\7\0\7hello"


def test_sends_before_the_link_is_up_are_queued(client, server, url):
    link = client.net.connect(url)
    got = heard(link, 7)
    bodies = [b"hello", b"", bytes(range(256)) * 4096, bytearray(b"last")]
    for body in bodies:
        link.send(7, body)
    server.run_until(lambda: len(got) == 4, client)
    assert got == bodies
    assert {type(body) for body in got} == {bytes}
    assert client.stats()["net"]["buffers"] == 0


@pytest.mark.parametrize("host", ["localhost", "[::1]"])
def test_ipv6_is_reached_by_number_and_as_a_second_address(client, server, scheme, host):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("There is no IPv6 loopback")
    url = server.listen(f"{scheme}://[::1]:0")
    link = client.net.connect(url.replace("[::1]", host))
    server.run_until(lambda: link.state == "up" and server.peers, client)
    assert server.peers[0].address.host == "::1"


def test_packets_survive_any_split_or_merge(client, plain):
    link, got = plain.link(client), []
    for id in range(10, 13):
        link.on(id, lambda body, id=id: got.append((id, body)))

    @settings(max_examples=100)
    @given(st.lists(st.tuples(st.sampled_from([0, 1, 3, 259]), st.integers(1, 300)), max_size=6), st.data())
    def check(runs, data):
        got.clear()
        random = data.draw(st.randoms(use_true_random=True))
        packets = [
            (random.randint(10, 12), random.randbytes(size)) for size, count in runs for _ in range(count)
        ]
        stream = b"".join(frame(*packet) for packet in packets)
        cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=12)))
        for start, end in zip([0, *cuts], [*cuts, len(stream)], strict=True):
            while start < end:
                with suppress(BlockingIOError):
                    start += plain.socket.send(stream[start:end])
                client.step()
                assert link.alive
        until(lambda: len(got) >= len(packets), client)
        assert got == packets

    check()


def test_a_partial_send_keeps_the_remainder(client, plain):
    link = plain.link(client, max_queue_mb=32)
    bodies = [bytes([number]) * 999_983 for number in range(20)]
    for body in bodies:
        link.send(1, body)
    for_a_while(client, seconds=0.03)
    assert link.queued > 0
    expected = b"".join(frame(1, body) for body in bodies)
    until(lambda: len(plain.data) >= len(expected) and not link.queued, client, plain)
    assert plain.data == expected


@pytest.mark.parametrize(
    ("options", "wire"),
    [
        ({"header": "length:2 id:1", "byte_order": "little"}, b"\3\0\0hi"),
        ({"header": "id:2 length:4", "length_counts": "body"}, b"\0\0\0\0\0\2hi"),
        ({"header": "Magic:2 = 0xCAFE, length:2, flags:1", "length_counts": "all"}, b"\xca\xfe\0\7\0hi"),
    ],
)
def test_the_frame_can_be_that_of_an_existing_server(client, plain, options, wire):
    link = plain.link(client, **options)
    got = heard(link, 0)
    link.send(0, b"hi")
    plain.socket.sendall(wire * 2)
    until(lambda: len(got) == 2 and plain.data, client, plain)
    assert (plain.data, got) == (wire, [b"hi", b"hi"])


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b"\xff\xff\xff\xff\0\0", "length as 4294967295"),
        (b"\0\0\0\1\0\0", "length as 1"),
        (frame(3, b"\xc1"), "it is not a Chat"),
        (frame(8, b"\0"), "packet 8 is malformed"),
    ],
)
def test_a_bad_frame_closes_its_link_after_the_good_ones(client, plain, bad, reason):
    link = plain.link(client)
    got, closed = heard(link, 7), heard(link, LinkClosed)
    link.on(8, lambda body: DPacket(body).u32())
    plain.socket.sendall(frame(7, b"good") + bad + frame(7, b"after"))
    until(lambda: closed, client)
    assert got == [b"good"]
    assert reason in closed[0].reason
    assert client.faults.count == 0


def test_a_peer_that_never_reads_fills_the_queue_and_no_more(client, plain):
    link, sent = plain.link(client), 0
    drained = heard(link, LinkDrained)
    with suppress(QueueFullError):
        for _ in range(1000):
            link.send(1, bytes(100_000))
            sent += 100_006
            client.step()
    assert link.congested
    assert 8 * 2**20 - 100_006 < link.queued <= 8 * 2**20
    until(lambda: len(plain.data) == sent, client, plain)
    assert (len(drained), link.congested) == (1, False)


def test_a_flood_is_taken_in_bounded_pieces(client, plain):
    client.variables["network.max_read_kb"] = 16
    link, count = plain.link(client), [0]
    link.on(7, lambda body: count.append(count.pop() + 1))
    flood, at, most = memoryview(frame(7, bytes(10)) * 500_000), 0, 0
    tracemalloc.start()
    try:
        for _ in range(30):
            with suppress(BlockingIOError):
                at += plain.socket.send(flood[at:])
            before = count[0]
            client.step()
            most = max(most, count[0] - before)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert at > 2 * 16 * count[0]
    assert 0 < most <= 1024 + 1
    assert peak < 2**20


def test_what_never_left_is_reported(client):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        link = client.net.connect(f"tcp://127.0.0.1:{bound.getsockname()[1]}")
        lost = heard(link, MessagesLost)
        link.send(7, b"hello")
        until(lambda: not link.alive, client)
    assert "refused" in link.reason
    assert [event.packets for event in lost] == [[(7, b"hello")]]
    with pytest.raises(NetError, match="is closed"):
        link.send(7, b"more")


def test_closing_sends_what_is_queued_first(client, server, scheme):
    got = []
    server.on(7, lambda peer, body: got.append(body))
    server.on(LinkClosed, lambda peer, event: got.append("closed"))
    link = client.net.connect(server.listen(f"{scheme}://127.0.0.1:0"))
    link.send(7, bytes(900_000))
    link.close()
    link.close()
    server.run_until(lambda: "closed" in got, client)
    assert got == [bytes(900_000), "closed"]


@pytest.mark.parametrize("end", ["listener", "owner", "link", "engine"])
def test_what_ends_inside_its_own_callback_hears_no_more(client, plain, end):
    link, got, owner = plain.link(client), [], Owner()

    def once(body):
        got.append(body)
        {"listener": listener.cancel, "owner": owner.cancel_owned}.get(end, link.close)()
        if end == "engine":
            client.close()

    listener = link.on(7, once, owner=owner)
    plain.socket.sendall(frame(7, b"a") + frame(7, b"b"))
    until(lambda: got, client)
    assert got == [b"a"]


def test_a_failing_listener_costs_no_other_packet(client, plain):
    link, got = plain.link(client), []
    link.on(7, lambda body: got.append(1 / len(body)))
    plain.socket.sendall(frame(7, b"") + frame(7, b"a"))
    with pytest.raises(ZeroDivisionError):
        for_a_while(client, seconds=10)
    assert got == [1]


def test_stats_count_the_bytes_on_the_socket(client, plain):
    link = plain.link(client)
    link.send(7, b"hello")
    link.send(9, EPacket().u32(1))
    plain.socket.sendall(frame(5, b"abc") * 2)
    until(lambda: plain.data and link.stats()["received"]["packets"] == 2, client, plain)
    [figures] = client.stats()["net"]["links"]
    assert figures["sent"]["bytes"] == len(plain.data) == 21
    assert figures["sent"]["types"]["7"]["bytes"] == 11
    assert figures["received"]["types"]["5"]["bytes"] == 18
    assert figures["received"]["ms"] > 0
    link.close()
    plain.socket.close()
    for_a_while(client, seconds=0.02)
    assert client.stats()["net"]["sent"]["bytes"] == 21


def test_the_inbox_alone_can_drive_a_link(client, plain, open_engine):
    recorded = []
    for kind in ARRIVALS:
        client.events.on(kind, recorded.append)
    link = plain.link(client)
    plain.socket.sendall(frame(7, b"a") + frame(7, b"b"))
    plain.socket.close()
    until(lambda: not link.alive, client)

    again = open_engine(render=False)
    again.net.poll = again.net.flush = lambda: None
    twin = again.net.connect(plain.url)
    got = heard(twin, 7)
    for arrival in recorded:
        again.inbox.put(arrival)
    again.step()
    assert (got, twin.state, twin.reason) == ([b"a", b"b"], "closed", link.reason)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda link: link.send(65536, b""), BadValueError),
        (lambda link: link.send(-1, b""), BadValueError),
        (lambda link: link.send(7, "text"), BadValueError),
        (lambda link: link.send(7, 5), BadValueError),
        (lambda link: link.send(7, bytes(2**20 + 1)), BadValueError),
        (lambda link: link.send("text"), KeyError),
        (lambda link: link.send_latest(7, bytes(2000)), BadValueError),
        (lambda link: link.on("7", print), BadValueError),
        (lambda link: link.request(7), UsageError),
    ],
)
def test_a_wrong_call_is_refused_and_queues_nothing(client, plain, call, error):
    link = client.net.connect(plain.url)
    with pytest.raises(error):
        call(link)
    assert link.queued == 0


def test_an_engine_imports_only_what_it_uses(plain):
    code = f"""
import sys, coir
def loaded(): return [name for name in ("coir.net", "ssl", "qh3", "msgspec") if name in sys.modules]
with coir.EngineSystem(render=False) as engine:
    engine.step()
    print(loaded())
    engine.net.connect("{plain.url}").send(7, b"hello")
    engine.step()
    print(loaded())
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert done.stdout.splitlines() == ["[]", "['coir.net']"], done.stderr


@given(st.integers(-(2**31), 2**31 - 1), st.text(), st.binary(), st.sampled_from(["big", "little"]))
def test_fields_come_back_as_written_and_never_past_the_end(number, text, blob, order):
    body = bytes(EPacket(order).i32(number).string(text).blob(blob, 4).f32(1.5).boolean(True))
    assert body[:4] == number.to_bytes(4, order, signed=True)

    def read(body):
        fields = DPacket(body, order)
        return fields.i32(), fields.string(), fields.blob(4), fields.f32(), fields.boolean(), fields.remaining

    assert read(body) == (number, text, blob, 1.5, True, 0)
    with pytest.raises(PacketError):
        read(body[: number % len(body)])


def test_a_value_that_does_not_fit_its_field_is_refused():
    with pytest.raises(PacketError, match="byte 1 does not fit"):
        EPacket().u8(1).u8(256)
    with pytest.raises(PacketError, match="does not fit"):
        EPacket().string("x" * 256, 1)


def test_a_flood_of_tiny_packets_is_spread_over_frames_and_none_is_lost(client, server, scheme):
    link = client.net.connect(server.listen(f"{scheme}://127.0.0.1:0"))
    server.run_until(lambda: server.peers, client)
    frames = Counter()
    link.on(7, lambda body: frames.update([client.clock.frame]))
    for _ in range(100_000):
        server.peers[0].send(7)
    server.run_until(lambda: frames.total() == 100_000, client, timeout=30)
    assert max(frames.values()) < 30_000


def test_listeners_can_come_and_go_between_two_packets(client, plain):
    link, got = plain.link(client), []

    def first(body):
        got.append(("first", body))
        if body == b"a":
            link.on(7, lambda body: got.append(("once", body)) or STOP, once=True, priority=1)

    link.on(7, first)
    plain.socket.sendall(frame(7, b"a") + frame(7, b"b") + frame(7, b"c"))
    until(lambda: len(got) == 3, client)
    assert got == [("first", b"a"), ("once", b"b"), ("first", b"c")]


def test_a_codec_can_reuse_its_buffer_and_must_give_bytes(client, plain):
    class Note(str):
        pass

    class Codec:
        buffer = bytearray()

        def encode(self, note):
            self.buffer[:] = note.encode()
            return self.buffer if note else "no bytes"

    client.net.register({9: Note}, codec=Codec())
    link = plain.link(client)
    link.send(Note("one"))
    with pytest.raises(BadValueError, match="cannot be encoded"):
        link.send(Note(""))
    link.send(Note("three"))
    expected = frame(9, b"one") + frame(9, b"three")
    until(lambda: len(plain.data) >= len(expected), client, plain)
    assert plain.data == expected
