"""The rules of one round."""

from dataclasses import dataclass

from coir import Camera, EngineSystem, Node

from . import effects
from .arena import ARENA, plant_arena
from .hero import Hero
from .horde import Horde
from .wand import Wand

HIT_DISTANCE = 46
BITE_DISTANCE = 52


@dataclass(frozen=True)
class Defeated:
    score: int


class Battle(Node):
    """Destroying it ends all that the round has started."""

    def __init__(self, engine: EngineSystem) -> None:
        super().__init__(parent=engine.scene, name="battle")
        self.score = 0
        self._engine = engine
        self.camera = Camera(parent=self, bounds=ARENA)
        plant_arena(self.camera)
        self.hero = Hero(self.camera)
        self.horde = Horde(engine, self.camera, self.hero)
        self.wand = Wand(engine, self.camera, self.hero)
        self.camera.focus = self.hero.position
        self.camera.follow(self.hero, lag=0.2)
        self._rules = engine.on_update(self._update, owner=self)

    @property
    def over(self) -> bool:
        return not self.hero.lives

    def _update(self, dt: float) -> None:
        self.hero.move(dt)
        self.horde.advance(dt)
        for bolt, monster in self.wand.bolts.collisions(self.horde.monsters, distance=HIT_DISTANCE):
            self.score += monster.kind.points
            effects.burst(self.camera, monster.position, monster.kind.color)
            effects.float_text(self.camera, monster.position, f"+{monster.kind.points}")
            bolt.destroy()
            monster.destroy()
        if self.hero.vulnerable and (biter := self.horde.monsters.nearest(self.hero.position, BITE_DISTANCE)):
            effects.burst(self.camera, biter.position, "#ff5d73")
            biter.destroy()
            self._hurt_hero()

    def _hurt_hero(self) -> None:
        self.hero.hurt()
        if self._engine.variables["features.shake"]:
            self.camera.shake(18)
        if self.over:
            self._rules.cancel()
            self._engine.events.emit(Defeated(self.score))
