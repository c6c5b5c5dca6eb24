"""Coir against asyncio and aioquic, and the checks on certificates."""

import asyncio
import socket
import ssl
import struct
import threading
from datetime import UTC, datetime, timedelta
from functools import partial
from types import SimpleNamespace

import aioquic.asyncio
import pytest
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.events import StreamDataReceived
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from coir import Identity, LinkUp, Server
from coir.backends.sockets import trust
from tests.net.rig import for_a_while, frame, heard, port_of, until

BODIES = [b"hello", b"", bytes(range(256)) * 400]


async def reverse_each_body(reader, writer):
    try:
        for _ in BODIES:
            length, id = struct.unpack(">IH", await reader.readexactly(6))
            writer.write(frame(id + 1, (await reader.readexactly(length - 2))[::-1]))
        await writer.drain()
    finally:
        writer.close()


class Echo(aioquic.asyncio.QuicConnectionProtocol):
    def quic_event_received(self, event):
        if isinstance(event, StreamDataReceived):
            self._quic.send_stream_data(3, event.data)


@pytest.mark.parametrize("secure", [False, True])
def test_a_link_talks_to_an_asyncio_server(client, loop, identity, secure):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*identity)
    server = loop.serve(
        asyncio.start_server(reverse_each_body, "127.0.0.1", 0, ssl=context if secure else None)
    )
    url = f"{'tls' if secure else 'tcp'}://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    link = client.net.connect(url, pin="", ca_file=identity.certificate)
    got = heard(link, 8)
    for body in BODIES:
        link.send(7, body)
    until(lambda: not link.alive, client)
    assert (got, link.reason) == ([body[::-1] for body in BODIES], "the peer closed the connection")


def test_a_link_talks_to_an_aioquic_server(client, loop, identity):
    configuration = QuicConfiguration(is_client=False, alpn_protocols=["coir"])
    configuration.load_cert_chain(*identity)
    server = loop.serve(
        aioquic.asyncio.serve("127.0.0.1", 0, configuration=configuration, create_protocol=Echo)
    )
    link = client.net.connect(f"quic://127.0.0.1:{server._transport.get_extra_info('sockname')[1]}")
    got = heard(link, 7)
    for body in BODIES:
        link.send(7, body)
    until(lambda: len(got) == 3, client)
    assert got == BODIES


def test_the_server_answers_asyncio_and_aioquic_clients(server, url, scheme, loop, identity):
    sent = b"".join(frame(7, body) for body in BODIES)

    async def over_tcp():
        context = ssl.create_default_context(cafile=identity.certificate) if scheme == "tls" else None
        reader, writer = await asyncio.open_connection("127.0.0.1", port_of(url), ssl=context)
        writer.write(sent)
        echoed = await reader.readexactly(len(sent))
        writer.transport.abort()
        return echoed

    async def over_quic():
        configuration = QuicConfiguration(alpn_protocols=["coir"], server_name="localhost")
        configuration.load_verify_locations(str(identity.certificate))
        echoed, whole = bytearray(), asyncio.Event()

        class Collect(aioquic.asyncio.QuicConnectionProtocol):
            def quic_event_received(self, event):
                echoed.extend(event.data if isinstance(event, StreamDataReceived) else b"")
                if len(echoed) >= len(sent):
                    whole.set()

        quic = aioquic.quic.connection.QuicConnection(configuration=configuration)
        transport, protocol = await loop.loop.create_datagram_endpoint(
            lambda: Collect(quic), ("127.0.0.1", 0)
        )
        protocol.connect(("127.0.0.1", port_of(url)))
        quic.send_stream_data(2, sent)
        await whole.wait()
        transport.close()
        return echoed

    answer = loop.submit(over_quic() if scheme == "quic" else over_tcp())
    server.run_until(answer.done)
    assert answer.result() == sent


@pytest.mark.parametrize("scheme", ["tls", "quic"])
@pytest.mark.parametrize("wrong", ["pin", "authority", "unknown", "name"])
def test_a_wrong_certificate_is_refused_for_good(client, server, scheme, identity, stranger, wrong):
    got = []
    server.on(7, lambda peer, body: got.append(body))
    url = server.listen(f"{scheme}://127.0.0.{2 if wrong == 'name' else 1}:0", session=True)
    trust = {
        "pin": {"pin": stranger.pin},
        "authority": {"ca_file": stranger.certificate},
        "unknown": {},
        "name": {"ca_file": identity.certificate},
    }
    link = client.net.connect(url, session=True, **{"pin": ""} | trust[wrong])
    ups = heard(link, LinkUp)
    link.send(7, b"private")
    server.run_until(lambda: not link.alive, client)
    for_a_while(server, seconds=0.01)
    assert "certificate was refused" in link.reason
    assert (ups, got) == ([], [])


@pytest.mark.parametrize("scheme", ["tls", "quic"])
def test_a_certificate_is_trusted_by_its_file_or_by_any_of_several_pins(
    client, server, url, identity, stranger
):
    as_openssl_prints_it = "sha256 Fingerprint=" + bytes.fromhex(identity.pin).hex(":").upper()
    links = [
        client.net.connect(url, pin="", ca_file=identity.certificate),
        client.net.connect(url, pin=f"{stranger.pin}, {as_openssl_prints_it}"),
    ]
    server.run_until(lambda: all(link.state != "connecting" for link in links), client)
    assert [link.reason for link in links] == ["", ""]


def test_frames_go_on_while_a_name_is_looked_up(client, server, url, monkeypatch):
    asked, answered = [], threading.Event()

    def look_up(host, port, **options):
        asked.append(host)
        answered.wait(20)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", port))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    link = client.net.connect(url.replace("127.0.0.1", "game.invalid"), allow_plain=True)
    impatient = client.net.connect("tls://slow.invalid:" + str(port_of(url)), connect_timeout=0.01)
    server.run_until(lambda: len(asked) == 2 and not impatient.alive, client)
    assert (link.state, impatient.reason) == ("connecting", "looking up the name timed out")
    answered.set()
    server.run_until(lambda: link.state == "up", client)


@pytest.mark.parametrize("scheme", ["tls", "quic"])
@pytest.mark.parametrize("root_is", ["named", "not yet cached by Windows"])
def test_a_chain_is_followed_up_to_a_trusted_authority(client, keep, scheme, root_is, tmp_path, monkeypatch):
    def issue(name, issuer=None):
        key, now, is_authority = (
            ec.generate_private_key(ec.SECP256R1()),
            datetime.now(UTC),
            name != "localhost",
        )
        subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
        signer, signer_name = issuer[:2] if issuer else (key, subject)
        usage = x509.KeyUsage(True, False, False, False, False, is_authority, is_authority, False, False)
        builder = x509.CertificateBuilder(signer_name, subject, key.public_key(), x509.random_serial_number())
        for extension, critical in [
            (x509.BasicConstraints(is_authority, None), True),
            (usage, True),
            (x509.SubjectAlternativeName([x509.DNSName(name)]), False),
            (x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False),
            (x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False),
        ]:
            builder = builder.add_extension(extension, critical)
        builder = builder.not_valid_before(now - timedelta(1)).not_valid_after(now + timedelta(1))
        return key, subject, builder.sign(signer, SHA256()).public_bytes(Encoding.PEM)

    root = issue("root")
    middle = issue("middle", root)
    key, _, own = issue("localhost", middle)
    (tmp_path / "root.pem").write_bytes(root[2])
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (both := tmp_path / "both.pem").write_bytes(own + middle[2] + secret)
    url = (server := keep(Server(identity=Identity(both, both)))).listen(f"{scheme}://localhost:0")
    trusting = {"pin": "", "ca_file": tmp_path / "root.pem"}
    if root_is != "named":
        monkeypatch.setattr(trust, "sys", SimpleNamespace(platform="win32"))
        monkeypatch.setattr("certifi.where", partial(str, trusting.pop("ca_file")))
    links = [
        client.net.connect(url.replace("localhost", host), **trusting) for host in ("localhost", "127.0.0.1")
    ]
    server.run_until(lambda: all(link.state != "connecting" for link in links), client)
    assert [link.state for link in links] == ["up", "closed"]
