"""Ending while in use, defined once.

What has ended never runs again, not even later in the same dispatch. Ending twice is harmless. What has
an owner ends with it, and what is given to an owner that has already ended never starts.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from coir.core.errors import BadValueError


class Owner:
    """Something that listeners, timers, actions and watches can end with."""

    # What it owns forms a linked list, which takes a tenth of the memory of a dict for each node.
    __slots__ = ("_alive", "_newest")

    def __init__(self) -> None:
        self._alive = True
        self._newest: Handle | None = None

    @property
    def alive(self) -> bool:
        return self._alive

    def cancel_owned(self) -> None:
        """Cancels all that this owns, newest first. It can own more afterwards."""
        while self._newest is not None:
            self._newest.cancel()

    def _owned(self) -> Iterator[Handle]:
        """Newest first."""
        handle = self._newest
        while handle is not None:
            yield handle
            handle = handle._older


class Handle(Owner):
    """A registration that can be cancelled. It can own others, which end with it.

    A subclass registers itself first and calls this constructor last, since that may cancel it.
    """

    __slots__ = ("_newer", "_older", "_owner")

    def __init__(self, owner: Owner | None = None) -> None:
        self._alive = True
        self._newest = None
        self._owner: Owner | None = None
        self._newer: Handle | None = None
        self._older: Handle | None = None
        if owner is None:
            return
        if not (isinstance(owner, Owner) and owner._alive):
            self.cancel()
            if not isinstance(owner, Owner):
                raise BadValueError(f"{owner!r} cannot be an owner", "Give a node, a System or an Owner().")
            return
        self._owner, self._older, owner._newest = owner, owner._newest, self
        if self._older is not None:
            self._older._newer = self

    def cancel(self) -> None:
        if not self._alive:
            return
        self._alive = False
        owner, newer, older = self._owner, self._newer, self._older
        self._owner = self._newer = self._older = None
        if older is not None:
            older._newer = newer
        if newer is not None:
            newer._older = older
        elif owner is not None:
            owner._newest = older
        self._release()
        if self._newest is not None:
            self.cancel_owned()

    def _release(self) -> None:
        """Undoes the registration. Runs exactly once."""


class Finalizer(Handle):
    """Calls `callback` when its owner ends."""

    __slots__ = ("_callback",)

    def __init__(self, callback: Callable[[], object], owner: Owner) -> None:
        self._callback = callback
        super().__init__(owner)

    def _release(self) -> None:
        self._callback()


def tie(handle: Handle, owner: Owner) -> None:
    """Gives `handle` one more owner. It ends with whichever ends first."""
    Finalizer(Finalizer(handle.cancel, owner).cancel, handle)
