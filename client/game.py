"""From the title to one battle after another, and what is kept of them."""

from dataclasses import asdict

from coir import System

from .battle import Battle, Defeated
from .data import TABLES, Progress
from .pause import PauseWindow


class Game(System):
    """There is always a battle. Behind the title stands one that has not begun."""

    requires = ("gui",)

    def start(self) -> None:
        self.rounds = 0
        self.engine.tables.load_all(TABLES)
        self.progress = self.engine.gui.data.progress = self.engine.saves.load(
            "progress", Progress, default=Progress()
        )
        self.engine.sound.play_music("forest", owner=self)
        self.battle = Battle(self.engine)
        self.engine.gui.register("pause", PauseWindow)
        events = self.engine.events
        events.on("game.play", lambda _: self.play(), owner=self)
        events.on("game.leave", lambda _: self.leave(), owner=self)
        events.on("game.quit", lambda _: self.engine.quit(), owner=self)
        events.on(Defeated, self._end_round, owner=self)
        self.engine.gui.push("title")

    def play(self) -> None:
        self._clear()
        self.rounds += 1
        self.battle.begin()
        self.engine.gui.open("hud", status=self.battle.status)

    def leave(self) -> None:
        self._clear()
        self.engine.gui.push("title")

    def stop(self) -> None:
        self.battle.destroy()

    def stats(self) -> dict[str, object]:
        battle = self.battle
        where = {"hero": battle.hero.position, "monsters": len(battle.horde.monsters)}
        return {"rounds": self.rounds, **asdict(battle.status), **where}

    def _clear(self) -> None:
        self.engine.gui.close_all()
        self.battle.destroy()
        self.battle = Battle(self.engine)

    def _end_round(self, defeat: Defeated) -> None:
        variables = self.engine.variables
        self.engine.logger.info("defeated", score=defeat.score)
        if not variables["features.autoplay"]:
            variables["account.best"] = max(variables["account.best"], defeat.score)
            self.progress.nights += 1
            self.progress.kills += defeat.kills
            self.engine.saves.save("progress", self.progress)
        self.engine.gui.open("defeat", score=defeat.score, kills=defeat.kills)
