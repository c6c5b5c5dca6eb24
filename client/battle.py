"""The rules of one round."""

import math

from coir import Destroy, Group, MoveBy, Node, RotateBy, Sprite, Vector

from .arena import Clearing
from .controls import Controls
from .data import Defeated, Item, Status
from .effects import Effects
from .horde import Horde, Loot, Monster

HIT_DISTANCE, BITE_DISTANCE, PICKUP_DISTANCE = 46, 52, 70
REFILL_SECONDS, RANGE, FLIGHT_SECONDS = 0.4, 900, 0.85


class Battle(Clearing):
    def enter(self) -> None:
        super().enter()
        engine = self.engine
        self.status = engine.facade.register(Status(), owner=self)
        self.monsters, self._loot = engine.objects.query(Monster), engine.objects.query(Loot)
        self._bolts: Group[Node] = Group()
        self._effects = Effects(self.camera)
        Horde(self.camera, prey=self.hero.node)
        engine.facade.register(Controls(self.hero), owner=self)
        engine.events.on("hero.fire", self._shoot, owner=self)
        engine.every(REFILL_SECONDS, lambda: self.status.gain(Item("", "", ammunition=1)), owner=self)
        engine.gui.open("hud")

    def update(self, dt: float) -> None:
        if not self.status.lives:
            return
        for bolt, monster in self._bolts.collisions(self.monsters, distance=HIT_DISTANCE):
            bolt.destroy()
            self._banish(monster)
        for loot in self._loot.within(self.hero.node.position, PICKUP_DISTANCE):
            self.status.gain(Loot.of(loot).item)
            self._effects.splash(loot.position, "#ffd966")
            self.engine.sound.play("pickup")
            loot.destroy()
        if self.hero.vulnerable and (biter := self.monsters.nearest(self.hero.node.position, BITE_DISTANCE)):
            self._effects.splash(biter.position, "#ff5d73")
            biter.destroy()
            self._hurt_hero()

    def _shoot(self, target: Vector | None) -> None:
        """Towards a point in the world, or else the nearest monster."""
        if not self.status.ammunition:
            return
        self.status.ammunition -= 1
        self.status.shots += 1
        self.engine.sound.play("shoot")
        x, y = self.hero.node.position
        target = target or (prey.position if (prey := self.monsters.nearest((x, y))) else (x, y + 1))
        angle = math.atan2(target[1] - y, target[0] - x)
        bolt = self._bolts.add(self.engine.objects.spawn("bolt", parent=self.camera, position=(x, y)))
        flight = MoveBy((RANGE * math.cos(angle), RANGE * math.sin(angle)), FLIGHT_SECONDS)
        bolt.run((flight | RotateBy(720, FLIGHT_SECONDS)) + Destroy())

    def _banish(self, monster: Node) -> None:
        engine, species = self.engine, Monster.of(monster).species
        monster.destroy()
        self.status.score += species.points
        self.status.kills += 1
        self._effects.splash(monster.position, species.color)
        self._effects.float_text(monster.position, f"+{species.points}")
        engine.sound.play("pop", at=monster.position)
        if species.drops and engine.random.random() < species.drop_chance:
            item = engine.tables["items"][engine.random.choice(species.drops)]
            loot = Sprite(
                item.image, parent=self.camera, position=monster.position, z=monster.z, name=item.id
            )
            Loot(loot, item=item)

    def _hurt_hero(self) -> None:
        self.status.lives -= 1
        self.engine.sound.play("hurt" if self.status.lives else "defeat")
        if self.engine.variables["preferences.shake"]:
            self.camera.shake(18)
        if self.status.lives:
            self.hero.flinch()
        else:
            self.hero.fall()
            self.engine.after(0.5, self._end, owner=self)

    def _end(self) -> None:
        self.engine.events.emit(Defeated(self.status.score, self.status.kills))
