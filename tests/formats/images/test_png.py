"""Every colour type and bit depth of PNG, with and without a tRNS chunk."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from coir import AssetError
from coir.formats.images.image import premultiplied, read_image

CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
DEPTHS = {0: (1, 2, 4, 8, 16), 2: (8, 16), 3: (1, 2, 4, 8), 4: (8, 16), 6: (8, 16)}
ADAM7 = (0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(samples, kind, depth, extra=b"", interlaced=False):
    rows = [
        row for x, y, dx, dy in (ADAM7 if interlaced else [(0, 0, 1, 1)]) for row in samples[y::dy, x::dx]
    ]
    bits = (row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1 for row in rows)
    data = zlib.compress(b"".join(b"\0" + np.packbits(row).tobytes() for row in bits))
    header = chunk(b"IHDR", struct.pack(">II5B", *samples.shape[1::-1], depth, kind, 0, 0, interlaced))
    return b"\x89PNG\r\n\x1a\n" + header + extra + chunk(b"IDAT", data) + chunk(b"IEND", b"")


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(
    ("kind", "depth", "key_at"),
    [(k, d, at) for k in DEPTHS for d in DEPTHS[k] for at in ((None, 0, 1) if k < 4 else (None,))],
)
def test_each_colour_type_and_depth_gives_its_pixels(tmp_path, kind, depth, key_at, interlaced):
    random, white = np.random.default_rng(depth), (1 << depth) - 1
    samples = random.integers(0, white + 1, (9, 9, CHANNELS[kind]))
    samples[0, 1] = samples[0, 0] ^ 1  # At 16 bits, these differ only in the byte that is dropped.
    rgba, extra = np.full((9, 9, 4), 255), b""
    if kind == 3:
        palette = random.integers(0, 256, (white + 1, 4), np.uint8)
        palette[0 if key_at is None else 1 + key_at :, 3] = 255
        rgba, extra = palette[samples[..., 0]], chunk(b"PLTE", palette[:, :3].tobytes())
        extra += b"" if key_at is None else chunk(b"tRNS", palette[: 1 + key_at, 3].tobytes())
    else:
        scaled = samples >> 8 if depth == 16 else samples * 255 // white
        rgba[..., :3] = scaled[..., : 3 if kind & 2 else 1]
        if kind & 4:
            rgba[..., 3] = scaled[..., -1]
        elif key_at is not None:
            extra = chunk(b"tRNS", samples[0, key_at].astype(">u2").tobytes())
            rgba[(samples == samples[0, key_at]).all(axis=2), 3] = 0
    (path := tmp_path / "a.png").write_bytes(png(samples, kind, depth, extra, interlaced))
    expected = premultiplied(Image.fromarray(rgba.astype(np.uint8)))
    assert np.array_equal(read_image(path, multiplied=True), rgba)
    assert np.array_equal(read_image(path), expected)
    with Image.open(path) as opened:
        assert np.array_equal(premultiplied(opened), expected)


@pytest.mark.parametrize(
    "extra",
    [
        chunk(b"tEXt", b"a\0b")[:-1] + b"!",
        chunk(b"zTXt", b"a\0\0" + zlib.compress(bytes(3 << 20))),
        chunk(b"pHYs", b"ab"),
        chunk(b"eXIf", b"nonsense"),
    ],
    ids=["checksum", "huge", "short", "exif"],
)
def test_bad_metadata_does_not_cost_the_picture(tmp_path, extra):
    (tmp_path / "a.png").write_bytes(png(np.full((1, 1, 1), 7), 0, 8, extra))
    assert read_image(tmp_path / "a.png").tolist() == [[[7, 7, 7, 255]]]


def test_a_png_that_xcode_has_converted_is_refused_with_the_cause(tmp_path):
    data = png(np.full((1, 1, 4), 7), 6, 8)
    (tmp_path / "a.png").write_bytes(data[:8] + chunk(b"CgBI", bytes(4)) + data[8:])
    with pytest.raises(AssetError, match="Xcode"):
        read_image(tmp_path / "a.png")


def claiming_height(data, height):
    header = data[16:20] + struct.pack(">I", height) + data[24:29]
    return data[:8] + chunk(b"IHDR", header) + data[33:]


@pytest.mark.parametrize(("kind", "depth"), [(kind, depth) for kind in DEPTHS for depth in DEPTHS[kind]])
def test_a_whole_data_stream_with_a_row_too_few_is_refused(tmp_path, kind, depth):
    palette = chunk(b"PLTE", bytes(6)) if kind == 3 else b""
    data = png(np.ones((8, 9, CHANNELS[kind]), int), kind, depth, palette)
    (tmp_path / "a.png").write_bytes(claiming_height(data, 9))
    with pytest.raises(AssetError, match=r"a\.png: .*ends before its last row"):
        read_image(tmp_path / "a.png")


def test_an_interlaced_stream_that_lacks_its_last_row_is_refused(tmp_path):
    data = png(np.ones((9, 9, 1), int), 0, 8, interlaced=True)
    rows = zlib.decompress(data[41:-16])
    (tmp_path / "a.png").write_bytes(data[:33] + chunk(b"IDAT", zlib.compress(rows[:-10])) + data[-12:])
    with pytest.raises(AssetError, match="ends before its last row"):
        read_image(tmp_path / "a.png")


def test_a_whole_picture_loads_whatever_its_last_pixel_is(tmp_path):
    for grey in range(256):
        (tmp_path / "a.png").write_bytes(png(np.full((2, 1, 1), grey), 0, 8))
        assert read_image(tmp_path / "a.png").tolist() == [[[grey, grey, grey, 255]]] * 2
