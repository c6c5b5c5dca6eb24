"""One battle after another, and the best score."""

from coir import System

from .battle import Battle, Defeated
from .hud import Hud


class Game(System):
    def start(self) -> None:
        self.rounds = 0
        self.engine.events.on(Defeated, self._record, owner=self)
        self._begin()

    def restart(self) -> None:
        self.battle.destroy()
        self._begin()

    def stop(self) -> None:
        self.battle.destroy()

    def stats(self) -> dict[str, object]:
        battle = self.battle
        return {
            "rounds": self.rounds,
            "score": battle.score,
            "lives": battle.hero.lives,
            "ammunition": battle.wand.ammunition,
            "shots": battle.wand.shots,
            "monsters": len(battle.horde.monsters),
            "hero": battle.hero.position,
        }

    def _begin(self) -> None:
        self.rounds += 1
        self.battle = Battle(self.engine)
        Hud(self.engine, self.battle, on_restart=self.restart)

    def _record(self, defeat: Defeated) -> None:
        variables = self.engine.variables
        self.engine.logger.info("defeated", score=defeat.score)
        if not variables["features.autoplay"]:
            variables["account.best"] = max(variables["account.best"], defeat.score)
