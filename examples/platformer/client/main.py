"""A platformer on a Tiled map. Reach the flag, with all the coins: `coir run examples/platformer`."""

from dataclasses import dataclass

from coir import ActionPressed, Camera, EngineSystem, FadeTransition, Flow, Model, TileMap

from .hero import Hero
from .things import Coin, Flag, Slime, Spikes, Thing


@dataclass
class Score(Model):
    total: int
    coins: int = 0
    seconds: float = 0


class Level(Flow):
    transition = FadeTransition()

    async def enter(self) -> None:
        engine, camera = self.engine, Camera(parent=self.scene)
        self.map = TileMap("maps/meadow.tmx", parent=camera)
        engine.objects.spawn_map(self.map)  # Each object's class names a file in assets/prefabs/.
        camera.bounds = self.map.bounds
        camera.follow(self.map.find("hero"), lag=0.15)

        self.score = Score(total=len(engine.objects.query(Coin)))
        engine.gui.open("hud", score=self.score)
        engine.events.on("coin.taken", self.count, owner=self)
        engine.events.on("hero.hurt", lambda _: camera.shake(), owner=self)
        engine.events.on(ActionPressed, self.act, owner=self)

        await engine.wait("flag.reached")
        engine.gui.open("won", score=self.score)

    def update(self, dt: float) -> None:
        self.score.seconds += dt
        objects = self.engine.objects
        for hero, thing in objects.query(Hero).collisions(objects.query(Thing)):
            Thing.of(thing).meet(Hero.of(hero))

    def count(self, _: object) -> None:
        self.score.coins += 1

    def act(self, action: ActionPressed) -> None:
        if action.name == "back":
            self.engine.gui.open("pause")


def main(engine: EngineSystem) -> None:
    engine.objects.register(Hero, Coin, Flag, Slime, Spikes)
    engine.flows.when("level.restart", source=Level, to=Level)
    engine.flows.run(Level)
