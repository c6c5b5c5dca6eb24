import os
import time

import numpy as np
import pytest
import soundfile

from tests.sound.fmod_stand_in import StandIn

RATE = 44_100


def wait_until(done):
    deadline = time.monotonic() + 20
    while not done():
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.002)


class Tape:
    """What SDL's disk driver has written. It is read by amount, so a slow machine only takes longer."""

    def __init__(self, path):
        self.path = path

    @property
    def frames(self):
        return self.path.stat().st_size // 4 if self.path.exists() else 0

    def read(self, start=0):
        return np.fromfile(self.path, np.int16, 2 * (self.frames - start), offset=4 * start).reshape(-1, 2)

    def listen(self, frames=2000):
        """The next frames, after those that may have been mixed already."""
        start = self.frames + 2048
        wait_until(lambda: self.frames >= start + frames)
        return self.read(start)[:frames]

    def peaks(self):
        return tuple(np.abs(self.listen()).max(axis=0) / 32768)


@pytest.fixture
def until():
    return wait_until


@pytest.fixture
def tape(tmp_path, monkeypatch):
    if os.name == "nt":
        pytest.skip("SDL keeps the file that it writes locked on Windows")
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "tape.raw"))
    return Tape(tmp_path / "tape.raw")


@pytest.fixture
def headphones(tape, tmp_path, monkeypatch):
    """The next device to open writes to a pipe. Calling this breaks the pipe, and SDL loses the device."""
    if not hasattr(os, "mkfifo"):
        pytest.skip("Needs named pipes")
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "pipe"))

        def unplug():
            monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tape.path))
            reader.close()

        yield unplug


@pytest.fixture(scope="session")
def fmod_library(tmp_path_factory):
    """pyfmodex loads its library once, at its import."""
    stand_in = StandIn(tmp_path_factory.mktemp("fmod"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYFMODEX_DLL_PATH", str(stand_in.path))
        import pyfmodex  # noqa: F401
    return stand_in


@pytest.fixture
def fmod(fmod_library):
    """Fails a test that leaves anything of FMOD's open, or that makes a call which FMOD would refuse."""
    fmod_library.reset()
    yield fmod_library
    assert (fmod_library.open(), fmod_library.calls("refused")) == ((0, 0, 0), [])


@pytest.fixture
def folder(game_folder):
    """A game with tones of 441 Hz at half of full scale, and a ramp in which each frame tells its place."""
    root = game_folder({})
    (root / "assets").mkdir()
    for name, seconds in {"blip.wav": 0.05, "hit.ogg": 0.5, "tone.wav": 1, "song.flac": 2}.items():
        wave = 0.5 * np.sin(2 * np.pi * 441 * np.arange(round(seconds * RATE)) / RATE)
        soundfile.write(root / "assets" / name, wave, RATE)
    soundfile.write(
        root / "assets" / "ramp.flac", np.arange(1, 8821, dtype=np.int16)[:, None].repeat(2, 1), RATE
    )
    return root


@pytest.fixture
def game(open_engine, folder):
    return open_engine(folder, render=False, repeatable=True)


@pytest.fixture
def aloud(tape, open_engine, folder):
    """Plays through SDL_mixer, onto the tape."""
    return open_engine(folder, render=False, overrides={"sound.device": "sdl"})
