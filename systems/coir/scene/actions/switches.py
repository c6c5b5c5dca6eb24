"""Actions that switch between values: visibility and frames."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING

from coir.core.errors import BadValueError, UsageError
from coir.core.lifetime import Finalizer
from coir.render import columns as c
from coir.scene.actions.action import Action, Repeat, checked_duration
from coir.scene.actions.score import DURATION, HOLD, OWN_ROW, VALUE, Lane, Score, in_ticks, of_step, step
from coir.scene.checks import ImageName, checked_count, checked_image_name
from coir.scene.sprite import BorrowedFrames, Sprite

if TYPE_CHECKING:
    from coir.scene.actions.program import Program


class _Hold(Action):
    __slots__ = ("_channel", "_value")

    def __init__(self, channel: int, value: float, duration: float = 0) -> None:
        self._channel, self._value, self.duration = channel, value, duration

    def _score(self, program: Program, pace: float) -> Score:
        return of_step(step(in_ticks(self.duration * pace), OWN_ROW, self._channel, HOLD, self._value))


class Show(_Hold):
    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(c.VISIBLE, 1)

    def reversed(self) -> Action:
        return Hide()


class Hide(_Hold):
    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(c.VISIBLE, 0)

    def reversed(self) -> Action:
        return Show()


class Blink(Action):
    """Goes out and comes back `times` times. It leaves `visible` alone, and ends lit even if stopped."""

    __slots__ = ("_blinks",)

    def __init__(self, times: int, duration: float) -> None:
        blinks = checked_count("The number of blinks", times, least=1)
        self.duration = checked_duration(duration)
        half = self.duration / blinks / 2
        self._blinks = Repeat(_Hold(c.LIT, 0, half) + _Hold(c.LIT, 1, half), blinks)

    def reversed(self) -> Action:
        return self

    def _score(self, program: Program, pace: float) -> Score:
        run = program.only_run()
        Finalizer(partial(run.node._store.write, c.LIT, run.node._row, 1), run)
        return self._blinks._score(program, pace)


class Animate(Action):
    """Shows a sprite's images in turn, and stays on the last. `frame_time` is one time, or one for each.

    With `restore`, it ends on the image that the sprite had when the run began.
    """

    __slots__ = ("_frames", "_restore", "_times")

    def __init__(
        self, frames: Iterable[ImageName], frame_time: float | Iterable[float], *, restore: bool = False
    ) -> None:
        self._restore = restore
        self._frames = () if isinstance(frames, str | PathLike) else tuple(map(checked_image_name, frames))
        times = frame_time if isinstance(frame_time, Iterable) else [frame_time] * len(self._frames)
        self._times = tuple(map(checked_duration, times))
        if not self._frames or len(self._times) != len(self._frames):
            cause = f"An animation cannot have {len(self._frames)} frames and {len(self._times)} times"
            raise BadValueError(cause, "Give a list of images, and one time or one for each.")
        self.duration = sum(self._times)

    def reversed(self) -> Action:
        return Animate(self._frames[::-1], self._times[::-1], restore=self._restore)

    def _score(self, program: Program, pace: float) -> Score:
        run = program.only_run()
        sprite = run.node
        if not isinstance(sprite, Sprite):
            raise UsageError(f"{sprite!r} cannot show frames", "Run Animate on a Sprite.")
        last = (sprite.image,) if self._restore else ()
        images = BorrowedFrames(sprite, self._frames + last, run).images
        row, holds = sprite._row, [in_ticks(time * pace) for time in self._times + (0,) * len(last)]
        lanes = [_frame_lane(row, c.MESH, [image.mesh for image in images], holds)]
        if sprite._has_natural_size():
            lanes.append(_frame_lane(row, c.WIDTH, [image.width for image in images], holds))
            lanes.append(_frame_lane(row, c.HEIGHT, [image.height for image in images], holds))
        if (sprite._on_show().pivot or any(image.pivot for image in images)) and sprite._has_natural_anchor():
            for axis, channel in enumerate((c.ANCHOR_X, c.ANCHOR_Y)):
                lanes.append(_frame_lane(row, channel, [image.anchor[axis] for image in images], holds))
        return sum(holds), lanes, [sum(holds)] * len(lanes)


def _frame_lane(row: int, channel: int, values: list[float], holds: list[float]) -> Lane:
    """Frames with the same value share a step."""
    lane: Lane = []
    for value, hold in zip(values, holds, strict=True):
        if lane and lane[VALUE] == value:
            lane[DURATION] += hold
        else:
            lane += step(hold, row, channel, HOLD, value)
    return lane
