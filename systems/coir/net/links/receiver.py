"""The receiving side of a link: takes each packet to its listeners."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import TYPE_CHECKING

from coir.core.awaiting import check_callback
from coir.core.lifetime import Finalizer, Handle, OnSuspension, tie
from coir.core.protocols import Options
from coir.events import STOP
from coir.net.errors import PacketError
from coir.net.links.requests import id_within
from coir.net.links.traffic import OTHER, Tallies

if TYPE_CHECKING:
    from coir.net.links.link import Link

Route = Callable[[bytes], object]


class Receiver:
    def __init__(self, link: Link) -> None:
        self.tallies = Tallies()
        self._link, self._events, self._typed = link, link._engine.events, link._messages.by_id
        self._listeners: dict[int, dict[Handle, Route | None]] = {}
        """By id, each with its callback if that can be called with no check before it."""
        self._shortcuts: dict[int, Route] = {}
        """For the ids whose one listener is all that there is to call."""

    def listen(self, id: int, callback: Route, options: Options) -> Handle:
        check_callback(callback)

        def guarded(body: bytes) -> object:
            try:
                return callback(body)
            except PacketError as error:
                self._refuse(id, error)
                return STOP

        def forget() -> None:
            del self._listeners[id][listener]
            self.reroute(id)

        guarded.__wrapped__ = callback  # type: ignore[attr-defined]
        listener = self._events.on(self._event(id), guarded, **options)
        unconditional = not (options.get("once") or options.get("feature"))
        self._listeners.setdefault(id, {})[listener] = callback if unconditional else None
        self.reroute(id)
        Finalizer(forget, listener)
        OnSuspension(lambda: self.reroute(id), listener)
        tie(listener, self._link)
        return listener

    def reroute(self, id: int | None = None) -> None:
        """Follows a change to one id's listeners, or else to the link or the registered messages."""
        for each in self._listeners if id is None else (id,):
            self._shortcuts.pop(each, None)
            if len(self._listeners[each]) == 1 and self._link.alive and each not in self._typed:
                [(listener, callback)] = self._listeners[each].items()
                if callback and not listener.suspended:
                    self._shortcuts[each] = callback

    def deliver(self, ids: list[int], bodies: list[bytes]) -> None:
        """A fault that a strict engine raises costs the link none of the packets after it."""
        packets, faults = zip(ids, bodies, strict=True), self._link._engine.faults
        first_fault = None
        self.tallies.noted(len(ids))
        while self._link.alive:
            try:
                self._deliver_each(packets)
                break
            except Exception as error:
                faults.record(error, "handling a packet")
                first_fault = first_fault or error
        if first_fault and faults.strict:
            raise first_fault

    def _deliver_each(self, packets: Iterator[tuple[int, bytes]]) -> None:
        shortcuts = self._shortcuts if self._events.probe is None else {}
        tallies, envelope = self.tallies, self._link._envelope
        current, tally, start = None, tallies[OTHER], perf_counter()
        try:
            for id, body in packets:
                if id != current:
                    # The clock is read once for each run of one id.
                    now = perf_counter()
                    tally.seconds += now - start
                    start = now
                    if id == envelope:
                        current, tally = None, tallies[id_within(body)]
                    else:
                        current, tally = id, tallies[id]
                tally.sizes.append(len(body))
                if id in shortcuts:
                    shortcuts[id](body)
                else:
                    self._dispatch(id, body)
        except PacketError as error:
            self._refuse(id, error)
        finally:
            tally.seconds += perf_counter() - start

    def _dispatch(self, id: int, body: bytes) -> None:
        link = self._link
        if self._listeners.get(id) and self._events.emit(self._event(id), body):
            return
        if link.alive and id in self._typed:
            link._announce(self._typed[id].decode(body))
        elif link.alive and id == link._envelope:
            link._requests.receive(body)

    def _event(self, id: int) -> str:
        return f"net.link.{self._link.number}.{id}"

    def _refuse(self, id: int, error: PacketError) -> None:
        self._link.close(f"packet {id} is malformed: {error.cause}")
