"""The receiving side of a link: delivers each packet to its listeners."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import TYPE_CHECKING

from coir.core.awaiting import check_callback
from coir.core.lifetime import Finalizer, Handle, OnSuspension, tie
from coir.core.protocols import Options
from coir.events import STOP
from coir.net.errors import PacketError
from coir.net.links.context import LinkContext
from coir.net.links.envelope import id_within
from coir.net.links.traffic import OTHER, TrafficCounters

if TYPE_CHECKING:
    from coir.net.links.link import Link

Callback = Callable[[bytes], object]


class Receiver:
    def __init__(
        self,
        context: LinkContext,
        link: Link,
        envelope_id: int | None,
        handle_packet: Callable[[int, bytes], object],
    ) -> None:
        """`handle_packet` gets each packet after the listeners for its id, unless one of them stops it."""
        self.counters = TrafficCounters()
        self._context, self._events, self._link = context, context.events, link
        self._envelope_id, self._handle_packet = envelope_id, handle_packet
        self._listeners: dict[int, dict[Handle, Callback | None]] = {}
        """By packet id. A listener maps to its callback, unless it has a `once` or `feature` to check."""
        self._direct: dict[int, Callback] = {}
        """The fast path: the callback of each raw id that has only one listener, with nothing to check."""

    def listen(self, id: int, callback: Callback, options: Options) -> Handle:
        check_callback(callback)

        def guarded(body: bytes) -> object:
            try:
                return callback(body)
            except PacketError as error:
                self._close_malformed(id, error)
                return STOP

        def forget() -> None:
            del self._listeners[id][listener]
            self.refresh(id)

        guarded.__wrapped__ = callback  # type: ignore[attr-defined]
        listener = self._events.on(self._event(id), guarded, **options)
        unconditional = not (options.get("once") or options.get("feature"))
        self._listeners.setdefault(id, {})[listener] = callback if unconditional else None
        self.refresh(id)
        Finalizer(forget, listener)
        OnSuspension(lambda: self.refresh(id), listener)
        tie(listener, self._link)
        return listener

    def refresh(self, id: int | None = None) -> None:
        """Updates the fast path for one id, or else for all."""
        typed = self._context.messages.by_id
        for each in self._listeners if id is None else (id,):
            self._direct.pop(each, None)
            if len(self._listeners[each]) == 1 and self._link.alive and each not in typed:
                [(listener, callback)] = self._listeners[each].items()
                if callback and not listener.suspended:
                    self._direct[each] = callback

    def deliver(self, ids: list[int], bodies: list[bytes]) -> None:
        """If a listener raises, the later packets are still delivered, and a strict engine raises then."""
        self._context.packet_log.add(self._link.endpoint, self._envelope_id, "received", ids, bodies)
        packets, faults = zip(ids, bodies, strict=True), self._context.faults
        first_fault = None
        self.counters.sizes_added(len(ids))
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
        direct = self._direct if self._events.call_profiler is None else {}
        counters, envelope_id = self.counters, self._envelope_id
        current, counter, start = None, counters[OTHER], perf_counter()
        try:
            for id, body in packets:
                if id != current:
                    # The clock is read once for each run of one id.
                    now = perf_counter()
                    counter.seconds += now - start
                    start = now
                    if id == envelope_id:
                        current, counter = None, counters[id_within(body)]
                    else:
                        current, counter = id, counters[id]
                counter.sizes.append(len(body))
                if id in direct:
                    direct[id](body)
                else:
                    self._dispatch(id, body)
        except PacketError as error:
            self._close_malformed(id, error)
        finally:
            counter.seconds += perf_counter() - start

    def _dispatch(self, id: int, body: bytes) -> None:
        stopped = self._listeners.get(id) and self._events.emit(self._event(id), body)
        if not stopped and self._link.alive:
            self._handle_packet(id, body)

    def _event(self, id: int) -> str:
        return f"net.link.{self._link.number}.{id}"

    def _close_malformed(self, id: int, error: PacketError) -> None:
        self._link.close(f"packet {id} is malformed: {error.cause}")
