"""NaN and infinity in a sound's place, its listener or its options."""

from math import inf, nan

import pytest

from coir import BadValueError, Camera, Node

BAD = pytest.mark.parametrize("bad", [nan, inf, -inf, 1e300])


def complaints(engine):
    return [record.message for record in engine.logger.ring if record.level in ("warning", "error")]


@BAD
@pytest.mark.parametrize("whose", ["source", "listener"])
def test_a_sound_keeps_its_last_good_place_until_the_node_is_mended(aloud, bad, whose):
    nodes = {name: Node(parent=aloud.scene, position=(0, 0)) for name in ("source", "listener")}
    aloud.sound.listener = nodes["listener"]
    voice = aloud.sound.play("tone.wav", loop=True, at=nodes["source"], near=100, far=300)
    nodes[whose].x = 200
    aloud.step()
    nodes[whose].x = bad
    for _ in range(3):
        aloud.step()
        assert voice.level == pytest.approx(0.25)
    nodes[whose].x = 0
    aloud.step()
    assert voice.level == 1
    assert complaints(aloud) == ["bad number"]


@BAD
def test_a_sound_whose_node_starts_bad_is_silent_until_it_is_mended(aloud, bad):
    node = Node(parent=aloud.scene)
    node.x = bad
    voice, other = aloud.sound.play("tone.wav", loop=True, at=node), aloud.sound.play("tone.wav", loop=True)
    aloud.step()
    assert (voice.level, other.level) == (0, 1)
    node.x = 0
    aloud.step()
    assert voice.level == 1


@BAD
def test_a_bad_camera_leaves_the_default_listener_where_it_was(aloud, bad):
    camera = Camera(parent=aloud.scene)
    voice = aloud.sound.play("tone.wav", loop=True, at=camera.focus)
    camera.x = bad
    aloud.step()
    assert voice.level == 1


@pytest.mark.parametrize("bad", [nan, inf])
def test_a_bad_option_is_refused_and_changes_nothing(aloud, bad):
    voice = aloud.sound.play("tone.wav", loop=True, volume=0.5)
    for option in "volume", "pan", "pitch", "fade", "near", "far":
        with pytest.raises(BadValueError, match=option):
            aloud.sound.play("tone.wav", **{option: bad})
    bus = aloud.sound.buses["effects"]
    writes = (voice, "volume", bad), (voice, "pan", bad), (voice, "at", (bad, 0)), (bus, "gain", bad)
    for write in *writes, (bus, "volume", bad), (aloud.sound, "listener", (0, bad)):
        with pytest.raises(BadValueError):
            setattr(*write)
    aloud.step()
    assert (aloud.sound.voices, voice.level) == ([voice], 0.5)


def test_places_too_far_apart_to_subtract_are_silent(aloud):
    aloud.sound.listener = (-1.7e308, 0)
    assert aloud.sound.play("tone.wav", at=(1.7e308, 0)).level == 0
