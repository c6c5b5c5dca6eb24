"""`engine.net`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coir.core.awaiting import check_callback
from coir.core.errors import BadValueError, UsageError
from coir.core.lifetime import Finalizer, Handle, Owner, tie
from coir.core.phases import Phase, Phases
from coir.core.system import System
from coir.net.arrivals import ARRIVALS, Abandoned, Accepted, Arrival, Ended, Packet, Received
from coir.net.endpoint import Address, Endpoint, find_endpoint
from coir.net.errors import PacketError
from coir.net.events import LinkClosed, LinkDown, LinkUp
from coir.net.links.journal import Journal
from coir.net.links.link import Link
from coir.net.links.messages import Codec, Messages
from coir.net.links.requests import ENVELOPE, unwrap
from coir.net.links.traffic import combined
from coir.net.sessions.listener import Port
from coir.net.sessions.session import ClientSession
from coir.net.sessions.wire import Wire
from coir.net.transports.dialer import Dial
from coir.net.transports.poller import Poller

if TYPE_CHECKING:
    from coir.net.transports.trust import Identity

_WAYS = ("sent", "received")
_STOPPED = "the network was stopped"


class NetSystem(System):
    """Links go on while the game is paused."""

    requires = ("variables",)
    state_events = (LinkUp, LinkDown, LinkClosed)

    def __init__(self, user_dir: Path | None, phases: Phases) -> None:
        self._user_dir, self._phases = user_dir, phases
        self._polling: Handle | None = None
        """Owns the frame's two network steps, while there is any socket."""
        self._numbers = itertools.count(1)
        self._links: dict[int, Link] = {}
        """Closed ones stay until their last bytes have gone."""
        self._ports: dict[int, Port] = {}
        self._past = {way: combined(()) for way in _WAYS}

    def start(self) -> None:
        engine = self.engine
        self.messages = Messages(engine.logger.conceal)
        self.journal = Journal(engine.events, engine.clock, engine.logger.masked)
        self._poller = Poller(engine.inbox.put)
        self._poller.conditions.random.seed(f"network {engine.seed}")
        engine.inbox.register(*ARRIVALS)
        for kind in ARRIVALS:
            engine.events.on(kind, self._hear, owner=self)
        engine.variables.watch("network", lambda _: self._configure(), owner=self)
        self._configure()

    def stop(self) -> None:
        self._poller.tell = self._hear_last
        links = list(self._links.values())
        for link in links:
            link._flush(link.state == "up")
        for wire in filter(None, (link._wire for link in links)):
            wire.shut_down(_STOPPED)
        for port in list(self._ports.values()):
            port.close()
        self._poller.close()
        self._stop_polling()
        self._links.clear()
        for link in links:
            link.close(_STOPPED)

    def register(self, messages: Mapping[int, type], *, codec: Codec | None = None) -> None:
        """Gives message classes their packet ids. Without a `codec` they are sent as MessagePack."""
        self.messages.register(messages, codec)
        for link in self._links.values():
            link._receiver.reroute()

    def connect(self, target: str, *, owner: Owner | None = None, **options: object) -> Link:
        """Returns at once. A name from `network.endpoints` gives a session, and a URL a raw link.

        `options` are `session`, `url`, and the settings under `network` by their short names.
        """
        endpoint = self._endpoint(target, options)
        if endpoint.address.port == 0:
            raise BadValueError(f"{endpoint.address} cannot be connected to", "Give the server's port.")
        self._wake()
        number, session, wire = next(self._numbers), endpoint.session, None
        if not self.engine.inbox.is_replay:
            wire = (ClientSession if session else Wire)(self._poller, endpoint, number)
            wire.dial(partial(Dial, self._poller, endpoint, self._user_dir))
        link = self._add(endpoint, wire, number, endpoint.address, session)
        if owner is not None:
            tie(link, owner)
        return link

    def listen(
        self,
        target: str,
        on_link: Callable[[Link], object],
        *,
        identity: Identity | None = None,
        owner: Owner | None = None,
        **options: object,
    ) -> Port:
        """Calls `on_link(link)` for each peer, before anything is heard from it."""
        check_callback(on_link)
        endpoint, number = self._endpoint(target, options), next(self._numbers)
        self._wake()
        port = Port(self._poller, endpoint, number, identity, on_link, self, self.engine.inbox)
        self._ports[number] = port
        Finalizer(lambda: self._ports.pop(number), port)
        if owner is not None:
            tie(port, owner)
        return port

    @property
    def links(self) -> list[Link]:
        """Those that are not closed, oldest first."""
        return [link for link in self._links.values() if link.alive]

    def find(self, name: str) -> Link | None:
        """The newest link that was made by that name or URL, unless it is closed."""
        return next((link for link in reversed(self.links) if link.name == name and link.number > 0), None)

    def secrets_in(self, arrival: object) -> Iterator[tuple[str, object]]:
        """Its messages' secret fields by name, even if nothing will read them, and what envelopes hold."""
        if isinstance(arrival, Received):
            packets = list(zip(arrival.ids, arrival.bodies, strict=True))
        elif isinstance(arrival, Abandoned):
            packets = list(arrival.packets)
        else:
            return
        link = self._links.get(arrival.link)
        for id, body in packets:
            if link and id == link._envelope and len(body) >= ENVELOPE.size:
                id, body = unwrap(Packet(id, body))
                yield "", body
            if (known := self.messages.by_id.get(id)) and known.secrets:
                with suppress(PacketError):
                    message = known.decode(body)
                    yield from ((name, getattr(message, name, None)) for name in known.secrets)

    def poll(self) -> None:
        self._poller.poll()

    def flush(self) -> None:
        for link in self._links.values():
            link._flush(link.state == "up")
        self._poller.flush()
        if not (self._poller.wires or self._ports or self._links or self._poller.linger):
            self._stop_polling()

    def stats(self) -> dict[str, Any]:
        each = [link.stats() for link in self._links.values()]
        totals = {way: combined([self._past[way], *(figures[way] for figures in each)]) for way in _WAYS}
        links = [figures for figures in each if figures["state"] != "closed"]
        return totals | {"buffers": self._poller.pool.in_use, "links": links}

    def _endpoint(self, target: str, options: Mapping[str, object]) -> Endpoint:
        engine = self.engine
        if engine.closed:
            raise UsageError("The engine is closed", "Make a new one.")
        return find_endpoint(
            engine.variables, target, options, engine.project.root if engine.project else None
        )

    def _configure(self) -> None:
        variables, poller = self.engine.variables, self._poller
        poller.budget = variables["network.poll_ms"] / 1000
        poller.max_read = variables["network.max_read_kb"] * 1024
        poller.max_packets = variables["network.max_packets"]
        vars(poller.conditions).update(variables.group("network.simulate"))

    def _wake(self) -> None:
        self._poller.wake()
        if self._polling is None:
            self._polling = Handle()
            self._phases.add(Phase.RECEIVE, self.poll, owner=self._polling, part="net")
            self._phases.add(Phase.SEND, self.flush, owner=self._polling, part="net")

    def _stop_polling(self) -> None:
        if self._polling is not None:
            self._polling.cancel()
        self._polling = None

    def _add(
        self, endpoint: Endpoint, wire: Wire | None, number: int, address: Address, session: bool
    ) -> Link:
        link = Link(self, endpoint, wire, number=number, address=address, session=session)
        self._links[number] = link
        return link

    def _hear(self, arrival: Arrival) -> None:
        if isinstance(arrival, Accepted):
            self._accept(arrival)
        elif link := self._links.get(arrival.link):
            try:
                link._hear(arrival)
            finally:
                if isinstance(arrival, Ended):
                    self._retire(link)

    def _hear_last(self, arrival: Arrival) -> None:
        """No frame is left to carry it."""
        if isinstance(arrival, Abandoned) and (link := self._links.get(arrival.link)):
            link._hear(arrival)

    def _accept(self, accepted: Accepted) -> None:
        if port := self._ports.get(accepted.port):
            address = Address(port.endpoint.address.scheme, *accepted.address)
            wire = port.wires.get(accepted.link)
            port.on_link(self._add(port.endpoint, wire, accepted.link, address, accepted.session))

    def _retire(self, link: Link) -> None:
        self._links.pop(link.number, None)
        for port in self._ports.values():
            port.wires.pop(link.number, None)
        figures = link.stats()
        self._past = {way: combined([self._past[way], figures[way]]) for way in _WAYS}
