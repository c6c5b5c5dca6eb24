"""A node that shows text."""

from __future__ import annotations

from types import MappingProxyType
from typing import Any, TypeVar

from coir.core.errors import BadValueError
from coir.core.kinds import FLOAT, INT, STRING
from coir.core.properties import Property
from coir.render import columns as c
from coir.scene.drawing import Drawing
from coir.scene.node import Node
from coir.text.block import ALIGNMENTS, lay_out
from coir.text.font import load_font
from coir.text.strikes import MAX_PIXELS_PER_EM, StrikeKey

T = TypeVar("T")

MAX_CHARACTERS = 100_000


class _Setting(Property[T]):
    """Lays the label out again. A value that cannot be laid out is refused, and the old one stays."""

    def _save(self, instance: Label, value: T) -> None:
        before = self._load(instance)
        super()._save(instance, value)
        try:
            instance._lay_out()
        except BaseException:
            super()._save(instance, before)
            raise


class Label(Drawing):
    """Plain text, never markup. It is white until given a `color`, and its box is the size of the text."""

    __slots__ = ("_align", "_font", "_font_size", "_lines", "_ready", "_strike", "_text", "_weight")

    channels = MappingProxyType(
        {k: v for k, v in Node.channels.items() if k not in ("size", "width", "height")}
    )

    text = _Setting(STRING, "", "A line break starts a new line.")
    font = _Setting(STRING, "", "A font file under assets/. Empty means Noto Sans.")
    font_size = _Setting(FLOAT, 24.0, "The em, in design units.", minimum=0)
    weight = _Setting(INT, 400, "For a variable font: 700 is bold.", minimum=1, maximum=1000)
    align = _Setting(STRING, "center", "Of the lines to each other.", choices=(*ALIGNMENTS,))

    def __init__(self, text: str = "", *, parent: Node, **properties: Any) -> None:
        self._ready = False
        self._strike: StrikeKey | None = None
        super().__init__(parent=parent, text=text, **properties)
        self._ready = True
        with self._or_destroyed():
            self._lay_out()

    def _lay_out(self) -> None:
        if not (self._ready and self._alive):
            return
        if len(self.text) > MAX_CHARACTERS:
            cause = f"A label cannot show {len(self.text):,} characters"
            raise BadValueError(cause, f"The limit is {MAX_CHARACTERS:,}: show a part.")
        font = load_font(self._stage.find_asset(self.font) if self.font else None, self.weight)
        self._lines = lay_out(self.text, font, self.align)
        self._store.write(c.WIDTH, self._row, self._lines.width * self.font_size)
        self._store.write(c.HEIGHT, self._row, self._lines.height * self.font_size)
        self._stage.lettering.invalidate(self)

    def _rasterize(self, pixels_per_unit: float) -> None:
        strikes, before = self._stage.lettering.strikes, self._strike
        self._strike = self._lines.font, min(max(self.font_size * pixels_per_unit, 1), MAX_PIXELS_PER_EM)
        strike = strikes.acquire(self._strike)
        if before:
            strikes.release(before)
        self._draw(strike.quads(self._lines, self.font_size))

    def _release(self) -> None:
        super()._release()
        self._stage.lettering.remove(self)
        if self._strike:
            self._stage.lettering.strikes.release(self._strike)
