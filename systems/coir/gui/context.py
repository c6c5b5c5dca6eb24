"""What all the widgets of one engine share."""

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
from coir.gui.background import backgrounds
from coir.gui.widgets import built_in_widgets
from coir.scene.stage import Stage
from coir.variables import VariableSystem

if TYPE_CHECKING:
    from coir.gui.box import Box
    from coir.gui.markup.binding import Binding
    from coir.gui.pointer import Pointer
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
        self.top_flow: Callable[[], Owner | None] = lambda: None
        self.widgets = built_in_widgets()
        self.backgrounds = backgrounds(stage)
        self.variable_watchers = Watchers()
        self.language_watchers = Watchers()
        self.key_roles: dict[str, str] = {}
        """What each key does in a window: back, accept, next or a direction."""
        self.stale: dict[Styled, None] = {}
        self.unarranged: dict[Box, None] = {}
        self.doubted: dict[Box, None] = {}
        self.unresolved: dict[Binding, None] = {}
        self.scrolled: dict[Pointer, None] = {}
        """Of the windows in which something has scrolled since the last drawing."""
        self.uses_of_height = 0
        """Rises whenever a size is worked out that follows the height of its room, as a percentage does."""
        self.widgets_made = 0
        self._warned: set[object] = set()
        self._settling = self._measuring = False
        self._failure: Exception | None = None

    def settle(self) -> None:
        """Refreshes and lays out whatever has changed. A still window costs nothing."""
        if self._settling or not (self.stale or self.unarranged):
            return
        self._settling = True
        try:
            for _ in range(MAX_ROUNDS):
                self._settle_once()
                if not (self.stale or self.unarranged):
                    break
            else:
                self._give_up()
        finally:
            failure, self._failure, self._settling = self._failure, None, False
        if failure is not None:
            self.faults.report(failure, "laying out")

    def doubt(self, box: Box) -> None:
        """Its content has changed in nothing but, perhaps, its size."""
        if self._settling and not self._measuring:
            box.invalidate_layout()
        else:
            self.doubted[box] = None

    def measure_doubted(self) -> None:
        """Innermost first, so that a parent is measured once for all its children."""
        if self._measuring:
            return
        self._measuring = True
        try:
            while self.doubted:
                deepest = max(box._depth for box in self.doubted)
                for box in [box for box in self.doubted if box._depth == deepest]:
                    del self.doubted[box]
                    if box._alive:
                        box._measure_again()
        finally:
            self._measuring = False

    def failed(self, widget: Styled, error: Exception) -> None:
        """One widget's fault does not keep the others from being laid out: it is raised after them."""
        error = widget.source.locate(error) if widget.source else error
        if self._settling:
            self.faults.record(error, "laying out")
            self._failure = self._failure or error
        else:
            self.faults.report(error, "laying out")

    def fire(self, widget: Widget, event: str) -> None:
        if event == "click":
            self.announce_click(widget)
        if not self.events.emit_to(widget, event, widget):
            if name := widget._bound_events.get(event):
                self.events.emit(name, widget)
            if widget.window.is_open:
                widget.window._hear(event, widget)

    def announce_click(self, widget: Widget) -> None:
        """For what answers every click in the same way, such as a sound."""
        self.events.emit("gui.click", widget)

    def follow_links(self, widget: Widget) -> None:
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
        self.stale, self.unarranged, self.unresolved, self.scrolled = {}, {}, {}, {}
        self.doubted = {}
        self.backgrounds.clear()

    def _settle_once(self) -> None:
        for widget in list(self.stale):
            widget._refresh_if_stale()
        self.measure_doubted()
        if not self.stale:
            # Outermost first, since arranging a widget arranges what has changed inside it.
            depth = self.stage.store.depth
            for box in sorted(self.unarranged, key=lambda box: depth[box._row]):
                self.unarranged.pop(box, None)
                if box._alive and not box._arranged:
                    box._arrange()

    def _give_up(self) -> None:
        """Lays out once more, and then counts all as done, so that later changes are still followed."""
        restless = next(iter(self.stale or self.unarranged))
        self.stale = {}
        self._settle_once()
        for box in self.unarranged:
            box._count_as_arranged()
        self.stale, self.unarranged = {}, {}
        self.failed(restless, RunawayError(f"{restless!r} keeps changing in layout", "Break the cycle."))
