"""`engine.net`: makes links and listening ports, and runs the network in each frame."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from coir.core.awaiting import check_callback
from coir.core.errors import BadValueError, UsageError
from coir.core.factory import Factory
from coir.core.lifetime import Finalizer, Handle, Owner, tie
from coir.core.phases import Phase, Phases
from coir.core.system import System
from coir.net.arrivals import ARRIVALS, Abandoned, Accepted, Arrival, Ended, Received
from coir.net.endpoint import Address, Endpoint, find_endpoint
from coir.net.errors import PacketError
from coir.net.events import LinkClosed, LinkDown, LinkUp
from coir.net.links.context import LinkContext
from coir.net.links.envelope import ENVELOPE, unwrap
from coir.net.links.link import Link
from coir.net.links.messages import Codec, Messages
from coir.net.links.packet_log import PacketLog
from coir.net.links.traffic import combined
from coir.net.sessions.channel import Channel
from coir.net.sessions.listener import ListeningPort
from coir.net.sessions.session import ClientSession
from coir.net.transports.identity import Identity
from coir.net.transports.poller import Poller
from coir.net.transports.transport import Transport

_WAYS = ("sent", "received")
_STOPPED = "the network was stopped"


class NetSystem(System):
    """Links go on while the game is paused."""

    requires = ("variables",)
    state_events = (LinkUp, LinkDown, LinkClosed)

    def __init__(self, user_dir: Path | None, phases: Phases, transports: Factory[Transport]) -> None:
        self.transports = transports
        """The `Transport` classes, by URL scheme."""
        self._user_dir, self._phases = user_dir, phases
        self._polling: Handle | None = None
        """Owns the frame's two network steps, which run only while there is something to poll."""
        self._numbers = itertools.count(1)
        self._links: dict[int, Link] = {}
        """By number. A closed link stays until their last bytes have gone."""
        self._ports: dict[int, tuple[ListeningPort, Callable[[Link], object]]] = {}
        """By number, each port with the `on_link` that it was given."""
        self._past_traffic = {way: combined(()) for way in _WAYS}
        """The traffic of the links that are gone."""

    def start(self) -> None:
        engine = self.engine
        self.messages = Messages(engine.logger.conceal)
        self.packet_log = PacketLog(engine.events, engine.clock, self.messages, engine.logger.masked)
        log = engine.logger.get("net")
        self._context = LinkContext(
            engine.events, engine.faults, engine.inbox, log, engine.after, self.messages, self.packet_log
        )
        self._poller = Poller(engine.inbox.put, self._user_dir)
        self._poller.conditions.random.seed(f"network {engine.seed}")
        engine.inbox.register(*ARRIVALS)
        for kind in ARRIVALS:
            engine.events.on(kind, self._handle, owner=self)
        engine.variables.watch("network", lambda _: self._configure(), owner=self)
        self._configure()

    def stop(self) -> None:
        self._poller.post = self._handle_while_stopping
        links = list(self._links.values())
        for link in links:
            link._flush()
        for channel in filter(None, (link._channel for link in links)):
            channel.shut_down(_STOPPED)
        for port, _ in list(self._ports.values()):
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
            link._receiver.refresh()

    def connect(self, target: str, *, owner: Owner | None = None, **options: object) -> Link:
        """Returns at once. A name from `network.endpoints` gives a session, and a URL a raw link.

        `options` are `session`, `url`, and the settings under `network` by their short names.
        """
        endpoint = self.endpoint(target, **options)
        if endpoint.address.port == 0:
            raise BadValueError(f"{endpoint.address} cannot be connected to", "Give the server's port.")
        self._start_polling()
        number, session, channel = next(self._numbers), endpoint.session, None
        if not self.engine.inbox.is_replay:
            channel = (ClientSession if session else Channel)(self._poller, endpoint, number)
            channel.dial()
        link = self._add(endpoint, channel, number, endpoint.address, session)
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
    ) -> ListeningPort:
        """Calls `on_link(link)` for each peer, before any of its packets is delivered."""
        check_callback(on_link)
        endpoint, number = self.endpoint(target, **options), next(self._numbers)
        self._start_polling()
        port = ListeningPort(self._poller, endpoint, number, identity, self, self.engine.inbox)
        self._ports[number] = port, on_link
        Finalizer(lambda: self._ports.pop(number), port)
        if owner is not None:
            tie(port, owner)
        return port

    def endpoint(self, target: str, /, **options: object) -> Endpoint:
        """The checked address and settings that `connect` or `listen` would use."""
        engine = self.engine
        if engine.closed:
            raise UsageError("The engine is closed", "Make a new one.")
        folder = engine.project.root if engine.project else None
        return find_endpoint(engine.variables, self.transports, target, options, folder)

    @property
    def links(self) -> list[Link]:
        """The links that are not closed, oldest first."""
        return [link for link in self._links.values() if link.alive]

    def find(self, name: str) -> Link | None:
        """The newest link that was made by that name or URL, unless it is closed."""
        return next((link for link in reversed(self.links) if link.name == name and link.number > 0), None)

    def secrets_in(self, arrival: object) -> Iterator[tuple[str, object]]:
        """What a recording must redact: each secret field of an arrival's messages, with its name.

        The body of each request or reply is given too, with no name.
        """
        if isinstance(arrival, Received):
            packets = list(zip(arrival.ids, arrival.bodies, strict=True))
        elif isinstance(arrival, Abandoned):
            packets = list(arrival.packets)
        else:
            return
        link = self._links.get(arrival.link)
        for id, body in packets:
            if link and id == link._envelope_id and len(body) >= ENVELOPE.size:
                id, body = unwrap(body)
                yield "", body
            if (known := self.messages.by_id.get(id)) and known.secrets:
                with suppress(PacketError):
                    message = known.decode(body)
                    yield from ((name, getattr(message, name, None)) for name in known.secrets)

    def poll(self) -> None:
        self._poller.poll()

    def flush(self) -> None:
        for link in self._links.values():
            link._flush()
        self._poller.flush()
        if self._poller.is_idle and not self._links:
            self._stop_polling()

    def stats(self) -> dict[str, Any]:
        each = [link.stats() for link in self._links.values()]
        totals = {way: combined([self._past_traffic[way], *(stats[way] for stats in each)]) for way in _WAYS}
        links = [stats for stats in each if stats["state"] != "closed"]
        return totals | {"buffers": self._poller.pool.in_use, "links": links}

    def _configure(self) -> None:
        variables, poller = self.engine.variables, self._poller
        poller.budget = variables["network.poll_ms"] / 1000
        poller.max_read = variables["network.max_read_kb"] * 1024
        poller.max_packets = variables["network.max_packets"]
        vars(poller.conditions).update(variables.group("network.simulate"))

    def _start_polling(self) -> None:
        self._poller.update_time()  # A time-out that is set between two frames starts from now.
        if self._polling is None:
            self._polling = Handle()
            self._phases.add(Phase.RECEIVE, self.poll, owner=self._polling, label="net")
            self._phases.add(Phase.SEND, self.flush, owner=self._polling, label="net")

    def _stop_polling(self) -> None:
        if self._polling is not None:
            self._polling.cancel()
        self._polling = None

    def _add(
        self, endpoint: Endpoint, channel: Channel | None, number: int, address: Address, session: bool
    ) -> Link:
        link = Link(self._context, endpoint, channel, number=number, address=address, session=session)
        self._links[number] = link
        return link

    def _handle(self, arrival: Arrival) -> None:
        if isinstance(arrival, Accepted):
            self._accept(arrival)
        elif link := self._links.get(arrival.link):
            try:
                link._handle(arrival)
            finally:
                if isinstance(arrival, Ended):
                    self._remove(link)

    def _handle_while_stopping(self, arrival: Arrival) -> None:
        """Takes the place of the inbox while the system stops, since no frame will read that again."""
        if isinstance(arrival, Abandoned) and (link := self._links.get(arrival.link)):
            link._handle(arrival)

    def _accept(self, accepted: Accepted) -> None:
        if accepted.port in self._ports:
            port, on_link = self._ports[accepted.port]
            address = Address(port.endpoint.address.scheme, *accepted.address)
            channel = port.channels.get(accepted.link)
            on_link(self._add(port.endpoint, channel, accepted.link, address, accepted.session))

    def _remove(self, link: Link) -> None:
        self._links.pop(link.number, None)
        for port, _ in self._ports.values():
            port.channels.pop(link.number, None)
        stats = link.stats()
        self._past_traffic = {way: combined([self._past_traffic[way], stats[way]]) for way in _WAYS}
