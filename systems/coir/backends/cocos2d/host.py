"""What the two ways of running inside cocos2d share: the root Layer, and how it paints Coir's picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

import pyglet
from cocos.director import director
from cocos.layer import Layer

from coir.backends.cocos2d.shared_gl import SharedContext, read_pixels
from coir.backends.pyglet.base import PygletBase
from coir.platform.window import Host, HostedView


class RootLayer(Layer):  # type: ignore[misc]
    """Paints all of Coir's nodes, and takes all its input. It may be in several scenes."""

    def __init__(self, window: "CocosHost", handlers: object) -> None:
        super().__init__()
        self._window, self._handlers = window, handlers

    def on_enter(self) -> None:
        if not self.is_running:  # A transition enters both of its scenes.
            super().on_enter()
            director.window.push_handlers(self._handlers)

    def on_exit(self) -> None:
        if self.is_running:
            super().on_exit()
            director.window.remove_handlers(self._handlers)

    def draw(self) -> None:
        self._window.paint()


class CocosHost(PygletBase, Host):
    gl = pyglet.gl

    in_use: ClassVar[bool] = False
    """Two renderers cannot share the Director's context."""

    _picture: HostedView | None = None

    def paint(self) -> None:
        if self._picture is not None:
            with self._context.borrow() as framebuffer:
                self._picture.paint(framebuffer, self._lies_over_nodes())

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        self.make_current()
        with self._context.borrow():
            yield

    def capture(self) -> bytes:
        assert self._picture is not None
        self._redraw()
        return read_pixels(self._picture.pixels)

    def _acquire_director(self) -> None:
        self._context = SharedContext()
        CocosHost.in_use = True

    def _release_director(self) -> None:
        self._picture = None
        CocosHost.in_use = False

    def _redraw(self) -> None:
        self.make_current()
        director.on_draw()

    def _lies_over_nodes(self) -> bool:
        return True
