"""The rules of one round."""

from dataclasses import dataclass

from coir import Camera, EngineSystem, Group, Node

from .arena import Arena
from .effects import Effects
from .hero import Hero
from .horde import Horde, Monster
from .loot import Loot
from .status import Status
from .wand import Wand

HIT_DISTANCE = 46
BITE_DISTANCE = 52
PICKUP_DISTANCE = 70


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
        self.camera = Camera(parent=self)
        self.arena = Arena(self.camera)
        self.hero = Hero(engine, self.camera, self.arena)
        self.horde = Horde(engine, self.camera, self.hero)
        self.wand = Wand(engine, self.camera, self.hero, self.status)
        self.loot: Group[Loot] = Group()
        self._effects = Effects(self.camera, self.arena.size)
        self.camera.bounds, self.camera.focus = self.arena.bounds, self.hero.position
        self.camera.follow(self.hero, lag=0.2)

    def begin(self) -> None:
        self.raging = True
        self._rules = self._engine.on_update(self._update, owner=self)

    def _update(self, dt: float) -> None:
        self.hero.move(dt)
        self.horde.advance(dt)
        for bolt, monster in self.wand.bolts.collisions(self.horde.monsters, distance=HIT_DISTANCE):
            bolt.destroy()
            self._banish(monster)
        for loot in self.loot.within(self.hero.position, PICKUP_DISTANCE):
            self._pick_up(loot)
        if self.hero.vulnerable and (biter := self.horde.monsters.nearest(self.hero.position, BITE_DISTANCE)):
            self._effects.splash(biter.position, "#ff5d73")
            biter.destroy()
            self._hurt_hero()

    def _banish(self, monster: Monster) -> None:
        engine, species = self._engine, monster.species
        monster.destroy()
        self.status.score += species.points
        self.status.kills += 1
        self._effects.splash(monster.position, species.color)
        self._effects.float_text(monster.position, f"+{species.points}")
        engine.sound.play("pop", at=monster.position)
        if species.drops and engine.random.random() < species.drop_chance:
            item = engine.tables["items"][engine.random.choice(species.drops)]
            self.loot.add(Loot(item, self.camera, monster.position))

    def _pick_up(self, loot: Loot) -> None:
        loot.destroy()
        self.status.gain(loot.item)
        self._effects.splash(loot.position, "#ffd966")
        self._engine.sound.play("pickup")

    def _hurt_hero(self) -> None:
        self.status.lives -= 1
        self._engine.sound.play("hurt" if self.status.lives else "defeat")
        if self._engine.variables["preferences.shake"]:
            self.camera.shake(18)
        if self.status.lives:
            self.hero.flinch()
            return
        self.hero.fall()
        self.raging = False
        self._rules.cancel()
        self._engine.events.emit(Defeated(self.status.score, self.status.kills))
