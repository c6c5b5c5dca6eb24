"""The node that holds a window on the screen, and its opening and closing transitions."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from coir.core.input_events import GestureArbiter, Touch
from coir.core.lifetime import Owner
from coir.gui.widget import Widget
from coir.scene.nodes.node import Node
from coir.scene.nodes.shapes import Rectangle

if TYPE_CHECKING:
    from coir.core.geometry import Rect
    from coir.gui.windows.root import Window

SLIDES = {"slide-left": (1, 0), "slide-right": (-1, 0), "slide-up": (0, -1), "slide-down": (0, 1)}
"""The offset from which each slide starts, in screen widths and heights."""
TRANSITIONS = ("none", "fade", "pop", *SLIDES)
POP_SCALE = 0.88


class WindowFrame(Node, GestureArbiter):
    """Holds a window's veil and root in the middle of the screen, and plays their transitions.

    It also receives the window's input, since it stays still during them: only a change of flow moves it.
    """

    root: Window
    entering = False
    rank = (0, 0)
    """The window's layer, and the serial number of its latest opening."""
    _veil: Rectangle | None = None

    def __init__(self, *, parent: Node) -> None:
        super().__init__(parent=parent)
        self._playing = Owner()

    def fit(self, screen: Rect) -> None:
        self.position, self.size = screen.center, (screen.width, screen.height)
        self.root._layout_box.resize(screen.width, screen.height)
        self.root._gui.layout.needs_arrange[self.root] = None
        if self._veil is not None:
            self._veil.size = self.size

    def enter(self, seconds: float, done: Callable[[], object]) -> None:
        root = self.root
        self._stop()
        self.recentre()
        root.position, root.scale, root.opacity = (0, 0), 1, 1
        if self._veil is not None:
            self._veil.destroy()
        self._veil = Rectangle(self.size, parent=self, fill=root.veil, z=-1) if root.window.is_modal else None
        self.entering = bool(seconds) and self._transition() != "none"
        if self.entering:
            root.position, root.scale, root.opacity = self._hidden_pose()
            if self._veil is not None:
                self._veil.opacity = 0
            self._play(
                ((0, 0), 1, 1), 1, seconds, "out_back" if self._transition() == "pop" else "out_cubic", done
            )

    def recentre(self) -> None:
        """Undoes any move, fade or hiding by a transition between flows."""
        self.position, self.opacity = self._stage.viewport.visible.center, 1
        self._enable(True)

    def paint_veil(self) -> None:
        if self._veil is not None:
            self._veil.fill = self.root.veil

    def leave(self, seconds: float, done: Callable[[], object]) -> None:
        self._stop()
        if seconds and self.shown and self._transition() != "none":
            self._play(self._hidden_pose(), 0, seconds * 0.7, "in_quad", done)
        else:
            done()

    def hide(self) -> None:
        self._stop()
        self.visible = False

    def takes_touch(self, screen_point: tuple[float, float]) -> bool:
        root = self.root
        return root.takes_input and (root.window.is_modal or root.widget_at(screen_point) is not None)

    def arbitrate(self, gesture: Touch, listeners: Collection[object]) -> Collection[object]:
        winner = self.root.pointer.route(gesture, listeners)
        return [node for node in listeners if isinstance(node, Widget) and node is not winner]

    def can_pinch(self, finger: int) -> bool:
        return self.root.pointer.can_pinch(finger)

    def _transition(self) -> str:
        root = self.root
        if root.transition != "auto":
            return root.transition
        return "pop" if root.window.is_modal else "slide-left" if root.window.is_pushed else "none"

    def _hidden_pose(self) -> tuple[tuple[float, float], float, float]:
        """The root's position, scale and opacity before it enters and after it leaves."""
        if (transition := self._transition()) in SLIDES:
            return (SLIDES[transition][0] * self.width, SLIDES[transition][1] * self.height), 1, 1
        return (0, 0), POP_SCALE if transition == "pop" else 1, 0

    def _play(
        self,
        goal: tuple[tuple[float, float], float, float],
        veil: float,
        seconds: float,
        ease: str,
        done: Callable[[], object],
    ) -> None:
        from coir.scene.actions.action import Action, Call, Delay
        from coir.scene.actions.tweens import FadeTo, MoveTo, ScaleTo

        def finish() -> None:
            self.entering = False
            done()

        position, scale, opacity = goal
        move: Action = MoveTo(position, seconds, ease=ease) | ScaleTo(scale, seconds, ease=ease)
        self.root.run(move | FadeTo(opacity, seconds * 0.7), owner=self._playing)
        if self._veil is not None:
            self._veil.run(FadeTo(veil, seconds), real_time=True, owner=self._playing)
        self.run(Delay(seconds) + Call(finish), real_time=True, owner=self._playing)

    def _stop(self) -> None:
        self.entering = False
        self._playing.cancel_owned()
