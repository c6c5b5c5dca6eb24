import gzip
import struct
import zlib

import pytest

from coir import AssetError
from coir.formats.images.image import read_image


def v2(code, data, flags=0):
    return struct.pack("<11I4sI", 52, 2, 1, 0, code | flags, len(data), 0, 0, 0, 0, 0, b"PVR!", 1) + data


def v3(layout, data, flags=0, meta=b""):
    return struct.pack("<4sI8s9I", b"PVR\3", flags, layout, 0, 0, 2, 1, 1, 1, 1, 1, len(meta)) + meta + data


def read(tmp_path, data, name="a.pvr"):
    (tmp_path / name).write_bytes(data)
    return read_image(tmp_path / name).ravel().tolist()


RED, BLUE = [255, 0, 0, 255], [0, 0, 255, 255]
UPWARDS = b"PVR\3" + struct.pack("<2I", 3, 3) + b"\0\1\0"


@pytest.mark.parametrize(
    "data",
    [
        v2(0x12, bytes(RED + BLUE)),
        v2(0x12, bytes(BLUE + RED), 1 << 16),
        v2(0x1A, bytes(BLUE + RED)),
        v2(0x10, struct.pack("<2H", 0xF00F, 0x00FF)),
        v2(0x11, struct.pack("<2H", 0xF801, 0x003F)),
        v3(b"rgb\0\5\6\5\0", struct.pack("<2H", 0xF800, 0x001F)),
        v3(b"rgb\0\10\10\10\0", bytes(BLUE[:3] + RED[:3]), meta=UPWARDS),
    ],
    ids=range(7),
)
def test_each_layout_and_wrapper_gives_the_same_pixels(tmp_path, data):
    ccz = b"CCZ!" + struct.pack(">2H2I", 0, 2, 0, len(data)) + zlib.compress(data)
    for name, wrapped in ("a.pvr", data), ("a.pvr.gz", gzip.compress(data)), ("a.pvr.ccz", ccz):
        assert read(tmp_path, wrapped, name) == RED + BLUE


@pytest.mark.parametrize(("flags", "red"), [(0, 50), (2, 100)])
def test_alpha_is_multiplied_in_once(tmp_path, flags, red):
    assert read(tmp_path, v3(b"rgba\10\10\10\10", bytes([100, 0, 0, 128] * 2), flags))[:4] == [red, 0, 0, 128]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.pvr", v2(0x19, bytes(32)), "PVRTC"),
        ("a.pvr", v3(b"\6", bytes(32)), "ETC1"),
        ("a.ktx", b"", "KTX"),
        ("a.pvr.ccz", b"CCZp", "encrypted"),
        ("a.pvr", v2(0x12, b"12"), "cut short"),
        ("a.pvr", b"PVR\3", "cannot be read"),
        ("a.pvr", b"4\0\0\0" + b"\xff" * 4 + bytes(4) + v2(0x12, b"")[12:], "0x4294967295 pixels"),
    ],
    ids=range(7),
)
def test_what_cannot_be_drawn_is_refused_by_name(tmp_path, name, data, message):
    with pytest.raises(AssetError, match=f"{name}.*{message}"):
        read(tmp_path, data, name)
