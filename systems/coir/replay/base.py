"""What an engine that records and one that replays have in common."""

from functools import cached_property
from typing import Any

from coir.core.inbox import Inbox
from coir.engine.engine import EngineSystem
from coir.platform import messages
from coir.replay.checksum import Checksum
from coir.replay.passwords import KeyboardUsed, Passwords

FROM_THE_WINDOW = {
    name: kind
    for name, kind in vars(messages).items()
    if getattr(kind, "__module__", "") == messages.__name__
}


class TapedInbox(Inbox):
    is_taped = True

    def __init__(self) -> None:
        super().__init__()
        self.register(KeyboardUsed, *FROM_THE_WINDOW.values())

    def knows(self, message: Any) -> bool:
        return self.kinds.get(type(message).__name__) is type(message)


class TapedEngine(EngineSystem):
    @cached_property
    def _passwords(self) -> Passwords:
        return Passwords(self)

    @cached_property
    def _nodes(self) -> Checksum:
        return Checksum(self._stage)

    def _checksum(self) -> list[int]:
        if self._display.window.gl is None:  # Drawing would have moved a map's layers by their parallax.
            for refresh in self._stage.viewers.values():
                refresh(True)
        return self._nodes.take(self._passwords.revealing_nodes())
