"""Where `coir serve` enters: accounts and the leaderboard over TLS, and positions over QUIC."""

import re

from coir import Link, Pending, RefusedError, Server, System

from ..client.messages import MESSAGES, Board, Join, Login, Score, Seen, Walk, Welcome
from .accounts import Accounts, hash_password


def main(server: Server) -> None:
    server.net.register(MESSAGES)
    server.add(Handlers(server))


class Handlers(System):
    def __init__(self, server: Server) -> None:
        self._server = server

    def start(self) -> None:
        server = self._server
        self._accounts = Accounts(server.data_dir / "accounts.sqlite")
        server.answer(Login, self._log_in, owner=self)
        server.answer(Score, self._score, owner=self)
        server.on(Join, self._join, owner=self)
        server.on(Walk, self._walk, owner=self)

    def stop(self) -> None:
        self._accounts.close()

    def _log_in(self, peer: Link, login: Login) -> Pending:
        if login.create and not re.fullmatch(r"\w{2,16}", login.name):
            raise RefusedError("A name has 2 to 16 letters or digits")
        if login.create and len(login.password) < 8:
            raise RefusedError("A password has at least 8 characters")
        accounts, salt = self._accounts, self._accounts.salt_of(login.name)

        def admit(hashed: bytes) -> Welcome:
            if login.create and not accounts.create(login.name, salt, hashed):
                raise RefusedError("That name is taken")
            if (token := accounts.log_in(login.name, hashed)) is None:
                raise RefusedError("The name or the password is wrong")
            return Welcome(accounts.name_of(token) or login.name, token)

        return self._server.work(hash_password, login.password, salt, owner=peer).then(admit)

    def _score(self, peer: Link, score: Score) -> Board:
        if (name := self._accounts.name_of(score.token)) is None:
            raise RefusedError("Please log in again")
        self._accounts.record(name, score.points)
        return Board(self._accounts.leaders())

    def _join(self, peer: Link, join: Join) -> None:
        peer.data["name"] = self._accounts.name_of(join.token)

    def _walk(self, peer: Link, walk: Walk) -> None:
        if name := peer.data.get("name"):
            for other in self._server.peers:
                if other is not peer and other.data.get("name"):
                    other.send_latest(Seen(name, walk.x, walk.y), key=abs(peer.number))
