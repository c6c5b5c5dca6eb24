"""arcade: one SpriteList of BasicSprites. It has a spatial hash only where it is searched."""

from operator import attrgetter

import PIL.Image

from benchmarks.scenes import workloads
from benchmarks.sprites import script
from benchmarks.sprites.with_arcade import Still, arcade, pyglet


class Trees(workloads.Trees, Still):
    def update(self) -> None:
        time = self.time
        for (body, x, y, vx, vy, _), parts in zip(self.drifting, self.parts, strict=True):
            body.position = x, y = x + vx * time, y + vy * time
            for part, dx, dy in parts:
                part.position = x + dx, y + dy


class DeepTrees(workloads.DeepTrees, Trees):
    pass


class Sorted(workloads.Sorted, Still):
    """A list has one blend mode. With premultiplied colours, an all but clear image is added."""

    def make_image(self, color: tuple[int, int, int], added: bool) -> arcade.Texture:
        return arcade.Texture(PIL.Image.new("RGBA", (8, 8), (*color, 1 if added else 255)))

    def make_from(self, image: arcade.Texture, added: bool, x: float, y: float) -> arcade.BasicSprite:
        self.texture = image
        return self.make(x, y)

    def update(self) -> None:
        time = self.time
        for sprite, x, y, vx, vy, _ in self.drifting:
            sprite.position = x + vx * time, y + vy * time
        self.list.sort(key=attrgetter("center_y"), reverse=True)

    def frame(self) -> None:
        self.window.clear()
        self.list.draw(blend_function=(pyglet.gl.GL_ONE, pyglet.gl.GL_ONE_MINUS_SRC_ALPHA))
        pyglet.gl.glFlush()


class Flurry(workloads.Flurry, Still):
    def update(self) -> None:
        for sprite, x, y in self.hopped():
            sprite.position = x, y


class OneMoving(workloads.OneMoving, Still):
    pass


class World(workloads.World, Still):
    def start(self) -> None:
        self.camera = arcade.Camera2D()

    def update(self) -> None:
        x, y = self.corner
        self.camera.position = x + script.WIDTH // 2, y + script.HEIGHT // 2
        self.camera.use()


class Touches(workloads.Touches, Still):
    def start(self) -> None:
        super().start()
        self.list.enable_spatial_hashing(16)
        self.ranks = {sprite: rank for rank, sprite in enumerate(self.sprites)}

    def tap(self, x: float, y: float) -> None:
        self.tapped.append(max(arcade.get_sprites_at_point((x, y), self.list), key=self.ranks.get))
