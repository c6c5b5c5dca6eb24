"""The forest, which lies behind every screen."""

from coir import STRING, Camera, Component, FadeTransition, Flow, Property, TileMap

from .battle.hero import Hero

GROUND = -20_000
"""A value of z. All that stands on the ground has z = -y."""


class Loop(Component):
    animation = Property(STRING, "", "A tag of the atlas, which plays for ever.")

    def awake(self) -> None:
        self.node.run(self.engine.atlases.animation(f"art/sprites.json#{self.animation}").forever())


class Clearing(Flow):
    transition = FadeTransition(0.5, "#081218")

    def build(self, music: str, zoom: float) -> None:
        objects = self.engine.objects
        self.camera = camera = Camera(parent=self.scene, zoom=zoom)
        arena = TileMap("maps/arena.tmx", parent=camera, z=GROUND)
        for thing in objects.spawn_map(arena, parent=camera).values():
            thing.z = -thing.y
        self.hero = Hero.of(camera.find("hero"))
        self.hero.arena = arena
        camera.bounds, camera.focus = arena.bounds, self.hero.node.position
        camera.follow(self.hero.node, lag=0.15)
        objects.spawn("sky", parent=self.scene).find("fireflies").skip(4)
        self.engine.sound.play_music(music)
