"""Demo clients against the demo's server, over real sockets on loopback."""

import socket
import sqlite3
from contextlib import ExitStack, closing

import pytest

from coir import CoirError, Server
from coir.testing import Pilot
from tests.client.conftest import arrive

PASSWORD = "moth & lantern"


class Forest:
    """One server, and the players who come to it."""

    def __init__(self, demo, folder, open_engine, stack):
        self._demo, self.folder, self._open_engine, self._stack = demo, folder, open_engine, stack
        self.players, self._urls = [], {}
        self.start_server()

    def start_server(self):
        self.server = self._stack.enter_context(
            Server(self._demo, user_dir=self.folder, overrides=self._urls)
        )
        self.server.start(port=None if self._urls else 0)
        self._urls = {f"network.endpoints.{name}": url for name, url in self.server.urls.items()}

    def arrive(self, **settings):
        settings = {
            **self._urls,
            "network.pin": self.server.identity.pin,
            "network.retry_delay": 0.05,
            "network.heartbeat": 0.1,
            "network.timeout": 2.0,
            "gui.keyboard": "never",
            "preferences.language": "en",
        } | settings
        user_dir = self.folder / f"player{len(self.players)}"
        engine = self._open_engine(
            self._demo, render=False, size=None, repeatable=True, user_dir=user_dir, overrides=settings
        )
        engine.start_client()
        arrive(engine, "welcome")
        self.players.append(engine)
        return engine

    def log_in(self, engine, name, password=PASSWORD, button="create"):
        pilot = Pilot(engine)
        if "lobby" in engine.gui:
            pilot.tap("lobby/leaderboard")
        pilot.tap("welcome/login" if "welcome" in engine.gui else "leaderboard/login")
        window = engine.gui["login"]
        pilot.type(name, into="login/account")
        pilot.type(password, into="login/password")
        pilot.tap(f"login/{button}")
        self.until(lambda: not window.data.busy)
        window.close()
        arrive(engine, "welcome" if "welcome" in engine.gui else "lobby")
        engine.gui.close("leaderboard")
        return window.data.problem

    def until(self, condition):
        self.server.run_until(condition, *self.players, timeout=30)


@pytest.fixture
def forest(demo, tmp_path, open_engine):
    with ExitStack() as stack:
        yield Forest(demo, tmp_path / "user", open_engine, stack)


def companions(engine):
    ghosts = (node for node in engine.scene.subtree() if node.name == "companion")
    return {ghost.children[0].text: pytest.approx(ghost.position, abs=1) for ghost in ghosts}


def hero(engine):
    return engine.scene.find("hero").position


def walk(engine, key):
    pilot = Pilot(engine)
    if "lobby" in engine.gui:
        pilot.tap("lobby/play")
        arrive(engine, "battle")
    engine.resume()
    pilot.press(key, hold=0.4)
    engine.pause()


def test_two_players_see_each_other_move_and_again_after_the_server_restarts(forest):
    ann, bob = forest.arrive(), forest.arrive()
    assert (forest.log_in(ann, "Ann"), forest.log_in(bob, "Böb")) == ("", "")
    walk(ann, "d")
    walk(bob, "w")
    assert hero(ann) != hero(bob)
    forest.until(lambda: companions(ann) == {"Böb": hero(bob)} and companions(bob) == {"Ann": hero(ann)})

    forest.server.close()
    forest.until(lambda: not ann.gui.data.online.connected)
    walk(ann, "s")
    forest.start_server()
    forest.until(lambda: companions(bob) == {"Ann": hero(ann)} and ann.gui.data.online.connected)


def test_a_score_made_while_the_server_was_away_reaches_the_leaderboard(forest):
    ann = forest.arrive()
    forest.log_in(ann, "Ann")
    forest.server.close()
    pilot = Pilot(ann)
    pilot.tap("lobby/play")
    ann.facade["night"].score = 10
    ann.events.emit("battle.over", False)
    arrive(ann, "results")
    pilot.tap("results/leave")
    arrive(ann, "lobby")
    forest.start_server()
    pilot.tap("lobby/leaderboard")
    forest.until(lambda: ann.gui.data.online.ranks)
    pilot.wait()
    row = ann.gui["leaderboard/ranks"].row_at(0)
    assert (row["name"].text, row["points"].text) == ("Ann", "10")
    assert not ann.gui["leaderboard/unranked"].shown


def test_a_leaderboard_with_no_scores_says_so(forest):
    ann = forest.arrive()
    forest.log_in(ann, "Ann")
    Pilot(ann).tap("lobby/leaderboard")
    assert ann.gui["leaderboard/unranked"].shown


def test_logins_are_checked_and_no_password_reaches_a_file(forest):
    ann = forest.arrive(**{"log.level": "trace"})
    assert forest.log_in(ann, "Ann", "short") == "A password has at least 8 characters"
    assert forest.log_in(ann, "Ann", button="enter") == "The name or the password is wrong"
    assert forest.log_in(ann, "Ann") == ""
    ann.events.emit("online.log_out")
    assert forest.log_in(ann, "ANN") == "That name is taken"
    assert forest.log_in(ann, "ann", PASSWORD.upper(), "enter") == "The name or the password is wrong"
    assert forest.log_in(ann, "ann", button="enter") == ""
    assert ann.gui.data.online.name == "Ann"
    ann.close()
    forest.server.close()
    files = [path for path in forest.folder.rglob("*") if path.is_file()]
    assert {"accounts.sqlite"} < {path.name for path in files}
    assert [path for path in files if PASSWORD.encode() in path.read_bytes()] == []


def test_with_no_server_the_login_says_so_and_a_guest_plays_on(forest):
    with closing(socket.socket()) as unused:
        unused.bind(("127.0.0.1", 0))
        guest = forest.arrive(**{"network.endpoints.lobby": f"tls://127.0.0.1:{unused.getsockname()[1]}"})
        assert guest.stats()["net"]["links"] == []
        assert forest.log_in(guest, "Ann") == "The server cannot be reached"
    Pilot(guest).tap("welcome/guest")
    arrive(guest, "lobby")
    walk(guest, "d")
    assert guest.flows.current.name == "battle"


def test_accounts_from_a_newer_server_are_refused_and_left_alone(demo, tmp_path):
    (file := tmp_path / "server" / "accounts.sqlite").parent.mkdir()
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 2")
    stored = file.read_bytes()
    with pytest.raises(CoirError, match="newer server"), Server(demo, user_dir=tmp_path) as server:
        server.start(port=0)
    assert file.read_bytes() == stored
