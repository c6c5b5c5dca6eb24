"""Where `coir run` enters the game."""

from coir import EngineSystem

from .autoplay import Autoplay
from .controls import Controls
from .game import Game


def main(engine: EngineSystem) -> None:
    engine.add(Game)
    engine.add(Controls)
    engine.add(Autoplay)
