"""A PNG gives the same pixels, or the same error, whichever decoder takes it."""

import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from PIL import Image

from coir import AssetError
from coir.formats.image import premultiplied, read_image
from coir.formats.pixels import premultiply
from coir.formats.png import read_usual_png

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, INDEXED: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {GREY: (1, 2, 4, 8, 16), RGB: (8, 16), INDEXED: (1, 2, 4, 8), GREY_ALPHA: (8, 16), RGBA: (8, 16)}
ADAM7 = (0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)
XMP = b"XML:com.adobe.xmp\0\0\0\0\0"


def png(kind=RGBA, depth=8, size=(9, 7), interlaced=False, before=(), after=(), seed=0):
    """Random pixels, behind every filter."""
    chance, rows = np.random.default_rng(seed), b""
    for left, top, across, down in ADAM7 if interlaced else [(0, 0, 1, 1)]:
        if length := -(-len(range(left, size[0], across)) * CHANNELS[kind] * depth // 8):
            for _ in range(top, size[1], down):
                rows += bytes([chance.integers(5)]) + chance.bytes(length)
    data, header = zlib.compress(rows), struct.pack(">2I5B", *size, depth, kind, 0, 0, interlaced)
    chunks = (b"IHDR", header), *before, (b"IDAT", data[:9]), (b"IDAT", data[9:]), *after, (b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in chunks
    )


def outcome(path):
    try:
        pixels = read_image(path)
    except AssetError as error:
        return str(error)
    return pixels.shape, pixels.tobytes()


def assert_as_with_pillow(path):
    with patch("coir.formats.image.read_usual_png", return_value=None):
        expected = outcome(path)
    assert outcome(path) == expected


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(data):
        path.write_bytes(data)
        return path

    path = tmp_path_factory.mktemp("png") / "a.png"
    return save


@pytest.mark.parametrize(("kind", "depth"), [(kind, depth) for kind in DEPTHS for depth in DEPTHS[kind]])
@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("keyed", [False, True])
def test_every_kind_gives_pillows_pixels(saved, kind, depth, interlaced, keyed):
    chance = np.random.default_rng(depth)
    for seed, size in enumerate([(1, 1), (9, 7), (33, 20)]):
        colors = (1 << depth) - seed % 2  # A short palette, as well.
        extra = [(b"gAMA", struct.pack(">I", 20_000))]
        if kind == INDEXED:
            extra += [(b"PLTE", chance.bytes(3 * colors))] + [
                (b"tRNS", chance.bytes(colors // 2 + 1))
            ] * keyed
        elif keyed and kind in (GREY, RGB):
            extra += [(b"tRNS", b"\0\1" * CHANNELS[kind])]
        path = saved(png(kind, depth, size, interlaced, extra, seed=seed))
        assert_as_with_pillow(path)
        assert (read_usual_png(path) is None) == (keyed and kind in (GREY, RGB))


def turning_chunks():
    exif = Image.Exif()
    exif[0x0112] = 6
    profile = b"\nexif\n%d\n%s" % (len(exif.tobytes()), exif.tobytes().hex().encode())
    return [
        (b"eXIf", exif.tobytes().removeprefix(b"Exif\0\0")),
        (b"zTXt", b"Raw profile type exif\0\0" + zlib.compress(profile)),
        (b"iTXt", XMP + b'<a tiff:Orientation="6"/>'),
        (b"iTXt", XMP + b"<tiff:Orientation>8</tiff:Orientation>"),
        (b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(b'<a tiff:Orientation="6"/>')),
    ]


@pytest.mark.parametrize("chunk", turning_chunks())
@pytest.mark.parametrize("place", ["before", "after"])
def test_a_png_is_turned_as_its_notes_say(saved, chunk, place):
    assert read_image(saved(png(**{place: [chunk]}))).shape == (9, 7, 4)


def test_an_editors_usual_notes_do_not_slow_it(saved):
    assert read_usual_png(saved(png(before=[(b"iTXt", XMP + b'<a tiff:Orientation="1"/>')]))) is not None


@settings(max_examples=200)
@given(st.booleans(), st.integers(0, 400), st.integers(0, 255))
def test_a_damaged_file_ends_as_with_pillow(saved, cut, at, bits):
    data = bytearray(png())
    data[at % len(data)] ^= bits
    assert_as_with_pillow(saved(data[:at] if cut else data))


def test_only_a_small_image_keeps_the_lock_on_a_worker(saved):
    with ThreadPoolExecutor(1) as worker:
        assert worker.submit(read_usual_png, saved(png())).result() is not None
        assert worker.submit(read_usual_png, path := saved(png(size=(200, 200)))).result() is None
    assert read_usual_png(path) is not None


@pytest.mark.parametrize("side", [10_000, 20_000])
def test_a_huge_size_is_refused_before_decoding(saved, side):
    data = bytearray(png())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(AssetError, match="limit is 8192"):
        read_image(saved(data))


def test_every_colour_is_multiplied_by_every_alpha_as_pillow_does():
    value, alpha = np.indices((256, 256), np.uint8)
    rgba = np.dstack((value, ~value, value // 3, alpha))
    assert np.array_equal(premultiplied(Image.fromarray(rgba)), premultiply(rgba.copy()))


@pytest.mark.skipif(not CORPUS.exists(), reason="The corpus is absent.")
def test_the_corpus_gives_pillows_pixels():
    paths = sorted(CORPUS.rglob("*.png"))
    assert paths
    for path in paths:
        assert_as_with_pillow(path)
