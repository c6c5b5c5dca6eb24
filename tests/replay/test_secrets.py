import json
import zlib
from unittest.mock import Mock, patch

import msgspec
import pytest

from coir import DPacket, EngineSystem, EPacket, Server
from coir.accessibility.system import ScreenReaderAsked
from coir.platform.messages import RawKey, RawText
from coir.replay.recording_file import RecordWriter
from coir.testing import Pilot
from tests.monkey import Monkey
from tests.net.rig import PlainPeer, frame, until

SECRET = "qwerty"
FORM = """
<Window modal="true">
  <Panel anchor="fill-bottom">
    <TextField id="name" autofocus="true"/>
    <TextField id="word" password="true" on-submit="sent"/>
    <TextField id="city"/>
  </Panel>
</Window>
"""


@pytest.fixture
def rig(rig, game_folder):
    config = """
        <variables><group name="account">
          <string name="password"></string><int name="passcode">0</int><string name="note"></string>
        </group></variables>
    """
    rig.game = game_folder({"assets/ui/form.xml": FORM, "config/account.xml": config})
    return rig


def open_form(engine):
    window = engine.gui.open("form")
    window.data.sent = 0
    engine.events.on("sent", lambda _: setattr(window.data, "sent", window.data.sent + 1))
    return window


def texts(window):
    return [window[name].text for name in ("name", "word", "city")]


def strike(engine, text, *, modifier=None):
    """As a real keyboard does, each key going down before the last is up."""
    put, keys = engine.inbox.put, [letter.lower() for letter in text]
    for before, key, letter in zip([None, *keys], keys, text, strict=False):
        held = [modifier or "lshift"] if modifier or letter.isupper() else []
        for message in (*(RawKey(each, True) for each in (*held, key)), RawText(letter)):
            put(message)
        for each in filter(None, (*held, before)):
            put(RawKey(each, False))
        engine.step()
    put(RawKey("tab", True))
    put(RawKey(keys[-1], False))
    put(RawKey("tab", False))
    engine.step()


def test_keys_text_and_capitals_of_a_password_are_replaced(rig):
    with rig.record() as engine:
        window = open_form(engine)
        Pilot(engine).wait(0.3)
        for text in "abc", "qWeRty", "bad":
            strike(engine, text)
        assert texts(window) == ["abc", "qWeRty", "bad"]
    assert {fields["key"] for fields in rig.recorded("RawKey")} == {*"abcdx", "tab"}
    assert not rig.holds("qWeRty")
    with rig.replay(open_form) as (_, window):
        assert texts(window) == ["abc", "xxxxxx", "bad"]


def test_editing_and_pasting_in_a_password_field_replay_to_the_same_length(rig):
    with rig.record(overrides={"gui.keyboard": "never"}) as engine:
        window, pilot = open_form(engine), Pilot(engine)
        pilot.type("ke\u0301y", into="form/word")
        with pilot.holding("lshift"):
            pilot.press("left")
        pilot.press("backspace")
        engine.platform.clipboard = "zq\n"
        with pilot.holding("lctrl"):
            pilot.press("v")
        pilot.press("enter")
        assert window["word"].text == "ke\u0301zq"
    assert [frame.answers["clipboard"] for frame in rig.frames if "clipboard" in frame.answers] == [["xx"]]
    with rig.replay(open_form) as (_, window):
        assert (window["word"].text, window.data.sent) == ("xxxx", 1)


def by_touch(engine, keys):
    pilot = Pilot(engine)
    pilot.tap("form/word")
    pilot.wait(0.5)
    for key in keys:
        pilot.hover(f"gui.keyboard/{key}")
        pilot.tap(f"gui.keyboard/{key}")
    pilot.tap("gui.keyboard/backspace", hold=0.5)
    pilot.tap("gui.keyboard/enter")
    pilot.wait(0.5)
    pilot.tap("form/city")
    pilot.tap("gui.keyboard/o")
    pilot.tap("form/word")
    pilot.tap("gui.keyboard/hide")
    pilot.wait(0.5)


def by_pad(engine, ways):
    pilot = Pilot(engine)
    pilot.wait(0.3)
    pilot.press("pad_down")
    pilot.press("pad_a")
    for way in ways:
        if isinstance(way, str):
            pilot.press(f"pad_{way}")
        else:
            pilot.stick(*way)
            pilot.stick(0, 0)
        pilot.press("pad_a")
    pilot.press("pad_b")
    pilot.press("pad_down")
    pilot.wait(0.5)


@pytest.mark.parametrize(
    ("enter", "one", "other", "typed"),
    [
        (by_touch, [*"qwert", "shift", "y"], [*"plmkn", "shift", "b"], ["", "xxx", "o"]),
        (by_pad, ["right", "down", (1, 0)], ["down", "right", (0, -1)], ["", "xxx", ""]),
    ],
    ids=["touch", "pad"],
)
def test_two_passwords_from_the_on_screen_keyboard_give_the_same_file(
    rig, enter, one, other, typed, monkeypatch
):
    monkeypatch.setattr("coir.db.saves.manager.time", lambda: 1e9)
    files, words = [], []
    for keys in one, other:
        with rig.record(repeatable=True) as engine:
            window = open_form(engine)
            enter(engine, keys)
            words.append(window["word"].text)
            sent = window.data.sent
        files.append(zlib.decompress(rig.file.read_bytes()[10:]))
    assert words[0] != words[1]
    assert files[0] == files[1]
    with rig.replay(open_form) as (engine, window):
        assert (texts(window), window.data.sent, "gui.keyboard" in engine.gui) == (typed, sent, False)
        assert len(words[1]) == len(typed[1])


def test_a_screen_readers_clicks_on_the_keyboard_are_not_recorded(rig):
    def main(engine):
        (window := open_form(engine))["word"].edit()
        return window

    options = {"overrides": {"gui.keyboard": "always", "plugins.accessibility": True}}
    with rig.record(**options) as engine:
        window, reader = main(engine), engine.get("accessibility")
        Pilot(engine).wait(0.5)
        reader._bridge = Mock(next_request=lambda: (reader.read().find("q").key, "click", None))
        engine.inbox.put(ScreenReaderAsked())
        engine.step()
        assert window["word"].text == "q"
    assert rig.frames[-1].answers["screen reader"] == ["null"]
    with rig.replay(main, **options) as (_, window):
        assert window["word"].text == "x"


def test_a_password_that_is_shown_while_it_is_typed_stays_secret(rig):
    def main(engine):
        window = open_form(engine)
        window["word"].password = False
        return window

    with rig.record() as engine:
        main(engine)
        Pilot(engine).type(SECRET, into="form/word")
    assert not rig.holds(SECRET)
    with rig.replay(main) as (_, window):
        assert window["word"].text == "xxxxxx"


def test_keys_go_to_the_game_as_they_are_while_a_password_field_is_covered(rig):
    with rig.record() as engine:
        open_form(engine)
        Pilot(engine).tap("form/word")
        engine.gui.alert("Wait")
        Pilot(engine).press("d")
    assert [fields["key"] for fields in rig.recorded("RawKey")] == ["d", "d"]


def test_what_turns_out_to_be_secret_later_is_masked_as_that_frame_ends(rig):
    with rig.record() as engine:
        engine.platform.clipboard = "see hunter22!"
        assert engine.platform.clipboard
        window = open_form(engine)
        Pilot(engine).wait(0.3)
        strike(engine, SECRET)
        assert rig.holds(SECRET)
        engine.variables["account.password"] = window["name"].text
        engine.logger.conceal("pasted", "hunter22")
        engine.step()
        assert not rig.holds(SECRET)
        assert not rig.holds("hunter22")
        engine.run(3)
        frames = engine.clock.frame
    assert len(rig.frames) == frames
    assert {fields["key"] for fields in rig.recorded("RawKey")} == {"x", "tab"}
    assert [path.name for path in rig.file.parent.glob("run*")] == ["run.replay"]


def test_a_key_that_is_still_down_when_its_secret_is_learnt_is_hidden_at_its_release(rig):
    with rig.record(overrides={"account.note": "hunter22"}) as engine:
        engine.inbox.put(RawKey("y", True))
        engine.inbox.put(RawText(SECRET))
        for secret in SECRET, "hunter22":
            engine.logger.conceal(secret, secret)
            engine.step()
        Pilot(engine).key_up("y")
    assert [fields["key"] for fields in rig.recorded("RawKey")] == ["x", "x"]
    assert not rig.holds("hunter22")


@pytest.mark.parametrize("key", ["enter", "tab"])
def test_a_password_is_looked_for_in_earlier_frames_once_it_is_finished(rig, key):
    with rig.record(overrides={"account.note": "player one, player123"}) as engine:
        open_form(engine)
        Pilot(engine).tap("form/word")
        for letter in "player123":
            Pilot(engine).type(letter)
        Pilot(engine).press(key)
        assert rig.holds("player one, xxxxxxxxx")
        assert not rig.holds("player123")


def test_a_recording_that_cannot_be_rid_of_a_secret_is_deleted_and_the_game_goes_on(rig):
    with rig.record(overrides={"account.note": "hunter22"}) as engine:
        engine.logger.conceal("late", "hunter22")
        with patch("coir.replay.writer.copyfileobj", side_effect=OSError("No space left")):
            engine.run(2)
        assert not list(rig.file.parent.glob("run*"))


def before_each_record(look):
    """The file is then as a process that is killed would leave it."""
    write = RecordWriter.write
    return patch.object(RecordWriter, "write", lambda writer, record: (look(), write(writer, record)))


def test_what_is_typed_into_a_password_field_is_at_no_moment_in_the_file(rig):
    held = []
    with rig.record() as engine, before_each_record(lambda: held.append(rig.holds(SECRET[:2]))):
        open_form(engine)
        Pilot(engine).wait(0.3)
        for text in "abc", SECRET, "bad":
            strike(engine, text)
    assert set(held) == {False}


def test_a_kill_while_the_file_is_written_anew_leaves_no_secret(rig):
    held = []
    with rig.record(overrides={"account.note": "hunter22"}) as engine:
        engine.run(3)
        engine.logger.conceal("late", "hunter22")
        with before_each_record(lambda: held.append(rig.holds("hunter22"))):
            engine.step()
    assert held[1:] == [False] * 5


@pytest.mark.parametrize("more", [0, 2])
def test_ctrl_c_while_the_file_is_written_anew_loses_no_frame(rig, more):
    with rig.record(overrides={"account.note": "hunter22"}) as engine:
        engine.run(3)
        engine.logger.conceal("late", "hunter22")
        with (
            before_each_record(Mock(side_effect=[1, 2, KeyboardInterrupt])),
            pytest.raises(KeyboardInterrupt),
        ):
            engine.step()
        engine.run(more)
    assert (len(rig.frames), rig.holds("hunter22")) == (4 + more, False)


def test_a_virus_scanner_that_holds_the_file_does_not_end_the_recording(rig):
    with rig.record(overrides={"account.note": "hunter22"}) as engine:
        engine.logger.conceal("late", "hunter22")
        with patch("pathlib.Path.replace", side_effect=PermissionError):
            engine.run(3)
    assert (len(rig.frames), rig.holds("hunter22")) == (3, False)


def test_a_letter_ends_the_repeats_of_a_key_though_another_letter_is_down(rig):
    with rig.record(overrides={"gui.keyboard": "never"}) as engine:
        window, pilot = open_form(engine), Pilot(engine)
        pilot.type("abcdefgh", into="form/word")
        for key in "a", "backspace", "b":
            pilot.key_down(key)
        pilot.wait(1)
        assert window["word"].text == "abcdefg"
    with rig.replay(open_form) as (_, window):
        assert window["word"].text == "x" * 7


@pytest.mark.parametrize("fields", [("name", "word"), ("word", "name")])
def test_a_key_that_is_held_on_screen_does_not_go_on_in_the_next_field(rig, fields):
    def main(engine):
        window = open_form(engine)
        window["name"].text = window["word"].text = "abc"
        for seconds, name in (0.1, fields[0]), (0.8, fields[1]):
            engine.after(seconds, window[name].edit)
        return window

    with rig.record(overrides={"gui.keyboard": "always"}) as engine:
        window, pilot = main(engine), Pilot(engine)
        pilot.wait(0.7)
        pilot.touch_down("gui.keyboard/backspace", 1)
        pilot.wait(1)
        assert texts(window) == ["abc", "abc", ""]
    with rig.replay(main) as (_, window):
        assert texts(window) == ["abc", "abc", ""]


def test_secrets_in_variables_and_saves_keep_their_length(rig):
    with EngineSystem(rig.game, render=False, user_dir=rig.user_dir) as engine:
        engine.variables["account.password"] = "pässword"
        engine.variables["account.note"] = "it is pässword"
        engine.saves.save("main", {"gold": 3, "login": {"token": "abcdef123"}, "copy": "pässword"})
    with rig.record(overrides={"account.passcode": 9876}) as engine:
        engine.step()
        assert not any(map(rig.holds, ("pässword", "abcdef123")))
    with rig.replay() as (engine, _):
        assert engine.variables.group("account") == {
            "password": "xxxxxxxx",
            "passcode": 1111,
            "note": "it is xxxxxxxx",
        }
        assert engine.saves.load("main") == {"gold": 3, "login": {"token": "x" * 9}, "copy": "x" * 9}


def test_secrets_in_raw_packets_keep_their_length(rig):
    def main(engine):
        def keep(body):
            engine.variables["session.token"] = DPacket(body).string()

        link, seen = engine.net.connect(peer.url), []
        link.on(1, seen.append)
        link.on(2, keep)
        return link, seen

    bodies = [
        msgspec.msgpack.encode({"user": {"api_key": "k3y-k3y-k3y", "passcode": "4711"}, "score": "47110"}),
        json.dumps({"token": 'säy "when"'}).encode(),
        "by hand, by hand".encode("utf-16-le"),
    ]
    peer = PlainPeer()
    with rig.record() as engine:
        link, seen = main(engine)
        until(lambda: link.state == "up", engine)
        peer.socket = peer.listener.accept()[0]
        peer.socket.sendall(frame(2, bytes(EPacket().string("by hand"))))
        peer.socket.sendall(b"".join(frame(1, body) for body in bodies))
        until(lambda: len(seen) == 3, engine)
        peer.close()
        assert not any(map(rig.holds, ("k3y", "when", "by hand")))
    with rig.replay(main) as (engine, (_, seen)):
        assert list(map(len, seen)) == list(map(len, bodies))
        assert msgspec.msgpack.decode(seen[0]) == {
            "user": {"api_key": "x" * 11, "passcode": "xxxx"},
            "score": "47110",
        }
        assert set(json.loads(seen[1])["token"]) == {"x"}
        assert engine.variables["session.token"] == "xxxxxxx"


@pytest.mark.parametrize("is_read", [True, False])
def test_a_typed_replys_secret_is_masked_even_if_nobody_waits_for_it(rig, is_read):
    class Ticket(msgspec.Struct, array_like=True):
        token: str
        session_key: bytes

    def main(engine):
        engine.net.register({1: Ticket})
        link, seen = engine.net.connect(url, session=True), []
        link.request(Ticket("", b""), timeout=10 if is_read else 0).then(seen.append, lambda _: None)
        return link, seen

    with Server() as server, rig.record() as engine:
        server.net.register({1: Ticket})
        server.answer(Ticket, lambda link, _: Ticket("golden ticket", b"binary key"))
        url = server.listen("tcp://127.0.0.1:0", session=True)
        link, _ = main(engine)
        until(lambda: link.stats()["received"]["packets"], server, engine)
        assert not any(map(rig.holds, ("golden", "binary")))
    with rig.replay(main) as (_, (_, seen)):
        assert seen == [Ticket("x" * 13, b"x" * 10)] * is_read


def test_more_secrets_in_one_frame_than_are_remembered(rig):
    with rig.record() as engine:
        engine.inbox.ask("friends", list, lambda: [{"token": f"secret-{n:04}"} for n in range(1000)])
        engine.step()
        assert not rig.holds("secret-")


def test_the_start_of_a_password_is_not_taken_for_one(rig):
    with rig.record() as engine:
        open_form(engine)
        Pilot(engine).tap("form/word")
        for letter in "player123":
            Pilot(engine).type(letter)
        assert engine.inbox.ask("name", str, lambda: "player one")
    assert rig.holds("player one")


class Player(Monkey):
    def interrupt(self):
        """Only with what comes through the inbox."""
        self.pilot.stick(*self.random.choices((-1, 0, 1), k=2))
        self.pilot.focus(self.random.random() < 0.8)


@pytest.mark.parametrize("seed", [1, 11, 39, 61])
def test_fingers_keys_and_pads_in_any_order_on_a_password_replay(rig, seed):
    def main(engine):
        engine.every(0.1, lambda: engine.gui.open("form")["word"].edit(), real_time=True)

    with rig.record(overrides={"gui.keyboard": "always", "systems.debugger": False}) as engine:
        main(engine)
        Pilot(engine).wait(0.5)
        Player(engine, seed).play(60)
        word = engine.gui.open("form")["word"]._editor.stops
    assert rig.recorded("KeyboardUsed")
    with rig.replay(main) as (engine, _):
        assert engine.gui.open("form")["word"].text == "x" * (len(word) - 1)
