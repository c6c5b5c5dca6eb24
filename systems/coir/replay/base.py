"""What an engine that records and one that replays have in common."""

from typing import Any

from coir.core.inbox import Inbox
from coir.engine.engine import EngineSystem
from coir.platform import messages
from coir.replay.passwords import KeyboardUsed, Passwords
from coir.scene.nodes.node import Node

FROM_THE_WINDOW = {
    name: kind
    for name, kind in vars(messages).items()
    if getattr(kind, "__module__", "") == messages.__name__
}


class RecordedInbox(Inbox):
    is_recorded_or_replayed = True

    def __init__(self) -> None:
        super().__init__()
        self.register(KeyboardUsed, *FROM_THE_WINDOW.values())

    def knows(self, message: Any) -> bool:
        return self.kinds.get(type(message).__name__) is type(message)


def left_out_of_checksum(engine: EngineSystem, passwords: Passwords) -> list[Node]:
    """Also brings the other nodes to where they are when drawn."""
    if engine.display.window.gl is None:  # Drawing would have moved a map's layers by their parallax.
        engine.stage.callbacks.prepare_to_draw(True)
    return passwords.revealing_nodes()
