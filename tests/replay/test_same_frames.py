"""Each way in which the outside reaches a game, changed between the recording and its replay."""

import gc
import socket
import threading
import time
from dataclasses import dataclass

import pytest
from PIL import Image

from coir import (
    CoirError,
    DivergenceError,
    EngineSystem,
    KeyPressed,
    LinkClosed,
    MessagesLost,
    MoveBy,
    Node,
    Rectangle,
    Server,
    Sprite,
    Tap,
    UsageError,
)
from coir.sound.null_device import NullChannel
from coir.testing import Pilot
from tests.files import write_silence
from tests.net.rig import MESSAGES, Chat, Login, Welcome, until

CONFIG = """
<variables><group name="game">
  <int name="speed">{}</int><int name="level">1</int><int name="lives">3</int><int name="gems">0</int>
</group></variables>
"""


def toy(engine):
    def spawn(*_):
        place = engine.random.random() * 600, engine.random.random() * 400
        Rectangle((20, 20), parent=engine.scene, position=place, fill="red").run(MoveBy((50, 10), 0.3))

    def steer(dt):
        hero.x += (
            (engine.input.axis("left", "right") + engine.input.stick()[1] + engine.input.tilt.x) * dt * 90
        )

    hero = Rectangle((30, 30), parent=engine.scene, position=(300, 200))
    engine.on_update(steer)
    engine.events.on(Tap, spawn)
    engine.every(0.05, spawn, real_time=True)
    return hero


def play_toy(engine):
    pilot = Pilot(engine)
    pilot.tap((10, 10))
    pilot.press("d", hold=0.1)
    pilot.plug_pad()
    pilot.stick(0, 0.8)
    pilot.tilt(0.3, 0)
    pilot.resize(500, 300)
    pilot.background(True)
    engine.step(0.1, real_dt=0.73)
    pilot.background(False)
    pilot.tap((100, 100))
    engine.step(0.0123)


def test_a_fresh_seed_uneven_frames_and_all_input_give_the_same_picture(rig):
    with rig.record(render=True) as engine:
        toy(engine)
        play_toy(engine)
        picture, clock, seed = engine.screenshot(), vars(engine.clock).copy(), engine.seed
    with rig.replay(toy, render=True) as (engine, _):
        assert engine.screenshot().tobytes() == picture.tobytes()
        assert (vars(engine.clock), engine.seed, picture.size) == (clock, seed, (500, 300))
        assert engine.finished
        with pytest.raises(UsageError, match="no more frames"):
            engine.step()


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda hero: setattr(hero, "y", hero.y + 0.01), "position or rotation"),
        (lambda hero: setattr(hero, "opacity", 0.5), "colour or opacity"),
        (lambda hero: setattr(hero, "visible", False), "visibility"),
        (lambda hero: Node(parent=hero), r"there are \d+ nodes"),
    ],
)
def test_the_first_frame_that_differs_is_named_once(rig, change, said):
    with rig.record() as engine:
        toy(engine)
        play_toy(engine)
    with rig.open() as engine:
        hero = toy(engine)
        engine.on_update(lambda _: engine.clock.frame == 7 and change(hero))
        with pytest.raises(DivergenceError, match=f"frame 7 .*{said}"):
            engine.run()
        engine.run()
        assert (engine.finished, engine.divergence.frame) == (True, 7)
    with rig.replay(verify=False) as (engine, _):
        assert engine.divergence is None


def test_two_nodes_that_swap_places_diverge(rig):
    def pair(engine, xs):
        for x in xs:
            Node(parent=engine.scene, position=(x, 0))

    with rig.record() as engine:
        pair(engine, (1, 2))
        engine.step()
    with pytest.raises(DivergenceError), rig.replay(lambda engine: pair(engine, (2, 1))):
        pass


def test_rows_and_the_collector_make_no_difference(rig):
    def main(engine):
        for _ in range(700):
            Node(parent=engine.scene).destroy()
        gc.collect(0)
        toy(engine)

    with rig.record() as engine:
        toy(engine)
        play_toy(engine)
    with rig.replay(main) as (engine, _):
        assert engine.finished


@pytest.mark.parametrize("on_in_replay", [True, False])
def test_the_debugger_makes_no_difference(rig, on_in_replay):
    def debugger(on):
        return {"systems.debugger": on, "debugger.visible": on, "debugger.size": "strip"}

    with rig.record(overrides=debugger(not on_in_replay)) as engine:
        toy(engine)
        Pilot(engine).wait(0.3)
        assert (engine.display.above is None) is on_in_replay
    with rig.replay(toy, overrides=debugger(on_in_replay)) as (engine, _):
        assert (engine.display.above is not None) is on_in_replay


def test_what_the_debugger_sets_is_replayed_without_it_and_its_pause_is_left_out(rig):
    def main(engine):
        engine.variables["run.size"] = 1
        hero = toy(engine)
        engine.variables.watch("run.size", lambda size: setattr(hero, "scale", size))
        return hero

    with rig.record(overrides={"debugger.visible": True, "debugger.size": "strip"}) as engine:
        main(engine)
        engine.step()
        engine.get("debugger").overlay.world.after(0, lambda: engine.variables.override("run.size", 2))
        Pilot(engine).wait(0.1)
        engine.get("debugger").overlay.world.after(0, lambda: engine.variables.override("run.size", 3))
        engine.get("debugger").overlay.world.step(0.1)
        engine.step()
    with rig.replay(main, overrides={"systems.debugger": False}) as (engine, hero):
        assert (engine.clock.frame, hero.scale) == (8, 3)


def test_the_debuggers_pause_and_speed_do_not_disturb_a_replay(rig):
    with rig.record(overrides={"debugger.speed": 2.0}) as engine:
        toy(engine)
        engine.run(20)
        assert (game_time := engine.clock.time) > 0.5
    with rig.open(overrides={"debugger.speed": 0.5}) as engine:
        toy(engine)
        engine.run(10)
        engine.variables.override("debugger.paused", True)
        Pilot(engine).wait(0.1)
        assert engine.clock.frame == 10
        engine.variables.override("debugger.paused", False)
        engine.run()
        assert engine.clock.time == game_time


def test_variables_start_as_they_did_and_saves_are_copies(rig, game_folder, monkeypatch):
    def main(engine):
        seen = [engine.variables.group("game"), engine.saves.load("Slot ../1")]
        engine.saves.save("new", {"gold": 1})
        engine.saves.delete("Slot ../1")
        engine.variables["game.level"] += 1
        return [*seen, engine.saves.slots()]

    rig.game = game_folder({"config/game.xml": CONFIG.format(5)})
    with EngineSystem(rig.game, render=False, user_dir=rig.user_dir) as engine:
        engine.variables["game.level"] = 4
        engine.saves.save("Slot ../1", {"gold": 30})
    monkeypatch.setenv("COIR_GAME__LIVES", "9")
    with rig.record(overrides={"game.gems": "2", "run.mode": 3}) as engine:
        recorded = main(engine)
        engine.step()
    assert recorded[:2] == [{"speed": 5, "level": 4, "lives": 9, "gems": 2}, {"gold": 30}]

    game_folder({"config/game.xml": CONFIG.format(6)})
    monkeypatch.setenv("COIR_GAME__LIVES", "1")
    monkeypatch.setenv("COIR_INPUT__ACTIONS__JUMP", "space")
    monkeypatch.setattr("coir.backends.desktop.storage.default_user_dir", lambda _: rig.user_dir)
    files = {path: path.read_bytes() for path in rig.user_dir.rglob("*") if path.is_file()}
    with rig.replay(main) as (engine, replayed):
        assert (replayed, engine.variables["run.mode"]) == (recorded, 3)
        assert "input.actions.jump" not in engine.variables
    assert files == {path: path.read_bytes() for path in rig.user_dir.rglob("*") if path.is_file()}
    assert not engine.platform.user_dir.exists()
    with rig.replay(main, overrides={"game.speed": "6"}) as (_, replayed):
        assert replayed[0] == recorded[0] | {"speed": 6}


def test_a_recorded_run_watches_no_file(rig, game_folder):
    rig.game = game_folder({"config/game.xml": CONFIG.format(5)})
    before = set(threading.enumerate())
    with rig.record() as engine:
        engine.step()
        assert not [thread for thread in set(threading.enumerate()) - before if "coir" in thread.name]


def test_the_clipboard_the_locale_the_date_and_a_games_own_questions(rig, monkeypatch):
    def main(engine):
        platform, seen = engine.platform, [engine.platform.locale]
        engine.events.on(KeyPressed, lambda _: seen.extend((platform.clipboard, platform.now)))
        seen.append(engine.inbox.ask("uptime", tuple[float, str], lambda: (time.monotonic(), "s")))
        return seen

    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    with rig.record() as engine:
        recorded = main(engine)
        for text in "one", "zwölf":
            engine.platform.clipboard = text
            Pilot(engine).press("v")
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    with rig.replay(main) as (_, replayed):
        assert replayed == recorded
        assert replayed[::2] == ["de_DE", "one", "zwölf"]


def test_text_with_a_lone_surrogate_does_not_end_the_recording(rig):
    with rig.record() as engine:
        Pilot(engine).type("a\ud800")
        engine.step()
    assert [fields["text"] for fields in rig.recorded("RawText")] == ["a", "?"]
    assert len(rig.frames) == 2


def test_a_games_own_messages_are_recorded_once_they_are_registered(rig):
    @dataclass
    class Priced:
        cents: int

    @dataclass
    class Stray:
        pass

    def main(engine):
        engine.inbox.register(Priced)
        engine.events.on(Priced, lambda priced: seen.append((engine.clock.frame, priced)))
        engine.inbox.put(Priced(time.monotonic_ns()))
        return (seen := [])

    with rig.record() as engine:
        recorded = main(engine)
        engine.inbox.put(Stray())
        engine.step()
        assert [record.fields for record in engine.logger.ring][-1] == {"kind": "Stray"}
        with pytest.raises(CoirError, match="dataclass"):
            engine.inbox.register(dict)
    with rig.replay(main) as (_, replayed):
        assert replayed == recorded != []


def test_background_loads_finish_in_the_same_frames_at_any_speed(rig, game_folder, monkeypatch):
    def main(engine):
        group, seen = engine.db.load("art"), []
        engine.on_update(lambda _: seen.append(group.status.loaded))
        group.then(lambda _: Sprite("art/0.png", parent=engine.scene))
        return group, seen

    rig.game = game_folder({"assets/art/notes.md": ""})
    for number in range(6):
        Image.new("RGBA", (64, 64), "red").save(rig.game / f"assets/art/{number}.png")
    monkeypatch.setattr("coir.db.loader.SECONDS_A_FRAME", -1)
    with rig.record() as engine:
        group, recorded = main(engine)
        until(lambda: group.done, engine)
    monkeypatch.setattr("coir.db.loader.SECONDS_A_FRAME", 60)
    with rig.replay(main) as (_, (group, replayed)):
        assert group.done
        assert replayed == recorded
        assert len(set(replayed)) > 5


@pytest.mark.parametrize("ends_at", [3, 40])
def test_a_sound_ends_when_the_recorded_device_said(rig, game_folder, monkeypatch, ends_at):
    def main(engine):
        engine.sound.play_music("beep.wav", loop=False, on_finished=lambda: seen.append("end"))
        engine.on_update(lambda _: seen.append(engine.sound.music is None))
        return (seen := [])

    rig.game = game_folder({"assets/beep.wav": ""})
    write_silence(rig.game / "assets/beep.wav", 0.25)
    with monkeypatch.context() as patch, rig.record() as engine:
        patch.setattr(NullChannel, "finished", property(lambda _: engine.clock.frame >= ends_at))
        recorded = main(engine)
        engine.run(45)
    with rig.replay(main) as (_, replayed):
        assert (replayed, replayed.index("end")) == (recorded, ends_at)


def test_luas_chance_and_clock(rig, game_folder):
    def main(engine):
        return engine.gui.open("dice")

    script = "every(0.03, function() window:find('roll').text = math.random(1000000) .. ' ' .. now() end)"
    layout = '<Window script="dice.lua"><Label id="roll"/></Window>'
    rig.game = game_folder({"assets/ui/dice.xml": layout, "scripts_lua/dice.lua": script})
    with rig.record() as engine:
        window = main(engine)
        engine.step(0.1, real_dt=0.1234)
        text = window["roll"].text
    with rig.replay(main) as (_, window):
        assert window["roll"].text == text
        assert text.endswith(" 0.1234")


@pytest.fixture
def no_sockets(monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("a socket was made")

    return lambda: (
        monkeypatch.setattr(socket, "socket", refuse),
        monkeypatch.setattr(socket, "getaddrinfo", refuse),
    )


def test_a_networked_run_with_pilot_input_replays_with_no_server(rig, no_sockets):
    def main(engine):
        def show(chat):
            Rectangle((9, 9), parent=engine.scene, position=(int(chat.text) % 600, 50), fill="lime")

        engine.net.register(MESSAGES)
        link, seen = engine.net.connect(url, session=True, heartbeat=0.01, retry_delay=0.01), []
        link.on(Chat, show)
        engine.events.on(Tap, lambda _: link.request(Login("ann", "a long password")).then(seen.append))
        engine.on_update(lambda _: seen.append((link.state, link.rtt, link.queued)))
        return link, seen

    def welcome(link, login):
        link.send(Chat(str(time.monotonic_ns())))
        return Welcome(login.account)

    with Server() as server, rig.record(render=True) as engine:
        server.net.register(MESSAGES)
        server.answer(Login, welcome)
        url = server.listen("tcp://127.0.0.1:0", session=True)
        link, recorded = main(engine)
        for taps in 1, 2, 3:
            Pilot(engine).tap((5, 5))
            until(lambda n=taps: recorded.count(Welcome("ann")) == n and link.rtt, server, engine)
        server.close()
        until(lambda: link.state == "down", engine)
        Pilot(engine).tap((5, 5))
        picture = engine.screenshot()
    no_sockets()
    with rig.replay(main, render=True) as (engine, (_, replayed)):
        assert replayed == recorded
        assert engine.screenshot().tobytes() == picture.tobytes()
        assert (0, 255, 0) in [color for _, color in picture.getcolors()]


def test_a_game_that_listens_and_one_whose_link_ends_under_a_send(rig, no_sockets):
    def main(engine):
        def accept(link):
            link.on(7, lambda body: (seen.append(body), link.send(8, b"too late")))
            link.on(MessagesLost, lambda lost: seen.append(lost.packets))
            link.on(LinkClosed, lambda closed: seen.append("closed"))

        seen = [engine.net.listen("tcp://127.0.0.1:0", accept).url]
        return seen

    with rig.record() as engine:
        recorded = main(engine)
        with socket.create_connection(("127.0.0.1", int(recorded[0].rpartition(":")[2]))) as peer:
            until(lambda: engine.net.links, engine)
            peer.sendall(b"\0\0\0\4\0\7hi" + b"\xff\xff\xff\xff\0\7")
            until(lambda: "closed" in recorded, engine)
    no_sockets()
    with rig.replay(main) as (_, replayed):
        assert replayed == recorded == [recorded[0], b"hi", [(8, b"too late")], "closed"]


@pytest.mark.parametrize("strict", [True, False])
def test_a_fault_happens_again_and_ends_the_run_only_if_it_did(rig, strict):
    def main(engine):
        engine.events.on(Tap, lambda _: 1 / 0)

    def outcome(engine, play):
        main(engine)
        try:
            play()
        except ZeroDivisionError:
            return "raised", engine.clock.frame
        return engine.faults.count, engine.clock.frame

    with rig.record(strict=strict) as engine:
        recorded = outcome(engine, lambda: Pilot(engine).tap((5, 5)))
    with rig.open() as engine:
        assert outcome(engine, engine.run) == recorded == ("raised" if strict else 1, 2)


def test_an_engine_that_closes_itself_within_a_frame(rig):
    with rig.record() as engine:
        engine.after(0.05, engine.close)
        engine.run(10)
    with rig.replay(lambda engine: engine.after(0.05, engine.close)) as (engine, _):
        assert (engine.closed, engine.finished, engine.clock.frame) == (True, True, 3)
    with pytest.raises(DivergenceError, match="closed"), rig.replay(lambda e: e.after(0.01, e.close)):
        pass
