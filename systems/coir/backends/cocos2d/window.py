"""The cocos2d back end: one Director, one Scene and one root Layer, stepped by Coir's loop."""

from typing import Any

import pyglet
from cocos.director import director
from cocos.scene import Scene
from pyglet import gl

from coir.backends.cocos2d.host import CocosHost, RootLayer
from coir.backends.cocos2d.shared_gl import Offscreen
from coir.backends.pyglet.window import PygletWindow
from coir.core.errors import UsageError
from coir.core.inbox import Inbox
from coir.core.kinds import Color, Vector
from coir.platform.messages import CloseRequested
from coir.platform.window import HostedView, Size, WindowSettings

_DIRECTORS_HANDLERS = 3
"""The Director pushes handlers for resizing, drawing and its own keys. Its Escape would end the game."""


class _RootScene(Scene):  # type: ignore[misc]
    background: Color = 0, 0, 0, 255
    box = 0, 0, 0, 0

    def draw_background(self) -> None:
        gl.glPushAttrib(gl.GL_COLOR_BUFFER_BIT | gl.GL_SCISSOR_BIT)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glScissor(*self.box)
        gl.glClearColor(*(part / 255 for part in self.background))
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glPopAttrib()

    def visit(self) -> None:
        if self.has_nodes_below:
            self.draw_background()
        super().visit()

    @property
    def has_nodes_below(self) -> bool:
        return not (self.children and isinstance(self.children[0][1], RootLayer))


class DirectorWindow(CocosHost, PygletWindow):
    """cocos2d's coordinates are the design units, and its clock is the game's."""

    def __init__(self, settings: WindowSettings, inbox: Inbox) -> None:
        super().__init__(settings, inbox)
        self._acquire_director()
        self._offscreen = None if self.on_screen else Offscreen()
        self._time = 0.0
        self._clock, self._real_clock = pyglet.clock.Clock(lambda: self._time), pyglet.clock.get_default()
        self._clock.tick()
        pyglet.clock.set_default(self._clock)
        director.get_virtual_coordinates = self._to_design
        self._scene = _RootScene()
        self._scene.add(RootLayer(self, self._handlers), name="coir")
        director._set_scene(self._scene)

    def _open(self, size: Size, **options: Any) -> Any:
        native = director.init(width=size[0], height=size[1], **options)
        for _ in range(_DIRECTORS_HANDLERS):
            native.pop_handlers()
        return native

    def _listen(self) -> None:
        """Does nothing, since the root Layer pushes the handlers."""

    def place(self, picture: HostedView) -> None:
        self.make_current()
        self._scene.background = picture.background
        before, self._picture = self._picture, picture
        if before is None or (before.design, before.box) != (picture.design, picture.box):
            self._scene.box = picture.box
            director._window_virtual_width, director._window_virtual_height = picture.design
            director._offset_x, director._offset_y, director._usable_width, director._usable_height = (
                picture.box
            )
            director.set_projection()
            director.dispatch_event("on_cocos_resize", *picture.box[2:])

    def advance(self, time: float) -> None:
        self.make_current()
        if time != self._time:
            self._time = time
            self._clock.tick(poll=True)
        self._redraw()

    def _redraw(self) -> None:
        self.make_current()
        self._check_director()
        if self._offscreen and self._picture:
            self._offscreen.bind(self._picture.pixels)
        director.on_draw()

    def close(self) -> None:
        self.make_current()
        try:
            director.show_FPS = False
            director._set_scene(None)
        finally:
            self._release_director()
            pyglet.clock.set_default(self._real_clock)
            if self._offscreen:
                self._offscreen.delete()
            super().close()

    def _lies_over_nodes(self) -> bool:
        return self._scene.has_nodes_below

    def _to_design(self, x: float, y: float) -> Vector:
        """Replaces cocos2d's conversion, which rounds down and does not know an offscreen picture's size."""
        assert self._picture is not None
        (left, bottom, width, _), (across, _) = self._picture.box, self._picture.design
        return (x - left) * across / width, (y - bottom) * across / width

    def _check_director(self) -> None:
        if director.terminate_app:
            director.terminate_app = False
            self._inbox.put(CloseRequested())
        if director.next_scene is not None:
            director.next_scene, director.scene_stack = None, []
            remedy = "Add nodes to director.scene, or run the Director yourself with a coir.cocos.CoirLayer."
            raise UsageError("The cocos2d back end keeps one Scene", remedy)
