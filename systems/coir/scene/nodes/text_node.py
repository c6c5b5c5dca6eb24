"""A node that shows a block of text."""

from __future__ import annotations

from types import MappingProxyType
from typing import TYPE_CHECKING

from coir.render import columns as c
from coir.scene.nodes.drawing import Drawing
from coir.scene.nodes.node import Node

if TYPE_CHECKING:
    from coir.text.block import TextBlock


class TextNode(Drawing):
    """Its box is the block's. `stage.lettering.lay_out` makes blocks, and several nodes can show one."""

    __slots__ = ("_glyph_slots", "_text_block")
    _glyph_slots: bytes
    _text_block: TextBlock | None

    channels = MappingProxyType(
        {k: v for k, v in Node.channels.items() if k not in ("size", "width", "height")}
    )

    @property
    def block(self) -> TextBlock | None:
        return self._text_block

    def show(self, block: TextBlock) -> None:
        if block is not self._text_block and self._alive:
            self._text_block = block
            self._store.width[self._row] = block.width
            self._store.write(c.HEIGHT, self._row, block.height)
            self._stage.lettering.stale[self] = block

    def _join(self, parent: Node, position: tuple[float, float] | None) -> None:
        self._text_block, self._glyph_slots = None, b""
        super()._join(parent, position)

    def _release(self) -> None:
        super()._release()
        self._stage.lettering.remove(self)
