"""The one door through which the outside world enters a frame."""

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
    """Whether all comes from a recording. Nothing is to be sent out then."""

    def __init__(self) -> None:
        self.kinds: dict[str, type] = {}
        self.intercept: Callable[[object], bool] | None = None
        """Sees each message first, and returns whether it has taken it. The debugger gets its input so."""
        self._messages: deque[object] = deque()

    def register(self, *kinds: type) -> None:
        """Names the dataclasses whose instances a recording holds. A replay makes no others."""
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
        """`read()`, for what is needed from outside at once. A replay gives the recorded answer instead."""
        return read()

    def __len__(self) -> int:
        return len(self._messages)

    def take(self, kinds: tuple[type, ...]) -> list[object]:
        """Takes out those of these kinds. The others keep their order."""
        arrived = [self._messages.popleft() for _ in range(len(self._messages))]
        self._messages.extendleft(each for each in reversed(arrived) if not isinstance(each, kinds))
        return [each for each in arrived if isinstance(each, kinds)]

    def drain(self) -> Iterator[object]:
        """What has arrived so far, in order. What arrives meanwhile waits for the next frame."""
        for _ in range(len(self._messages)):
            yield self._messages.popleft()
