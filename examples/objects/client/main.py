"""Components, prefabs and a logic system. Run it with `coir run examples/objects`, and tap a hive."""

import math

import numpy as np

from coir import INT, VECTOR, Column, Component, EngineSystem, LogicSystem, Property, Tap, TileMap


class Bee(Component):
    velocity = Column(VECTOR, (0, 0), "Units a second.")


class Hive(Component):
    bees = Property(INT, 2000, "That are still inside.", minimum=0)

    def awake(self) -> None:
        self.node.on(Tap, lambda _: self.release(200))

    def start(self) -> None:
        self.release(200)

    def release(self, count: int) -> None:
        engine, hive = self.engine, self.node
        for _ in range(min(count, self.bees)):
            angle, speed = engine.random.uniform(0, math.tau), engine.random.uniform(30, 200)
            velocity = speed * math.cos(angle), speed * math.sin(angle)
            engine.objects.spawn("bee", parent=engine.scene, position=hive.position, velocity=velocity)
            self.bees -= 1


class Flight(LogicSystem):
    observes = (Bee,)

    def process(self, dt: float) -> None:
        with self.query.edit() as rows:
            rows.velocity += ((480, 270) - rows.position) * 0.4 * dt
            rows.position += rows.velocity * dt
            rows.rotation = -np.degrees(np.arctan2(rows.velocity[:, 1], rows.velocity[:, 0]))


class Signs(LogicSystem):
    observes, watches = (Hive,), ("bees",)

    def changed(self, node, hive, names=()) -> None:
        node.find("sign").text = str(hive.bees) if hive.bees else "Empty"

    added = changed


def main(engine: EngineSystem) -> None:
    engine.objects.register(Bee, Hive)
    engine.objects.spawn_map(TileMap("maps/meadow.tmx", parent=engine.scene, z=1))
    engine.add(Flight)
    engine.add(Signs)
