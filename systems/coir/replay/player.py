"""An engine whose whole outside world is a recording."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from coir.backends.desktop.loops import UnpacedLoop
from coir.core.errors import DivergenceError, RecordingError, UsageError
from coir.core.inbox import Inbox
from coir.engine.engine import EngineSystem
from coir.engine.parts import EnginePart, FrameRunner
from coir.platform.messages import CloseRequested, RawInput, RawPadStick, WindowResized
from coir.replay.base import RecordedInbox, left_out_of_checksum
from coir.replay.checksum import ColumnChecksum, node_difference
from coir.replay.inspector_edits import CONSOLE, InspectorEdits
from coir.replay.passwords import KeyboardUsed, Passwords
from coir.replay.recording_file import FrameRecord, Side, Start, damaged, decode, read_records, version_of
from coir.replay.start import restore_saves, restore_variables
from coir.replay.state import StateChecker
from coir.replay.variable_edits import AFTER, BEFORE, repeat_variable_edits

T = TypeVar("T")
_Amount = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]

LONGEST_WAIT = 0.25
"""In a window, a stall of the recorded run is shown for no longer than this."""


class ReplayEngine(EngineSystem):
    """Plays `file` on the game in `folder`. Its user folder is a temporary one, and it opens no socket.

    `overrides` win over the recorded variables. Without `verify`, nothing is compared.
    """

    def __init__(
        self,
        file: str | Path,
        folder: str | Path | None = None,
        *,
        headless: bool = False,
        render: bool = True,
        overrides: Mapping[str, object] | None = None,
        verify: bool = True,
    ) -> None:
        self._player = player = Player(file, overridden=overrides or (), verify=verify)
        start = player.start_record
        try:
            super().__init__(
                folder,
                headless=headless,
                render=render,
                size=start.size,
                user_dir=player.user_dir,
                overrides=overrides,
                strict=start.strict,
                repeatable=start.repeatable,
                parts=[player],
            )
        except BaseException:
            player.stop()
            raise

    @property
    def divergence(self) -> DivergenceError | None:
        """The first frame that differed. It is raised once, and the replay can then go on."""
        return self._player.divergence

    @property
    def finished(self) -> bool:
        """Whether the last frame has been played."""
        return self._player.finished

    def step(self, dt: float = 0, *, real_dt: float | None = None) -> None:
        """Plays the next frame, which lasts as long as it did."""
        self.check_idle("step")
        if self._player.damage:
            raise self._player.damage
        if (frame := self._player.inbox.frame).dt is None:
            raise UsageError("The recording has no more frames", "Check `finished` first.")
        strict, self.faults.strict = self.faults.strict, frame.strict
        try:
            super().step(frame.dt, real_dt=frame.real_dt)
        finally:
            self.faults.strict = strict

    def run(self, frames: int | None = None) -> None:
        """Plays the rest, or that many frames: at their own pace in a window, and else as fast as it can."""
        last = math.inf if frames is None else self.clock.frame + frames

        def play(elapsed: float) -> bool:
            if self.finished or self.closed or self._player.inbox.was_closed or self.clock.frame >= last:
                return False
            self.step()
            return True

        on_screen = self.display.window.on_screen
        self.run_on(self.display.loop(self._recorded_frame_rate) if on_screen else UnpacedLoop(), play)

    def _recorded_frame_rate(self) -> float:
        speed: float = 1 if self.variables["debugger.paused"] else self.variables["debugger.speed"]
        return speed / min(max(self._player.inbox.frame.real_dt, 1e-3), LONGEST_WAIT)


class Player(EnginePart):
    """Feeds a recording to an engine, and compares each frame. `overridden` variables are not compared."""

    def __init__(self, file: str | Path, *, overridden: Collection[str], verify: bool) -> None:
        self.divergence: DivergenceError | None = None
        self.damage: RecordingError | None = None
        """Why the next frame cannot be read."""
        self._file, self._overridden, self._verify = Path(file).expanduser(), overridden, verify
        self._console_used_in: int | None = None
        self.inbox = _ReplayInbox(self._file)
        with ExitStack() as opened:
            self._records = opened.enter_context(closing(read_records(self._file)))
            if (first := next(self._records, None)) is None:
                raise RecordingError("The recording was cut short before its start", path=self._file)
            self.start_record = decode(first, Start, self._file)
            self._version = version_of(self._file)
            self._read_ahead()
            self.user_dir = Path(opened.enter_context(TemporaryDirectory(prefix="coir-replay-")))
            self._opened = opened.pop_all()

    @property
    def finished(self) -> bool:
        return self.inbox.frame.dt is None and self.damage is None

    def wrap_inbox(self, inbox: Inbox) -> Inbox:
        return self.inbox

    def start(self, engine: EngineSystem) -> None:
        self._engine, log = engine, engine.logger.get("replay")
        restore_variables(engine.variables, self.start_record.variables, log)
        restore_saves(engine.ports.storage, self.user_dir, self.start_record.saves, log)

    def ready(self) -> None:
        engine, stage = self._engine, self._engine.stage
        self._passwords = Passwords(engine)
        engine.events.on(KeyboardUsed, self._passwords.replay)
        self._edits = InspectorEdits(engine, stage)
        self._checker = (
            ColumnChecksum(stage) if self._version == 1 else StateChecker(engine, stage, self._overridden)
        )

    def run_frame(self, run: FrameRunner, dt: float, real_dt: float) -> None:
        """The debugger may hold a frame back, but cannot change how long it lasts."""
        engine, frame = self._engine, self.inbox.frame
        try:
            repeat_variable_edits(engine, BEFORE)
            self._edits.repeat(BEFORE)
            run(frame.dt or 0.0, frame.real_dt)
            repeat_variable_edits(engine, AFTER)
            self._edits.repeat(AFTER)
            if CONSOLE in frame.answers:
                self._console_used_in = engine.clock.frame
        finally:
            self._read_ahead()
        if engine.display.window.on_screen:
            engine.display.follow_viewport()
        if how := self._difference(frame):
            self._diverge(engine.logger.masked(how))
        elif engine.closed and not self.finished:
            self._diverge("the game closed the engine")

    def stop(self) -> None:
        self._opened.close()

    def _difference(self, frame: FrameRecord) -> str:
        left_out = left_out_of_checksum(self._engine, self._passwords)
        if isinstance(self._checker, StateChecker):
            return self._checker.difference(frame.state, left_out)
        found = self._checker.take(left_out)
        return "" if frame.checksum is None else node_difference([frame.checksum], found)

    def _diverge(self, how: str) -> None:
        if self._verify and self.divergence is None:
            clock = self._engine.clock
            cause = f"The replay diverges at frame {clock.frame} ({clock.real_time:.2f} s): {how}"
            remedy = "If the game has not changed, look for a clock, a random number or a file that it reads."
            if used := self._console_used_in:
                remedy = (
                    f"The debugger's console was used in frame {used}. A replay runs none of its commands."
                )
            self.divergence = DivergenceError(cause, remedy, path=self._file, frame=clock.frame)
            raise self.divergence

    def _read_ahead(self) -> None:
        """What is asked between two frames is in the record of the second."""
        try:
            record = next(self._records, None)
            self.inbox.load(FrameRecord() if record is None else decode(record, FrameRecord, self._file))
        except RecordingError as error:
            self.inbox.load(FrameRecord())
            self.damage = error


class _ReplayInbox(RecordedInbox):
    is_replay = True

    def __init__(self, file: Path) -> None:
        super().__init__()
        self.was_closed = False
        self._file = file
        self.load(FrameRecord())

    def load(self, frame: FrameRecord) -> None:
        self.frame = frame
        self._answers = {question: iter(answers) for question, answers in frame.answers.items()}

    def put(self, message: object) -> None:
        """What no recording holds is let through, and the debugger still gets its input."""
        if not self.knows(message):
            super().put(message)
        elif isinstance(message, CloseRequested):
            self.was_closed = True
        elif self.intercept:
            self.intercept(message)

    def ask(self, question: str, kind: type[T], read: Callable[[], T]) -> T:
        for answer in self._answers.get(question, ()):
            return self._made(answer, kind)
        return read()

    def __len__(self) -> int:
        return super().__len__() + len(self.frame.messages)

    def drain(self) -> Iterator[object]:
        unrecorded = list(super().drain())
        for name, fields in self.frame.messages:
            if name in self.kinds:  # Else its system is switched off, and nothing would hear it.
                yield self._made(fields, self.kinds[name])
        yield from unrecorded

    def _made(self, data: Any, kind: type[T]) -> T:
        try:
            made = msgspec.convert(data, kind, builtin_types=(bytes,))
            if isinstance(made, WindowResized):
                msgspec.convert(made.pixels, tuple[Side, Side])
            elif isinstance(made, RawInput):
                _check_input(made)
        except (msgspec.ValidationError, UnicodeError, RecursionError):
            raise damaged(self._file, f"it holds a {kind.__name__} that cannot be") from None
        return made


def _check_input(message: RawInput) -> None:
    """Raises a ValidationError for what no device gives."""
    for value in astuple(message):
        if isinstance(value, float | tuple):
            msgspec.convert(value, _Amount | tuple[_Amount, ...])
    if isinstance(message, RawPadStick):
        msgspec.convert(message.side, Literal["left", "right"])
