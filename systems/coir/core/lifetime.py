"""Ending while in use, defined once.

What has ended never runs again, not even later in the same dispatch. Ending twice is harmless. What has
an owner ends with it, and what is given to an owner that has already ended never starts.

Suspension takes the same paths: while an owner is suspended, as a covered flow is, so is all that it owns.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import ClassVar, Self

from coir.core.errors import BadValueError


class Owner:
    """Something that listeners, timers, actions and watches can end with."""

    # What it owns forms a linked list, which takes a tenth of the memory of a dict for each node.
    __slots__ = ("_alive", "_newest", "_suspensions")

    _suspendable: ClassVar[bool] = True
    """False for what must not miss anything, such as a link. What it owns then runs on too."""

    def __init__(self) -> None:
        self._alive = True
        self._suspensions = 0
        self._newest: Handle | None = None

    @property
    def alive(self) -> bool:
        return self._alive

    @property
    def suspended(self) -> bool:
        """Whether it stands still, because a flow or state that it belongs to is covered."""
        return self._suspensions > 0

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

    def _dependants(self) -> list[Owner]:
        """All that is suspended while this is. The last is told first."""
        return list(self._owned())

    def _suspend(self, suspended: bool) -> None:
        """Adds a reason to stand still, or takes one away. All are counted before any of them is told."""
        step, turning_point = (1, 1) if suspended else (-1, 0)
        changed: list[Owner] = []
        pending: list[Owner] = [self]
        while pending:
            if (owner := pending.pop())._suspendable:
                owner._suspensions += step
                if owner._suspensions == turning_point:
                    changed.append(owner)
                    pending += owner._dependants()
        failure = None
        for owner in changed:
            try:
                if owner._alive:
                    owner._follow_suspension()
            except Exception as error:
                failure = failure or error
        if failure is not None:
            raise failure

    def _follow_suspension(self) -> None:
        """`suspended` may have changed. This can be called twice for one change."""


class OwnerBase(Owner):
    """The base of what a game derives from. It is an owner even if a constructor never calls `super()`."""

    __slots__ = ()

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        owner = super().__new__(cls)
        Owner.__init__(owner)
        return owner


class Handle(Owner):
    """A registration that can be cancelled. It can own others, which end with it.

    A subclass registers itself first and calls this constructor last, since that may cancel it.
    """

    __slots__ = ("_newer", "_older", "_owner")

    def __init__(self, owner: Owner | None = None) -> None:
        self._alive = True
        self._suspensions = 0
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
        if owner._suspensions:
            self._suspend(True)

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


class Bond(Finalizer):
    """Lets `owner` own something that is not its handle: `other` is suspended with it, and ended by `end`."""

    __slots__ = ("_other",)

    def __init__(self, other: Owner, end: Callable[[], object], owner: Owner) -> None:
        self._other: Owner | None = other
        super().__init__(end, owner)

    def undo(self) -> None:
        """Sets `other` free, and does not end it."""
        self._callback = _nothing
        self.cancel()
        self._let_go()

    def _dependants(self) -> list[Owner]:
        return [] if self._other is None else [self._other]

    def _release(self) -> None:
        try:
            self._callback()
        finally:
            self._let_go()

    def _let_go(self) -> None:
        other, self._other = self._other, None
        if other is not None and other._alive and self._suspensions:
            other._suspend(False)


class OnSuspension(Handle):
    """Calls `callback()` each time that `owner.suspended` may have changed."""

    __slots__ = ("_callback",)

    def __init__(self, callback: Callable[[], object], owner: Owner) -> None:
        self._callback = callback
        super().__init__(owner)

    def _follow_suspension(self) -> None:
        self._callback()


# These are functions, and not methods, so that they take no name from a game's own subclasses.


def owned_by(owner: Owner) -> Iterator[Handle]:
    """Newest first."""
    return owner._owned()


def owner_of(handle: Handle) -> Owner | None:
    return handle._owner


def set_suspended(owner: Owner, suspended: bool) -> None:
    """Adds one reason for `owner` and all that it owns to stand still, or takes one away."""
    owner._suspend(suspended)


def tie(handle: Handle, owner: Owner, *, suspends: bool = True) -> None:
    """Gives `handle` one more owner. It ends with whichever ends first."""
    link = Bond(handle, handle.cancel, owner) if suspends else Finalizer(handle.cancel, owner)
    Finalizer(link.cancel, handle)


def _nothing() -> None:
    pass
