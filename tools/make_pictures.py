"""Remakes the manual's pictures in docs/images/. Run it with `python tools/make_pictures.py`."""

import tempfile
from pathlib import Path

from PIL import Image

from coir import EngineSystem
from coir.testing import Pilot

ROOT = Path(__file__).parents[1]
GAP = 16


def side_by_side(name: str, pictures: list[Image.Image]) -> None:
    width = sum(picture.width + GAP for picture in pictures) - GAP
    sheet, left = Image.new("RGBA", (width, max(picture.height for picture in pictures))), 0
    for picture in pictures:
        sheet.paste(picture, (left, 0))
        left += picture.width + GAP
    (ROOT / "docs" / "images").mkdir(exist_ok=True)
    sheet.save(ROOT / "docs" / "images" / name, optimize=True)


def demo(user_dir: str) -> None:
    options = {"features.autoplay": True}
    with EngineSystem(
        ROOT, headless=True, size=(405, 720), user_dir=user_dir, overrides=options, repeatable=True
    ) as engine:
        engine.start_client()
        pilot = Pilot(engine)
        pilot.wait(24)
        playing = engine.screenshot()
        pilot.press("f1")
        pilot.wait(3)
        side_by_side("demo.png", [playing, engine.screenshot()])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        demo(folder)
