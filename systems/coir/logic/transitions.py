"""The visual effects that play when one flow replaces another."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from coir.core.errors import BadValueError, suggest
from coir.core.kinds import Vector
from coir.scene.access import set_enabled, stage_of
from coir.scene.actions.action import checked_duration
from coir.scene.nodes.node import Node
from coir.scene.nodes.shapes import Rectangle

DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


class FlowView:
    """The scenes and windows of one side of a transition."""

    def __init__(self, scenes: Sequence[Node], frames: Sequence[Node]) -> None:
        self._scenes, self._frames = scenes, frames

    def place(self, offset: Vector = (0, 0), opacity: float = 1) -> None:
        """Moves and fades them. `offset` is in screens, to the right and up."""
        for node in *self._scenes, *self._frames:
            screen = stage_of(node).viewport.visible
            x, y = screen.center if node in self._frames else (0, 0)
            node.position = x + offset[0] * screen.width, y + offset[1] * screen.height
            node.opacity = float(opacity)
            set_enabled(node, opacity > 0)
            if node in self._scenes:
                # Clip it to one screen, or a larger world would cover the other flow.
                node.clip = moved = any(offset)
                node.size = (screen.width, screen.height) if moved else (0, 0)
                node.anchor = -screen.x / screen.width, -screen.y / screen.height


@dataclass(frozen=True)
class Transition:
    """An instant cut. Override `show` for an effect of your own. Transitions run in real time."""

    seconds: float = 0

    def __post_init__(self) -> None:
        checked_duration(self.seconds)

    def show(self, progress: float, old: FlowView, new: FlowView, curtain: Rectangle) -> None:
        """Called each frame, with `progress` from 0 to 1. `curtain` covers the screen, and starts clear."""
        old.place(opacity=progress < 1)
        new.place(opacity=progress >= 1)


@dataclass(frozen=True)
class FadeTransition(Transition):
    """Fades the old flow to a colour, and then the colour to the new flow."""

    seconds: float = 0.4
    color: str = "black"

    def __post_init__(self) -> None:
        super().__post_init__()
        Rectangle.fill.declaration.check("color", self.color)

    def show(self, progress: float, old: FlowView, new: FlowView, curtain: Rectangle) -> None:
        old.place(opacity=progress < 0.5)
        new.place(opacity=progress >= 0.5)
        curtain.color, curtain.opacity = self.color, math.sin(math.pi * progress) ** 2


@dataclass(frozen=True)
class SlideTransition(Transition):
    """The new flow pushes the old one out, towards `direction`."""

    seconds: float = 0.35
    direction: str = "left"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.direction not in DIRECTIONS:
            raise BadValueError(f"Nothing can slide {self.direction!r}", suggest(self.direction, DIRECTIONS))

    def show(self, progress: float, old: FlowView, new: FlowView, curtain: Rectangle) -> None:
        (x, y), eased = DIRECTIONS[self.direction], progress * progress * (3 - 2 * progress)
        old.place((x * eased, y * eased))
        new.place((x * (eased - 1), y * (eased - 1)))
