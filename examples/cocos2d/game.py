"""A cocos2d game that takes its windows, saved settings, sound and overlay from one CoirLayer.

Run it with `python examples/cocos2d/game.py`. Click to send the ball, and press F1 for the overlay.
"""

from pathlib import Path

from cocos.actions import MoveTo
from cocos.director import director
from cocos.layer import ColorLayer
from cocos.scene import Scene
from cocos.sprite import Sprite

from coir.cocos import CoirLayer


class Field(ColorLayer):
    """Plain cocos2d. It hears only the input that Coir's windows leave."""

    is_event_handler = True

    def __init__(self, engine):
        super().__init__(38, 84, 76, 255)
        self.engine = engine
        self.ball = Sprite("fire.png", position=(400, 240), color=(255, 214, 102))
        self.add(self.ball)

    def on_mouse_press(self, x, y, buttons, modifiers):
        variables = self.engine.variables
        self.ball.stop()
        self.ball.do(MoveTo(director.get_virtual_coordinates(x, y), 1 / variables["preferences.speed"]))
        variables["player.kicks"] += 1
        self.engine.sound.play("sound/click.wav", pitch_variation=0.2)


def make_scene(**options):
    layer = CoirLayer(Path(__file__).parent, **options)
    layer.engine.gui.open("hud")
    return Scene(Field(layer.engine), layer)


if __name__ == "__main__":
    director.init(800, 480, caption="cocos2d with Coir", resizable=True)
    director.run(make_scene())
