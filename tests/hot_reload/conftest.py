import textwrap

import pytest
from PIL import Image

from coir import FilesSaved
from tests.render.pixels import colors_at


class Studio:
    """A game whose files are saved while it runs."""

    def __init__(self, folder, open_engine):
        self.folder, self._open_engine, self.engine = folder, open_engine, None

    def start(self, **options):
        settings = {"gui.transition_time": 0, "systems.debugger": False} | options.pop("overrides", {})
        self.engine = self._open_engine(self.folder, **{"repeatable": True, "overrides": settings} | options)
        return self.engine

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Image.Image):
            content.save(path)
        else:
            path.write_text(textwrap.dedent(content).lstrip("\n"), encoding="utf-8")
        return path

    def save(self, name, content):
        self.announce(self.write(name, content))

    def announce(self, *paths):
        self.engine.inbox.put(FilesSaved(paths))
        self.engine.step()

    def pixel(self, x, y):
        return colors_at(self.engine, (x, y))[0]

    @property
    def faults(self):
        return list(self.engine.faults.recent)


@pytest.fixture
def studio(game_folder, open_engine):
    return Studio(game_folder({}), open_engine)
