"""Short-lived decoration. Each effect destroys itself."""

import math

from coir import Circle, Delay, Destroy, FadeOut, Label, MoveBy, Node, ScaleTo, Vector

from .arena import ABOVE


def burst(world: Node, position: Vector, color: str) -> None:
    for drop in range(8):
        angle, reach = drop * math.tau / 8 + position[0], 95 - drop % 2 * 35
        flight = MoveBy((reach * math.cos(angle), reach * math.sin(angle)), 0.4, ease="out_cubic")
        circle = Circle(13, parent=world, position=position, fill=color, z=ABOVE)
        circle.run((flight | ScaleTo(0, 0.4, ease="in_quad")) + Destroy())


def float_text(world: Node, position: Vector, text: str) -> None:
    label = Label(text, parent=world, position=position, font_size=38, weight=800, color="#fff3c4", z=ABOVE)
    label.run((MoveBy((0, 80), 0.8, ease="out_quad") | Delay(0.5) + FadeOut(0.3)) + Destroy())
