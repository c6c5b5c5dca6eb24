"""A game that uses the plugin, and imports nothing from it."""

from coir import EngineSystem


def main(engine: EngineSystem) -> None:
    engine.gui.open("hud")
    engine.objects.spawn("square", parent=engine.scene, position=(640, 320))
