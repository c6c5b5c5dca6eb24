import select
import socket
import time
from itertools import pairwise

import pytest

from coir import (
    BadValueError,
    LinkClosed,
    LinkDown,
    LinkUp,
    MessagesLost,
    Owner,
    Packet,
    Pending,
    RefusedError,
)
from tests.net.rig import BadRelay, Chat, Login, Welcome, for_a_while, frame, heard, port_of, until


def numbers(count):
    return [number.to_bytes(4) * 8 for number in range(count)]


def test_messages_arrive_on_the_link_and_as_events(client, server, session):
    server.on(Chat, lambda peer, chat: server.broadcast(Chat(chat.text.upper())))
    got = heard(session, Chat)
    client.events.on(Chat, got.append)
    session.send(Chat("hi"))
    server.run_until(lambda: got and session.rtt, client)
    assert got == [Chat("HI")] * 2
    assert session.stats()["sent"]["types"]["Chat"]["packets"] == 1


def test_a_request_gets_its_own_reply_or_a_reason(client, server, session):
    def log_in(peer, login):
        if login.password != "right":
            raise RefusedError("Wrong password")
        return server.work(str.upper, login.account).then(Welcome)

    server.answer(Login, log_in)
    server.answer(8, lambda peer, body: Packet(9, body * 2) if body else None)
    server.answer(9, lambda peer, body: Pending(server.faults))
    asked = [
        session.request(Login(name, word)) for name, word in [("a", "right"), ("b", "no"), ("c", "right")]
    ]
    asked += [session.request(8, b"x"), session.request(8), session.request(Chat(""))]
    asked.append(session.request(9, timeout=0.02))
    server.run_until(lambda: all(each.done for each in asked), client)
    assert [(each.result, each.error) for each in asked] == [
        (Welcome("A"), None),
        (None, "Wrong password"),
        (Welcome("C"), None),
        (b"xx", None),
        (None, None),
        (None, "nothing answers Chat"),
        (None, "timeout"),
    ]


def test_a_request_ends_with_its_owner_and_fails_with_its_link(client, server, session):
    got, owner = [], Owner()
    server.answer(8, lambda peer, body: None)
    session.request(8, owner=owner).then(got.append, got.append)
    owner.cancel_owned()
    later = session.request(8)
    server.run_until(lambda: later.done, client)
    session.request(8).then(got.append, got.append)
    session.close("bye")
    assert got == ["bye"]


def test_no_secret_reaches_a_log_or_the_asker(client, open_server):
    server = open_server(strict=False)
    for engine in (client, server):
        engine.variables["log.level"] = "trace"
    server.answer(Login, lambda peer, login: server.work({}.__getitem__, login.password))
    link = client.net.connect(server.listen("tls://127.0.0.1:0", session=True), session=True)
    login = Login("ann", "correct " + "horse")
    asked = link.request(login)
    client.logger.info("logging in", login=login)
    server.run_until(lambda: asked.done, client)
    link.send(1, b"\x81\xa8password\x91\xadcorrect horse")
    server.run_until(lambda: not link.alive, client)
    logs = repr([*client.logger.ring, *server.logger.ring])
    assert (asked.error, link.reason) == (
        "the handler failed",
        "packet 1 is malformed: it is not a Login - at `$.password`",
    )
    assert "KeyError" in logs
    assert "horse" not in logs


def test_a_peer_s_passwords_do_not_push_our_own_out_of_the_mask(client, server, session):
    got = heard(session, Login)
    session.send(Login("ann", "correct horse"))
    for number in range(100):
        server.broadcast(Login("bob", f"guess {number}"))
    server.run_until(lambda: len(got) == 100, client)
    assert client.logger.masked("correct horse, guess 99") == "***, ***"


def test_a_handler_that_could_never_run_is_refused(client, server, session):
    async def never_awaited(*arguments): ...

    for register in session.on, session.answer, server.on, server.answer:
        for handler, words in (never_awaited, "is async"), (None, "not callable"):
            with pytest.raises(BadValueError, match=words):
                register(8, handler)
    with pytest.raises(BadValueError, match="is async"):
        client.net.listen("tcp://127.0.0.1:0", never_awaited)


def test_a_port_and_its_links_end_with_its_owner(client, server):
    owner, peers = Owner(), []
    port = server.net.listen("tcp://127.0.0.1:0", peers.append, owner=owner)
    link = client.net.connect(port.url)
    server.run_until(lambda: peers, client)
    owner.cancel_owned()
    server.run_until(lambda: not (link.alive or peers[0].alive), client)
    assert not port.alive


def test_a_session_resumes_with_nothing_lost_or_doubled(client, server, session):
    got, ups, lost = heard(session, 7), heard(session, LinkUp), heard(session, MessagesLost)
    [peer], sent = server.peers, numbers(2000)
    for turn in range(20):
        for body in sent[turn * 100 : turn * 100 + 100]:
            session.send(7, body)
        for engine in [client, server, client][: turn % 4]:
            engine.step(0)
        if connection := (session, peer)[turn % 3 == 0]._channel._connection:
            connection.fail("a tunnel")
        before = len(ups)
        server.run_until(lambda before=before: len(ups) > before, client)
    server.run_until(lambda: len(got) >= 2000 and not session.queued, client)
    assert got == sent
    assert (lost, server.peers, {up.resumed for up in ups}) == ([], [peer], {True})


def test_after_a_restart_the_unconfirmed_are_reported_and_not_sent_again(
    client, server, open_server, url, session
):
    story = []
    for kind in (LinkDown, MessagesLost, LinkUp):
        session.on(kind, story.append)
    session.send(7, b"in flight")
    asked = session.request(8, b"asked")
    client.step(0)
    server.close()
    until(lambda: session.state == "down", client)
    session.send(7, b"meanwhile")

    restarted, got = open_server(), []
    restarted.on(7, lambda peer, body: got.append(body))
    restarted.listen(url, session=True)
    session.on(LinkUp, lambda up: session.send(7, b"log in"))
    restarted.run_until(lambda: got and not session.queued, client)
    assert story[-2:] == [
        MessagesLost(session, [(7, b"in flight"), (8, b"asked"), (7, b"meanwhile")]),
        LinkUp(session, resumed=False),
    ]
    assert (got, asked.error) == ([b"log in"], "the session was lost")


def test_retries_back_off_with_jitter_and_can_run_out(client):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        url = f"tcp://127.0.0.1:{bound.getsockname()[1]}"
        link = client.net.connect(url, session=True, max_retries=5, max_retry_delay=0.04)
        downs = heard(link, LinkDown)
        until(lambda: not link.alive, client)
    shares = [down.retry_in / most for down, most in zip(downs, [0.01, 0.02, 0.04, 0.04, 0.04], strict=True)]
    assert all(0.5 <= share <= 1 for share in shares)
    assert len(set(shares)) == 5


def test_silence_is_noticed_on_both_sides(client, server, scheme):
    url = server.listen(f"{scheme}://127.0.0.1:0", session=True, timeout=0.3, resume_time=0.01)
    link = client.net.connect(url, session=True, timeout=0.3)
    server.run_until(lambda: link.state == "up" and server.peers[-1].state == "up", client)
    until(lambda: link.state == "down", client)
    until(lambda: not server.peers, server)


def test_a_peer_that_is_sent_away_learns_why_and_stays_away(client, server, session):
    got = heard(session, Chat)
    server.peers[0].send(Chat("last words"))
    server.peers[0].close("cheating")
    server.run_until(lambda: not session.alive, client)
    assert (got, session.reason) == ([Chat("last words")], "cheating")


def test_a_client_that_quits_says_so(client, server, session):
    closed, got = heard(server.peers[0], LinkClosed), heard(server.peers[0], Chat)
    session.send(Chat("bye"))
    client.close()
    server.run_until(lambda: closed)
    assert (got, closed[0].reason, session.state) == ([Chat("bye")], "the peer quit", "closed")


@pytest.mark.parametrize("answer", [frame(7, b"raw"), frame(65535, b"?"), frame(65535, b"\1\2" + bytes(24))])
def test_a_server_that_has_no_sessions_is_named(client, plain, answer):
    link = client.net.connect(plain.url, session=True)
    client.step()
    with plain.listener.accept()[0] as sock:
        sock.sendall(answer)
        until(lambda: not link.alive, client)
    assert "does not speak this version" in link.reason


def test_a_peer_that_does_not_keep_up_is_dropped_and_the_others_go_on(
    client, server, open_engine, identity, scheme
):
    url = server.listen(f"{scheme}://127.0.0.1:0", session=True, max_queue_mb=0.5)
    stalled = open_engine(render=False)
    links = [engine.net.connect(url, session=True, pin=identity.pin) for engine in (client, stalled)]
    server.run_until(lambda: all(link.state == "up" for link in links), client, stalled)
    got = heard(links[0], 7)
    for count in range(1, 16):
        server.broadcast(7, bytes(50_000))
        server.run_until(lambda count=count: len(got) == count, client)
    assert len(server.peers) == 1


def test_a_full_port_takes_no_more(client, server):
    url = server.listen("tcp://127.0.0.1:0", max_links=1)
    links = [client.net.connect(url), client.net.connect(url)]
    server.run_until(lambda: not all(link.alive for link in links), client)
    assert len(server.peers) == 1


def test_ten_thousand_messages_cross_a_bad_relay_once_and_in_order(client, server, keep):
    got, sent = [], numbers(10_000)
    server.on(7, lambda peer, body: (got.append(body), peer.send(7, body)))
    relay = keep(BadRelay(server.listen("quic://127.0.0.1:0")))
    link = client.net.connect(relay.url, connect_timeout=30, timeout=30)
    echoed = heard(link, 7)
    for first in range(0, 10_000, 100):
        for body in sent[first : first + 100]:
            link.send(7, body)
        for_a_while(client, relay, server, seconds=0.001)
    until(lambda: len(echoed) >= 10_000, client, relay, server, seconds=60)
    assert got == echoed == sent
    assert len(server.peers) == 1
    assert min(relay.dropped, relay.copied, relay.junk) > 20


def test_a_quic_link_follows_a_client_whose_address_changes(client, server, keep):
    server.on(7, lambda peer, body: peer.send(7, body))
    relay = keep(BadRelay(server.listen("quic://127.0.0.1:0"), loss=0))
    link = client.net.connect(relay.url)
    got = heard(link, 7)
    for count in (1, 2, 3):
        link.send(7, b"here")
        until(lambda count=count: len(got) == count, client, relay, server)
        for_a_while(client, relay, server, seconds=0.05)
        relay.change_address()
    assert len(server.peers) == 1


def test_only_the_newest_of_a_frame_is_sent_for_each_key(client, server, session):
    got = heard(server.peers[0], 8)
    for body, key in [(b"old", 1), (b"other", 2), (b"new", 1)]:
        session.send_latest(8, body, key=key)
    server.run_until(lambda: len(got) == 2, client)
    assert got == [b"new", b"other"]


def test_positions_never_go_back_on_a_simulated_bad_network(client, server):
    link = client.net.connect(server.listen("quic://127.0.0.1:0"))
    server.run_until(lambda: link.state == "up" and server.peers, client)
    got = heard(server.peers[0], 8)
    for name, value in {"delay_ms": 5, "jitter_ms": 5, "loss": 0.2, "reorder": 0.2}.items():
        client.variables[f"network.simulate.{name}"] = value
    for body in numbers(200):
        link.send_latest(8, body)
        for_a_while(client, server, seconds=0.001)
    assert 10 < len(got) < 180
    assert all(first < second for first, second in pairwise(got))


def test_a_simulated_delay_holds_messages_back_and_loses_none(client, server, session):
    for name, value in {"delay_ms": 40, "jitter_ms": 10, "loss": 0.05, "reorder": 0.2}.items():
        client.variables[f"network.simulate.{name}"] = value
    got, start = heard(session, 7), time.monotonic()
    for body in numbers(20):
        session.send(7, body)
        client.step(0)
    server.run_until(lambda: got, client)
    assert time.monotonic() - start >= 0.06
    server.run_until(lambda: len(got) == 20, client)
    assert got == numbers(20)


def test_a_late_greeting_from_an_abandoned_attempt_harms_no_session(client, server):
    url = server.listen("tcp://127.0.0.1:0", session=True)
    link = client.net.connect(url, session=True)
    server.run_until(lambda: server.peers, client)
    [peer], got = server.peers, heard(link, 7)
    peer.send(7, b"first")
    server.run_until(lambda: got and not peer.queued, client)
    with socket.create_connection(("127.0.0.1", port_of(url)), timeout=10) as late:
        late.sendall(frame(65535, b"\1\1" + link._channel.token + bytes(8)))
        until(lambda: select.select([late], [], [], 0)[0], server, client)
        assert late.recv(100) == b""
    assert (peer.state, link.state) == ("up", "up")


def test_a_closing_engine_reports_what_was_not_confirmed(client, server, session):
    client.events.on(MessagesLost, (lost := []).append)
    session.send(7, b"last")
    client.close()
    assert [event.packets for event in lost] == [[(7, b"last")]]
