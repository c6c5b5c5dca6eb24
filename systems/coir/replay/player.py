"""Plays a recording back into an engine."""

from collections.abc import Collection
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from coir.core.errors import DivergenceError, RecordingError
from coir.core.inbox import Inbox
from coir.engine.engine import EngineSystem
from coir.engine.parts import EnginePart, FrameRunner
from coir.replay.checksum import ColumnChecksum, node_difference
from coir.replay.debugger_edits import AFTER, BEFORE, CONSOLE, DebuggerEdits
from coir.replay.inbox import ReplayInbox
from coir.replay.passwords import KeyboardUsed, Passwords
from coir.replay.recording_file import FrameRecord, Start, decode, read_records, version_of
from coir.replay.start import restore_saves, restore_variables
from coir.replay.state import StateChecker, left_out_of_checksum


class Player(EnginePart):
    """Feeds a recording to an engine, and compares each frame. `overridden` variables are not compared."""

    def __init__(self, file: str | Path, *, overridden: Collection[str], verify: bool) -> None:
        self.divergence: DivergenceError | None = None
        self.damage: RecordingError | None = None
        """Why the next frame cannot be read."""
        self._file, self._overridden, self._verify = Path(file).expanduser(), overridden, verify
        self._console_used_in: int | None = None
        self.inbox = ReplayInbox(self._file)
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
        self._edits = DebuggerEdits(engine)
        self._checker = (
            ColumnChecksum(stage) if self._version == 1 else StateChecker(engine, stage, self._overridden)
        )

    def run_frame(self, run: FrameRunner, dt: float, real_dt: float) -> None:
        """Runs the recorded frame. The debugger can delay a frame, but cannot change its length."""
        engine, frame = self._engine, self.inbox.frame
        try:
            self._edits.repeat(BEFORE)
            run(frame.dt or 0.0, frame.real_dt)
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
        """Loads the next record now, since it also holds the answers that were asked for between frames."""
        try:
            record = next(self._records, None)
            self.inbox.load(FrameRecord() if record is None else decode(record, FrameRecord, self._file))
        except RecordingError as error:
            self.inbox.load(FrameRecord())
            self.damage = error
