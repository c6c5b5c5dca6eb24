import pytest
from PIL import Image

from coir.testing import Pilot


class Ui:
    """A game folder with an engine on it: 720x1280 design units, and no transitions."""

    def __init__(self, folder, open_engine):
        self.folder = folder
        self._open_engine = open_engine
        self._engine = None
        self._layouts = 0

    def write(self, name, text):
        """A file under the game's folder, such as "assets/ui/shop.xml"."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def start(self, *, size=(720, 1280), render=False, overrides=(), **options):
        """Only needed for other options: otherwise the engine starts at its first use."""
        self.folder.mkdir(exist_ok=True)
        settings = {"gui.transition_time": 0.0} | dict(overrides)
        self._engine = self._open_engine(
            self.folder, size=size, render=render, overrides=settings, repeatable=True, **options
        )
        for color in ("white", "red", "lime", "blue"):
            self._engine.images.add(color, Image.new("RGBA", (20, 20), color))
        return self._engine

    @property
    def engine(self):
        return self._engine or self.start()

    @property
    def pilot(self):
        return Pilot(self.engine)

    def open(self, xml, name=None, /, **args):
        """Opens a layout. A <Window> is put round it if it has none."""
        self._layouts += 1
        name = name or f"window{self._layouts}"
        self.write(f"assets/ui/{name}.xml", xml if "<Window" in xml else f"<Window>{xml}</Window>")
        return self.engine.gui.open(name, **args)

    def box(self, widget):
        """Left, top, width and height, from the top left of the screen."""
        width, height = widget.size
        x, y = widget.to_screen((-width / 2, height / 2))
        return pytest.approx((x, self.engine.viewport.visible.top - y, width, height), abs=1e-6)


@pytest.fixture
def ui(tmp_path, open_engine):
    return Ui(tmp_path / "game", open_engine)
