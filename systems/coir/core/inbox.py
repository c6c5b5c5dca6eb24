"""The queue through which all input from outside enters a frame."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from typing import TypeVar

from coir.core.errors import BadValueError, UsageError

T = TypeVar("T")


class Inbox:
    """Plain records from devices and worker threads. The engine emits each as a typed event."""

    is_recorded_or_replayed = False
    """Whether the run is recorded or replayed. No file is watched then, since an edit cannot be repeated."""
    is_replay = False
    """Whether all input comes from a recording. A system must then send nothing to the outside."""

    def __init__(self) -> None:
        self.kinds: dict[str, type] = {}
        self.intercept: Callable[[object], bool] | None = None
        """Sees each message first, and returns True to consume it. The debugger gets its input this way."""
        self._messages: deque[object] = deque()

    def register(self, *kinds: type) -> None:
        """Registers the dataclasses that are recorded. A replay creates no other class."""
        for kind in kinds:
            if not (isinstance(kind, type) and is_dataclass(kind)):
                raise BadValueError(f"{kind!r} cannot be recorded", "Give a dataclass of plain fields.")
            if self.kinds.setdefault(kind.__name__, kind) is not kind:
                raise UsageError(f"There is already a message named {kind.__name__}", "Rename the class.")

    def put(self, message: object) -> None:
        """Safe to call from any thread."""
        if (intercept := self.intercept) is None or not intercept(message):
            self._messages.append(message)

    def ask(self, question: str, kind: type[T], read: Callable[[], T]) -> T:
        """Returns `read()`, for an outside value that is needed at once. A replay gives the recorded one."""
        return read()

    def __len__(self) -> int:
        return len(self._messages)

    def take(self, kinds: tuple[type, ...]) -> list[object]:
        """Removes and returns the messages of these classes. The others keep their order."""
        arrived = [self._messages.popleft() for _ in range(len(self._messages))]
        self._messages.extendleft(each for each in reversed(arrived) if not isinstance(each, kinds))
        return [each for each in arrived if isinstance(each, kinds)]

    def drain(self) -> Iterator[object]:
        """What has arrived so far, in order. What arrives meanwhile waits for the next frame."""
        for _ in range(len(self._messages)):
            yield self._messages.popleft()
