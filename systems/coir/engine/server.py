"""A game's server: an engine that draws nothing, and listens."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from coir.backends.sockets.certificate import development_identity
from coir.backends.sockets.trust import SERVER_FOLDER
from coir.core.awaiting import check_callback
from coir.core.errors import ConfigError, UsageError
from coir.core.lifetime import Finalizer, Handle, Owner
from coir.engine.engine import EngineSystem
from coir.engine.parts import EnginePart
from coir.net.endpoint import endpoint_names
from coir.net.errors import NetError, QueueFullError
from coir.net.events import LinkEvent
from coir.net.links.link import Link
from coir.net.links.pending import Pending
from coir.net.transports.identity import Identity
from coir.platform.jobs import Job, JobQueue
from coir.platform.ports import Ports

DEFAULT_URL = "tcp://127.0.0.1:9000"
MAX_WAITING_WORK = 1000
_CLIENT_SYSTEMS = ("input", "sound", "gui", "script", "debugger")

Handler = Callable[[Link, Any], object]


@dataclass(frozen=True, slots=True)
class _WorkDone:
    pending: Pending
    job: Job


class _DataFolder(EnginePart):
    """Keeps a server's files apart from the client's. With no user folder, they last only for the run."""

    path: Path
    _scratch: TemporaryDirectory[str] | None = None

    def choose_user_dir(self, user_dir: Path | None) -> Path:
        if user_dir is None:
            self._scratch = TemporaryDirectory(prefix="coir-server-")
            user_dir = Path(self._scratch.name)
        self.path = user_dir / SERVER_FOLDER
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            cause = f"The data folder cannot be made ({error.strerror})"
            raise ConfigError(cause, "Choose another user folder.", path=self.path) from None
        return self.path

    def stop(self) -> None:
        if self._scratch:
            self._scratch.cleanup()


class Server(EngineSystem):
    """It reads the game's own config/ and assets/, so both sides agree on endpoints, frames and tables."""

    def __init__(
        self,
        folder: str | Path | None = None,
        *,
        user_dir: str | Path | None = None,
        overrides: Mapping[str, object] | None = None,
        identity: Identity | None = None,
        strict: bool | None = None,
        ports: Ports | None = None,
    ) -> None:
        self.urls: dict[str, str] = {}
        """Where it listens, by the endpoint's name."""
        self._identity = identity
        self._bindings: dict[Handle, Callable[[Link, Handle], object]] = {}
        self._working = 0
        self._answered: set[int | type] = set()
        self._data_folder = _DataFolder()
        off = {f"systems.{name}": False for name in _CLIENT_SYSTEMS}
        super().__init__(
            folder,
            render=False,
            user_dir=user_dir,
            overrides={**off, **(overrides or {})},
            strict=strict,
            ports=ports,
            parts=[self._data_folder],
        )
        self.events.on(_WorkDone, self._finish_work)

    @property
    def data_dir(self) -> Path:
        """For the game's database. The server's log and certificate are here too."""
        return self._data_folder.path

    @cached_property
    def identity(self) -> Identity:
        """The identity that was given, or else a development certificate."""
        return self._identity or development_identity(self.data_dir)

    @property
    def peers(self) -> list[Link]:
        """The accepted links, oldest first. A session that is down stays for as long as it can resume."""
        return [link for link in self.net.links if link.number < 0]

    def start(self, *, host: str | None = None, port: int | None = None) -> Any:
        """Calls `main(server)` in server/main.py, and returns its result. Then listens on each endpoint.

        `port` replaces the first endpoint's, and the others count up from it; 0 picks free ones.
        """
        main = self.project and self.project.find_server_main()
        result = main and main(self)
        names = endpoint_names(self.variables) or ([] if self.urls else [DEFAULT_URL])
        for index, name in enumerate(names):
            if name not in self.urls:
                options = {"session": True} if name == DEFAULT_URL else {}
                self.listen(name, host=host, port=port and port + index, **options)
        return result

    def listen(self, target: str, *, host: str | None = None, port: int | None = None, **options: Any) -> str:
        """Listens on loopback unless `host` is given, whichever host `target` names. Returns the URL."""
        endpoint = self.net.endpoint(target, **{**options, "allow_plain": True})
        address = endpoint.address
        host = host or (address.host if address.is_loopback else "127.0.0.1")
        url = str(address._replace(host=host, port=address.port if port is None else port))
        identity = self.identity if endpoint.transport.secure else None
        self.urls[target] = self.net.listen(
            target, self._bind_peer, identity=identity, **{**options, "url": url}
        ).url
        return self.urls[target]

    def on(self, what: int | type, handler: Handler, *, owner: Owner | None = None) -> Handle:
        """Calls `handler(peer, message)` for a packet id, a message class or a LinkEvent class."""
        self._check_known(what)
        check_callback(handler)
        return self._bind(lambda peer, handle: peer.on(what, partial(handler, peer), owner=handle), owner)

    def answer(self, what: int | type, handler: Handler, *, owner: Owner | None = None) -> Handle:
        """Replies to each such request with `handler(peer, message)`. See `Link.answer`."""
        self._check_known(what)
        check_callback(handler)
        if what in self._answered:
            raise UsageError(f"{what!r} is answered already", "Cancel that handler first.")

        def bind(peer: Link, handle: Handle) -> None:
            if peer.is_session:
                peer.answer(what, partial(handler, peer), owner=handle)

        self._answered.add(what)
        handle = self._bind(bind, owner)
        Finalizer(lambda: self._answered.remove(what), handle)
        return handle

    def broadcast(self, what: Any, body: bytes = b"", *, to: Iterable[Link] | None = None) -> None:
        """Sends to every peer, or to those given. A peer whose queue is full is closed."""
        id, body = self.net.messages.encode(what, body)
        for peer in self.peers if to is None else list(to):
            try:
                if peer.alive:
                    peer.send(id, body)
            except QueueFullError:
                peer.close("the peer does not keep up")

    def work(
        self, function: Callable[..., object], *arguments: object, owner: Owner | None = None
    ) -> Pending:
        """Runs `function` as a job, which must not touch the server. The result comes on the main loop."""
        pending = Pending(self.faults, owner)
        if self._working >= MAX_WAITING_WORK:
            pending.fail("the server is busy")
        elif pending.alive:
            self._working += 1
            job = self._workers.submit(partial(function, *arguments), partial(_WorkDone, pending))
            Finalizer(job.cancel, pending)
        return pending

    def run_until(self, condition: Callable[[], object], *clients: EngineSystem, timeout: float = 10) -> None:
        """For tests: steps the server and `clients` in real time until `condition()` holds."""
        last = start = time.monotonic()
        while not condition():
            if last - start > timeout:
                raise NetError(f"The condition did not hold within {timeout} s", "See the log for the cause.")
            time.sleep(0.001)
            dt, last = (now := time.monotonic()) - last, now
            for engine in (*clients, self):
                if not engine.closed:
                    engine.step(dt)

    @cached_property
    def _workers(self) -> JobQueue:
        queue = self.ports.jobs.open_queue("work", self.inbox, workers=4)
        Finalizer(queue.close, self.lifetime)
        return queue

    def _check_known(self, what: int | type) -> None:
        if isinstance(what, type) and not issubclass(what, LinkEvent):
            self.net.messages.of(what)
        elif not isinstance(what, int | type):
            raise UsageError(f"{what!r} is not a packet id", "Give a whole number, or a message's class.")

    def _bind(self, bind: Callable[[Link, Handle], object], owner: Owner | None) -> Handle:
        """Calls `bind(peer, handle)` for each present and future peer, until the handle is cancelled."""
        handle = Handle(owner)
        self._bindings[handle] = bind
        Finalizer(lambda: self._bindings.pop(handle), handle)
        for peer in self.peers:
            bind(peer, handle)
        return handle

    def _bind_peer(self, peer: Link) -> None:
        for handle, bind in list(self._bindings.items()):
            bind(peer, handle)

    def _finish_work(self, done: _WorkDone) -> None:
        self._working -= 1
        done.pending.settle_with(done.job.result)
