import os
import random
import textwrap

import pytest
from hypothesis import HealthCheck, settings
from PIL import Image

from coir import EngineSystem
from coir.testing import Pilot
from tests.environments import user_folder_variables

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Tests never open a window on the developer's desktop. Those that need one start their own X server.
os.environ.pop("DISPLAY", None)


@pytest.fixture(autouse=True)
def same_luck():
    """An engine that picks its own seed picks the same one in every run of a test."""
    random.seed(1)


@pytest.fixture(autouse=True)
def private_user_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("data")
    for name, value in user_folder_variables(folder).items():
        monkeypatch.setenv(name, value)
    return folder


@pytest.fixture
def open_engine():
    """Makes headless engines of 200x100 pixels, and closes them after the test."""
    engines = []

    def make(*args, **options):
        engines.append(EngineSystem(*args, **{"headless": True, "size": (200, 100)} | options))
        return engines[-1]

    yield make
    for engine in reversed(engines):
        engine.close()


def with_squares(engine):
    for color in ("white", "red", "lime", "blue"):
        engine.images.add(color, Image.new("RGBA", (20, 20), color))
    return engine


@pytest.fixture
def engine(open_engine):
    """Draws nothing. It has 20x20 images named white, red, lime and blue."""
    return with_squares(open_engine(render=False))


@pytest.fixture
def screen(open_engine):
    """The same, with real pixels."""
    return with_squares(open_engine())


@pytest.fixture
def pilot(engine):
    return Pilot(engine)


@pytest.fixture
def lenient(open_engine):
    """Draws nothing, and runs on after a fault as a player's game does."""
    return with_squares(open_engine(render=False, strict=False))


@pytest.fixture
def game_folder(tmp_path):
    """Writes files, given as {path: text}, into one game's folder and returns the folder."""

    def write(files):
        (tmp_path / "game").mkdir(exist_ok=True)
        for name, text in files.items():
            path = tmp_path / "game" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return tmp_path / "game"

    return write
