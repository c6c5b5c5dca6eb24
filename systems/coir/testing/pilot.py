"""Plays a game from a test."""

import cmath
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from coir.core.errors import BadValueError
from coir.core.kinds import Vector
from coir.engine.engine import EngineSystem
from coir.gui.widget import Widget
from coir.input.pads import stick_side
from coir.platform import messages as raw
from coir.platform.keys import KEYS, key_name, parse_keys
from coir.platform.loop import FIXED_DT
from coir.scene.access import stage_of
from coir.scene.nodes.node import Node
from coir.testing import targets

Target = Vector | Node | str
"""A point in design units, a node, a widget's path such as "shop/buy", or a scene node's name or path."""

MAX_SCROLL_FRAMES = 300
DEFAULT_TIMEOUT = 10


class Pilot:
    """Puts input in the engine's inbox as a real window would, and steps so that it takes effect."""

    def __init__(self, engine: EngineSystem) -> None:
        self.engine = engine

    def wait(self, seconds: float = FIXED_DT) -> None:
        """Steps by 1/60 s, at least once."""
        for _ in range(max(math.ceil(seconds / FIXED_DT - 1e-6), 1)):
            self.engine.step(FIXED_DT)

    def wait_until(self, condition: Callable[[], object], timeout: float = DEFAULT_TIMEOUT) -> None:
        """Steps by 1/60 s until `condition()` is true, for at most `timeout` seconds of the game.

        If a server or a thread may be what it waits for, it sleeps between frames, so that they too get
        `timeout` seconds. Sleeping changes neither the length of a frame nor the number of frames.
        """
        for stepped in _times_until(condition, timeout):
            began = time.perf_counter()
            self.wait()
            if (left := began + self._wall_time_of_frame(stepped / timeout) - time.perf_counter()) > 0:
                time.sleep(left)

    def find(self, path: str) -> Any:
        """The widget or scene node at that path, whether or not it can be touched."""
        return targets.find(self.engine, path)

    def touch_down(self, target: Target, finger: int = 0) -> None:
        self._send(raw.RawTouch("down", finger, self._pixel(target)))

    def touch_move(self, target: Target, finger: int = 0) -> None:
        self._send(raw.RawTouch("move", finger, self._pixel(self._destination(target))))

    def touch_up(self, target: Target, finger: int = 0) -> None:
        self._send(raw.RawTouch("up", finger, self._pixel(self._destination(target))))

    def tap(self, target: Target, *, hold: float = 0, finger: int = 0) -> None:
        """A `hold` of half a second makes a long press."""
        point = self._point(target)
        self.touch_down(point, finger)
        if hold:
            self.wait(hold)
        self.touch_up(point, finger)

    def drag(self, start: Target, end: Target, seconds: float = 0.2, *, finger: int = 0) -> None:
        """In a straight line, lifting at once. A long, quick drag is also a swipe."""
        (x, y), (end_x, end_y) = self._point(start), self._destination(end)
        self.touch_down((x, y), finger)
        moves = max(round(seconds / FIXED_DT), 1)
        for move in range(1, moves + 1):
            self.touch_move((x + (end_x - x) * move / moves, y + (end_y - y) * move / moves), finger)
        self.touch_up((end_x, end_y), finger)

    def pinch(self, centre: Target, scale: float = 1, rotation: float = 0, seconds: float = 0.2) -> None:
        """Fingers 0 and 1 come down on each side of `centre`, spread by `scale` and turn clockwise."""
        if not scale > 0:
            raise BadValueError(f"A pinch cannot scale by {scale}", "Give more than 0.")
        node = self._resolve(centre)
        x, y = self._point(node)
        reach = min(node.world_bounds[2:] if isinstance(node, Node) else self.engine.viewport.visible[2:]) / 4
        moves = max(round(seconds / FIXED_DT), math.ceil(abs(rotation) / 30), 1)

        def send(phase: Literal["down", "move", "up"], done: float) -> None:
            arm = cmath.rect(reach * scale**done, -math.radians(rotation * done))
            ends = (x - arm.real, y - arm.imag), (x + arm.real, y + arm.imag)
            self._send(*(raw.RawTouch(phase, finger, self._pixel(end)) for finger, end in enumerate(ends)))

        send("down", 0)
        for move in range(1, moves + 1):
            send("move", move / moves)
        send("up", 1)

    def hover(self, target: Target) -> None:
        self._send(raw.RawHover(self._pixel(target)))

    def wheel(self, target: Target, notches: float) -> None:
        self._send(raw.RawWheel(self._pixel(target), (0, notches)))

    def key_down(self, key: str) -> None:
        self._send(raw.RawKey(self._key(key), down=True))

    def key_up(self, key: str) -> None:
        self._send(raw.RawKey(self._key(key), down=False))

    @contextmanager
    def holding(self, key: str) -> Iterator[None]:
        self.key_down(key)
        try:
            yield
        finally:
            self.key_up(key)

    def press(self, key: str, *, hold: float = 0) -> None:
        with self.holding(key):
            if hold:
                self.wait(hold)

    def type(self, text: str, *, into: Target | None = None) -> None:
        """`into` is tapped first. A widget must take the focus, and gets the text after what it holds."""
        if into is not None:
            target = self._resolve(into)
            self.tap(target)
            if isinstance(target, Widget):
                focused = target.window.root.focus_manager.focused
                if focused is None or target not in focused.lineage():
                    raise AssertionError(f"{targets.describe(target)} takes no text: a tap did not focus it")
                self.press("end")
        self._send(*map(raw.RawText, text))

    def stick(self, x: float, y: float, side: str = "left", *, pad: int = 0) -> None:
        """Holds a gamepad's stick there until the next call. For its buttons, use `press("pad_a")`."""
        self._send(raw.RawPadStick(pad, stick_side(side), (x, y)))

    def plug_pad(self, pad: int = 0, name: str = "Pilot") -> None:
        self._send(raw.PadConnected(pad, name))

    def unplug_pad(self, pad: int = 0) -> None:
        self._send(raw.PadDisconnected(pad))

    def tilt(self, x: float, y: float) -> None:
        """Gravity along the screen's axes, in g."""
        self._send(raw.RawTilt((x, y, -math.sqrt(max(1 - x * x - y * y, 0)))))

    def resize(self, width: int, height: int) -> None:
        """Resizes a headless engine's window, in pixels."""
        self._send(raw.WindowResized((width, height)))

    def focus(self, focused: bool) -> None:
        self._send(raw.FocusChanged(focused))

    def background(self, hidden: bool) -> None:
        self._send(raw.EnteredBackground() if hidden else raw.EnteredForeground())

    def _wall_time_of_frame(self, share_of_timeout: float) -> float:
        """The least that a frame of `wait_until` lasts on the wall clock."""
        engine = self.engine
        if engine.inbox.is_replay:
            return 0
        has_network = "net" in engine.systems
        if has_network and engine.net.links:
            return FIXED_DT  # Any faster, and the game's own time-outs would end before a reply can come.
        # A thread may well be idle, so it slows only a wait that has used up half of its frames.
        if share_of_timeout >= 0.5 and (has_network or threading.active_count() > 1):
            return 2 * FIXED_DT
        return 0

    def _send(self, *messages: object) -> None:
        for message in messages:
            self.engine.inbox.put(message)
        self.engine.step(FIXED_DT)

    def _key(self, name: str) -> str:
        """The key of that name, or else the first key of the input action of that name."""
        keys = () if name in KEYS else parse_keys(self.engine.variables.get(f"input.actions.{name}", ""))
        return keys[0] if keys else key_name(name)

    def _pixel(self, target: Target) -> Vector:
        return self.engine.viewport.to_pixels(self._point(target))

    def _resolve(self, target: Target) -> Vector | Node:
        return targets.find(self.engine, target) if isinstance(target, str) else target

    def _point(self, target: Target) -> Vector:
        """A point where a new touch reaches the target. It fails if the target cannot be touched."""
        node = self._resolve(target)
        if not isinstance(node, Node):
            return node
        self._wait_for_transitions(node)
        if isinstance(node, Widget) and not targets.why_not_drawn(node) and targets.why_out_of_view(node):
            self._scroll_to(node)
        point = self._destination(node)
        engine = node.window.engine if isinstance(node, Widget) else self.engine
        _fail_if(node, targets.why_blocked(engine, node))
        return point

    def _destination(self, target: Target) -> Vector:
        """The target's middle, for a finger that is already down. It may be covered, as by a dragged node."""
        node = self._resolve(target)
        if not isinstance(node, Node):
            return node
        self._wait_for_transitions(node)
        _fail_if(node, targets.why_not_drawn(node) or targets.why_out_of_view(node))
        point, own = targets.middle(node), stage_of(node).viewport
        # The debugger's widgets have a viewport of their own.
        return point if own is self.engine.viewport else self.engine.viewport.to_design(own.to_pixels(point))

    def _wait_for_transitions(self, node: Node) -> None:
        if "flows" in self.engine.systems:
            self._step_until(lambda: not self.engine.flows.in_transition)
        if isinstance(node, Widget):
            self._step_until(lambda: not (node.alive and node.window.root.frame.entering))

    def _step_until(self, condition: Callable[[], object]) -> None:
        """Like `wait_until`, but never sleeps."""
        for _ in _times_until(condition, DEFAULT_TIMEOUT):
            self.wait()

    def _scroll_to(self, widget: Widget) -> None:
        for ancestor in list(widget.lineage())[1:]:
            ancestor.reveal(widget)
            targets.middle(widget)  # Lays out, so that the next ancestor sees where it has gone.
        still_frames = 0
        for _ in range(MAX_SCROLL_FRAMES):
            before = targets.middle(widget)
            self.wait()
            still_frames = still_frames + 1 if targets.middle(widget) == before else 0
            if still_frames == 2:
                return


def _times_until(condition: Callable[[], object], timeout: float) -> Iterator[float]:
    """Yields the seconds stepped so far, once a frame until `condition()` is true."""
    frames = 0
    while not condition():
        if frames >= timeout / FIXED_DT - 1e-6:
            raise AssertionError(f"The condition did not come true in {timeout} seconds")
        yield frames * FIXED_DT
        frames += 1


def _fail_if(node: Node, reason: str | None) -> None:
    if reason:
        raise AssertionError(f"{targets.describe(node)} cannot be touched: {reason}")
