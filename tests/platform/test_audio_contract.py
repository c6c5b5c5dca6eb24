"""The contract of the audio port, on every device, with sounds in a folder and in a zip."""

import time

import pytest

from coir import SOUND_DEVICES, Assets
from coir.platform.audio import read_clip, read_header
from coir.sound.device import Mix
from tests.sound.fixtures import pack


class Rig:
    def __init__(self, name, output, assets, fmod):
        self.now, self.output, self.assets, self.channels = 0.0, output, assets, []
        self.audible, self.fmod = name == "sdl", fmod
        self.device = SOUND_DEVICES.create(name, lambda: self.now)

    def play(self, read, name, loop=False, pitch=1, start=0):
        source = read(self.assets.file(name))
        self.channels.append(
            self.device.play(source, Mix(), bus="effects", loop=loop, pitch=pitch, start=start)
        )
        return self.channels[-1]

    def stop(self, channel):
        self.channels.remove(channel)
        channel.stop()

    def run(self, seconds):
        self.now += seconds
        if self.audible:
            self.output.listen(round(seconds * 44_100))
        if self.fmod:
            self.fmod.advance(seconds)
        self.device.update()


@pytest.fixture(params=["folder", "zip"])
def assets(request, folder):
    assets = Assets(folder / "assets")
    if request.param == "zip":
        assets.add_path(pack(folder))
    yield assets
    assets.close()


@pytest.fixture(params=["null", "sdl", "fmod"])
def rig(request, output, assets):
    fmod = request.getfixturevalue("fmod") if request.param == "fmod" else None
    rig = Rig(request.param, output, assets, fmod)
    yield rig
    for channel in rig.channels:
        channel.stop()
    rig.device.close()


@pytest.fixture(params=[read_clip, read_header], ids=["clip", "stream"])
def read(request):
    return request.param


def test_a_sound_finishes_and_a_loop_does_not(rig, read):
    once, loop = rig.play(read, "blip.wav"), rig.play(read, "blip.wav", loop=True)
    rig.run(0.11)
    assert (once.finished, loop.finished, rig.device.lost) == (True, False, False)


def test_a_paused_sound_waits_and_then_finishes(rig, read):
    channel = rig.play(read, "song.flac", start=1.6)
    channel.set_paused(True)
    rig.run(0.42)
    assert not channel.finished
    channel.set_paused(False)
    rig.run(0.42)
    assert channel.finished


def test_a_higher_pitch_finishes_sooner(rig):
    high, low = rig.play(read_clip, "hit.ogg", pitch=4), rig.play(read_clip, "hit.ogg", pitch=0.25)
    rig.run(0.13)
    assert (high.finished, low.finished) == (True, False)


def test_a_finished_channel_never_reaches_a_newer_one(rig, read):
    old = rig.play(read, "blip.wav")
    rig.run(0.06)
    new = rig.play(read, "tone.wav", loop=True)
    old.set_mix(Mix(0, 0, (1, 2, 3)))
    old.set_paused(True)
    rig.stop(old)
    assert not new.finished


def test_stopping_a_paused_channel_leaves_the_next_one_unpaused(rig, read):
    old = rig.play(read, "tone.wav")
    old.set_paused(True)
    rig.stop(old)
    new = rig.play(read, "blip.wav")
    rig.run(0.06)
    assert new.finished


def test_stopping_as_a_sound_finishes_is_harmless(rig, read):
    for attempt in range(40):
        channel = rig.play(read, "blip.wav", start=0.049)
        time.sleep(attempt % 8 * 0.0015)
        channel.set_paused(attempt % 2 == 0)
        rig.stop(channel)
    assert not rig.play(read, "tone.wav", loop=True).finished


def test_a_stream_that_winds_down_plays_on_beside_the_next(rig):
    old = rig.play(read_header, "tone.wav", loop=True)
    old.wind_down(1)
    old.wind_down(0.5)
    new = rig.play(read_header, "blip.wav")
    rig.run(0.11)
    assert (old.finished, new.finished) == (False, True)


def test_the_most_voices_play_at_once(rig):
    channels = [rig.play(read_clip, "blip.wav", loop=True) for _ in range(256)]
    assert not any(channel.finished for channel in channels)
