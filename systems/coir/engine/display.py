"""The window, the viewport and the renderer, kept in step with the `app` variables."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING

from coir.backends.desktop.loops import PacedLoop
from coir.backends.opengl.layer import LayerContents
from coir.backends.opengl.renderer import Renderer
from coir.core.declaration import Declaration
from coir.core.errors import UsageError
from coir.core.geometry import Rect
from coir.core.inbox import Inbox
from coir.core.kinds import COLOR, Color
from coir.core.system import System
from coir.engine.capture import capture_area
from coir.events import EventSystem
from coir.platform import BACKENDS, Window, WindowSettings
from coir.platform.loop import Loop
from coir.platform.messages import WindowResized
from coir.platform.window import Host, HostedView, Size
from coir.render.atlas import Atlas
from coir.render.draw_list import DrawList
from coir.render.meshes import Meshes
from coir.render.viewport import Viewport
from coir.scene.stage import Stage
from coir.variables import VariableSystem

if TYPE_CHECKING:
    import numpy as np
    import PIL.Image
    from numpy.typing import NDArray

DEFAULT_SIZE = (1280, 720)
_parse_color = partial(Declaration(COLOR, (0, 0, 0, 255)).parse, "The colour")


@dataclass(frozen=True, slots=True)
class Resized:
    """The window's size, the design resolution or the safe area has changed."""

    viewport: Viewport


class Display(System):
    name = "render"
    requires = ("variables",)

    def __init__(
        self,
        events: EventSystem,
        variables: VariableSystem,
        inbox: Inbox,
        *,
        size: Size | None,
        headless: bool,
        render: bool,
    ) -> None:
        self.atlas = Atlas()
        self.meshes = Meshes()
        self.above: LayerContents | None = None
        """What is drawn over the game."""
        self._events = events
        self._variables = variables
        self._inbox = inbox
        self._size = size
        self._offscreen = headless or not render
        self._renders = render
        self._renderer: Renderer | None = None
        self._drawn = DrawList()
        self._host: Host | None = None
        self._hosted_stage: Stage | None = None

    def start(self) -> None:
        self._variables.follow("app.background", _parse_color, self._set_background, owner=self)
        backend = self._variables.parsed("app.backend", BACKENDS.known)
        settings = self._window_settings()
        self._first_size = settings.size
        self.window = (
            BACKENDS.create(backend, settings, self._inbox)
            if self._renders
            else Window(settings, self._inbox)
        )
        try:
            with self.window.borrowed():
                self._renderer = Renderer(self.window.gl, self.atlas, self.meshes) if self._renders else None
        except BaseException:
            self.window.close()
            raise
        first = self._inbox.ask("window", WindowResized, lambda: WindowResized(self.window.pixels))
        self._pixels = first.pixels
        self.viewport = self._fit()
        self._host = self.window if isinstance(self.window, Host) else None
        self._place_in_host()
        self._variables.watch("app", lambda _: self._reconfigure(), owner=self)
        self._events.on(WindowResized, self._resize, owner=self)

    def loop(self, frame_rate: Callable[[], float]) -> Loop:
        """The loop that runs a game in real time in this window."""
        return self.window.loop(frame_rate) or PacedLoop(frame_rate)

    def draw(self, stage: Stage) -> None:
        if self._host:
            self._hosted_stage = stage
            self._host.advance(stage.clock.time)
        elif (renderer := self._renderer) is not None:
            self._drawn, window = stage.draw_list(), self.window
            window.make_current()
            changed = renderer.draw(
                stage.store.table, self._drawn, self.viewport, self._background, self.above
            )
            if window.on_screen:
                # With a software renderer, presenting an unchanged picture would take most of a core.
                window.still_frames = window.still_frames + 1 if renderer.in_software and not changed else 0
                if not window.up_to_date:
                    renderer.copy_to_window()

    @property
    def seconds_above(self) -> float:
        """How long `above` took to draw in the last frame."""
        return self._renderer.seconds_above if self._renderer else 0.0

    def screenshot(self, stage: Stage, area: Rect | None = None) -> PIL.Image.Image:
        import PIL.Image

        renderer = self._require_renderer()
        if area is not None:
            with self.window.borrowed():
                return capture_area(stage, renderer, area)
        if self._host:
            self._hosted_stage = stage
            upside_down = PIL.Image.frombytes("RGBA", self.viewport.pixels, self._host.capture())
            return upside_down.transpose(PIL.Image.Transpose.FLIP_TOP_BOTTOM).convert("RGB")
        self.draw(stage)
        return PIL.Image.fromarray(renderer.read()).convert("RGB")

    def count_fragments(self) -> tuple[DrawList, list[int], NDArray[np.uint8]]:
        """Returns the game's last draw list, and the results of `Renderer.count_fragments` for it."""
        renderer = self._require_renderer()
        with self.window.borrowed():
            return self._drawn, *renderer.count_fragments()

    def stop(self) -> None:
        if self._renderer is not None:
            with self.window.borrowed():
                self._renderer.close()
        self.window.close()

    def stats(self) -> dict[str, int]:
        return {
            "draw_calls": len(self._drawn.batches),
            "quads": self._drawn.quads,
            "meshes": self.meshes.count,
            "atlas_pages": self.atlas.shape[2],
            "atlas_regions": len(self.atlas.regions),
            "texture_bytes": self.atlas.bytes,
        }

    def follow_viewport(self) -> None:
        """Resizes the window to the viewport. In a replay, the recording decides the size."""
        if self._size != self._pixels:
            self._size = self._pixels
            self._reconfigure()

    def _require_renderer(self) -> Renderer:
        if self._renderer is None:
            raise UsageError("This engine draws nothing", "Make it with headless=True, not render=False.")
        return self._renderer

    def _place_in_host(self) -> None:
        if self._host:
            view = self.viewport
            width, height = (round(side * view.scale) for side in view.size)
            box = *view.origin, width, height
            self._host.place(HostedView(view.pixels, view.size, box, self._background, self._paint_in_host))

    def _paint_in_host(self, framebuffer: int, over_its_nodes: bool) -> None:
        if stage := self._hosted_stage:
            renderer, under = self._require_renderer(), framebuffer if over_its_nodes else None
            self._drawn = stage.draw_list()
            renderer.draw(stage.store.table, self._drawn, self.viewport, self._background, self.above, under)
            renderer.copy_to_window(framebuffer)

    def _reconfigure(self) -> None:
        self.window.apply(self._window_settings())
        self._refit()

    def _set_background(self, color: Color) -> None:
        self._background = *color[:3], 255
        self._place_in_host()

    def _resize(self, message: WindowResized) -> None:
        self._pixels = message.pixels
        self._refit()

    def _refit(self) -> None:
        if (viewport := self._fit()) != self.viewport:
            self.viewport = viewport
            self._place_in_host()
            self._events.emit(Resized(viewport))

    def _fit(self) -> Viewport:
        insets = self._variables.group("app.safe_area")
        left, bottom, right, top = itemgetter("left", "bottom", "right", "top")(insets)
        design = self._size_from("app.design", self._first_size)
        return Viewport.fit(
            self._pixels, design, self._variables["app.design.fit"], (left, bottom, right, top)
        )

    def _window_settings(self) -> WindowSettings:
        window = self._variables.group("app.window")
        return WindowSettings(
            size=self._size or self._size_from("app.window", self._size_from("app.design", DEFAULT_SIZE)),
            title=self._variables["app.title"],
            fullscreen=window["fullscreen"],
            vsync=window["vsync"],
            resizable=window["resizable"],
            shrink_to_fit=self._size is None,
            offscreen=self._offscreen,
        )

    def _size_from(self, group: str, other: Size) -> Size:
        """The group's width and height variables. A side of 0 is derived from the aspect ratio of `other`."""
        width, height = self._variables[f"{group}.width"], self._variables[f"{group}.height"]
        scale = width / other[0] or height / other[1] or 1
        return width or max(round(other[0] * scale), 1), height or max(round(other[1] * scale), 1)
