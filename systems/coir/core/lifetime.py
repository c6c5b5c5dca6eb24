"""Ending while in use, defined once.

What has ended never runs again, not even later in the same dispatch. Ending twice is harmless. What has
an owner ends with it, and what is given to an owner that has already ended never starts.
"""

from collections.abc import Callable


class Owner:
    """Something that listeners, timers, actions and watches can end with."""

    __slots__ = ("_alive", "_owned")

    def __init__(self) -> None:
        self._alive = True
        self._owned: dict[Handle, None] | None = None

    @property
    def alive(self) -> bool:
        return self._alive

    def cancel_owned(self) -> None:
        """Cancels all that this owns, newest first. It can own more afterwards."""
        while self._owned:
            handle, _ = self._owned.popitem()
            handle.cancel()


class Handle(Owner):
    """A registration that can be cancelled. It can own others, which end with it.

    A subclass registers itself first and calls this constructor last, since that may cancel it.
    """

    __slots__ = ("_owner",)

    def __init__(self, owner: Owner | None = None) -> None:
        self._alive = True
        self._owned = None
        self._owner = owner
        if owner is None:
            return
        if not owner._alive:
            self.cancel()
        elif owner._owned is None:
            owner._owned = {self: None}
        else:
            owner._owned[self] = None

    def cancel(self) -> None:
        if not self._alive:
            return
        self._alive = False
        owner, self._owner = self._owner, None
        if owner is not None and owner._owned:
            owner._owned.pop(self, None)
        self._release()
        if self._owned:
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
