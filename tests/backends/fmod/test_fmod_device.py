"""What the real pyfmodex asks of FMOD's library. A fake library answers, so nothing here is heard."""

import os
import subprocess
import sys

import pytest
from hypothesis import given, settings, strategies as st

from coir import FocusChanged, Node
from tests.sound.fixtures import pack


@pytest.fixture
def game(fmod, open_engine, folder):
    engine = open_engine(folder, render=False, overrides={"sound.device": "fmod"})
    yield engine
    engine.close()


def warnings(engine):
    return [
        record.fields.get("cause", record.message)
        for record in engine.logger.ring
        if record.level == "warning"
    ]


def test_a_voice_is_set_up_in_its_bus_before_it_is_heard(game, fmod):
    game.variables["preferences.interface_volume"] = 0.5
    game.sound.play("ramp.flac", bus="interface", volume=0.5, pan=-0.25, pitch=2)
    assert fmod.calls() == [
        *("mixed 256", "init 512", "group music", "group effects", "group interface"),
        *("sample 0.2 once 1 8820", "play interface paused"),
        *("pitch 2", "mode 0x9", "volume 0.25", "pan -0.25", "paused 0"),
    ]
    assert sorted(game.sound.device.groups) == ["effects", "interface", "master", "music"]


def test_voices_share_a_sound_which_is_released_with_the_last(game, fmod):
    ended = []
    first = game.sound.play("tone.wav")
    game.sound.play("tone.wav", on_finished=lambda: ended.append(fmod.open()))
    assert fmod.open() == (1, 1, 2)
    first.stop()
    assert fmod.open() == (1, 1, 1)
    fmod.advance(1)
    game.step()
    game.step()
    assert (ended, fmod.calls("update")) == ([(1, 0, 0)], ["update"] * 2)


def test_a_place_is_left_to_fmod_and_follows_its_node(game, fmod):
    game.sound.listener = (100, 0, 50)
    bat = Node(position=(-300, 20), parent=game.scene)
    voice = game.sound.play("tone.wav", at=bat, loop=True, near=100, far=20_000)
    bat.position = (100, 0)
    game.step()
    assert fmod.calls("place", "spread") == ["place -400 20 50", "spread 0", "place 0 0 50", "spread 90"]
    assert (fmod.calls("reach")[-1], set(fmod.calls("volume"))) == ("reach 100 20000", {"volume 1"})
    voice.at = None
    assert fmod.calls("mode", "pan") == ["mode 0x440012", "mode 0xa", "pan 0"]


@settings(max_examples=40)
@given(
    at=st.tuples(*[st.floats(-1e300, 1e300)] * 3), near=st.floats(0.001, 1e300), far=st.floats(0.001, 1e300)
)
def test_any_place_and_reach_is_one_that_fmod_takes(game, fmod, at, near, far):
    voice = game.sound.play("blip.wav", at=at, near=near, far=far)
    assert (voice.alive, fmod.calls("refused")) == (True, [])
    voice.stop()


def test_two_streams_cross_fade(game, fmod):
    game.sound.play_music("song.flac")
    game.sound.play_music("tone.wav", fade=1, loop=False)
    game.step(0.25)
    assert fmod.calls("stream", "sample") == ["stream song.flac loop", "stream tone.wav once"]
    assert fmod.calls("volume")[-2:] == ["volume 0.25", "volume 0.75"]
    game.step(0.75)
    assert fmod.open() == (1, 1, 1)


def test_music_in_a_zip_is_streamed_from_its_bytes(game, folder, fmod):
    game.db.assets.add_path(pack(folder))
    game.sound.play_music("song.flac")
    assert fmod.calls("stream", "sample") == ["stream memory loop"]


def test_music_that_fmod_cannot_stream_is_played_from_memory(game, fmod):
    assert game.sound.play_music("hit.ogg").alive
    assert [call.split()[:3] for call in fmod.calls("stream", "sample")] == [["sample", "0.5", "loop"]]


def test_a_lost_output_is_reopened_and_the_music_goes_on(game, fmod):
    game.sound.play_music("song.flac")
    fmod.set(drivers=0)
    game.step(0.25)
    game.step(0.25)
    assert (game.stats()["sound"]["device"], fmod.open()) == ("null", (0, 0, 0))
    fmod.set(drivers=1)
    game.events.emit(FocusChanged(focused=True))
    assert (game.stats()["sound"]["device"], fmod.calls("seek")) == ("fmod", ["seek 0.5"])


def test_a_sound_that_fmod_refuses_is_reported_and_leaves_nothing(game, fmod):
    fmod.set(out_of_memory=1)
    assert not game.sound.play("tone.wav").alive
    assert (fmod.open(), game.faults.count) == ((1, 0, 0), 1)


@pytest.mark.parametrize(
    ("fault", "said"), [({"drivers": 0}, "Connect speakers"), ({"version": 0x20300}, "2.02")]
)
def test_the_game_goes_on_in_silence_when_fmod_cannot_start(game, fmod, fault, said):
    fmod.set(**fault)
    assert game.sound.play("tone.wav").alive
    assert [said in warning for warning in warnings(game)] == [True]


@pytest.mark.parametrize(
    ("before", "said"),
    [("", "set PYFMODEX_DLL_PATH"), ("sys.modules['pyfmodex'] = None", "pyfmodex is not installed")],
)
def test_what_is_missing_is_named_once_with_its_remedy(folder, before, said):
    script = f"""if True:
        import sys, coir
        {before}
        with coir.EngineSystem(sys.argv[1], render=False, overrides={{"sound.device": "fmod"}}) as engine:
            assert engine.sound.play("tone.wav").alive
            engine.events.emit(coir.FocusChanged(focused=True))
    """
    env = os.environ | {"PYFMODEX_DLL_PATH": str(folder / "absent.so")}
    done = subprocess.run([sys.executable, "-c", script, folder], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count(said)) == (0, 1), done.stderr
