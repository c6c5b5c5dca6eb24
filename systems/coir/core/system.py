"""The contract between the engine and a system."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from coir.core.lifetime import OwnerBase

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

Engine: TypeAlias = "EngineSystem"
"""The type of `self.engine` in the classes that a game derives from, so that its editor can complete it.

This is the one upward reference between layers, and it exists only for the type checker.
"""


class System(OwnerBase):
    """One independent part of a client. Every method is optional.

    What a system owns (`owner=self`) ends when it stops.
    """

    requires: ClassVar[Sequence[type | str]] = ()
    """Systems, by class or name, that start before this one and stop after it."""

    feature: ClassVar[str | None] = None
    """A bool variable. The system runs only while it is true."""

    runs_while_paused: ClassVar[bool] = False
    """Whether `update` is still called, with a dt of 0, while the game is paused."""

    engine: Engine
    """Set when the system is added."""

    def start(self) -> None:
        """Runs after every required system has started."""

    def update(self, dt: float) -> None:
        """Runs once a frame, in start order. `dt` is game time in seconds."""

    def stop(self) -> None:
        """Runs once for each `start` that returned, before any required system stops."""

    def pause(self) -> None:
        """The game, or this system alone, was paused."""

    def resume(self) -> None:
        """The pause is over."""

    def stats(self) -> Mapping[str, object]:
        """Plain, JSON-ready figures for `engine.stats()`."""
        return {}


def system_name(kind: type | str) -> str:
    """A class's own `name`, else its snake-cased name less "System": `HighScoreSystem` is "high_score"."""
    if isinstance(kind, str):
        return kind
    if isinstance(name := vars(kind).get("name"), str):
        return name
    return snake_case(kind.__name__.removesuffix("System") or kind.__name__)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
