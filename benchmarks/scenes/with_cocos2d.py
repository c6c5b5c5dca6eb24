"""cocos2d: its own actions, on sprites in one BatchNode."""

from benchmarks.scenes import workloads
from benchmarks.sprites.with_cocos2d import Still

# isort: split
# That import has set pyglet's options, which must come first.
from cocos.actions import Accelerate, CallFunc, MoveBy


class Flurry(workloads.Flurry, Still):
    punctuality = 0.6  # It drops the left-over time at each repeat, and the first frame of each action.

    def begin(self, number: int, dx: float, dy: float, leg: float) -> None:
        legs = Accelerate(MoveBy((dx, dy), leg), 2) + Accelerate(MoveBy((-dx, -dy), leg), 2)
        self.sprites[number].do(legs * 2 + CallFunc(self.landed, number))
