"""What all the widgets of one engine share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from coir.core.errors import RunawayError
from coir.core.faults import Faults
from coir.core.observable import Watchers
from coir.core.protocols import Log, Translator
from coir.events import EventSystem
from coir.gui.background import backgrounds
from coir.gui.widgets import built_in_widgets
from coir.scene.stage import Stage
from coir.variables import VariableSystem

if TYPE_CHECKING:
    from coir.gui.box import Box
    from coir.gui.markup.binding import Binding
    from coir.gui.styled import Styled
    from coir.gui.theme import Theme
    from coir.gui.widget import Widget

MAX_ROUNDS = 50


class Context:
    theme: Theme

    def __init__(
        self,
        stage: Stage,
        events: EventSystem,
        variables: VariableSystem,
        translator: Translator,
        faults: Faults,
        log: Log,
    ) -> None:
        self.stage = stage
        self.events = events
        self.variables = variables
        self.translator = translator
        self.faults = faults
        self.log = log
        self.widgets = built_in_widgets()
        self.backgrounds = backgrounds(stage)
        self.variable_watchers = Watchers()
        self.language_watchers = Watchers()
        self.key_roles: dict[str, str] = {}
        """What each key does in a window: back, accept, next or a direction."""
        self.stale: dict[Styled, None] = {}
        self.unarranged: dict[Box, None] = {}
        self.unresolved: dict[Binding, None] = {}
        self._warned: set[object] = set()
        self._settling = False

    def settle(self) -> None:
        """Refreshes and lays out whatever has changed. A still window costs nothing."""
        if self._settling or not (self.stale or self.unarranged):
            return
        self._settling = True
        try:
            for _ in range(MAX_ROUNDS):
                self._settle_once()
                if not (self.stale or self.unarranged):
                    return
            restless = next(iter(self.stale or self.unarranged))
            self.stale, self.unarranged = {}, {}
            error = RunawayError(f"{restless!r} keeps changing while it is laid out", "Break the cycle.")
            self.faults.report(error, "laying out")
        finally:
            self._settling = False

    def fire(self, widget: Widget, event: str) -> None:
        if not self.events.emit_to(widget, event, widget):
            if name := widget._bound_events.get(event):
                self.events.emit(name, widget)
            if widget.window.is_open:
                widget.window._hear(event, widget)

    def follow_links(self, widget: Widget) -> None:
        gui = widget.window.gui
        if widget.closes:
            widget.window.close(None if widget.result == "" else widget.result)
        if widget.opens:
            gui.open(widget.opens)
        if widget.pushes:
            gui.push(widget.pushes)

    def guarded(
        self, callback: Callable[..., object], doing: str, /, *args: object, **keywords: object
    ) -> object:
        try:
            return callback(*args, **keywords)
        except Exception as error:
            self.faults.report(error, doing)
            return None

    def warn_of_unresolved(self) -> None:
        """Called once a frame, so that a window's code has had its chance to supply the data."""
        bindings, self.unresolved = self.unresolved, {}
        for binding in bindings:
            if (
                binding.alive
                and binding.missing
                and (key := (binding.place, binding.missing)) not in self._warned
            ):
                self._warned.add(key)
                self.log.warning(str(binding.describe_missing()))

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.log.warning(message)

    def release(self) -> None:
        self.stale, self.unarranged, self.unresolved = {}, {}, {}
        self.backgrounds.clear()

    def _settle_once(self) -> None:
        try:
            for widget in list(self.stale):
                widget._refresh_if_stale()
            if not self.stale:
                # Outermost first, since arranging a widget arranges what has changed inside it.
                depth = self.stage.store.depth
                for box in sorted(self.unarranged, key=lambda box: depth[box._row]):
                    del self.unarranged[box]
                    if box._alive and not box._arranged:
                        box._arrange()
        except Exception as error:
            self.faults.report(error, "laying out")
