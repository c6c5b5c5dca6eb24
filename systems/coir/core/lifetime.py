"""Ownership: when listeners, timers, actions and other registrations end, and when they are suspended.

A handle that has ended never runs again, not even later in the same dispatch. Ending it twice is harmless.
A handle ends with its owner, and one that is given to an owner that has already ended never starts.

While an owner is suspended, as a covered flow is, everything that it owns is suspended too.

A subclass may override `_release`, `_dependants` and `_follow_suspension`. All other code uses the public
members and the functions at the end of this module.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import ClassVar, Self, TypeVar

from coir.core.errors import BadValueError

T = TypeVar("T")


class Owner:
    """Something that listeners, timers, actions and watches can end with."""

    # An owner's handles form a linked list, which takes a tenth of the memory of a dict. Every node has one.
    __slots__ = ("_alive", "_newest", "_suspensions")

    _suspendable: ClassVar[bool] = True
    """False for an owner that must miss nothing, such as a link. Its handles then keep running too."""

    def __init__(self) -> None:
        self._alive = True
        self._suspensions = 0
        self._newest: Handle | None = None

    @property
    def alive(self) -> bool:
        return self._alive

    @property
    def suspended(self) -> bool:
        """Whether it is paused, as it is while a flow or state that it belongs to is covered."""
        return self._suspensions > 0

    def cancel_owned(self) -> None:
        """Cancels all that this owns, newest first. It can own more afterwards."""
        while self._newest is not None:
            self._newest.cancel()

    def _owned(self) -> Iterator[Handle]:
        """Its handles, newest first."""
        handle = self._newest
        while handle is not None:
            yield handle
            handle = handle._older

    def _dependants(self) -> list[Owner]:
        """The owners that are suspended along with this one. The last in the list is notified first."""
        return list(self._owned())

    def _suspend(self, suspended: bool) -> None:
        """Raises or lowers the suspension count. Every count is updated before any owner is notified."""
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
        """Called when `suspended` may have changed, which can be twice for one change."""


class OwnerBase(Owner):
    """The base of classes that games subclass. It works even if a constructor never calls `super()`."""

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
    """Lets `owner` own a node or window: `other` is suspended with `owner`, and `end` ends it."""

    __slots__ = ("_other",)

    def __init__(self, other: Owner, end: Callable[[], object], owner: Owner) -> None:
        self._other: Owner | None = other
        super().__init__(end, owner)

    def undo(self) -> None:
        """Detaches `other` from the owner without ending it."""
        self._callback = _nothing
        self.cancel()
        self._detach()

    def _dependants(self) -> list[Owner]:
        return [] if self._other is None else [self._other]

    def _release(self) -> None:
        try:
            self._callback()
        finally:
            self._detach()

    def _detach(self) -> None:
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
    """The owner's handles, newest first. Copy them to a list before you cancel any."""
    return owner._owned()


def oldest_owned(owner: Owner, kind: type[T]) -> T | None:
    """The owner's oldest handle of that class or a subclass."""
    found, handle = None, owner._newest
    while handle is not None:
        if isinstance(handle, kind):
            found = handle
        handle = handle._older
    return found


def owner_of(handle: Handle) -> Owner | None:
    return handle._owner


def end_owner(owner: Owner) -> None:
    """Ends an owner that is not a handle, such as a window or a state, and cancels all that it owns."""
    owner._alive = False
    owner.cancel_owned()


def set_suspended(owner: Owner, suspended: bool) -> None:
    """Suspends or resumes `owner` and all that it owns. Calls nest: each True needs its own False."""
    owner._suspend(suspended)


def tie(handle: Handle, owner: Owner, *, suspends: bool = True) -> None:
    """Gives `handle` one more owner. It ends with whichever ends first."""
    link = Bond(handle, handle.cancel, owner) if suspends else Finalizer(handle.cancel, owner)
    Finalizer(link.cancel, handle)


def _nothing() -> None:
    pass
