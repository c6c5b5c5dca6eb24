"""How a node presents itself to a screen reader."""

from typing import Any

from coir.core.declaration import Declaration
from coir.core.kinds import STRING

ROLES = (
    *("auto", "none", "group", "dialog", "heading", "label", "status", "alert", "image"),
    *("button", "link", "check-box", "switch", "radio", "tab", "slider", "progress"),
)


class Spoken:
    """A property that is stored in the stage. It costs other nodes no memory, and its users can be listed."""

    def __init__(self, default: str, doc: str, choices: tuple[str, ...] = ()) -> None:
        self.declaration = Declaration(STRING, default, doc, choices=choices)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, node: Any, owner: type) -> Any:
        if node is None:
            return self
        return node._stage.spoken.get(node, {}).get(self.name, self.declaration.default)

    def __set__(self, node: Any, value: object) -> None:
        node._stage.spoken.setdefault(node, {})[self.name] = self.declaration.check(self.name, value)
