import numpy as np
import pytest
from PIL import Image

from coir import AssetError, BadValueError
from coir.formats.images.image import premultiplied, read_image


@pytest.fixture
def reread(tmp_path):
    def save_and_read(picture, suffix="png", **options):
        picture.save(tmp_path / f"a.{suffix}", **options)
        return read_image(tmp_path / f"a.{suffix}")

    return save_and_read


@pytest.mark.parametrize("suffix", ["png", "jpg", "bmp", "gif", "webp"])
def test_each_format_is_read_as_rgba(reread, suffix):
    pixels = reread(Image.new("RGB", (3, 2), (200, 100, 50)), suffix)
    assert pixels.shape == (2, 3, 4)
    assert pixels[0, 0].tolist() == pytest.approx([200, 100, 50, 255], abs=3)


@pytest.mark.parametrize(
    ("mode", "color", "options", "expected"),
    [
        ("RGBA", (200, 100, 50, 128), {}, [100, 50, 25, 128]),
        ("LA", (200, 128), {}, [100, 100, 100, 128]),
        ("RGB", (1, 2, 3), {"transparency": (1, 2, 3)}, [0, 0, 0, 0]),
        ("P", (200, 100, 50), {"transparency": bytes([128])}, [100, 50, 25, 128]),
        ("I;16", 0x8000, {}, [128, 128, 128, 255]),
        ("1", 1, {}, [255, 255, 255, 255]),
    ],
)
def test_every_kind_of_png_is_premultiplied(reread, mode, color, options, expected):
    assert reread(Image.new(mode, (1, 1), color), **options)[0, 0].tolist() == expected


def test_a_photograph_is_turned_as_its_camera_says(reread):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert reread(Image.new("RGB", (8, 2)), "jpg", exif=exif).shape == (8, 2, 4)


def test_an_image_past_the_limit_is_refused(reread):
    with pytest.raises(AssetError, match=r"8193x1 .* limit is 8192"):
        reread(Image.new("L", (8193, 1)))


@pytest.mark.parametrize("share", [0, 0.001, 0.01, 0.5])
def test_a_file_that_was_cut_short_is_refused_by_name(tmp_path, share):
    path = tmp_path / "cut.png"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 40, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(AssetError, match=r"cut\.png.*Export it"):
        read_image(path)


def test_what_is_not_a_picture_is_refused_with_a_remedy():
    with pytest.raises(BadValueError, match="fromarray"):
        premultiplied(np.zeros((2, 2, 4), np.uint8))
    with pytest.raises(AssetError, match="at least one"):
        premultiplied(Image.new("RGB", (0, 4)))


def test_a_cmyk_jpeg_is_read_as_its_colour(reread):
    assert reread(Image.new("CMYK", (8, 8), (255, 0, 0, 0)), "jpg")[0, 0].tolist() == [0, 255, 255, 255]


@pytest.mark.parametrize("suffix", ["jpg", "bmp", "gif", "webp"])
def test_no_format_is_read_with_its_end_missing(tmp_path, suffix):
    path = tmp_path / f"cut.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 40, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(AssetError, match="cannot be read"):
        read_image(path)
