"""The base of all widgets."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar

from coir.core.errors import UnknownNameError, UsageError, suggest
from coir.core.kinds import BOOL, COLOR, FLOAT, STRING, Vector
from coir.core.lifetime import Handle, Owner
from coir.core.properties import declare
from coir.gui.background import CLEAR, Background
from coir.gui.box import Box
from coir.gui.kinds import ANY, DISTANCE, EDGES, NO_EDGES, OFFSET
from coir.gui.styled import Attribute
from coir.input.events import KeyPressed, Touch
from coir.render import columns as c
from coir.scene.node import Node

if TYPE_CHECKING:
    from coir.gui.markup.blueprint import Blueprint
    from coir.gui.markup.scope import Scope
    from coir.gui.markup.source import Place
    from coir.gui.window import IWindow
    from coir.scene.actions.action import Action
    from coir.scene.actions.run import Run

_background_of = itemgetter(*Background._fields)


class Widget(Box):
    """A box with a background. Its children lie on top of each other, unless a subclass arranges them."""

    events: ClassVar[Mapping[str, str]] = {"click": "It was tapped, or activated from the keyboard."}
    """What it can `fire`. A layout binds each as `on-NAME`."""
    methods: ClassVar[tuple[str, ...]] = ("focus",)
    """What scripts may call."""
    translated: ClassVar[tuple[str, ...]] = ()
    """Properties whose text in a layout goes through the translations."""
    two_way: ClassVar[tuple[str, ...]] = ()
    """Properties that the player changes, and that are written back to their bindings."""
    is_control: ClassVar[bool] = False
    """Whether it takes touches and the focus even when nothing listens to it."""
    keeps_focus: ClassVar[bool] = False
    """Whether a tap gives it the focus, as a text field needs."""
    takes_blueprints: ClassVar[bool] = False
    """Whether its children in a layout go to `adopt_blueprints`, and are not built for it."""

    fill = Attribute(COLOR, CLEAR, "The background.")
    shade = Attribute(FLOAT, 0.0, "Lightens the fill, or below 0 darkens it.", minimum=-1, maximum=1)
    radius = Attribute(DISTANCE, 0.0, "Of the corners.", minimum=0)
    border_color = Attribute(COLOR, CLEAR, "Of a line inside the edge.")
    border_width = Attribute(DISTANCE, 0.0, "Of that line.", minimum=0)
    ring_color = Attribute(COLOR, CLEAR, "Of a line round the outside, which marks the focus.")
    ring_width = Attribute(DISTANCE, 0.0, "Of that line.", minimum=0)
    shadow_color = Attribute(COLOR, CLEAR, "Of a shadow behind the background.")
    shadow_offset = Attribute(OFFSET, (0.0, 0.0), "To the right and down.")
    shadow_blur = Attribute(DISTANCE, 0.0, "How far its edge fades.", minimum=0)
    skin = Attribute(STRING, "", "A nine-slice image, in place of the fill and the border.")
    skin_insets = Attribute(EDGES, NO_EDGES, "The skin's borders. The default is a third of it.")
    enabled = Attribute(
        BOOL, True, "A disabled widget and all in it ignore input.", changed="_spread_enabled"
    )
    blocks_touches = Attribute(BOOL, True, "Whether its background keeps touches from what is below.")
    autofocus = Attribute(BOOL, False, "Takes the focus when its window opens.")
    opens = Attribute(STRING, "", "A window that a click opens.")
    pushes = Attribute(STRING, "", "A window that a click pushes.")
    closes = Attribute(BOOL, False, "Whether a click closes the widget's window.")
    result = Attribute(ANY, "", "What the window then returns.")

    window: IWindow
    _swallows = False  # The window's frame swallows for all its widgets.
    _background: Background | None = None
    _scope: Scope
    _listened_to = False
    _bound_events: Mapping[str, str] = {}
    _write_backs: Mapping[str, Callable[[Any], object]] = {}
    _container: Widget | None = None
    _phrases: Mapping[str, tuple[str, str]] = {}
    source: Place | None = None
    """The file and line that it was built from."""

    def __init__(self, *, parent: Widget, **properties: Any) -> None:
        self._enter(parent, "", {})
        self._configure(properties)

    # What a widget overrides, beside `refresh`, `measure`, `arrange` and `yields`

    def build(self) -> None:
        """Makes its own nodes. Use this in place of a constructor."""

    def adopt_blueprints(self, blueprints: tuple[Blueprint, ...]) -> None:
        """See `takes_blueprints`."""

    def escape(self, name: str, text: str) -> str:
        """Makes a bound value safe to stand in the text property `name`."""
        return text

    def touch_began(self, touch: Touch) -> None:
        self.set_state("pressed", True)

    def touch_moved(self, touch: Touch) -> None:
        self.set_state("pressed", self.hit_test(touch.position))

    def touch_ended(self, touch: Touch) -> None:
        self.set_state("pressed", False)
        if self.hit_test(touch.position):
            self.activate()

    def touch_cancelled(self, touch: Touch) -> None:
        self.set_state("pressed", False)

    def wants_drag(self, touch: Touch) -> bool:
        """Asked of the touched widget and then of its ancestors. The first to agree gets `touch_began`."""
        return False

    def catches_touch(self, touch: Touch) -> bool:
        """Whether it takes a new touch away from its children, as a list does while it is flying."""
        return False

    def handle_wheel(self, notches: Vector) -> bool:
        """Returns whether it was used. If not, the parent is asked."""
        return False

    def handle_key(self, key: KeyPressed) -> bool:
        """For the focused widget and then its ancestors, repeats included. Returns whether it was used."""
        return False

    def handle_text(self, text: str) -> bool:
        return False

    def nudge(self, direction: str) -> bool:
        """An arrow, for the focused widget and then its ancestors. If it is unused, the focus moves."""
        return False

    def reveal(self, widget: Widget) -> None:
        """Brings a descendant that has got the focus into view."""

    def focus_changed(self, focused: bool) -> None:
        self.set_state("focused", focused)

    def activate(self) -> None:
        """What a tap or Enter does."""
        self.fire("click")
        self._gui.follow_links(self)

    # What it can call

    def fire(self, event: str) -> None:
        """Tells its own listeners, the event that the layout names, and the window."""
        if self._alive:
            self._gui.fire(self, event)

    def commit(self, name: str, value: object) -> None:
        """Sets a property as the player's doing: it is written to its binding, and "change" is fired."""
        before = getattr(self, name)
        setattr(self, name, value)
        if getattr(self, name) != before:
            if write_back := self._write_backs.get(name):
                write_back(getattr(self, name))
            self.fire("change")

    def focus(self) -> None:
        self.window.root.focus_keeper.move_to(self)

    @property
    def container(self) -> Widget:
        """Where children go. A subclass can set it to an inner widget."""
        return self._container or self

    @container.setter
    def container(self, inner: Widget) -> None:
        self._container = inner

    @property
    def interactive(self) -> bool:
        """Whether it reacts to a tap, if it is enabled."""
        values = self._values
        return bool(
            self.is_control
            or self._listened_to
            or "click" in self._bound_events
            or values["opens"]
            or values["pushes"]
            or values["closes"]
        )

    @property
    def focusable(self) -> bool:
        return self.interactive and "disabled" not in self._states

    @property
    def solid(self) -> bool:
        """Whether a touch stops at it."""
        values = self._values
        return bool(self.interactive or ((values["fill"][3] or values["skin"]) and values["blocks_touches"]))

    @property
    def item(self) -> Any:
        """The data of the list row that it is in, or None."""
        return self._scope.get("item")

    def lineage(self) -> Iterator[Widget]:
        """This widget and those that it is in, innermost first."""
        node: Node | None = self
        while isinstance(node, Widget):
            yield node
            node = node._parent

    def __getitem__(self, path: str) -> Any:
        """The widget below this one with that id. "card/buy" looks for "buy" inside "card"."""
        return self.find(path)

    # Where it differs from a node

    @property
    @declare(BOOL, True)
    def visible(self) -> bool:
        """A hidden widget takes no room. One whose `if` is false is hidden too."""
        cells = self._store.cells
        return bool(cells[c.VISIBLE][self._row] and cells[c.ENABLED][self._row])

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._store.write(c.VISIBLE, self._row, bool(visible))
        self._follow_visibility()

    def run(self, action: Action, *, real_time: bool = True, owner: Owner | None = None) -> Run:
        """In real time unless told otherwise, so that menus move while the game is paused."""
        return super().run(action, real_time=real_time, owner=owner)

    def on(self, event: Any, callback: Callable[[Any], object], **options: Any) -> Handle:
        if isinstance(event, str) and event not in self.events:
            cause = f"{type(self).__name__} has no event named {event!r}"
            raise UnknownNameError(cause, suggest(event, self.events))
        if event == "click" or (isinstance(event, type) and issubclass(event, Touch)):
            self._listened_to = True
        return super().on(event, callback, **options)

    def takes_touch(self, screen_point: Vector) -> bool:
        touched = self.window.root.widget_at(screen_point)
        return "disabled" not in self._states and touched is not None and self in touched.lineage()

    def _enter(self, parent: Widget, classes: str, own: Mapping[str, Any]) -> None:
        if not isinstance(parent, Widget):
            raise UsageError(f"{parent!r} cannot hold a widget", "Give a widget, such as window.root.")
        parent = parent.container
        self._join(parent, None)
        self.window, self._scope, self._measured = parent.window, parent._scope, {}
        try:
            self._begin_styling(parent._gui, classes, own)
            parent.invalidate_layout()
            if "disabled" in parent._states or not self._values["enabled"]:
                self.set_state("disabled", True)
            self.build()
        except BaseException:
            self.destroy()
            raise

    def _refresh(self) -> None:
        background = _background_of(self._values)
        if background != self._background:
            before, self._background = self._background, None
            try:
                mesh = self._gui.backgrounds.acquire(background := Background._make(background))
                self._background = background
                self._show_mesh(mesh.first, mesh.quads)
            finally:
                if self._background is None:
                    self._show_mesh(0, 0)
                if before:
                    self._gui.backgrounds.release(before)
        self.refresh()

    def _enable(self, on: bool) -> None:
        super()._enable(on)
        self._follow_visibility()

    def _follow_visibility(self) -> None:
        if self.visible != self._takes_room:
            self._takes_room = not self._takes_room
            self._invalidate_parent()

    def _spread_enabled(self) -> None:
        for node in self.subtree():
            if isinstance(node, Widget):
                inherited = isinstance(node._parent, Widget) and "disabled" in node._parent._states
                node.set_state("disabled", inherited or not node._values["enabled"])

    def _moving_to(self, parent: Node) -> Node:
        if not isinstance(parent, Widget) or parent.window is not self.window:
            raise UsageError(f"{self!r} cannot leave its window", "Make a new widget there.")
        self._invalidate_parent()
        parent.container.invalidate_layout()
        return parent.container

    def _release(self) -> None:
        if self._background:
            self._gui.backgrounds.release(self._background)
        self._invalidate_parent()
