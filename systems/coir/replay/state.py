"""Takes a frame's checksums for a recording, and compares them in its replay."""

from collections.abc import Collection, Iterable
from typing import Any

from coir.engine.engine import EngineSystem
from coir.replay.checksum import NodeChecksum, node_difference
from coir.replay.passwords import Passwords
from coir.replay.recording_file import Checksums
from coir.replay.secrets import Secrets
from coir.replay.values import (
    ComponentValues,
    NodeProperties,
    SaveValues,
    StateSource,
    Texts,
    Variables,
    text_crc,
)
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage

TEXTS, VARIABLES, SAVES, OBJECTS = "texts", "variables", "saves", "objects"
OPTIONAL = PROPERTIES, SUMMARIES = "properties", "summaries"
"""A recording may lack these parts altogether, so only the keys that it has are compared."""


class _StateReader:
    def __init__(self, engine: EngineSystem, stage: Stage) -> None:
        self._nodes = NodeChecksum(stage)
        self._texts, self._variables = Texts(self._nodes), Variables(engine)
        self._parts: dict[str, StateSource] = {
            VARIABLES: self._variables,
            SAVES: SaveValues(engine),
            OBJECTS: ComponentValues(engine, self._nodes),
            TEXTS: self._texts,
            PROPERTIES: NodeProperties(engine, self._nodes),
            SUMMARIES: SaveValues(engine, summaries=True),
        }


class StateRecorder(_StateReader):
    """Takes checksums. A value that holds a secret or a local path gets no CRC, since a replay lacks it.

    Nor does a value that changes as a password is typed: its CRCs would give the password away.
    """

    def __init__(self, engine: EngineSystem, stage: Stage, secrets: Secrets) -> None:
        super().__init__(engine, stage)
        self._secrets, self._searched = secrets, secrets.revision
        folders = engine.platform.user_dir, engine.project and engine.project.root
        self._folders = [str(folder) for folder in folders if folder]
        self._private_texts: set[int] = set()

    def take(self, left_out: Iterable[Node], *, typing: bool) -> Checksums:
        """`typing` is whether a password is unfinished."""
        scene, layout = self._nodes.take(left_out)
        typed = self._secrets.take_field_changed() and typing
        values: dict[str, dict[Any, int | None]] = {}
        for name, part in self._parts.items():
            texts = {key: part.text(key) for key in part.changed()}
            if name == VARIABLES:
                texts |= self._variables.in_turn()
            if texts:
                values[name] = {
                    key: None if typed or self._is_private(text) else text_crc(text)
                    for key, text in texts.items()
                }
        if self._shows_private_text(values.get(TEXTS, {}), typing=typing):
            return Checksums(scene, None, 0, values)  # The text's width affects the layout.
        return Checksums(scene, layout, self._texts.fonts, values)

    def _shows_private_text(self, changed: dict[int, int | None], *, typing: bool) -> bool:
        shown = self._texts.shown
        private = {key for key in self._private_texts if key in shown and key not in changed}
        private.update(key for key, crc in changed.items() if crc is None)
        if self._searched != self._secrets.revision and not typing:
            self._searched = self._secrets.revision
            private.update(key for key, text in shown.items() if self._is_private(text))
        self._private_texts = private
        return bool(private)

    def _is_private(self, text: str) -> bool:
        return self._secrets.appear_in_text(text) or any(folder in text for folder in self._folders)


class StateChecker(_StateReader):
    def __init__(self, engine: EngineSystem, stage: Stage, overridden: Collection[str]) -> None:
        super().__init__(engine, stage)
        self._log = engine.logger.get("replay")
        self._overridden = {(VARIABLES, key) for key in overridden}
        self._private: set[tuple[str, Any]] = set()
        """The values whose latest entry in the recording had no CRC."""
        self._told_of_fonts = False

    def difference(self, recorded: Checksums | None, left_out: Iterable[Node]) -> str:
        """Describes how this frame differs, or returns "". Call it in every frame, even with no checksums."""
        scene, layout = self._nodes.take(left_out)
        changed = {name: part.changed() for name, part in self._parts.items()}
        if recorded is None:
            return ""
        found = [
            self._value_difference(name, recorded.values.get(name, {}), changed[name]) for name in changed
        ]
        if recorded.layout is not None and (any(found) or self._has_fonts(recorded.fonts)):
            found.append(node_difference([recorded.scene, recorded.layout], [scene, layout]))
        else:
            found.append(node_difference([recorded.scene], [scene]))
        return "; ".join(filter(None, found))

    def _value_difference(self, name: str, recorded: dict[Any, int | None], changed: Iterable[Any]) -> str:
        part, changed = self._parts[name], () if name in OPTIONAL else changed
        differing = [key for key in changed if key not in recorded and (name, key) not in self._private]
        for key, crc in recorded.items():
            if crc is None:
                if name in (TEXTS, VARIABLES):  # The other parts keep no value from frame to frame.
                    self._private.add((name, key))
                continue
            self._private.discard((name, key))
            if crc != text_crc(part.text(key)):
                differing.append(key)
        return next((part.difference(key) for key in differing if (name, key) not in self._overridden), "")

    def _has_fonts(self, recorded: int) -> bool:
        same = recorded == self._texts.fonts
        if not (same or self._told_of_fonts):
            self._told_of_fonts = True
            self._log.warning("a text has another font than when it was recorded, so layout is not compared")
        return same


def left_out_of_checksum(engine: EngineSystem, passwords: Passwords) -> list[Node]:
    """The nodes to skip in this frame's checksum. It also moves the others to where they are drawn."""
    if engine.display.window.gl is None:  # Drawing would have moved a map's layers by their parallax.
        engine.stage.callbacks.prepare_to_draw(True)
    return passwords.revealing_nodes()
