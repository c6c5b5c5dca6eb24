"""Takes a frame's checksums for a recording, and compares them in its replay."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from coir.replay.checksum import NodeChecksum, node_difference
from coir.replay.recording_file import Checksums
from coir.replay.secrets import Secrets
from coir.replay.values import ComponentValues, SaveValues, StateSource, Texts, Variables, text_crc
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

TEXTS, VARIABLES, SAVES, OBJECTS = "texts", "variables", "saves", "objects"


class _StateReader:
    def __init__(self, engine: EngineSystem, stage: Stage) -> None:
        self._nodes = NodeChecksum(stage)
        self._texts, self._variables = Texts(self._nodes), Variables(engine)
        self._parts: dict[str, StateSource] = {
            VARIABLES: self._variables,
            SAVES: SaveValues(engine),
            OBJECTS: ComponentValues(engine, self._nodes),
            TEXTS: self._texts,
        }


class StateRecorder(_StateReader):
    """A value that a replay cannot have gets no CRC: one that holds a secret, or a folder of this computer.

    Nor does one that changes as a password is typed, whose CRCs would give it away letter by letter.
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
            return Checksums(scene, None, 0, values)  # Its width would move what is round it.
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
        return self._secrets.show_in(text) or any(folder in text for folder in self._folders)


class StateChecker(_StateReader):
    def __init__(self, engine: EngineSystem, stage: Stage, overridden: Collection[str]) -> None:
        super().__init__(engine, stage)
        self._log = engine.logger.get("replay")
        self._overridden = {(VARIABLES, key) for key in overridden}
        self._private: set[tuple[str, Any]] = set()
        """The values that had no CRC when the recording last named them."""
        self._told_of_fonts = False

    def difference(self, recorded: Checksums | None, left_out: Iterable[Node]) -> str:
        """Empty if there is none. It must see every frame, even one with nothing to compare."""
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
        part = self._parts[name]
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
