"""The game's side of the server. A guest opens no connection."""

from dataclasses import dataclass, field

from coir import LinkDown, LinkUp, Owner, Pending, Proxy, System

from ..battle.night import NightEnded
from ..messages import MESSAGES, Board, Join, Login, Rank, Score, Walk, Welcome
from .companions import Companions

WALKS_A_SECOND = 12


@dataclass
class Account(Proxy):
    """What the layouts see as `online`."""

    name: str = ""
    connected: bool = False
    ranks: list[Rank] = field(default_factory=list)


class Online(System):
    feature = "features.online"
    requires = ("net",)

    def start(self) -> None:
        self.account, self._links = self.engine.facade[Account], Owner()
        self.engine.net.register(MESSAGES)
        self.engine.events.on("online.log_out", lambda _: self.log_out(), owner=self)

    def stop(self) -> None:
        self.log_out()
        self.engine.gui.close("login")

    def log_in(self, name: str, password: str, *, create: bool) -> Pending:
        self.log_out()
        self._lobby = self.engine.net.connect("lobby", owner=self._links, max_retries=0)
        return self._lobby.request(Login(name, password, create)).then(self._enter)

    def log_out(self) -> None:
        self._links.cancel_owned()
        self.account.name, self.account.connected = "", False

    def _enter(self, welcome: Welcome) -> None:
        """These links come back by themselves, and the token is all that they need."""
        engine, links = self.engine, self._links
        links.cancel_owned()
        self._token, self._best, self.account.name = welcome.token, 0, welcome.name
        self._lobby = engine.net.connect("lobby", owner=links)
        self._lobby.on(LinkUp, lambda _: self._report())
        self._lobby.on(LinkDown, lambda _: self._report())
        engine.events.on(NightEnded, self._record, owner=links)
        engine.events.on("online.refresh", lambda _: self._report(), owner=links)

        world = engine.net.connect("world", owner=links)
        Companions(world, engine)

        def join(up: LinkUp) -> None:
            if not up.resumed:
                world.send(Join(welcome.token))

        def walk() -> None:
            world.send_latest(Walk(*engine.flows.stack[0].hero.node.position))

        world.on(LinkUp, join)
        engine.every(1 / WALKS_A_SECOND, walk, owner=world, real_time=True)

    def _record(self, end: NightEnded) -> None:
        if not end.practice:
            self._best = max(self._best, end.score)
            self._report()

    def _report(self) -> None:
        """Also runs when the link comes or goes, so a score made while it was down is not lost."""
        self.account.connected = self._lobby.state == "up"
        if self.account.connected:
            self._lobby.request(Score(self._token, self._best)).then(self._show)

    def _show(self, board: Board) -> None:
        self.account.ranks = board.ranks
