"""The inboxes that record every message and answer, and that read them back in a replay."""

from collections.abc import Callable, Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from coir.core.inbox import Inbox
from coir.platform import messages
from coir.platform.messages import CloseRequested, RawInput, RawPadStick, WindowResized
from coir.replay.passwords import KeyboardUsed
from coir.replay.recording_file import FrameRecord, Side, damaged

T = TypeVar("T")
_Amount = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
FROM_THE_WINDOW = {
    name: kind
    for name, kind in vars(messages).items()
    if getattr(kind, "__module__", "") == messages.__name__
}


class _BaseInbox(Inbox):
    is_recorded_or_replayed = True

    def __init__(self) -> None:
        super().__init__()
        self.register(KeyboardUsed, *FROM_THE_WINDOW.values())

    def knows(self, message: Any) -> bool:
        return self.kinds.get(type(message).__name__) is type(message)


class RecordingInbox(_BaseInbox):
    def __init__(
        self,
        note_answer: Callable[[str, object], object],
        noted: Callable[[Iterator[object]], Iterator[object]],
    ) -> None:
        super().__init__()
        self._note_answer, self._noted = note_answer, noted

    def ask(self, question: str, kind: type[T], read: Callable[[], T]) -> T:
        self._note_answer(question, answer := read())
        return answer

    def drain(self) -> Iterator[object]:
        return self._noted(super().drain())


class ReplayInbox(_BaseInbox):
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
        """Passes on a message of an unregistered class. Live input goes only to the debugger."""
        if not self.knows(message):
            super().put(message)
        elif isinstance(message, CloseRequested):
            self.was_closed = True
        elif self.intercept:
            self.intercept(message)

    def ask(self, question: str, kind: type[T], read: Callable[[], T]) -> T:
        for answer in self._answers.get(question, ()):
            return self._convert(answer, kind)
        return read()

    def __len__(self) -> int:
        return super().__len__() + len(self.frame.messages)

    def drain(self) -> Iterator[object]:
        unrecorded = list(super().drain())
        for name, fields in self.frame.messages:
            if name in self.kinds:  # Otherwise the system that registers it is switched off.
                yield self._convert(fields, self.kinds[name])
        yield from unrecorded

    def _convert(self, data: Any, kind: type[T]) -> T:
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
    """Raises a ValidationError for a value that no real device could give."""
    for value in astuple(message):
        if isinstance(value, float | tuple):
            msgspec.convert(value, _Amount | tuple[_Amount, ...])
    if isinstance(message, RawPadStick):
        msgspec.convert(message.side, Literal["left", "right"])
