"""Decoration."""

from coir import Component, Delay, Destroy, FadeOut, Label, MoveBy, Vector

ABOVE = 10_000


class Effects(Component):
    def awake(self) -> None:
        self._splashes = self.engine.objects.spawn("splashes", parent=self.node)

    def splash(self, position: Vector, color: str) -> None:
        self._splashes.start_color = self._splashes.end_color = color
        self._splashes.burst(18, position)

    def float_text(self, position: Vector, text: str) -> None:
        label = Label(text, parent=self.node, position=position, font_size=38, weight=800, z=ABOVE)
        label.color = "#fff3c4"
        label.run((MoveBy((0, 80), 0.8, ease="out_quad") | Delay(0.5) + FadeOut(0.3)) + Destroy())
