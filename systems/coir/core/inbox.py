"""The one door through which the outside world enters a frame."""

from collections import deque
from collections.abc import Iterator


class Inbox:
    """Plain records from devices and worker threads. The engine emits each as a typed event."""

    def __init__(self) -> None:
        self._messages: deque[object] = deque()

    def put(self, message: object) -> None:
        """Safe to call from any thread."""
        self._messages.append(message)

    def __len__(self) -> int:
        return len(self._messages)

    def drain(self) -> Iterator[object]:
        """What has arrived so far, in order. What arrives meanwhile waits for the next frame."""
        for _ in range(len(self._messages)):
            yield self._messages.popleft()
