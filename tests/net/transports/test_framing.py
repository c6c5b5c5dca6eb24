from hypothesis import given, settings, strategies as st

from coir.net.transports.framing import Framing

FORMS = [
    ("length:4 id:2", "big", "rest"),
    ("length:1 id:1", "little", "body"),
    ("a:1=7 id:1 length:2", "big", "all"),
]
runs = st.lists(st.tuples(st.integers(0, 9), st.binary(max_size=5), st.integers(1, 8)), max_size=6)


@settings(max_examples=60)
@given(st.sampled_from(FORMS), runs)
def test_a_stream_that_is_cut_anywhere_gives_its_whole_packets(form, runs):
    frame = Framing(*form, max_body=100)
    packets = [(id + n, body) for id, body, count in runs for n in range(count)]
    data, at = b"".join(frame.pack(*packet) for packet in packets), 0
    for whole, (_, body) in enumerate(packets):
        size = frame.header_size + len(body)
        for more in range(size):
            split = frame.split(data[: at + more])
            assert list(zip(split.ids, split.bodies, strict=True)) == packets[:whole]
            assert split[2:] == (at, frame.header_size if more < frame.header_size else size, None)
        at += size
    assert frame.split(data).used == len(data)


def test_only_so_many_headers_are_kept(monkeypatch):
    monkeypatch.setattr("coir.net.transports.framing._MOST_HEADERS_KEPT", 10)
    frame = Framing(*FORMS[0], max_body=100)
    for id in range(5):
        for size in range(5):
            assert frame.header(id, size) + bytes(size) == frame.pack(id, bytes(size))
    assert [len(frame.known_headers(id)) for id in range(5)] == [5, 5, 0, 0, 0]
