from pathlib import Path

from coir import Server
from tests.net.rig import until

EXAMPLE = Path(__file__).parents[2] / "examples" / "protobuf"


def start(open_engine, url):
    engine = open_engine(
        EXAMPLE, render=False, repeatable=True, overrides={"network.endpoints.shop.url": url}
    )
    return engine, engine.start_client()


def test_the_example_talks_to_its_server(open_engine):
    with Server(EXAMPLE) as server:
        server.start(port=0)
        engine, label = start(open_engine, server.urls["shop"])
        server.run_until(lambda: label.text != "Asking...", engine)
    assert label.text == "A sword costs 150 gold"


def test_the_bytes_are_those_of_the_header_and_of_protobuf(open_engine, plain):
    engine, label = start(open_engine, plain.url)
    until(lambda: engine.net.find("shop").state == "up", engine)
    plain.socket = plain.listener.accept()[0]
    assert plain.socket.recv(100) == b"\xfe\xca\x65\0\7\0\0\0" + b"\x0a\5sword"
    plain.socket.sendall(b"\xfe\xca\x66\0\7\0\0\0" + b"\x0a\3bow\x10\x2a")
    until(lambda: label.text != "Asking...", engine)
    assert label.text == "A bow costs 42 gold"
