"""Actions that switch between values: visibility and frames."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import groupby
from operator import itemgetter
from os import PathLike
from typing import TYPE_CHECKING

from coir.core.errors import BadValueError, UsageError
from coir.core.lifetime import Finalizer
from coir.render import columns as c
from coir.scene.actions.action import Action, Repeat, checked_duration
from coir.scene.actions.program import (
    HOLD,
    PLACEHOLDER,
    Program,
    hold_step,
    in_parallel,
    in_sequence,
    in_ticks,
    joined,
    step_header,
)
from coir.scene.actions.target import Numbers
from coir.scene.checks import ImageName, checked_count, checked_image_name
from coir.scene.nodes.sprite import BorrowedFrames, Sprite

if TYPE_CHECKING:
    from coir.scene.actions.run import Run


class _Hold(Action):
    __slots__ = ("_channel", "_value")

    def __init__(self, channel: int, value: float, duration: float = 0.0) -> None:
        self._channel, self._value, self.duration = channel, value, duration
        self._program = self._compile(1.0, None)

    def _compile(self, time_scale: float, run: Run | None) -> Program:
        return hold_step(
            step_header(HOLD, (self._channel,)), in_ticks(self.duration * time_scale), (self._value,)
        )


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
    """Hides and shows the node `times` times. It leaves `visible` alone, and ends shown even if stopped."""

    __slots__ = ("_blinks",)

    def __init__(self, times: int, duration: float) -> None:
        blinks = checked_count("The number of blinks", times, least=1)
        self.duration, self._program = checked_duration(duration), PLACEHOLDER
        half = self.duration / blinks / 2
        self._blinks = Repeat(_Hold(c.LIT, 0, half) + _Hold(c.LIT, 1, half), blinks)

    def reversed(self) -> Action:
        return self

    def _compile(self, time_scale: float, run: Run | None) -> Program:
        if run is None:
            return PLACEHOLDER
        Finalizer(partial(run.node._store.write, c.LIT, run.node._row, 1), run)
        return self._blinks._compile(time_scale, run)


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
        self.duration, self._program = sum(self._times), PLACEHOLDER

    def reversed(self) -> Action:
        return Animate(self._frames[::-1], self._times[::-1], restore=self._restore)

    def _compile(self, time_scale: float, run: Run | None) -> Program:
        if run is None:
            return PLACEHOLDER
        sprite = run.node
        if not isinstance(sprite, Sprite):
            raise UsageError(f"{sprite!r} cannot show frames", "Run Animate on a Sprite.")
        last = (sprite.image,) if self._restore else ()
        images = BorrowedFrames(sprite, self._frames + last, run).images
        holds = [in_ticks(time * time_scale) for time in self._times + (0,) * len(last)]
        tracks = [_frame_track((c.MESH,), [(image.mesh,) for image in images], holds)]
        if sprite._has_natural_size():
            sizes = [(image.width, image.height) for image in images]
            tracks.append(_frame_track(Sprite.channels["size"], sizes, holds))
        if (sprite._on_show().pivot or any(image.pivot for image in images)) and sprite._has_natural_anchor():
            tracks.append(_frame_track(Sprite.channels["anchor"], [image.anchor for image in images], holds))
        return joined(in_parallel, tracks)


def _frame_track(channels: tuple[int, ...], values: Iterable[Numbers], holds: list[float]) -> Program:
    """Frames with the same values share a step."""
    header, alike = step_header(HOLD, channels), groupby(zip(values, holds, strict=True), itemgetter(0))
    steps = [hold_step(header, sum(map(itemgetter(1), frames)), value) for value, frames in alike]
    return joined(in_sequence, steps)
