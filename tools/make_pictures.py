"""Remakes the manual's pictures in docs/images/. Run it with `python tools/make_pictures.py`."""

import tempfile
from pathlib import Path
from typing import Any

from debugger_pictures import unpainted, visiting
from PIL import Image

from coir import EngineSystem
from coir.cli import main
from coir.testing import Pilot

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
GAP, MOST_IN_A_ROW = 16, 4


def side_by_side(name: str, pictures: list[Image.Image]) -> None:
    """They are all of one size."""
    across, down = (side + GAP for side in pictures[0].size)
    columns = min(len(pictures), MOST_IN_A_ROW)
    sheet = Image.new("RGBA", (columns * across - GAP, -(-len(pictures) // columns) * down - GAP))
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (index % columns * across, index // columns * down))
    (ROOT / "docs" / "images").mkdir(exist_ok=True)
    sheet.save(ROOT / "docs" / "images" / name, optimize=True)


def started(game: Path, size: tuple[int, int], user_dir: str, **options: Any) -> EngineSystem:
    engine = EngineSystem(game, headless=True, size=size, user_dir=Path(user_dir, game.name), **options)
    engine.start_client()
    return engine


def debugger(user_dir: str) -> None:
    with visiting(Path(user_dir, "wide"), (1280, 720)) as visitor:
        side_by_side("debugger-wide.png", [visitor.inspector().crop((438, 0, 1280, 720))])
    with visiting(Path(user_dir, "upright"), (405, 720)) as visitor:
        side_by_side("debugger.png", list(visitor.pages()))
        side_by_side("profiling.png", list(visitor.profiling()))
        side_by_side("debugger-small.png", list(visitor.out_of_the_way()))


def demo(user_dir: str) -> None:
    english = {"preferences.language": "en"}
    with started(ROOT, (405, 720), user_dir, overrides=english, repeatable=True) as engine:
        pilot = Pilot(engine)
        pilot.wait(1)
        pilot.tap("welcome/guest")
        pilot.wait(1)
        pictures = [engine.screenshot()]
        engine.variables.override("features.autoplay", True)

        for seconds, flow in (40, "level_up"), (104, "battle"), (112, "battle"):
            with unpainted():
                while not (engine.flows.current.name == flow and engine.facade["night"].seconds >= seconds):
                    engine.step()
                pilot.wait(0.4)
            pilot.wait()
            pictures.append(engine.screenshot())
            engine.variables.override("debugger.page", "Logic")
            engine.variables.override("debugger.visible", flow == "battle")
        side_by_side("demo.png", pictures)


def gallery(user_dir: str) -> None:
    with started(EXAMPLES / "gallery", (390, 844), user_dir) as engine:
        pages = []
        for tab in range(3):
            engine.gui["gallery"].data.tab = tab
            Pilot(engine).wait(1)
            pages.append(engine.screenshot())
        side_by_side("gallery.png", pages)


def new_game(user_dir: str) -> None:
    game = Path(user_dir, "star_catcher")
    main(["new", str(game)], standalone_mode=False)
    with started(game, (360, 640), user_dir, repeatable=True) as engine:
        pilot = Pilot(engine)
        pilot.wait(0.5)
        menu = engine.screenshot()
        pilot.tap("menu/play")
        pilot.wait_until(lambda: any(storm.y < 900 for storm in engine.get("game").storms), timeout=30)
        playing = engine.screenshot()
        pilot.tap("hud/pause")
        pilot.wait(0.5)
        side_by_side("new-game.png", [menu, playing, engine.screenshot()])


def match3(user_dir: str) -> None:
    with started(EXAMPLES / "match3", (360, 640), user_dir, repeatable=True) as engine:
        pilot, rules = Pilot(engine), engine.project.import_client("rules")
        engine.saves.save("stars", [3, 2, 3])
        engine.gui.close("menu")
        engine.gui.open("menu")
        pilot.wait(1)
        pictures = [engine.screenshot()]
        pilot.tap(engine.gui["menu/levels"].row_at(1))
        level = engine.flows.current
        while "result" not in engine.gui:
            if level.board.ready:
                if level.play.score > 400 and len(pictures) == 1:
                    pictures.append(engine.screenshot())
                swap = next(rules.good_swaps(level.board.grid))
                pilot.drag(*(level.board.gems[cell].world_position for cell in swap), seconds=0)
            engine.step(0.5)
        pilot.wait(1.4)
        pictures.append(engine.screenshot())
        side_by_side("match3.png", pictures)


def platformer(user_dir: str) -> None:
    with started(EXAMPLES / "platformer", (1120, 630), user_dir, repeatable=True) as engine:
        pilot = Pilot(engine)
        pilot.wait_until(lambda: not engine.flows.in_transition)
        pilot.find("hero").position = 1560, 128
        engine.step(1)
        with pilot.holding("right"), pilot.holding("jump"):
            pilot.wait(0.25)
        side_by_side("platformer.png", [engine.screenshot()])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        demo(folder)
        debugger(folder)
        gallery(folder)
        new_game(folder)
        match3(folder)
        platformer(folder)
