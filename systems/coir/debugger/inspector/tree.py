"""The game's nodes as rows."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from weakref import WeakSet

from coir.core.declaration import MASK
from coir.gui.widget import Widget
from coir.gui.windows.root import Window
from coir.gui.windows.window_frame import WindowFrame
from coir.scene.access import parent_of, stage_of
from coir.scene.nodes.node import Node
from coir.scene.nodes.text_node import TextNode

TITLED_IN_A_FRAME = 200


class Tree(Sequence[Any]):
    """The table's rows. Each is (node, node), one for each column. Closed branches are never visited."""

    def __init__(self, roots: Sequence[Node]) -> None:
        self.roots = roots
        self.opened: WeakSet[Node] = WeakSet(roots)
        self.nodes: list[Node] = []

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, index: Any) -> Any:
        return (self.nodes[index],) * 2

    def list_open_branches(self) -> None:
        opened: dict[Node, list[Node]] = {}
        for node in self.opened:
            if (parent := listed_parent(node)) is not None:
                opened.setdefault(parent, []).append(node)
        self.nodes, pending = [], [[root] for root in reversed(self.roots)]
        # Runs of closed siblings are copied whole, so that ten thousand cost next to nothing.
        while pending:
            self.nodes += (run := pending.pop())
            if run and run[-1] in self.opened:
                children = listed_children(run[-1])
                ends = sorted(
                    children.index(child) + 1 for child in opened.get(run[-1], ()) if child in children
                )
                pending += [
                    children[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True)
                ][::-1]

    def open_lone_branches(self) -> None:
        """Opens each root's chain of only children, down to the first node that has several."""
        for node in self.roots:
            while len(children := listed_children(node)) == 1:
                self.opened.add(node := children[0])

    def toggle(self, node: Node) -> None:
        (self.opened.remove if node in self.opened else self.opened.add)(node)

    def open_up_to(self, node: Node) -> None:
        self.opened.update(list(ancestry(node))[1:])


class Titles:
    """Every node's title, for searching. A few are read in each frame, in an endless cycle."""

    def __init__(self, roots: Sequence[Node]) -> None:
        self._roots = roots
        self._begin()
        self.known = self._fresh
        self.read_on()

    @property
    def complete(self) -> bool:
        return self.known is not self._fresh

    def read_on(self) -> None:
        nodes = list(islice(self._unread, TITLED_IN_A_FRAME))
        self._fresh.update({node: title_of(node) for node in nodes if not is_internal(node)})
        if len(nodes) < TITLED_IN_A_FRAME:
            self.known = self._fresh
            self._begin()

    def _begin(self) -> None:
        self._fresh: dict[Node, str] = {}
        self._unread = (node for root in self._roots for node in root.subtree())


def is_internal(node: Node) -> bool:
    """Whether the tree hides the node: a window's frame, or a node that a widget draws itself with."""
    return isinstance(node, WindowFrame) or (
        not isinstance(node, Widget) and not node.name and isinstance(parent_of(node), Widget | WindowFrame)
    )


def listed_children(node: Node) -> list[Node]:
    if isinstance(node, Widget):
        return [child for child in node.children if not is_internal(child)]
    if node is stage_of(node).interface:
        return [child.root if isinstance(child, WindowFrame) else child for child in node.children]
    return node.children


def listed_parent(node: Node) -> Node | None:
    parent = node.parent
    return parent.parent if isinstance(parent, WindowFrame) else parent


def ancestry(node: Node | None) -> Iterator[Node]:
    while node is not None:
        yield node
        node = listed_parent(node)


def title_of(node: Node) -> str:
    """The node's class and name, and its text or image."""
    if parent_of(node) is None:
        return node.name
    name = node.window.name if isinstance(node, Window) else node.name
    shows = getattr(node, "text", "") or getattr(node, "image", "") or getattr(node, "src", "")
    if isinstance(node, TextNode) and any(getattr(above, "holds_secret", False) for above in ancestry(node)):
        shows = ""
    shows = MASK if getattr(node, "holds_secret", False) else shows if isinstance(shows, str) else ""
    return "  ".join(filter(None, (type(node).__name__.lstrip("_"), name and f"#{name}", shows)))
