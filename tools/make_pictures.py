"""Remakes the manual's pictures in docs/images/. Run it with `python tools/make_pictures.py`."""

import tempfile
from pathlib import Path

from PIL import Image

from coir import EngineSystem
from coir.cli import main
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
    options = {"preferences.language": "en"}
    with EngineSystem(
        ROOT, headless=True, size=(405, 720), user_dir=user_dir, overrides=options, repeatable=True
    ) as engine:
        engine.start_client()
        pilot = Pilot(engine)
        pilot.wait(1)
        title = engine.screenshot()
        engine.variables.override("features.autoplay", True)
        pilot.wait(24)
        playing = engine.screenshot()
        pilot.press("f1")
        pilot.wait(3)
        side_by_side("demo.png", [title, playing, engine.screenshot()])


def gallery(user_dir: str) -> None:
    with EngineSystem(
        ROOT / "examples" / "gallery", headless=True, size=(390, 844), user_dir=user_dir
    ) as engine:
        engine.start_client()
        pages = []
        for tab in range(3):
            engine.gui["gallery"].data.tab = tab
            Pilot(engine).wait(1)
            pages.append(engine.screenshot())
        side_by_side("gallery.png", pages)


def new_game(user_dir: str) -> None:
    main(["new", folder := f"{user_dir}/star_catcher"], standalone_mode=False)
    with EngineSystem(folder, headless=True, size=(360, 640), user_dir=folder, repeatable=True) as engine:
        engine.start_client()
        pilot = Pilot(engine)
        pilot.wait(0.5)
        menu = engine.screenshot()
        pilot.tap("menu/play")
        pilot.wait_until(lambda: any(storm.y < 900 for storm in engine.get("game").storms), timeout=30)
        playing = engine.screenshot()
        pilot.tap("hud/pause")
        pilot.wait(0.5)
        side_by_side("new-game.png", [menu, playing, engine.screenshot()])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        demo(folder)
        gallery(folder)
        new_game(folder)
