"""What goes on while the debugger holds the game."""

from contextlib import closing

from coir import RecordingEngine, ReplayEngine, Server
from coir.core.protocols import FilesSaved
from coir.debugger import time_controls
from coir.platform.watching import ConfigEdited
from tests.debugger.hand import Hand
from tests.net.rig import PlainPeer, for_a_while, frame, heard, until


def test_a_session_outlasts_the_pause_and_what_arrived_is_heard_afterwards_in_the_replay_too(tmp_path):
    def listen(engine, url):
        link, got = engine.net.connect(url, session=True, **quick), []
        link.on(7, lambda body: got.append((engine.clock.frame, body)))
        return link, got

    quick, peers = {"heartbeat": 0.05, "timeout": 0.5}, []
    with Server() as server:
        url = server.net.listen("tcp://127.0.0.1:0", peers.append, session=True, **quick).url
        with RecordingEngine(tmp_path / "run", render=False) as engine:
            link, got = listen(engine, url)
            overlay = Hand(engine).open("Net").overlay  # This can take longer than the session's time-out.
            until(lambda: link.state == "up" and peers, engine, server)
            overlay.time_controls.pause()
            held, connection = engine.clock.frame, link._channel._connection
            peers[-1].send(7, b"meanwhile")
            for_a_while(engine, server, seconds=1.2)
            assert (got, engine.clock.frame) == ([], held)
            Hand(engine).press("f1")
            for_a_while(engine, server)
            assert (got, link._channel._connection) == ([(held + 1, b"meanwhile")], connection)
    with ReplayEngine(tmp_path / "run", render=False) as engine:
        _, replayed = listen(engine, url)
        engine.run()
    assert replayed == got


def test_a_flood_is_left_in_the_socket_and_nothing_is_lost(hand, monkeypatch):
    monkeypatch.setattr(time_controls, "MOST_HELD_BYTES", 100)
    engine = hand.engine
    with closing(PlainPeer()) as peer:
        got = heard(peer.link(engine), 7)
        hand.open("Console").tap(hand["pause"])
        peer.socket.sendall(frame(7, b"a" * 200))
        until(lambda: "the links wait" in "".join(record.message for record in engine.logger.ring), engine)
        waiting = len(engine.inbox)
        peer.socket.sendall(frame(7, b"b"))
        for_a_while(engine)
        assert len(engine.inbox) == waiting
        hand.press("f1")
        until(lambda: len(got) == 2, engine)


def test_saved_files_are_reloaded_and_a_broken_one_is_named_for_a_while(play, game_folder):
    def save(name, text):
        path = game_folder({name: text}) / name
        engine.inbox.put(ConfigEdited() if name.startswith("config") else FilesSaved((path,)))
        hand.refresh(), hand.refresh()

    hand = play({"config/game.xml": "<variables/>"}, strict=False)
    engine, taps = hand.engine, []
    engine.gui.open("login")
    engine.events.on("shop.buy", taps.append)
    hand.open("Console").tap(hand["pause"])
    held = engine.clock.frame
    hand.tap("login/buy")
    waiting = len(engine.inbox)
    save("assets/ui/login.xml", '<Window><Label id="gold" />\n<Buton/></Window>')
    assert (hand.shows("login.xml:2"), engine.gui["login"]["gold"].text) == (True, "30 gold")
    save("config/game.xml", '<variables><group name="game"><int name="lives">3</int></group></variables>')
    save("assets/ui/login.xml", '<Window><Label id="gold" text="{game.lives} lives"/></Window>')
    gold = engine.gui["login"]["gold"]
    assert (gold.text, gold.shown, gold.width > 20) == ("3 lives", True, True)
    engine.step(9), hand.refresh()
    assert (hand.shows("login.xml:2"), engine.clock.frame, len(engine.inbox)) == (False, held, waiting)


def test_the_pause_does_not_count_in_the_frame_rate(hand, monkeypatch):
    engine, now = hand.engine, [0.0]
    monkeypatch.setattr("coir.core.meter.perf_counter", lambda: now[0])
    hand.open("Console")
    for paused in True, False:
        engine.variables.override("debugger.paused", paused)
        for _ in range(10):
            now[0] += 0.125
            engine.step()
    assert engine.stats()["engine"]["fps"] == 8
