"""The rules of one round."""

from dataclasses import dataclass

from coir import Camera, EngineSystem, Node

from . import effects
from .arena import ARENA, plant_arena
from .hero import Hero
from .horde import Horde
from .status import Status
from .wand import Wand

HIT_DISTANCE = 46
BITE_DISTANCE = 52


@dataclass(frozen=True)
class Defeated:
    score: int
    kills: int


class Battle(Node):
    """Destroying it ends all that the round has started."""

    def __init__(self, engine: EngineSystem) -> None:
        super().__init__(parent=engine.scene, name="battle")
        self.status = Status()
        self.raging = False
        self._engine = engine
        self.camera = Camera(parent=self, bounds=ARENA)
        plant_arena(self.camera)
        self.hero = Hero(self.camera)
        self.horde = Horde(engine, self.camera, self.hero)
        self.wand = Wand(engine, self.camera, self.hero, self.status)
        self.camera.focus = self.hero.position
        self.camera.follow(self.hero, lag=0.2)

    def begin(self) -> None:
        self.raging = True
        self._rules = self._engine.on_update(self._update, owner=self)

    def _update(self, dt: float) -> None:
        self.hero.move(dt)
        self.horde.advance(dt)
        for bolt, monster in self.wand.bolts.collisions(self.horde.monsters, distance=HIT_DISTANCE):
            self.status.score += monster.kind.points
            self.status.kills += 1
            effects.burst(self.camera, monster.position, monster.kind.color)
            effects.float_text(self.camera, monster.position, f"+{monster.kind.points}")
            bolt.destroy()
            monster.destroy()
        if self.hero.vulnerable and (biter := self.horde.monsters.nearest(self.hero.position, BITE_DISTANCE)):
            effects.burst(self.camera, biter.position, "#ff5d73")
            biter.destroy()
            self._hurt_hero()

    def _hurt_hero(self) -> None:
        self.status.lives -= 1
        if self._engine.variables["preferences.shake"]:
            self.camera.shake(18)
        if self.status.lives:
            self.hero.flinch()
            return
        self.hero.fall()
        self.raging = False
        self._rules.cancel()
        self._engine.events.emit(Defeated(self.status.score, self.status.kills))
