"""What SDL_mixer really puts out."""

import ctypes
import subprocess
import sys
import textwrap

import numpy as np
import pytest
import soundfile

from coir import EnteredBackground, EnteredForeground, Node
from tests.sound.fixtures import pack

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Uses /proc or GNU tools")


def heard(output):
    left = output.read()[:, 0]
    return left[left != 0].tolist()


def run_alone(script, folder):
    command = [sys.executable, "-c", textwrap.dedent(script), folder]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def finish(engine, voice, until):
    until(lambda: engine.step() or not voice.alive)


def test_volume_and_pan_are_heard(aloud, output):
    voice = aloud.sound.play("tone.wav", loop=True)
    assert output.peaks() == pytest.approx((0.5, 0.5), abs=0.005)
    voice.volume = 0.3
    assert output.peaks() == pytest.approx((0.15, 0.15), abs=0.002)
    voice.volume, voice.pan = 1, -1
    assert output.peaks() == pytest.approx((0.5, 0), abs=0.005)
    voice.pan = 0.5
    assert output.peaks() == pytest.approx((0.354, 0.5), abs=0.005)
    voice.volume, voice.pan = 0.003, 0
    assert output.peaks() == pytest.approx((0.0015, 0.0015), rel=0.05)
    voice.stop()
    assert output.peaks() == (0, 0)


def test_a_voice_has_its_own_mix_from_its_first_sample(aloud, output, until):
    finish(aloud, aloud.sound.play("blip.wav", pan=1), until)
    output.listen()
    finish(aloud, aloud.sound.play("blip.wav", volume=0.1, pan=-1), until)
    assert np.abs(output.read()).max(axis=0) / 32768 == pytest.approx((0.05, 0.5), abs=0.002)


@pytest.mark.parametrize("play", ["play", "play_music"])
def test_a_loop_has_no_gap_and_a_pause_loses_nothing(aloud, output, until, play):
    voice = getattr(aloud.sound, play)("ramp.flac", loop=True)
    output.listen(100)
    voice.pause()
    assert output.peaks() == (0, 0)
    voice.resume()
    after = output.listen(9000)[:, 0]
    assert after.all()
    assert len(samples := heard(output)) > 8820
    assert samples == [n % 8820 + 1 for n in range(len(samples))]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("pause", [False, True])
def test_the_old_track_makes_way_without_missing_a_sample(aloud, folder, output, monkeypatch, pause, packed):
    if packed:
        aloud.db.assets.add_path(pack(folder))
    monkeypatch.setattr("coir.backends.sdl.sound_device.read_clip", None)  # Neither track is decoded whole.
    old = aloud.sound.play_music("ramp.flac")
    output.listen(9000)
    if pause:
        old.pause()
        output.listen(100)
        old.resume()
    aloud.sound.play_music("song.flac", fade=20)
    assert output.listen(9000).all()
    samples = heard(output)
    assert samples == [n % 8820 + 1 for n in range(len(samples))]


def test_packed_music_that_sdl_cannot_stream_is_decoded(aloud, folder, output):
    soundfile.write(folder / "assets" / "a.wav", np.full(4410, 0.5), 44_100, format="CAF")
    aloud.db.assets.add_path(pack(folder))
    aloud.sound.play_music("a.wav")
    assert output.peaks() == pytest.approx((0.5, 0.5), abs=0.005)


def test_both_tracks_are_heard_in_a_cross_fade(aloud, folder, output):
    wave = 0.5 * np.sin(2 * np.pi * 1200 * np.arange(48_000) / 48_000)
    soundfile.write(folder / "assets" / "high.ogg", wave, 48_000)
    aloud.sound.play_music("high.ogg")
    output.listen(100)
    aloud.sound.play_music("song.flac", fade=20)
    for expected in (0.375, 0.125), (0.25, 0.25), (0.125, 0.375), (0, 0.5):
        aloud.step(5)
        spectrum = np.abs(np.fft.rfft(output.listen(4410)[:, 0] / 32768)) / 2205
        assert (spectrum[120], spectrum[44]) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("why", ["ended", "deleted"])
def test_new_music_comes_in_when_the_old_has_no_tail(aloud, folder, output, why):
    aloud.sound.play_music("blip.wav", loop=why == "deleted")
    output.listen(4000)
    if why == "deleted":
        (folder / "assets" / "blip.wav").unlink()
    aloud.sound.play_music("song.flac", fade=1)
    aloud.step(0.5)
    assert output.peaks() == pytest.approx((0.25, 0.25), abs=0.005)


def test_buses_fades_and_the_background_are_heard(aloud, output):
    music = aloud.sound.play_music("song.flac")
    aloud.variables["preferences.music_volume"] = 0.5
    assert output.peaks() == pytest.approx((0.25, 0.25), abs=0.005)
    aloud.sound.play("tone.wav", loop=True, volume=0.01)
    aloud.events.emit(EnteredBackground())
    assert output.peaks() == (0, 0)
    aloud.events.emit(EnteredForeground())
    music.stop(fade=1)
    aloud.step(0.5)
    assert output.peaks() == pytest.approx((0.125, 0.125), abs=0.007)


def test_a_followed_node_is_heard_on_its_side_and_dies_away(aloud, output):
    aloud.sound.listener = (0, 0)
    bat = Node(position=(-300, 0), parent=aloud.scene)
    aloud.sound.play("tone.wav", loop=True, at=bat)
    assert output.peaks() == pytest.approx((0.5, 0.294), abs=0.005)
    bat.position = (1000, 0)
    aloud.step()
    assert output.peaks() == pytest.approx((0.014, 0.125), abs=0.003)


def test_pitch_is_heard(aloud, output):
    aloud.sound.play("tone.wav", loop=True, pitch=1.5)
    assert np.abs(np.fft.rfft(output.listen(4410)[:, 0])).argmax() * 10 == pytest.approx(661.5, abs=6)


@linux_only
@pytest.mark.parametrize("play", ["play", "play_music"])
def test_a_stalled_frame_does_not_interrupt_the_sound(aloud, folder, output, play):
    aloud.db.assets.add_path(pack(folder))
    getattr(aloud.sound, play)("ramp.flac", loop=True)
    start = output.frames
    aloud.sound.play("blip.wav", volume=0)  # Its end must not make the mixer wait for Python either.
    # The stall keeps Python's lock, as a long call into C does, until half a second more has been mixed.
    wait = f"until [ $(stat -c %s {output.path}) -ge {4 * (start + 26_000)} ]; do sleep 0.05; done"
    assert ctypes.PyDLL(None).system(f"timeout 20 sh -c '{wait}'".encode()) == 0
    during = output.read(start + 2048)[:22_050, 0]
    assert set(np.diff(during).tolist()) == {1, -8819}


@pytest.mark.parametrize("play", ["play", "play_music"])
def test_a_loop_returns_where_it_was_after_headphones_change_in_the_background(
    aloud, headphones, output, until, play
):
    voice = getattr(aloud.sound, play)("ramp.flac", loop=True)
    aloud.step(0.1)
    aloud.events.emit(EnteredBackground())
    headphones()
    until(lambda: aloud.step(0) or aloud.stats()["sound"]["device"] == "null")
    aloud.events.emit(EnteredForeground())
    output.listen(100)
    assert voice.alive
    assert heard(output)[0] == pytest.approx(4411, abs=2)


def test_a_lost_device_is_reopened_for_every_engine(aloud, open_engine, folder, headphones, output, until):
    other = open_engine(folder, render=False, overrides={"sound.device": "sdl"})
    aloud.sound.play("tone.wav", loop=True, pan=-1)
    other.sound.play("tone.wav", loop=True, pan=1, volume=0.5)
    headphones()
    until(lambda: aloud.step() or output.frames)
    assert output.peaks() == pytest.approx((0.5, 0), abs=0.005)
    for _ in range(30):
        other.step()
    assert output.peaks() == pytest.approx((0.5, 0.25), abs=0.005)
    assert [record.message for record in aloud.logger.ring if "lost" in record.message] == [
        "the sound device was lost; it will be reopened"
    ]


def test_with_no_device_the_game_goes_on_and_says_so_once(aloud, output, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    ends = []
    aloud.sound.play_music("song.flac")
    for _ in range(5):
        aloud.sound.play("blip.wav", on_finished=lambda: ends.append(1))
        aloud.events.emit(EnteredForeground())
        aloud.step(1)
    aloud.step()
    assert len(ends) == 5
    assert sum("no sound device" in record.message for record in aloud.logger.ring) == 1
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    aloud.events.emit(EnteredForeground())
    assert output.peaks() == pytest.approx((0.5, 0.5), abs=0.005)


def test_the_last_engine_releases_the_mixer(aloud, open_engine, folder, output):
    other = open_engine(folder, render=False, overrides={"sound.device": "sdl"})
    aloud.sound.play_music("song.flac")
    other.sound.play_music("song.flac", volume=0.5)
    aloud.close()
    assert output.peaks() == pytest.approx((0.25, 0.25), abs=0.005)
    other.close()
    assert sys.modules["pygame"].mixer.get_init() is None


def test_the_device_can_be_changed_while_a_sound_plays(output, game):
    game.sound.play("tone.wav", loop=True)
    game.variables["sound.device"] = "sdl"
    assert output.peaks() == pytest.approx((0.5, 0.5), abs=0.005)


@pytest.mark.parametrize(
    ("name", "subtype"),
    [("a.ogg", "VORBIS"), ("a.ogg", "OPUS"), ("a.mp3", None), ("a.wav", "PCM_24"), ("é 音.aiff", "FLOAT")],
)
@pytest.mark.parametrize("packed", [False, True])
def test_each_format_plays_as_music(aloud, folder, output, name, subtype, packed):
    wave = 0.5 * np.sin(2 * np.pi * 480 * np.arange(96_000) / 48_000)
    soundfile.write(folder / "assets" / name, wave, 48_000, subtype)
    if packed:
        aloud.db.assets.add_path(pack(folder))
    aloud.sound.play_music(name)
    assert output.peaks() == pytest.approx((0.5, 0.5), abs=0.06)


@linux_only
def test_pygame_comes_late_says_nothing_and_takes_no_signal(output, folder):
    script = """
        import os, sys
        from coir import EngineSystem

        def caught():  # The standard signals. Threads bring others.
            return int(open("/proc/self/status").read().split("SigCgt:")[1].split()[0], 16) % 2**31

        with EngineSystem(sys.argv[1], render=False, overrides={"sound.device": "sdl"}) as engine:
            engine.step()
            assert engine.stats()["sound"]["loaded"] == 0
            assert not {"pygame", "soundfile", "soxr"} & set(sys.modules)
            before = caught(), dict(os.environ)
            engine.sound.play("hit.ogg")
            assert engine.stats()["sound"]["device"] == "sdl"
            assert (caught(), dict(os.environ)) == before
    """
    done = run_alone(script, folder)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr


def test_an_engine_that_is_left_playing_exits_cleanly(output, folder):
    script = """
        import sys
        from coir import EngineSystem

        engine = EngineSystem(sys.argv[1], render=False, overrides={"sound.device": "sdl"})
        engine.sound.play("tone.wav", loop=True)
        engine.sound.play_music("song.flac")
    """
    done = run_alone(script, folder)
    assert (done.returncode, "error" in done.stderr.lower()) == (0, False), done.stderr
