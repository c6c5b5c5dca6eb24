"""Fixtures for the tests of sound, of the audio port and of its back ends."""

import os
import time
import zipfile

import numpy as np
import pytest
import soundfile

from tests.backends.fmod.fake_fmod import fake_fmod

__all__ = ["aloud", "fmod", "folder", "game", "headphones", "output", "until"]

RATE = 44_100


def wait_until(done):
    deadline = time.monotonic() + 20
    while not done():
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.002)


def pack(folder):
    """Moves the game's sounds into a zip, and returns its path."""
    with zipfile.ZipFile(folder / "sounds.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in list((folder / "assets").iterdir()):
            archive.write(path, path.name)
            path.unlink()
    return folder / "sounds.zip"


class DiskOutput:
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
def output(tmp_path, monkeypatch):
    if os.name == "nt":
        pytest.skip("SDL keeps the file that it writes locked on Windows")
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "output.raw"))
    return DiskOutput(tmp_path / "output.raw")


@pytest.fixture
def headphones(output, tmp_path, monkeypatch):
    """The next device to open writes to a pipe. Calling this breaks the pipe, and SDL loses the device."""
    if not hasattr(os, "mkfifo"):
        pytest.skip("Needs named pipes")
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "pipe"))

        def unplug():
            monkeypatch.setenv("SDL_DISKAUDIOFILE", str(output.path))
            reader.close()

        yield unplug


@pytest.fixture
def fmod(tmp_path_factory):
    """Fails a test that leaves anything of FMOD's open, or that makes a call which FMOD would refuse."""
    library = fake_fmod(tmp_path_factory.getbasetemp())
    library.reset()
    yield library
    assert (library.open(), library.calls("refused")) == ((0, 0, 0), [])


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
def aloud(output, open_engine, folder):
    """Plays through SDL_mixer, into the output file."""
    return open_engine(folder, render=False, overrides={"sound.device": "sdl"})
