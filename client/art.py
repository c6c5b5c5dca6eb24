"""The atlas. While it is held, its frames go by their bare names, such as "heart"."""

from coir import Action, EngineSystem

ATLAS = "art/sprites.json"


def animation(engine: EngineSystem, tag: str) -> Action:
    return engine.atlases.animation(f"{ATLAS}#{tag}")
