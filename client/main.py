"""Where `coir run` enters the game."""

from coir import EngineSystem

from .art import ATLAS
from .autoplay import Autoplay
from .controls import Controls
from .game import Game
from .login import LoginWindow
from .online import Online


def main(engine: EngineSystem) -> None:
    def begin(_: object) -> None:
        loading.close()
        engine.add(Game)
        engine.add(Controls)
        engine.add(Autoplay)
        engine.add(Online)
        engine.gui.register("login", LoginWindow)

    assets = engine.db.load(ATLAS, "maps/arena.tmx", "sound/*.wav", "sound/defeat.ogg")
    loading = engine.gui.open("loading", status=assets.status)
    assets.then(begin)
