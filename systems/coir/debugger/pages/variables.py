"""The Variables page."""

from functools import partial
from typing import Any

from coir.core.declaration import MASK, Declaration
from coir.core.kinds import PLAIN_KINDS
from coir.debugger.describe import describe
from coir.debugger.page import Page
from coir.debugger.palette import AMBER, BLUE, DIM, GREEN, TEAL, VIOLET
from coir.debugger.widgets.editor import Editor, as_typed
from coir.debugger.widgets.table import Field, Row, Table
from coir.gui.widgets.controls.button import Button

SOURCES = {
    "default": (DIM, "Coir's default"),
    "shipped": (None, "The game's config"),
    "user": (GREEN, "Saved by the player"),
    "environment": (VIOLET, "From an environment variable"),
    "set": (AMBER, "Set for this run only"),
    "game": (TEAL, "Written by the game"),
}


class VariablesPage(Page):
    """A tap on a switch's value flips it. Nothing is kept past this run until Save is pressed."""

    def create(self) -> None:
        self._variables = self.engine.variables
        bar = self.toolbar()
        self.search(bar, "Search")
        self.choice(bar, "All", "Features", "Changed")
        source = Field("from", 52, self._source, tinted=lambda key: SOURCES[self._source(key)][0] or BLUE)
        fields = Field("key"), Field("value", 96, self._value), source
        self.table = Table(*fields, parent=self.root, name="variables", grow=1, empty="No variable matches")
        self.table.marked = lambda row: row[0] == self.memory.get("key")
        self.table.on("pick", lambda table: self._pick(table.picked, table.picked_field))
        self._editor = Editor(parent=self.root)
        self._edited: object = None

    def update(self) -> None:
        variables, keys = self._variables, list(self._variables)
        if self.memory["view"] == "Features":
            keys = [key for key in keys if key.startswith(("features.", "systems."))]
        elif self.memory["view"] == "Changed":
            keys = [key for key in keys if variables.source(key) not in ("default", "shipped")]
        self.table.show([(key, key, key) for key in sorted(self.matching(keys))])
        if (key := self.memory.get("key", "")) not in variables:
            self._editor.visible, self._edited = False, None
        elif key != self._edited:
            self._edit(key)
        else:
            self._editor.explain(self._about(key))
            self._editor.update()

    def _source(self, key: str) -> str:
        return self._variables.source(key) if key in self._variables else "game"

    def _value(self, key: str) -> str:
        if self._variables.is_secret(key):
            return MASK
        value = self._variables.get(key)
        declaration = self._declaration(key) if key in self._variables else None
        return as_typed(value, declaration) if declaration else describe(value, self.engine.logger.masked)

    def _declaration(self, key: str) -> Declaration[Any] | None:
        """The variable's declaration. An undeclared variable gets one for the type of its current value."""
        variable, value = self._variables.describe(key), self._variables[key]
        if variable is None:
            return Declaration(PLAIN_KINDS[type(value)], value) if type(value) in PLAIN_KINDS else None
        return variable.declaration

    def _pick(self, row: Row, field: int) -> None:
        self.memory["key"] = key = row[0]
        if field == 1 and isinstance(value := self._variables.get(key), bool):
            self._variables.override(key, not value)
        if self.alive:
            self.update()

    def _edit(self, key: str) -> None:
        variables, editor, self._edited = self._variables, self._editor, key
        editor.show(key, self._about(key))
        if variables.is_secret(key) or (declaration := self._declaration(key)) is None:
            return
        editor.edit(declaration, partial(variables.get, key), partial(variables.override, key))
        if variable := variables.describe(key):
            if variable.saved:
                save = Button(parent=editor.controls, name="save", text="Save")
                save.on("click", lambda _: self._save(key))
            reset = Button(parent=editor.controls, name="reset", text="Reset")
            reset.on("click", lambda _: variables.reset(key))

    def _about(self, key: str) -> str:
        variable, origin = self._variables.describe(key), SOURCES[self._source(key)][1]
        if variable is None:
            return f"{origin}. It lives in memory only."
        place = f" Declared at {variable.path.name}:{variable.line}." if variable.path else ""
        return f"{variable.declaration.doc}\n{origin}.{place}".strip()

    def _save(self, key: str) -> None:
        self._variables[key] = self._variables[key]
        self._variables.save()
