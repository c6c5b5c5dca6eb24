"""A side that quits with unread data still delivers its last message."""

import socket
import ssl
import subprocess
import sys
import threading

import pytest

from coir.backends.sockets import linger
from tests.desktop import wait_for
from tests.net.rig import frame, port_of, until

CLIENT = """
import sys, coir.backends.sockets.linger
coir.backends.sockets.linger.LAST_WAIT = 0.05
engine = coir.EngineSystem(render=False)
link = engine.net.connect(sys.argv[1], pin=sys.argv[2])
while link.state != "up":
    engine.step()
print(flush=True), input()
link.send(7, b"last")
{ending}
"""


def rest_of(sock):
    """All up to the end, as on Windows, where a reset also drops what has arrived and is not yet read."""
    assert not sock.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
    sock.settimeout(20)
    data = b""
    while part := sock.recv(1 << 16):
        data += part
    return data


@pytest.mark.parametrize("scheme", ["tcp", "tls"])
@pytest.mark.parametrize("ending", ["engine.close()", ""])
def test_a_process_that_exits_with_unread_data_resets_nothing(plain, identity, scheme, ending):
    command = [sys.executable, "-c", CLIENT.format(ending=ending), plain.url.replace("tcp", scheme)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*command, identity.pin], **pipes) as client:
        plain.listener.settimeout(60)
        plain.socket = plain.listener.accept()[0]
        if scheme == "tls":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*identity)
            plain.socket = context.wrap_socket(plain.socket, server_side=True)
        client.stdout.readline()
        plain.socket.sendall(frame(1, b"never read"))
        client.stdin.write(b"\n")
        client.stdin.close()
    assert (client.returncode, rest_of(plain.socket)) == (0, frame(7, b"last"))


@pytest.mark.parametrize("closed", ["port", "engine"])
def test_what_the_kernel_still_holds_reaches_a_slow_peer(engine, keep, closed):
    links = []
    port = engine.net.listen("tcp://127.0.0.1:0", links.append)
    peer = keep(socket.socket())
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    peer.connect(("127.0.0.1", port_of(port.url)))
    until(lambda: links, engine)
    peer.sendall(frame(1, b"never read"))
    links[0].send(7, body := bytes(8000))
    engine.net.flush()
    {"port": port, "engine": engine}[closed].close()
    assert rest_of(peer) == frame(7, body)


def test_closing_returns_while_the_peer_keeps_its_end_open(engine, plain, monkeypatch):
    monkeypatch.setattr(linger, "LAST_WAIT", 600)
    plain.link(engine, timeout=600).send(7, b"last")
    before = set(threading.enumerate())
    engine.close()
    [waiting] = set(threading.enumerate()) - before
    plain.socket.close()
    wait_for(lambda: not waiting.is_alive())


def test_a_peer_that_never_closes_is_given_up(engine, plain):
    link = plain.link(engine, timeout=0.05)
    link.send(7, b"last")
    link.close()

    def is_reset():
        try:
            plain.socket.send(frame(1, b""))
        except ConnectionError:
            return True

    until(is_reset, engine)
