"""The services and state that all the widgets of one world share."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING

from coir.core.errors import RunawayError
from coir.core.faults import Faults
from coir.core.lifetime import Owner
from coir.core.observable import Watchers
from coir.core.protocols import Log, Translator
from coir.events import EventSystem
from coir.gui.input.handlers import RunningHandlers
from coir.gui.layout.queue import LayoutQueue
from coir.gui.style.background import background_meshes
from coir.gui.widgets import built_in_widgets
from coir.scene.stage import Stage
from coir.variables import VariableSystem

if TYPE_CHECKING:
    from coir.gui.input.pointer import Pointer
    from coir.gui.markup.binding import Binding
    from coir.gui.style.theme import Theme
    from coir.gui.widget import Widget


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
        self.top_flow: Callable[[], Owner | None] = lambda: None
        self.widgets = built_in_widgets()
        self.backgrounds = background_meshes(stage)
        self.variable_watchers = Watchers()
        self.language_watchers = Watchers()
        self.key_roles: dict[str, str] = {}
        """The role of each key in a window: back, accept, next or a direction."""
        self.handlers = RunningHandlers()
        self.layout = LayoutQueue(faults, self.warn_once)
        self.settle = self.layout.settle
        self.unresolved: dict[Binding, None] = {}
        self.scrolled: dict[Pointer, None] = {}
        """The pointers of the windows in which something has scrolled since the last drawing."""
        self._warned: set[object] = set()

    def fire(self, widget: Widget, event: str) -> None:
        if self.handlers.blocks(widget, event):
            return
        with self.handlers.collecting(widget, event) as results:
            if event == "click":
                self.announce_click(widget)
            if not self.events.emit_to(widget, event, widget, results):
                if name := widget._bound_events.get(event):
                    self.events.emit(name, widget, results)
                if widget.window.is_open:
                    results.append(widget.window._call_event_hook(event, widget))

    def announce_click(self, widget: Widget) -> None:
        """Emits "gui.click", for listeners that treat all clicks alike, such as a click sound."""
        self.events.emit("gui.click", widget)

    def navigate(self, widget: Widget) -> None:
        """Does what the clicked widget's `closes`, `opens` and `pushes` ask for."""
        gui = widget.window.gui
        if widget.closes:
            widget.window.close(None if widget.result == "" else widget.result)
        for name, follow in (widget.opens, gui.open), (widget.pushes, gui.push):
            if name:
                with widget.source or nullcontext():
                    follow(name)

    def guarded(
        self, callback: Callable[..., object], doing: str, /, *args: object, **keywords: object
    ) -> object:
        try:
            return callback(*args, **keywords)
        except RunawayError:
            raise  # Unwinds the whole cycle: catching it at each level could take forever.
        except Exception as error:
            self.faults.report(error, doing)
            return None

    def warn_of_unresolved(self) -> None:
        """Logs each binding whose data is missing. It runs once a frame, so hooks can supply data first."""
        bindings, self.unresolved = self.unresolved, {}
        for binding in bindings:
            key = binding.place, binding.missing
            if binding.alive and binding.missing and key not in self._warned:
                self._warned.add(key)
                self.log.warning(str(binding.describe_missing()))

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.log.warning(message)

    def release(self) -> None:
        self.unresolved, self.scrolled = {}, {}
        self.layout.clear()
        self.backgrounds.clear()
