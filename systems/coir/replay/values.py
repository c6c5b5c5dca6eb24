"""The parts of a game's state that are compared value by value: texts, variables, saves and components."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, Any, Protocol
from zlib import crc32

from coir.core.phases import EventPhase
from coir.core.properties import Property, declarations, per_class
from coir.logic.objects.component import Component
from coir.replay.canonical import Canonical
from coir.replay.checksum import NodeChecksum
from coir.replay.start import is_local
from coir.scene import contents
from coir.scene.nodes.node import Node
from coir.scene.particles.settings import EmitterSettings
from coir.text.font import Font
from coir.variables.watches import VariableChanged

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem
    from coir.text.block import TextBlock
    from coir.text.style import TextStyle

ITEMS_OF_A_VALUE = 1000
ITEMS_OF_A_SAVE = 100_000
ITEMS_A_FRAME = 100
"""Data with no change events is read in rotation: whole values each frame, until this many items are read."""
NODES_A_FRAME, PROPERTY_NODES_A_FRAME = 128, 32


class StateSource(Protocol):
    def changed(self) -> Iterable[Any]:
        """The keys that changed in this frame, or whose turn it is to be read. Called once a frame."""

    def text(self, key: Any) -> str: ...

    def difference(self, key: Any) -> str: ...


class Texts:
    """The words and style of each text node. Keys number the nodes in the order of their appearance."""

    def __init__(self, nodes: NodeChecksum) -> None:
        self.shown: dict[int, str] = {}
        self._nodes, self._numbers = nodes, count()
        self._rows: object = None
        self._keys: dict[Any, int] = {}
        self._blocks: list[TextBlock | None] = []
        self._fonts: dict[int, int] = {}

    @property
    def fonts(self) -> int:
        """A checksum of the fonts of non-ASCII texts, which may have fallen back to a system font."""
        return sum(self._fonts.values()) % 2**32

    def changed(self) -> list[int]:
        if self._nodes.rows is not self._rows:
            self._follow_tree()
        before, self._blocks = self._blocks, contents.blocks_of(self._keys)
        if before == self._blocks:
            return []
        shown = zip(self._keys.values(), before, self._blocks, strict=True)
        return [key for key, was, block in shown if block is not was and self._show(key, block)]

    def text(self, key: int) -> str:
        return self.shown.get(key, "")

    def difference(self, key: int) -> str:
        words = self.text(key).rpartition("\0")[0]
        return f"a text differs in its words or style (the replay shows {words[:60]!r})"

    def _follow_tree(self) -> None:
        self._rows, nodes = self._nodes.rows, self._nodes.nodes(contents.TEXT)
        if nodes != list(self._keys):
            blocks, known = dict(zip(self._keys, self._blocks, strict=True)), self._keys
            self._keys = {node: known.pop(node) if node in known else next(self._numbers) for node in nodes}
            self._blocks = [blocks.get(node) for node in nodes]
            for key in known.values():
                self.shown.pop(key, None)
                self._fonts.pop(key, None)

    def _show(self, key: int, block: Any) -> bool:
        runs = [run for line in block.lines for run in line.runs]
        if block.text.isascii():
            self._fonts.pop(key, None)
        else:
            self._fonts[key] = sum({_font_crc(run.shaped.font) for run in runs})
        styles = sum(map(_style_crc, {block.style, *(run.style for run in runs)}))
        before, self.shown[key] = self.shown.get(key), f"{block.text}\0{styles:x}"
        return before != self.shown[key]


class Variables:
    """The variables that the run has set. The starting values are in the recording already."""

    def __init__(self, engine: EngineSystem) -> None:
        self._variables = engine.variables
        self._changed: dict[str, None] = {}
        self._editable: dict[str, None] = {}
        """The keys of mutable values, such as lists and models, least recently read first."""
        engine.events.on(VariableChanged, self._on_change, phase=EventPhase.FIRST)

    def changed(self) -> dict[str, None]:
        changed, self._changed = self._changed, {}
        return changed

    def in_turn(self) -> dict[str, str]:
        """The texts of the next few mutable values, which can change without an event."""
        texts, used = {}, 0
        for key in self._editable:
            texts[key] = (reader := Canonical(ITEMS_OF_A_VALUE)).text(self._variables.get(key))
            if (used := used + ITEMS_OF_A_VALUE - reader.budget) >= ITEMS_A_FRAME:
                break
        for key in texts:
            self._editable[key] = self._editable.pop(key)
        return texts

    def text(self, key: str) -> str:
        return Canonical(ITEMS_OF_A_VALUE).text(self._variables.get(key))

    def difference(self, key: str) -> str:
        return f"the variable {key!r} differs (the replay has {self.text(key)[:60]})"

    def _on_change(self, change: VariableChanged) -> None:
        if not (change.secret or is_local(change.key)):
            self._changed[change.key] = None
            if isinstance(change.value, str | int | float | None):
                self._editable.pop(change.key, None)
            else:
                self._editable[change.key] = None


class SaveValues:
    """What one frame saves or deletes, as a single value: a slot's name may be secret, so it is no key."""

    def __init__(self, engine: EngineSystem, *, summaries: bool = False) -> None:
        self._summaries = summaries
        self._waiting: list[tuple[str, str]] = []
        self._saved: list[tuple[str, str]] = []
        engine.saves.on_change.append(self._on_change)

    def changed(self) -> list[str]:
        self._saved, self._waiting = self._waiting, []
        return [""] if self._saved else []

    def text(self, key: str) -> str:
        return "\0".join(f"{slot}\0{data}" for slot, data in self._saved)

    def difference(self, key: str) -> str:
        slots = ", ".join(repr(slot) for slot, _ in self._saved) or "nothing"
        return f"{'a summary' if self._summaries else 'what is saved'} differs (the replay saves {slots})"

    def _on_change(self, slot: str, data: object, summary: object) -> None:
        if summary is not None or not self._summaries:
            self._waiting.append(
                (slot, Canonical(ITEMS_OF_A_SAVE).text(summary if self._summaries else data))
            )


class ComponentValues:
    """The values of components and particle emitters, keyed by class. A few nodes are read each frame."""

    def __init__(self, engine: EngineSystem, nodes: NodeChecksum) -> None:
        self._engine, self._nodes = engine, nodes
        self._rows: object = None
        self._emitters: list[Any] = []
        self._next = 0
        self._texts: defaultdict[str, list[str]] = defaultdict(list)

    def changed(self) -> list[str]:
        self._texts.clear()
        if self._nodes.rows is not self._rows:
            self._rows, self._emitters = self._nodes.rows, self._nodes.nodes(contents.EMITTER)
        if self._emitters:
            self._read_emitter(self._emitters[self._engine.clock.frame % len(self._emitters)])
        if "objects" in self._engine.systems and self._engine.objects.stats()["objects"]:
            self._read_components()
        return list(self._texts)

    def text(self, key: str) -> str:
        return "\0".join(self._texts.get(key, ()))

    def difference(self, key: str) -> str:
        return f"the values of a {key} differ"

    def _read_emitter(self, emitter: Any) -> None:
        values = [getattr(emitter, name) for name in _emitter_settings()]
        state = values, contents.portable_name(emitter.image), emitter.emitting, emitter.count
        self._texts[type(emitter).__name__].append(repr(state))

    def _read_components(self) -> None:
        rows, nodes, used = self._nodes.rows, self._nodes.contents.nodes, 0
        for _ in range(min(len(rows), NODES_A_FRAME)):
            self._next = (self._next + 1) % len(rows)
            for component in Component.all_of(nodes[rows.item(self._next)]):
                reader = Canonical(ITEMS_OF_A_VALUE)
                self._texts[type(component).__name__].append(reader.named(_values_of(component)))
                used += 1 + ITEMS_OF_A_VALUE - reader.budget
            if used >= ITEMS_A_FRAME:
                break


class NodeProperties:
    """The `Property` values that a game's own node classes declare. A few nodes are read each frame."""

    def __init__(self, engine: EngineSystem, nodes: NodeChecksum) -> None:
        self._clock, self._nodes = engine.clock, nodes
        self._texts: defaultdict[str, str] = defaultdict(str)

    def changed(self) -> list[str]:
        self._texts.clear()
        stride = len(self._nodes.rows) // PROPERTY_NODES_A_FRAME + 1
        rows = self._nodes.rows[self._clock.frame % stride :: stride].tolist()
        nodes = list(map(self._nodes.contents.nodes.__getitem__, rows))
        declared = {cls: names for cls in set(map(type, nodes)) if (names := _own_properties(cls))}
        for node in nodes if declared else ():
            if values := [(name, getattr(node, name)) for name in declared.get(type(node), ())]:
                self._texts[type(node).__name__] += Canonical(ITEMS_OF_A_VALUE).named(values)
        return list(self._texts)

    def text(self, key: str) -> str:
        return self._texts.get(key, "")

    def difference(self, key: str) -> str:
        return f"the properties of a {key} differ"


def text_crc(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def _values_of(component: Component) -> list[tuple[str, object]]:
    attributes = getattr(component, "__dict__", {})
    values = [(name, value) for name, value in attributes.items() if not name.startswith("_")]
    return values + [(name, getattr(component, name)) for name in declarations(type(component))]


@per_class
def _own_properties(cls: type) -> list[str]:
    """Hand-written getters are left out, so that recording never runs a game's code."""
    own = {name for base in cls.__mro__ if not base.__module__.startswith("coir.") for name in vars(base)}
    return [name for name in declarations(cls) if name in own and isinstance(getattr(cls, name), Property)]


@lru_cache(maxsize=1)
def _emitter_settings() -> list[str]:
    return [name for name in declarations(EmitterSettings) if name not in declarations(Node)]


@lru_cache(maxsize=256)
def _style_crc(style: TextStyle) -> int:
    return text_crc(Canonical(100).text(style._replace(font=contents.portable_name(style.font))))


def _font_crc(font: Any) -> int:
    glyphs = font.face.handle.glyph_count if isinstance(font, Font) else 0
    return text_crc(f"{glyphs} {font.ascent:.6f} {font.line_height:.6f}")
