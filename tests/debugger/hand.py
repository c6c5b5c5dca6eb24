from coir.debugger.widgets.marks import Text
from coir.scene.nodes.text_node import TextNode
from coir.testing import Pilot


class Hand(Pilot):
    """Works the overlay through the game's own input, and reads what it shows."""

    @property
    def overlay(self):
        return self.engine.get("debugger").overlay

    @property
    def badge(self):
        return self.engine.get("debugger").badge.node

    @property
    def page(self):
        return self.overlay.shell.page

    def __getitem__(self, name):
        return self.overlay.shell[name]

    def open(self, page):
        self.engine.variables.override("debugger.page", page)
        if not self.engine.variables["debugger.visible"]:
            self.press("f1")
        self.wait()
        return self

    def refresh(self):
        """Long enough for the bar and the page to have had their turns."""
        for _ in range(2):
            self.engine.step(0.13)

    def on_screen(self, point):
        return self.engine.viewport.to_design(self.overlay.world.viewport.to_pixels(point))

    def choose(self, tabs, value):
        self.tap(self[tabs].tab_at([choice.value for choice in self[tabs]._choices()].index(value)))

    def rows(self, table):
        """As they would be written, whether or not they are in view."""
        table = self[table]
        return [
            tuple(field.spelled(item) for field, item in zip(table.fields, row, strict=False))
            for row in list(table.rows)
        ]

    def tap_row(self, table, text, field=0):
        index = next(index for index, row in enumerate(self.rows(table)) if text in row)
        self[table].reveal_row(index)
        self.wait()
        self.tap(self.on_screen(self[table].point_of(index, field)))

    def enter(self, text, into="value"):
        self.tap(self[into])
        self[into].select_all()
        self.type(text)
        self.press("enter")

    def text_nodes(self, within=None):
        if self.overlay is None:
            return []
        stage = self.overlay.world.stage
        nodes = within.subtree() if within else stage.interface.subtree()
        return [node for node in nodes if isinstance(node, TextNode) and node.shown and node.block]

    def texts(self, within=None):
        return [node.block.text for node in self.text_nodes(within) if node.block.text]

    def shows(self, text):
        return any(text in shown for shown in self.texts())

    def cells(self, table):
        """What is really written in it, from the top left."""
        cells = [node for node in self.text_nodes(table._body) if isinstance(node, Text) and node.block.text]
        return [node.block.text for node in sorted(cells, key=lambda node: (-node.y, node.x))]
