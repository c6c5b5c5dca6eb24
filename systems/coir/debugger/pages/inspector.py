"""The Inspector page."""

import inspect
import math
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple
from weakref import ref

from coir.core.declaration import MASK, Declaration, looks_secret
from coir.core.geometry import Rect
from coir.core.kinds import Vector
from coir.core.lifetime import Finalizer
from coir.core.properties import declarations, settable
from coir.debugger.describe import describe
from coir.debugger.inspector.picking import Outline, TouchBlocker, nodes_at
from coir.debugger.inspector.tree import Titles, Tree, ancestry, listed_children, title_of
from coir.debugger.page import Page
from coir.debugger.palette import DIM
from coir.debugger.widgets.editor import Editor, as_typed
from coir.debugger.widgets.table import Field, Table
from coir.gui.widget import Widget
from coir.gui.widgets.containers import Column
from coir.gui.widgets.controls.button import Button
from coir.gui.widgets.text.label import Label
from coir.logic.objects.component import Component
from coir.scene.access import children_of, screen_corners
from coir.scene.nodes.node import Node

ROOM_FOR_BOTH = 560
"""In a shorter page the tree and the properties take turns."""
SAME_SPOT = 12
INDENT = 12


class Member(NamedTuple):
    """A declared property of a node, or of one of its components."""

    holder: Any
    name: str
    declaration: Declaration[Any]

    def read(self) -> Any:
        return getattr(self.holder, self.name, None)

    @property
    def title(self) -> str:
        return self.name if isinstance(self.holder, Node) else f"{type(self.holder).__name__}.{self.name}"

    @property
    def is_secret(self) -> bool:
        if self.name == "text":
            return bool(getattr(self.holder, "holds_secret", False))
        return looks_secret(self.name) and not isinstance(self.read(), bool)

    @property
    def is_typed(self) -> bool:
        return self.declaration.kind.name not in ("any", "items", "object")


class InspectorPage(Page):
    """While Pick is on, a tap selects what is under it. Another on the same spot goes to what lies below."""

    def create(self) -> None:
        world, stage = self.overlay.world, self.engine.stage
        self._tree: Tree = self.memory.setdefault("tree", Tree((stage.scene, stage.interface)))
        self._tree.open_lone_branches()
        Finalizer(lambda: setattr(self._tree, "nodes", []), self)
        bar = self.toolbar()
        self._pick = Button(parent=bar, name="pick", text="Pick")
        self._pick.on("click", lambda _: self._set_picking(not self._blocker.visible))
        self.search(bar, "Find a node").on("change", lambda _: self._turn_to("Tree"))
        self._views = self.choice(bar, "Tree", "Properties")
        self._create_tree()
        self._create_properties()
        self._blocker = TouchBlocker(parent=self.root.window.root, anchor="fill", z=-1, visible=False)
        self._blocker.touched = self._pick_at
        self._hint = Label(
            parent=self._blocker, classes="hint", text="Tap anything to select it", anchor="bottom"
        )
        self._panel = self.root.window["panel"]
        Finalizer(lambda: setattr(self._panel, "visible", True), self)
        self._outline = Outline(parent=world.stage.scene)
        for outsider in self._blocker, self._outline:
            Finalizer(outsider.destroy, self)
        self._last_pick: Vector = math.inf, math.inf
        self._titles: Titles | None = None
        self._holders: list[Any] = []
        world.on_update(self._each_frame, owner=self)

    @property
    def selected(self) -> Node | None:
        """Being selected does not keep a node from being collected."""
        node: Node | None = self.memory["selected"]() if "selected" in self.memory else None
        return node if node is not None and node.alive else None

    def select(self, node: Node) -> None:
        self.memory["selected"] = ref(node)
        self._tree.open_up_to(node)
        self.update()

    def update(self) -> None:
        node, both = self.selected, self.root.height >= ROOM_FOR_BOTH
        self._views.visible = not both
        self.tree.visible = both or self.memory["view"] == "Tree"
        self._details.visible = both or not self.tree.visible
        if self.tree.visible:
            self._list_nodes()
        if node is None:
            self._title.text = "Nothing is selected"
            self._facts.text = "Press Pick and tap the game, or tap a row."
            if self.properties.visible:
                self._holders, self.properties.picked, self.properties.visible = [], (), False
                self.properties.show([])
                self._editor.forget()
        elif self._details.visible:
            self._show_properties(node)

    def _each_frame(self, dt: float) -> None:
        self._show_outline()
        if self._titles and self.tree.visible:
            self._titles.read_on()

    # The tree

    def _create_tree(self) -> None:
        tree = self._tree

        def count(node: Node) -> str:
            number = len(listed_children(node) if isinstance(node, Widget) else children_of(node))
            return f"{number:,}" if number else ""

        fields = Field(spelled=title_of), Field(width=44, spelled=count, color=DIM)
        self.tree = Table(*fields, parent=self.root, name="tree", grow=1)
        self.tree.marked = lambda row: row[0] is self.selected
        self.tree.tint = lambda row: None if row[0].shown else DIM
        self.tree.indent = lambda row: 0 if self._titles else INDENT * sum(1 for _ in ancestry(row[0]))
        self.tree.folded = lambda row: (
            None if self._titles or not count(row[0]) else row[0] not in tree.opened
        )
        self.tree.on("pick", self._tap_row)

    def _list_nodes(self) -> None:
        tree = self._tree
        if self.memory["search"].strip():
            self._titles = self._titles or Titles(tree.roots)
            known = self._titles.known
            self.tree.empty = "No node matches" if self._titles.complete else "Searching…"
            tree.nodes = [node for node in self.matching(known, known.__getitem__) if node.alive]
        else:
            self._titles = None
            tree.list_open_branches()
        self.tree.show(tree)

    def _tap_row(self, table: Table) -> None:
        """The first tap selects and opens. Another closes."""
        node, table.picked = table.picked[0], ()
        if node is self.selected or node not in self._tree.opened:
            self._tree.toggle(node)
        self.select(node)

    def _turn_to(self, view: str) -> None:
        if view != self.memory["view"]:
            self.memory["view"] = self._views.value = view
            self.update()

    # Picking

    def _set_picking(self, on: bool) -> None:
        """The panel steps aside until the first tap, so that what it covers can be picked too."""
        self._blocker.visible, self._hint.visible, self._panel.visible = on, on, not on
        self._pick.set_state("checked", on)

    def _pick_at(self, point: Vector) -> None:
        self._hint.visible, self._panel.visible = False, True
        pixel = self.overlay.world.viewport.to_pixels(point)
        if not (under := nodes_at(self.engine.stage, self.engine.viewport.to_design(pixel))):
            return
        node, before = under[0], self.selected
        if before in under and math.dist(point, self._last_pick) < SAME_SPOT:
            node = under[(under.index(before) + 1) % len(under)]
        self._last_pick = point
        self.select(node)
        self._turn_to("Properties")
        if self.tree.visible and node in self._tree.nodes:
            self.tree.reveal_row(self._tree.nodes.index(node))

    def _show_outline(self) -> None:
        if (node := self.selected) is None:
            self._outline.visible = False
            return
        ours, theirs = self.overlay.world.viewport, self.engine.viewport
        *corners, origin = (
            ours.to_design(theirs.to_pixels(p)) for p in (*screen_corners(node), node.to_screen((0, 0)))
        )
        self._outline.show(corners, origin)

    # Properties

    def _create_properties(self) -> None:
        self._details = Column(parent=self.root, gap=7, grow=1.5)
        card = Column(parent=self._details, classes="card")
        self._title = Label(parent=card, name="title", classes="strong", width="100%", height=18)
        self._facts = Label(parent=card, name="facts", classes="note", width="100%", height=16, wrap=False)
        self.properties = Table(
            Field(), Field(spelled=self._value, align=0), parent=self._details, name="properties", grow=1
        )
        self.properties.marked = lambda row: self._editor.visible and row[0] == self.memory.get("property")
        self.properties.tint = lambda row: DIM if self._is_default(row[1]) else None
        self.properties.on("pick", lambda table: self._edit(table.picked[1]))
        self._editor = Editor(parent=self._details)

    def _show_properties(self, node: Node) -> None:
        """Lists the components' properties first, then the node's changed ones, then the rest."""
        box, source = Rect.around(screen_corners(node)), getattr(node, "source", None)
        components = Component.all_of(node)
        facts = (
            f"{box.width:.0f} \u00d7 {box.height:.0f} at {box.x:.0f}, {box.y:.0f}",
            f"{source.path.name}:{source.line}" if source else _class_place(type(node)),
            ", ".join(type(component).__name__ for component in components),
            f"{len(node.runs)} running" if node.runs else "",
            "" if node.shown else "hidden",
        )
        self._title.text = self.engine.logger.masked(title_of(node))[:200]
        self._facts.text = "  ·  ".join(filter(None, facts))
        if (holders := [*components, node]) != self._holders:
            self._holders, self.properties.visible = holders, True
            self._editor.forget()
            members = [Member(it, *each) for it in holders for each in declarations(type(it)).items()]
            members.sort(key=lambda it: (True, self._is_default(it), it.name) if it.holder is node else ())
            self.properties.show([(member.title, member) for member in members])
            self.properties.reveal_row(0)
        self.properties.invalidate()
        self._editor.update()

    def _is_default(self, member: Member) -> bool:
        return self._value(member) == self._spelled(member, member.declaration.default)

    def _value(self, member: Member) -> str:
        return MASK if member.is_secret else self._spelled(member, member.read())

    def _spelled(self, member: Member, value: object) -> str:
        masked = self.engine.logger.masked
        return as_typed(value, member.declaration) if member.is_typed else describe(value, masked)

    def _edit(self, member: Member) -> None:
        holder, name, declaration = member
        self.memory["property"] = member.title
        self._editor.show(member.title, declaration.doc.strip().partition("\n")[0])
        is_editable = member.is_typed or declaration.kind.name == "any"
        if is_editable and name in settable(type(holder)) and not member.is_secret:
            self._editor.edit(declaration, member.read, partial(self._write, member))
        self.properties.invalidate()

    def _write(self, member: Member, value: object) -> None:
        if member.holder.alive:
            setattr(member.holder, member.name, value)
            for tell in self.engine.debugger.on_edit:
                tell(member.holder, member.name, value)
            self.properties.invalidate()


def _class_place(kind: type) -> str:
    """A node made in code has no line, but a game's own class has a file."""
    module = None if kind.__module__.startswith("coir.") else inspect.getmodule(kind)
    return PurePath(getattr(module, "__file__", None) or "").name
