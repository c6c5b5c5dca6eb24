"""Sound files that are cut short, and whole ones whose headers state no length or a wrong one."""

import io
import struct

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings, strategies as st

from coir import AssetError
from coir.platform.audio import read_clip, read_header

RATE = 44_100
NOISE = np.random.default_rng(0).integers(-9000, 9000, (30_000, 2), np.int16)
ID3V2 = b"ID3\3\0\0\0\0\1\0" + b"\xff\xfb\x90\0" * 32
ID3V1 = b"TAG" + bytes(125)
APE = bytes(40) + struct.pack("<8s4I8x", b"APETAGEX", 2000, 72, 1, 0)


def encoded(form, subtype=None, samples=NOISE, rate=RATE, **options):
    soundfile.write(file := io.BytesIO(), samples, rate, subtype, format=form, **options)
    return file.getvalue()


def mp3_frame(kilobits):
    """1,152 silent samples."""
    index = {32: 1, 64: 5, 320: 14}[kilobits]
    return bytes([0xFF, 0xFB, index << 4, 0]).ljust(144_000 * kilobits // RATE, b"\0")


def ogg_page(number, flags, granule, packet):
    laces = bytes([255] * (len(packet) // 255) + [len(packet) % 255])
    header = struct.pack("<4sBBqIIIB", b"OggS", 0, flags, granule, 7, number, 0, len(laces))
    page, crc = bytearray(header + laces + packet), 0
    for byte in page:
        crc ^= byte << 24
        for _ in range(8):
            crc = (crc << 1 ^ 0x104C11DB7) if crc >> 31 else crc << 1
    page[22:26] = struct.pack("<I", crc)
    return bytes(page)


def without_length(flac):
    return flac[:21] + bytes([flac[21] & 0xF0, 0, 0, 0, 0]) + flac[26:]


def in_ogg(flac):
    frames = flac.index(b"\xff\xf8", 42)
    packets = b"\x7fFLAC\1\0\0\1" + flac[:42], flac[42:frames], flac[frames:]
    return b"".join(ogg_page(n, (2, 0, 4)[n], 0, packet) for n, packet in enumerate(packets))


def with_sizes(wav, outer, inner):
    return wav[:4] + struct.pack("<I", outer) + wav[8:40] + struct.pack("<I", inner) + wav[44:]


def with_chunk(wav, chunk, at=36):
    data = wav[:at] + chunk + wav[at:]
    return data[:4] + struct.pack("<I", len(data) - 8) + data[8:]


WAV, AIFF, FLAC = encoded("WAV"), encoded("AIFF"), encoded("FLAC")
WHOLE = {
    "wav": WAV,
    "big-endian wav": encoded("WAV", endian="BIG"),
    "rf64": encoded("RF64"),
    "adpcm": encoded("WAV", "IMA_ADPCM"),
    "aiff": AIFF,
    "flac": FLAC,
    "mp3": encoded("MP3"),
    "vorbis": encoded("OGG"),
    "opus": encoded("OGG", "OPUS", rate=48_000),
    "flac in ogg": in_ogg(encoded("FLAC", samples=NOISE[:5000])),
}
SSND = AIFF.index(b"SSND")
LOSSLESS = {
    "ffmpeg to a pipe": with_sizes(WAV, 2**32 - 1, 2**32 - 1),
    "sox to a pipe": with_sizes(WAV, 0x7FFFF024, 0x7FFFF000),
    "sizes of 0": with_sizes(WAV, 0, 0),
    "wrong outer size": with_sizes(WAV, len(WAV) + 100, len(WAV) - 44),
    "the file's size twice": with_sizes(WAV, len(WAV), len(WAV)),
    "odd chunk": with_chunk(WAV, b"note\3\0\0\0abc\0"),
    "cut in a closing chunk": with_chunk(WAV, b"LIST\x40\0\0\0INFO" + bytes(60), len(WAV))[:-30],
    "tagged wav": WAV + ID3V1,
    "aiff to a pipe": AIFF[:4] + bytes(4) + AIFF[8 : SSND + 4] + bytes(4) + AIFF[SSND + 8 :],
    "flac to a pipe": without_length(FLAC),
    "tagged flac": ID3V2 + FLAC + ID3V1,
}


@pytest.fixture
def file_of(tmp_path):
    def write(data):
        (tmp_path / "sound").write_bytes(data)
        return tmp_path / "sound"

    return write


@pytest.mark.parametrize("kind", WHOLE)
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(share=st.floats(0.05, 0.9999))
def test_a_file_that_is_cut_anywhere_is_refused_with_the_cause(file_of, kind, share):
    data = WHOLE[kind]
    assert read_clip(file_of(data)).duration > 0.1
    for read in read_clip, read_header:
        with pytest.raises(AssetError, match="sound: The sound is cut short"):
            read(file_of(data[: int(len(data) * share)]))


@pytest.mark.parametrize(
    "data",
    [
        WHOLE["vorbis"][: WHOLE["vorbis"].rindex(b"OggS")],
        without_length(FLAC)[:-500],
        mp3_frame(64) * 9 + mp3_frame(64)[:100],
        WAV[:38],
    ],
    ids=["between ogg pages", "flac with no length", "mp3 with no length", "in the header"],
)
def test_a_cut_is_found_where_no_stated_length_shows_it(file_of, data):
    with pytest.raises(AssetError, match="cut short"):
        read_header(file_of(data))


@pytest.mark.parametrize("kind", LOSSLESS)
def test_a_whole_file_with_an_odd_header_gives_every_sample(file_of, kind):
    path = file_of(LOSSLESS[kind])
    assert read_header(path).frames == len(NOISE)
    assert np.array_equal(read_clip(path).samples, NOISE)


@pytest.mark.parametrize("frames", [1, 4096, 4097, 9000])
@pytest.mark.parametrize("change", [bytes, without_length])
def test_flac_inside_ogg_gives_every_sample(file_of, frames, change):
    path = file_of(in_ogg(change(encoded("FLAC", samples=NOISE[:frames]))))
    assert np.array_equal(read_clip(path).samples, NOISE[:frames])


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from([32, 64, 320]), min_size=3, max_size=60),
    st.sampled_from([b"", ID3V2, ID3V2 + bytes(300)]),
    st.sampled_from([b"", ID3V1, APE, APE + ID3V1, bytes(700)]),
)
def test_an_mp3_with_no_length_header_lasts_as_long_as_its_frames(file_of, rates, before, after):
    path = file_of(before + b"".join(map(mp3_frame, rates)) + after)
    decoder_delay = 529
    assert read_header(path).frames == len(read_clip(path).samples) == 1152 * len(rates) - decoder_delay


@pytest.mark.parametrize("kind", ["mp3", "vorbis", "opus"])
def test_tags_change_nothing_and_joined_files_play_in_turn(file_of, kind):
    alone = read_clip(file_of(WHOLE[kind]))
    assert np.array_equal(read_clip(file_of(ID3V2 + WHOLE[kind] + APE + ID3V1)).samples, alone.samples)
    joined = file_of(WHOLE[kind] * 2)
    assert read_header(joined).duration == pytest.approx(2 * alone.duration, abs=0.15)
    assert read_clip(joined).duration == pytest.approx(read_header(joined).duration, abs=0.001)


def test_cut_music_is_reported_before_it_plays(game, folder):
    (folder / "assets" / "cut.wav").write_bytes(WAV[:9000])
    with pytest.raises(AssetError, match=r"cut\.wav: .*8,956 of the 120,000 bytes"):
        game.sound.play_music("cut.wav")


@pytest.mark.parametrize(
    "data",
    [
        LOSSLESS["sizes of 0"],
        LOSSLESS["aiff to a pipe"],
        with_chunk(WAV, b"smpl" + struct.pack("<16I", 60, *[0] * 7, 1, 0, 0, 0, 0, 999, 0, 0), len(WAV)),
    ],
    ids=["wav", "aiff", "loop points"],
)
def test_music_that_sdl_would_misread_is_heard_whole_and_once(aloud, folder, output, until, data):
    (folder / "assets" / "odd.wav").write_bytes(data)
    voice = aloud.sound.play_music("odd.wav", loop=False)
    until(lambda: aloud.step() or not voice.alive)
    output.listen(100)
    heard = np.flatnonzero(output.read().any(axis=1))
    assert heard[-1] - heard[0] + 1 == len(NOISE)
