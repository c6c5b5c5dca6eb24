"""The debugger's pictures, taken of the demo while it plays online. make_pictures.py saves them."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from PIL import Image

from coir import EngineSystem, Server
from coir.backends.opengl.layer import RenderLayer
from coir.testing import Pilot

ROOT = Path(__file__).parents[1]
_paint = RenderLayer.paint


def unpainted() -> AbstractContextManager[object]:
    return patch.object(RenderLayer, "paint", lambda layer, counter=None: counter and _paint(layer, counter))


class Visitor(Pilot):
    """Plays in real time, and paints only what is looked at: drawing in software would swamp the figures."""

    def __init__(self, engine: EngineSystem, server: Server) -> None:
        super().__init__(engine)
        self._server = server

    def __getitem__(self, name: str) -> Any:
        return self.engine.get("debugger").overlay.shell[name]

    def play(self, seconds: float) -> None:
        with unpainted():
            for _ in range(round(seconds * 60)):
                began = time.perf_counter()
                self._server.step()
                self.wait()
                time.sleep(max(began + 1 / 60 - time.perf_counter(), 0))

    def picture(self, after: float = 2.3) -> Image.Image:
        self.play(after)
        self.wait()
        return self.engine.screenshot()

    def show(self, **settings: object) -> None:
        for name, value in ({"visible": True, "size": "panel"} | settings).items():
            self.engine.variables.override(f"debugger.{name}", value)
        self.play(0.1)

    def tap_row(self, table: str, index: int) -> None:
        self[table].reveal_row(index := index % len(self[table].rows))
        pixel = self[table].window.engine.viewport.to_pixels(self[table].point_of(index))
        self.tap(self.engine.viewport.to_design(pixel))

    def choose(self, section: str) -> None:
        self.tap(self["sections"].tab_at(self["sections"].items.index(section)))

    def inspector(self) -> Image.Image:
        self.show(page="Inspector")
        self.tap(self["pick"])
        self.tap("hud/pause")
        self.tap_row("properties", [row[0] for row in self["properties"].rows].index("fill"))
        return self.picture()

    def profiling(self) -> Iterator[Image.Image]:
        self.show(page="Logic", slow_ms=0.1)
        self.show(slow_ms=0.0)
        self.choose("Listeners")
        yield self.picture(4)
        self.choose("Slow")
        self.tap_row("slow", 0)
        yield self.picture()
        for page, section in ("Net", "Packets"), ("Render", "Overdraw"):
            self.show(page=page)
            self.choose(section)
            yield self.picture()

    def pages(self) -> Iterator[Image.Image]:
        yield self.inspector()
        for page, seconds in ("Logic", 6), ("Render", 2.3), ("Net", 20):
            self.show(page=page)
            yield self.picture(seconds)
        self.show(page="Variables")
        self.type("features", into=self["search"])
        self.tap_row("variables", 2)
        yield self.picture()
        self.show(page="Data")
        yield self.picture()
        self.show(page="Events")
        self.type("-night", into=self["search"])
        self.play(5)
        self.tap_row("events", -1)
        yield self.picture()
        self.show(page="Console")
        self.tap(self["prompt"])
        for line in (
            "get network.simulate",
            "stats scene",
            'tables.count("monsters") * 2',
            "spede 2",
            "speed 0.5",
        ):
            self.type(line)
            self.press("enter")
        yield self.picture()
        self.show(speed=1.0)

    def out_of_the_way(self) -> Iterator[Image.Image]:
        """The badge, the strip, and a fault."""
        engine = self.engine
        self.show(visible=False, badge="always")
        yield self.picture(0.5)
        engine.debugger.counter("nodes", lambda: engine.stats()["scene"]["nodes"])
        engine.debugger.counter("voices", lambda: len(engine.sound.voices))
        engine.debugger.curve("hero x", lambda: engine.flows.stack[0].hero.node.x)
        engine.debugger.curve("hero y", lambda: engine.flows.stack[0].hero.node.y)
        self.show(size="strip")
        yield self.picture()
        self.show(visible=False)
        layout = Path(engine.platform.user_dir or "") / "shop.xml"
        layout.write_text("<Window>\n  <Panel>\n    <Buton/>\n  </Panel>\n</Window>")
        with engine.faults.recorded("opening a window"):
            engine.gui.open(layout)
        yield self.picture(0.5)


@contextmanager
def visiting(folder: Path, size: tuple[int, int]) -> Iterator[Visitor]:
    with Server(ROOT, user_dir=folder / "server") as server:
        server.start(port=0)
        settings: dict[str, object] = {f"network.endpoints.{name}": url for name, url in server.urls.items()}
        settings |= {
            "network.pin": server.identity.pin,
            "preferences.language": "en",
            "features.autoplay": True,
        }
        with EngineSystem(ROOT, headless=True, size=size, user_dir=folder, overrides=settings) as engine:
            engine.start_client()
            visitor = Visitor(engine, server)
            visitor.play(3)
            engine.get("online").log_in("Ann", "moth and lantern", create=True)
            visitor.press("f1")
            yield visitor
