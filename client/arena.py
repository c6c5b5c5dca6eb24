"""The clearing, from a Tiled map."""

from coir import Camera, Flow, TileMap

from .hero import Hero


class Clearing(Flow):
    def enter(self) -> None:
        self.camera = camera = Camera(parent=self.scene)
        self.arena = arena = TileMap("maps/arena.tmx", parent=camera, z=-20_000)
        for thing in self.engine.objects.spawn_map(arena, parent=camera).values():
            thing.z = thing.z or -thing.y
        self.hero = Hero.of(camera.find("hero"))
        self.hero.arena = arena
        self.engine.objects.spawn("fireflies", parent=camera, position=arena.bounds.center).skip(4)
        camera.bounds, camera.focus = arena.bounds, self.hero.node.position
        camera.follow(self.hero.node, lag=0.2)
