"""Writes an engine's input and checksums to a recording."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from coir.core.errors import RecordingError
from coir.core.inbox import Inbox
from coir.core.phases import EventPhase
from coir.engine.engine import EngineSystem
from coir.engine.parts import EnginePart, FrameRunner
from coir.formats.saves.save import plain_contents
from coir.platform.messages import RawInput
from coir.replay.debugger_edits import AFTER, BEFORE, DebuggerEdits
from coir.replay.inbox import RecordingInbox
from coir.replay.passwords import Passwords
from coir.replay.recording_file import MAX_DT, MAX_ITEMS, MAX_REAL_DT, FrameRecord, Start
from coir.replay.redaction import Redactor
from coir.replay.save_masking import masked_save
from coir.replay.secrets import Secrets
from coir.replay.start import take_saves, take_variables
from coir.replay.state import StateRecorder, left_out_of_checksum
from coir.replay.writer import MaskingWriter
from coir.variables.watches import VariableChanged


class Recorder(EnginePart):
    """Records each frame. `size` and `repeatable` are the engine's arguments, stored for the replay."""

    def __init__(self, file: str | Path, *, size: tuple[int, int] | None, repeatable: bool) -> None:
        self._file, self._size, self._repeatable = Path(file).expanduser().absolute(), size, repeatable
        self._secrets = Secrets()
        self._writer: MaskingWriter | None = None
        self._record = FrameRecord()
        self._unrecorded: set[type] = set()
        self._inbox = RecordingInbox(self._note_answer, self._noted)

    def wrap_inbox(self, inbox: Inbox) -> Inbox:
        return self._inbox

    def start(self, engine: EngineSystem) -> None:
        self._engine = engine
        self._passwords = Passwords(engine)
        self._redactor = Redactor(engine, self._passwords)
        self._log = engine.logger.get("replay")
        engine.variables.share_secrets(self._secrets.learn)
        engine.logger.on_secret.append(self._secrets.learn)
        engine.events.on(
            VariableChanged, lambda change: self._note_number(change.key), phase=EventPhase.FIRST
        )
        for key in engine.variables:
            self._note_number(key)
        variables = {}
        for key, (value, source) in take_variables(engine.variables, engine.variables).items():
            with suppress(TypeError):  # An override can be any object.
                variables[key] = _plain(value), source
        saves = take_saves(engine.ports.storage, engine.user_dir, self._log)
        contents = list(map(plain_contents, saves))
        self._secrets.search([contents, [value for value, _ in variables.values()]])
        if self._secrets.named():
            readable = zip(saves, contents, strict=True)
            saves = [masked_save(body, self._secrets) if data else body for body, data in readable]
        size, repeatable = self._size, self._repeatable
        try:
            if max(len(variables), len(saves)) > MAX_ITEMS:
                raise ValueError(f"there are more than {MAX_ITEMS:,} saves or variables")
            self._writer = MaskingWriter(self._file, self._secrets)
            self._writer.write(
                Start(size and _plain(size), repeatable, engine.faults.strict, variables, saves)
            )
        except (OSError, ValueError) as error:
            cause = f"The recording cannot be written ({getattr(error, 'strerror', None) or error})"
            raise RecordingError(cause, "Choose another place.", path=self._file) from None

    def ready(self) -> None:
        self._state = StateRecorder(self._engine, self._engine.stage, self._secrets)
        self._edits = DebuggerEdits(self._engine)
        self._edits.watch()

    def run_frame(self, run: FrameRunner, dt: float, real_dt: float) -> None:
        engine, record = self._engine, self._record
        record.dt, record.real_dt, record.strict = float(dt), float(real_dt), engine.faults.strict
        try:
            self._edits.record(BEFORE)
            run(dt, real_dt)
            self._edits.record(AFTER)
            left_out = left_out_of_checksum(engine, self._passwords)
            record.state = self._state.take(left_out, typing=self._redactor.is_typing)
        finally:
            self._note(self._redactor.effects)
            self._write()

    def stop(self) -> None:
        if self._record.answers:
            self._write()
        self._finish()

    def _write(self) -> None:
        record, self._record = self._record, FrameRecord()
        try:
            if (record.dt or 0) > MAX_DT or record.real_dt > MAX_REAL_DT:
                raise ValueError("a frame is too long")
            if self._writer:
                self._writer.write(record, typing=self._redactor.is_typing)
        except (OSError, ValueError, OverflowError) as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        if self._writer:
            self._log.error("the recording ends here", file=self._file, reason=str(error))
            self._finish()

    def _finish(self) -> None:
        writer, self._writer = self._writer, None
        try:
            if writer:
                writer.close()
        except OSError as error:
            self._log.error("the recording could not be finished", file=self._file, reason=str(error))

    def _noted(self, messages: Iterator[object]) -> Iterator[object]:
        """Redacts and records each message just before delivery: the one before may have moved the focus."""
        for message in messages:
            self._note(self._redactor.before(message))
            yield message
            self._redactor.after()
            self._note(self._redactor.effects)

    def _note(self, messages: list[object]) -> None:
        """Adds the messages to this frame's record, and empties the list."""
        for message in messages:
            if self._inbox.knows(message):
                self._note_known(message)
            elif (kind := type(message)) not in self._unrecorded:
                self._unrecorded.add(kind)
                self._log.warning("a message is not recorded: see inbox.register", kind=kind.__name__)
        messages.clear()

    def _note_known(self, message: object) -> None:
        try:
            fields = _plain(message)
        except TypeError as error:
            self._give_up(error)
            return
        self._record.messages.append((type(message).__name__, fields))
        if not isinstance(message, RawInput):
            self._secrets.search(fields)
            for name, secret in self._engine.net.secrets_in(message) if "net" in self._engine.systems else ():
                self._secrets.search(secret, name)

    def _note_number(self, key: str) -> None:
        """Learns a secret variable that holds a number, since `share_secrets` reports only strings."""
        variables = self._engine.variables
        if type(value := variables.get(key)) in (int, float) and variables.is_secret(key):
            self._secrets.learn_number(key, value)

    def _note_answer(self, question: str, answer: object) -> None:
        if question == "clipboard" and self._passwords.field():
            answer = self._redactor.text(str(answer))
        try:
            self._record.answers.setdefault(question, []).append(plain := _plain(answer))
            self._secrets.search(plain, question)
        except TypeError as error:
            self._give_up(error)


def _plain(value: object) -> Any:
    return msgspec.to_builtins(value, builtin_types=(bytes,), enc_hook=_from_numpy)


def _from_numpy(value: Any) -> object:
    if type(value).__module__ != "numpy":
        raise TypeError(f"a {type(value).__name__} is not plain data")
    return value.tolist()
