"""Coir: a whole `engine.step` with the default systems on."""

from PIL.Image import Transpose

from benchmarks.sprites import script, workloads
from benchmarks.workload import WrongResultError
from coir import EngineSystem, MoveBy, RotateBy, Sprite


class Still(workloads.Scene):
    def open(self) -> None:
        self.engine = EngineSystem(headless=True, size=(script.WIDTH, script.HEIGHT))
        self.image = str(workloads.IMAGE)

    def make(self, x: float, y: float) -> Sprite:
        return Sprite(self.image, position=(x, y), parent=self.engine.scene)

    def destroy(self, oldest: list[Sprite]) -> None:
        for sprite in oldest:
            sprite.destroy()

    def frame(self) -> None:
        self.engine.step(script.DT)

    def pixels(self) -> bytes:
        # `screenshot` draws whatever is out of date, so it could hide a step that had drawn nothing.
        if not len(self.centres()) <= self.engine.stats()["render"]["quads"] <= self.size:
            raise WrongResultError("The last step did not draw every sprite on screen")
        return self.engine.screenshot().transpose(Transpose.FLIP_TOP_BOTTOM).tobytes()

    def close(self) -> None:
        self.engine.close()


class Animated(Still, workloads.Animated):
    def start(self) -> None:
        seconds = script.DRIFT_SECONDS
        for sprite, (_, _, vx, vy, spin) in zip(self.sprites, script.drifts(), strict=False):
            sprite.run(MoveBy((vx * seconds, vy * seconds), seconds) | RotateBy(spin * seconds, seconds))


class Chained(Still, workloads.Chained):
    def start(self) -> None:
        for sprite, (_, _, dx, dy, out, back) in zip(self.sprites, script.shuttles(), strict=False):
            legs = MoveBy((dx, dy), out, ease="in_quad") + MoveBy((-dx, -dy), back, ease="in_quad")
            sprite.run(legs.forever())


class ReadThenSet(Still, workloads.ReadThenSet):
    pass


class Churn(Still, workloads.Churn):
    pass


class Empty(Still):
    """No sprites, and every system that waits for its first use is started."""

    def populate(self) -> list[Sprite]:
        self.size = 0
        for name in "input", "gui", "script", "sound", "net", "objects", "flows", "facade":
            self.engine.get(name)
        return []
