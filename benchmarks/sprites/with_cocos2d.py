"""cocos2d: its own actions, on sprites in one BatchNode."""

import pyglet

# pyglet reads these when its GL module is first imported, which importing cocos does.
pyglet.options.update(headless=True, debug_gl=False)

from cocos.actions import Accelerate, MoveBy, Repeat, RotateBy  # noqa: E402
from cocos.batch import BatchNode  # noqa: E402
from cocos.director import director  # noqa: E402
from cocos.scene import Scene  # noqa: E402
from cocos.sprite import Sprite  # noqa: E402

from benchmarks.sprites import script, workloads  # noqa: E402


class Still(workloads.Scene):
    def open(self) -> None:
        director.init(script.WIDTH, script.HEIGHT, vsync=False)
        self.image = pyglet.image.load(str(workloads.IMAGE))
        self.batch = BatchNode()
        director.set_projection()
        director.push(Scene(self.batch))

    def make(self, x: float, y: float) -> Sprite:
        sprite = Sprite(self.image, (x, y))
        self.batch.add(sprite)
        return sprite

    def destroy(self, oldest: list[Sprite]) -> None:
        for sprite in oldest:
            self.batch.remove(sprite)

    def tick(self) -> None:
        pyglet.clock.get_default().call_scheduled_functions(script.DT)

    def frame(self) -> None:
        self.tick()
        director.on_draw()
        pyglet.gl.glFlush()

    def measure(self, budget: float) -> float:
        # Actions start when the scene is first drawn, and skip the tick after that.
        director.on_draw()
        self.tick()
        return super().measure(budget)


class Animated(Still, workloads.Animated):
    def start(self) -> None:
        seconds = script.DRIFT_SECONDS
        for sprite, (_, _, vx, vy, spin) in zip(self.sprites, script.drifts(), strict=False):
            # Two actions are cheaper than one made with `|`.
            sprite.do(MoveBy((vx * seconds, vy * seconds), seconds))
            sprite.do(RotateBy(spin * seconds, seconds))


class Chained(Still, workloads.Chained):
    def start(self) -> None:
        for sprite, (_, _, dx, dy, out, back) in zip(self.sprites, script.shuttles(), strict=False):
            sprite.do(Repeat(Accelerate(MoveBy((dx, dy), out), 2) + Accelerate(MoveBy((-dx, -dy), back), 2)))


class ReadThenSet(Still, workloads.ReadThenSet):
    pass


class Churn(Still, workloads.Churn):
    pass
