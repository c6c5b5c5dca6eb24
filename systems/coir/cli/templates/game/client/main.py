"""Where `coir run` enters the game."""

from coir import EngineSystem

from .game import Game
from .menu import Menu


def main(engine: EngineSystem) -> None:
    engine.add(Game)
    engine.gui.register("menu", Menu)
    engine.gui.open("menu")
