"""Compares a picture with a reference file."""

from pathlib import Path

import numpy as np
from PIL import Image

UPDATE_FLAG = "--update-screenshots"


def assert_picture_matches(
    picture: Image.Image,
    reference: str | Path,
    *,
    tolerance: int = 3,
    stray_pixels: int = 0,
    update: bool = False,
) -> None:
    """All but `stray_pixels` must be within `tolerance`, out of 255, in every channel.

    A failure leaves NAME.actual.png and NAME.diff.png beside the reference. With `update`, a picture that
    would fail becomes the reference, and one that passes leaves the file as it is.
    """
    __tracebackhide__ = True
    reference = Path(reference)
    actual_file, diff_file = reference.with_suffix(".actual.png"), reference.with_suffix(".diff.png")
    actual_file.unlink(missing_ok=True)
    diff_file.unlink(missing_ok=True)
    complaint, diff = _compare(picture, reference, tolerance, stray_pixels)
    if not complaint:
        return
    reference.parent.mkdir(parents=True, exist_ok=True)
    picture.save(reference if update else actual_file)
    if update:
        return
    lines = [complaint, f"reference: {reference}", f"actual:    {actual_file}"]
    if diff is not None:
        diff.save(diff_file)
        lines.append(f"diff:      {diff_file}")
    raise AssertionError("\n".join([*lines, f"If the picture is right, run pytest {UPDATE_FLAG}."]))


def _compare(
    picture: Image.Image, reference: Path, tolerance: int, stray_pixels: int
) -> tuple[str | None, Image.Image | None]:
    try:
        with Image.open(reference) as file:
            expected = file.convert("RGBA")
    except FileNotFoundError:
        return "There is no reference picture.", None
    except OSError as error:
        return f"The reference picture cannot be read ({error}).", None
    if picture.size != expected.size:
        return "The picture is {}x{}, and the reference {}x{}.".format(*picture.size, *expected.size), None
    distance = np.abs(np.asarray(picture.convert("RGBA"), np.int16) - np.asarray(expected)).max(axis=2)
    wrong = distance > tolerance
    if wrong.sum() <= stray_pixels:
        return None, None
    marked = np.asarray(expected.convert("L").convert("RGB")) // 3
    marked[wrong] = 255, 0, 255
    complaint = f"{wrong.sum():,} of {wrong.size:,} pixels differ, by up to {distance.max()} of 255."
    return complaint, Image.fromarray(marked)
