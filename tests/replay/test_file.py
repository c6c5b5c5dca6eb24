import sys
import zlib
from io import BytesIO
from random import Random

import msgspec
import pytest
from hypothesis import given, settings, strategies as st

from coir import CoirError, DivergenceError, Node, RecordingError, Tap
from coir.formats.saves.save import Save, pack
from coir.replay.recording_file import MAX_RECORD, FrameRecord, RecordWriter, Start, read_records, records_in
from coir.testing import Pilot


def game(engine):
    node = Node(parent=engine.scene, position=(engine.saves.load("main", default=0), 0))
    engine.events.on(Tap, lambda tap: setattr(node, "y", tap.position[1] + engine.random.randrange(100)))
    return node


def play(engine):
    Pilot(engine).tap((10, 20))
    Pilot(engine).type("hi")
    Pilot(engine).tap((30, 40))


@pytest.fixture
def whole(rig):
    with rig.record(overrides={"systems.debugger": False}) as engine:
        game(engine)
        play(engine)
    return rig.file.read_bytes()


def forge(rig, *frames, **start):
    usual = {"size": (64, 64), "repeatable": True, "strict": True, "variables": {}, "saves": []}
    writer = RecordWriter(rig.file)
    for record in Start(**usual | start), *frames:
        writer.write(msgspec.msgpack.encode(record))
    writer.close()


def test_a_cut_at_any_byte_keeps_every_record_before_it(rig, whole):
    records, counts = list(read_records(rig.file)), []
    for size in range(len(whole)):
        kept = list(records_in(BytesIO(whole[:size]), rig.file))
        assert kept == records[: len(kept)]
        counts.append(len(kept))
    assert counts == sorted(counts)
    assert set(counts) == set(range(7))
    rig.file.write_bytes(whole[: counts.index(4)])
    with rig.replay(game) as (engine, _):
        assert engine.clock.frame == 3
    rig.file.write_bytes(whole[:30])
    with pytest.raises(RecordingError, match="cut short"):
        rig.open()


def test_a_changed_byte_never_gives_a_wrong_record(rig, whole):
    records, chance, refused = list(read_records(rig.file)), Random(1), 0
    for at in range(len(whole)):
        changed = whole[:at] + bytes([whole[at] ^ chance.randrange(1, 256)]) + whole[at + 1 :]
        kept = []
        try:
            kept.extend(records_in(BytesIO(changed), rig.file))
        except RecordingError:
            refused += 1
        assert kept == records[: len(kept)]
    assert refused > len(whole) * 0.8


def test_the_frames_before_damage_are_played(rig):
    forge(rig, FrameRecord(0.1), FrameRecord(0.1), "no frame", FrameRecord(0.1))
    with rig.open() as engine:
        with pytest.raises(RecordingError, match="damaged"):
            engine.run()
        assert engine.clock.frame == 2


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "not a recording"),
        (b"COIRPLAY\0\3" + bytes(40), "has format 3"),
        (
            b"COIRPLAY\0\1" + zlib.compress((MAX_RECORD + 1).to_bytes(4, "big") + bytes(1 << 20)),
            "larger than",
        ),
        (None, "cannot be read"),
    ],
    ids=["other", "newer", "huge", "missing"],
)
def test_a_file_that_cannot_be_played_says_why(rig, content, said):
    if content:
        rig.file.write_bytes(content)
    with pytest.raises(RecordingError, match=f"run.replay: .*{said}"):
        rig.open()


@pytest.mark.parametrize(
    "frame",
    [
        FrameRecord(1e12),
        FrameRecord(float("nan")),
        FrameRecord(0.1, -1),
        FrameRecord(0.1, messages=[("WindowResized", {"pixels": [10**6, 10**6]})]),
        FrameRecord(0.1, messages=[("RawTouch", {"phase": "sideways", "id": 0, "pixel": [0, 0]})]),
        FrameRecord(0.1, answers={"window": [{"pixels": [0, 0]}]}),
        FrameRecord(0.1, answers={"seed": ["seven"]}),
    ],
)
def test_values_past_the_limits_are_refused(rig, frame):
    forge(rig, frame)
    with pytest.raises(RecordingError, match="damaged"), rig.replay():
        pass


def test_a_forged_recording_imports_nothing_and_writes_only_in_its_folder(rig, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    outside = str(tmp_path / "outside")
    names = "app.backend", "sound.device", "app.id", "app.asset_paths", "log.file.separate.x", "no key"
    saves = [pack(Save(1, name, 1, 0, "w", None, msgspec.Raw(b"\1"))) for name in (outside, "../../outside")]
    forge(
        rig,
        FrameRecord(0.1, messages=[("planted:Thing", {}), ("planted.Thing", {}), ("Popen", {"args": "x"})]),
        variables=dict.fromkeys(names, ("planted:Thing", "set")) | {"plugins.accessibility": (True, "set")},
        saves=[*saves, b"\xc1"],
    )
    with rig.replay() as (engine, _):
        assert "planted:Thing" not in [engine.variables[key] for key in engine.variables]
        assert engine.plugins == ()
        assert engine.saves.load(outside) == engine.saves.load("../../outside") == 1
    assert "planted" not in sys.modules
    assert sorted(path.name for path in tmp_path.iterdir()) == ["planted.py", "run.replay"]


PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


SUMS = st.lists(st.integers(0, 3), max_size=12)
VALUES = st.dictionaries(st.integers(0, 1) | st.sampled_from(["", "app.title"]), st.none() | st.just(1))
STATES = st.tuples(
    SUMS,
    st.none() | SUMS,
    st.just(0),
    st.dictionaries(st.sampled_from(["texts", "variables", "saves", "objects", "other"]), VALUES),
)
EDITS = st.tuples(
    st.lists(st.integers(-1, 2), max_size=2), st.none() | st.just(0), st.sampled_from(["x", "_row"]), PLAIN
)


@settings(max_examples=40)
@given(
    st.dictionaries(
        st.sampled_from(["app.tick_rate", "input.actions.up", "app.background", "a.b", "app"]), PLAIN
    ),
    st.sampled_from(["RawKey", "RawHover", "RawPadStick", "KeyboardUsed", "FocusChanged"]),
    st.dictionaries(st.sampled_from(["key", "down", "pixel", "letters", "focused"]), PLAIN),
    PLAIN | STATES,
    st.lists(EDITS, max_size=2),
)
def test_any_well_packed_nonsense_plays_or_ends_in_a_message(rig, variables, name, fields, state, edits):
    frame = FrameRecord(
        0.01, messages=[(name, fields)], answers={"debugger after, edits": [edits]}, state=state
    )
    forge(rig, frame, variables={key: (value, "user") for key, value in variables.items()})
    try:
        with rig.replay(overrides={"systems.debugger": False}) as (engine, _):
            assert engine.clock.frame == 1
    except CoirError as error:
        said = str(error)
        assert "\n" not in said


def test_trouble_with_the_file_ends_the_recording_and_not_the_game(rig):
    with rig.record() as engine:
        engine.step()
        engine.inbox.ask("thing", object, object)
        engine.run(3)
        assert (engine.clock.frame, engine.logger.ring[-1].message) == (4, "the recording ends here")
    assert len(rig.frames) == 1
    rig.file = rig.file / "below a file"
    with pytest.raises(RecordingError, match="cannot be written"):
        rig.record()


@settings(max_examples=30)
@given(STATES, st.lists(EDITS, max_size=2))
def test_any_checksums_that_are_not_the_games_are_a_divergence(rig, state, edits):
    forge(rig, FrameRecord(0.01, answers={"debugger after, edits": [edits]}, state=state))
    with pytest.raises(DivergenceError), rig.replay(overrides={"systems.debugger": False}):
        pass
