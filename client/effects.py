"""Decoration."""

from coir import Delay, Destroy, FadeOut, Label, MoveBy, Node, Particles, Vector

from .arena import ABOVE


class Effects:
    def __init__(self, world: Node, size: Vector) -> None:
        self._world = world
        self._splashes = Particles(
            parent=world,
            z=ABOVE,
            emitting=False,
            blend="normal",
            life=0.45,
            speed=300,
            speed_variance=120,
            gravity=(0, -500),
            start_size=46,
            end_size=12,
        )
        width, height = size
        fireflies = Particles(
            parent=world,
            name="fireflies",
            position=(width / 2, height / 2),
            position_variance=(width / 2, height / 2),
            z=ABOVE,
            rate=14,
            life=4,
            speed=22,
            speed_variance=14,
            start_size=0,
            end_size=30,
            start_color="#e4ff7a",
            end_color="#e4ff7a00",
            feature="features.fireflies",
        )
        fireflies.skip(4)

    def splash(self, position: Vector, color: str) -> None:
        self._splashes.start_color = self._splashes.end_color = color
        self._splashes.burst(18, position)

    def float_text(self, position: Vector, text: str) -> None:
        label = Label(text, parent=self._world, position=position, font_size=38, weight=800, z=ABOVE)
        label.color = "#fff3c4"
        label.run((MoveBy((0, 80), 0.8, ease="out_quad") | Delay(0.5) + FadeOut(0.3)) + Destroy())
