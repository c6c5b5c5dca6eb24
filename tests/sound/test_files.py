"""Sound files as assets, the demo's among them."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

from coir import AssetError
from coir.db.managers.sounds import KIND
from coir.platform.audio import read_clip, read_header
from tests.files import CORPUS

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("name", "subtype", "rate", "channels"),
    [
        ("a.wav", "PCM_U8", 11_025, 1),
        ("a.wav", "FLOAT", 96_000, 2),
        ("a.wav", "PCM_24", 48_000, 6),
        ("a.ogg", "VORBIS", 22_050, 2),
        ("a.ogg", "OPUS", 48_000, 1),
        ("a.mp3", None, 44_100, 2),
        ("a.flac", None, 32_000, 1),
        ("A.AIFF", None, 44_100, 1),
    ],
)
def test_each_format_keeps_its_length_pitch_and_level(tmp_path, name, subtype, rate, channels):
    wave = 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)
    soundfile.write(tmp_path / name, np.tile(wave[:, None], channels), rate, subtype)
    clip = read_clip(tmp_path / name)
    assert clip.duration == read_header(tmp_path / name).duration == pytest.approx(1)
    for side in clip.samples.T:
        assert np.abs(np.fft.rfft(side)).argmax() == 440
        assert side.std() / 32768 == pytest.approx(0.354, abs=0.02)


def test_resampling_keeps_the_ends_of_a_loop(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.full(4800, 0.5), 48_000)
    assert read_clip(tmp_path / "a.wav").samples / 32768 == pytest.approx(0.5, abs=0.001)


def test_samples_past_full_scale_are_clipped_and_not_wrapped(tmp_path):
    soundfile.write(tmp_path / "a.wav", [2.0, -2.0, np.nan, 1.0], 44_100, "FLOAT")
    assert read_clip(tmp_path / "a.wav").samples[:, 0].tolist() == [32767, -32768, 0, 32767]


@pytest.mark.parametrize("content", [b"", b"RIFF\0\0", b"version https://git-lfs.github.com/spec/v1\n"])
@pytest.mark.parametrize("read", [read_clip, read_header])
def test_what_is_not_a_sound_is_refused_by_name(tmp_path, read, content):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(AssetError, match=r"a\.wav: The file cannot be read as a sound"):
        read(tmp_path / "a.wav")


def test_a_sound_too_long_for_memory_can_still_be_streamed(game, folder):
    soundfile.write(folder / "assets" / "long.wav", np.zeros(6010), 10)
    with pytest.raises(AssetError, match=r"601 seconds.*play_music"):
        game.sound.play("long.wav")
    assert game.sound.play_music("long.wav").alive


def test_a_group_decodes_sounds_that_then_play_at_once(game, folder, until):
    game.variables["sound.unused_mb"] = 0
    group = game.db.load("*.wav", "hit.ogg")
    until(lambda: game.step() or game.stats()["sound"]["loaded"] == 3)
    assert game.stats()["sound"]["device"] is None
    (folder / "assets" / "hit.ogg").write_bytes(b"spoilt")
    assert game.sound.play("hit.ogg").alive
    group.cancel()
    assert game.stats()["sound"]["loaded"] == 1


def test_the_preview_is_a_waveform_of_each_side(game, folder):
    wave = np.sin(np.arange(44_100) / 3)[:, None] * [0.9, 0]
    soundfile.write(folder / "assets" / "left.wav", wave, 44_100)
    picture = KIND.preview(game, "left.wav")
    assert picture.getpixel((480, 20)) != picture.getpixel((480, 180)) == picture.getpixel((480, 2))


@pytest.mark.skipif(not CORPUS.is_dir(), reason="The corpus is absent")
def test_every_corpus_sound_has_its_facts_and_plays(engine):
    expected = json.loads((CORPUS / "expected.json").read_text(encoding="utf-8"))
    sounds = {str(CORPUS / name): facts for name, facts in expected.items() if facts.get("kind") == "sound"}
    assert sounds
    for name, facts in sounds.items():
        duration = facts["frames"] / facts["rate"]
        assert {"kind": "sound", **KIND.facts(engine.db.assets, name)} == facts | {"duration": duration}
        assert read_clip(Path(name)).duration == pytest.approx(duration, abs=1e-4)
        assert engine.sound.play(name).alive
        assert KIND.preview(engine, name).size == (960, 320)


def test_the_demos_sounds_are_unclipped_and_begin_and_end_without_a_click():
    paths = [path for path in (ROOT / "assets" / "sound").rglob("*.*") if path.suffix != ".xml"]
    assert len(paths) == 14
    assert sum(path.stat().st_size for path in paths) < 600_000
    for path in paths:
        wave = read_clip(path).samples / 32768
        assert 0.1 < np.abs(wave).max() < 0.7, path.name
        assert np.abs(wave[0] - wave[-1]).max() < 0.002, path.name
        assert path.parent.name == "music" or np.abs(wave[0]).max() < 0.001, path.name


def test_a_damaged_mp3_is_not_called_missing(tmp_path):
    (file := tmp_path / "a.mp3").write_bytes(b"noise" * 200)
    with pytest.raises(AssetError, match="it is damaged"):
        read_header(file)
