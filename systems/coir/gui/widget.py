"""The base of all widgets."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from coir.core.errors import UnknownNameError, UsageError, suggest
from coir.core.input_events import KeyPressed, Tap, Touch
from coir.core.kinds import BOOL, STRING, Vector
from coir.core.lifetime import Handle, Owner
from coir.core.properties import Property, declare
from coir.gui.kinds import ANY
from coir.gui.style.styled import Attribute
from coir.gui.style.surface import Surface
from coir.render import columns as c
from coir.scene.nodes.node import Node

if TYPE_CHECKING:
    from coir.gui.context import Context
    from coir.gui.markup.blueprint import Blueprint
    from coir.gui.markup.scope import BindingScope
    from coir.gui.markup.template import Template
    from coir.gui.windows.window import IWindow
    from coir.scene.actions.action import Action
    from coir.scene.actions.run import Run


class Id(Property[str]):
    """A widget's name, which its window keeps an index of."""

    def __init__(self, changed: str | None = None) -> None:
        super().__init__(STRING, "", "For `find`. In XML it is `id`.", changed=changed)

    def _save(self, instance: Widget, value: str) -> None:
        instance._leave_index()
        instance._name = value
        if value and instance._alive:
            instance.window.root._ids.setdefault(value, {})[instance] = None


class Widget(Surface):
    """A box with a background. Its children lie on top of each other, unless a subclass arranges them."""

    events: ClassVar[Mapping[str, str]] = {"click": "It was tapped, or activated from the keyboard."}
    """What it can `fire`. A layout binds each as `on-NAME`."""
    methods: ClassVar[tuple[str, ...]] = ("focus",)
    """What scripts may call."""
    translated: ClassVar[tuple[str, ...]] = ("spoken", "spoken_hint")
    """Properties whose text in a layout goes through the translations."""
    two_way: ClassVar[tuple[str, ...]] = ()
    """Properties that the player changes, and that are written back to their bindings."""
    is_control: ClassVar[bool] = False
    """Whether it takes touches and the focus even when nothing listens to it."""
    keeps_focus: ClassVar[bool] = False
    """Whether a tap gives it the focus, as a text field needs."""
    changes_fingers: ClassVar[bool] = False
    """Whether a second finger that drags it takes over when the first one lifts."""
    levels: ClassVar[int] = 1
    """What it counts for in a layout's nesting, if it puts boxes of its own round its children."""
    takes_blueprints: ClassVar[bool] = False
    """Whether its children in a layout go to `adopt_blueprints`, and are not built for it."""

    name = Id()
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
    part_of: Widget | None = None
    """For a control inside a larger one, such as a list's row: the one whose listeners hear its taps too."""
    _name: str
    _scope: BindingScope
    _blueprint: Blueprint
    """Only if it comes from a layout."""
    _click_listeners: tuple[Handle, ...] = ()
    _touch_listeners: tuple[Handle, ...] = ()
    """For touches and gestures other than taps. They leave its clicks to the control that it is in."""
    _bound_events: Mapping[str, str] = {}
    _write_backs: Mapping[str, Callable[[Any], object]] = {}
    _container: Widget | None = None
    _phrases: Mapping[str, tuple[str, str]] = {}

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
            self.click()

    def touch_cancelled(self, touch: Touch) -> None:
        self.set_state("pressed", False)

    def wants_drag(self, touch: Touch) -> bool:
        """Asked of the touched widget and then of its ancestors. The first to agree gets `touch_began`."""
        return False

    def yields_drag(self, touch: Touch) -> bool:
        """Whether it has little use for the drag, so that a listener for drags or swipes comes first."""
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

    def conceals(self, widget: Widget) -> bool:
        """Whether a descendant is out of view, so that arrows from outside pass it over."""
        return False

    def start_over(self) -> None:
        """Its list row now shows another item: it ends its motion, and shows the next change at once."""

    def focus_changed(self, focused: bool) -> None:
        self.set_state("focused", focused)

    def activate(self) -> None:
        """What a tap or Enter does."""
        if not self._gui.handlers.blocks(self, "click"):
            self.fire("click")
            self._gui.follow_links(self)

    # What it can call

    def click(self) -> None:
        """Calls `activate`, unless a handler of its last click still runs."""
        if not self._gui.handlers.blocks(self, "click"):
            with self._gui.handlers.clicking(self):
                self.activate()

    def fire(self, event: str) -> None:
        """Tells its own listeners, the event that the layout names, and the window."""
        if self._alive:
            self._gui.fire(self, event)

    def commit(self, name: str, value: object) -> None:
        """Sets a property as the player's doing: it is written to its binding, and "change" is fired."""
        before = getattr(self, name)
        setattr(self, name, value)
        if getattr(self, name) != before and (write_back := self._write_backs.get(name)):
            write_back(getattr(self, name))
        if getattr(self, name) != before:  # The data may have refused it.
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
            or _any_alive(self._click_listeners)
            or "click" in self._bound_events
            or values["opens"]
            or values["pushes"]
            or values["closes"]
        )

    @property
    def focusable(self) -> bool:
        return self.interactive and "disabled" not in self._states

    @property
    def shares_finger(self) -> bool:
        """Whether a finger can slide from it to another widget that does, as on a d-pad."""
        return False

    @property
    def acts_while_held(self) -> bool:
        """Whether a finger that stays on it works it, and so makes no gesture for the widgets round it."""
        return self.shares_finger

    @property
    def solid(self) -> bool:
        """Whether a touch stops at it."""
        values = self._values
        blocks = (values["fill"][3] or values["skin"]) and values["blocks_touches"]
        return bool(self.interactive or blocks or _any_alive(self._touch_listeners))

    @property
    def item(self) -> Any:
        """The data of the list row that it is in, or None."""
        return self._scope.get("item")

    def clear(self) -> None:
        """Destroys the children in its `container`."""
        Node.clear(self.container)

    def lineage(self) -> Iterator[Widget]:
        """This widget and those that it is in, innermost first."""
        node: Node | None = self
        while isinstance(node, Widget):
            yield node
            node = node._parent

    def widgets_within(self) -> Iterator[Widget]:
        """This widget and those that are in it, parents first."""
        return (node for node in self.subtree() if isinstance(node, Widget))

    def __getitem__(self, path: str) -> Any:
        """The widget below this one with that id. "card/buy" looks for "buy" inside "card"."""
        return self.find(path)

    # Where it differs from a node

    def find(self, path: str) -> Any:
        """An id that is unique in the window needs no search."""
        name, slash, rest = path.partition("/")
        if len(holders := self.window.root._ids.get(name, {})) == 1:
            [found] = holders
            if found is not self and self in found.lineage():
                return found.find(rest) if slash else found
        return super().find(path)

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

    def run(self, action: Action, *, real_time: bool | None = True, owner: Owner | None = None) -> Run:
        """In real time unless told otherwise, so that menus move while the game is paused."""
        return super().run(action, real_time=real_time, owner=owner)

    def on(self, event: Any, callback: Callable[[Any], object], **options: Any) -> Handle:
        if isinstance(event, str) and event not in self.events:
            cause = f"{type(self).__name__} has no event named {event!r}"
            raise UnknownNameError(cause, suggest(event, self.events))
        listener = super().on(event, callback, **options)
        if event in ("click", Tap):
            self._click_listeners = (*(each for each in self._click_listeners if each.alive), listener)
        elif isinstance(event, type) and issubclass(event, Touch):
            self._touch_listeners = (*(each for each in self._touch_listeners if each.alive), listener)
        return listener

    @property
    def swallows(self) -> bool:  # type: ignore[override]
        """The window's frame swallows for all its widgets, unless a listener has just closed it."""
        return not self.window.is_open

    def takes_touch(self, screen_point: Vector) -> bool:
        touched = self.window.root.widget_at(screen_point)
        return "disabled" not in self._states and touched is not None and self in touched.lineage()

    def _enter(self, parent: Widget, classes: str, own: Mapping[str, Any]) -> None:
        if not isinstance(parent, Widget):
            raise UsageError(f"{parent!r} cannot hold a widget", "Give a widget, such as window.root.")
        parent = parent.container
        self._set_up(parent, parent.window, parent._gui, parent._scope, classes, own)
        parent.invalidate_layout()

    def _set_up(
        self,
        parent: Node,
        window: IWindow,
        gui: Context,
        scope: BindingScope,
        classes: str,
        own: Mapping[str, Any],
    ) -> None:
        self._join(parent, None)
        self._name = ""
        self.window, self._scope, self._measured, self._answers = window, scope, {}, {}
        window.root._listing = None
        try:
            self._begin_styling(gui, classes, own)
            self._follow_enabled(parent)
            self.build()
        except BaseException:
            Node.destroy(self)
            raise

    def _leave_index(self) -> None:
        ids = self.window.root._ids
        if self in (holders := ids.get(self._name, {})):
            del holders[self]
            if not holders:
                del ids[self._name]

    def _release(self) -> None:
        super()._release()
        self._leave_index()

    def _scrolls_instead(self, touch: Touch) -> bool:
        """For one that is dragged across: whether the finger goes up or down, and an ancestor wants it."""
        across, down = (abs(now - start) for now, start in zip(touch.position, touch.start, strict=True))
        return across < down and any(outer.wants_drag(touch) for outer in self.lineage() if outer is not self)

    def _compose(self, name: str, template: Template, values: list[Any]) -> str:
        return template.render(values, partial(self.escape, name))

    def _enable(self, on: bool) -> None:
        super()._enable(on)
        self._follow_visibility()

    def _follow_visibility(self) -> None:
        if self.visible != self._takes_room:
            self._takes_room = not self._takes_room
            self._invalidate_parent()

    def _spread_enabled(self, parent: Node | None = None) -> None:
        for widget in self.widgets_within():
            widget._follow_enabled(parent if parent and widget is self else widget._parent)

    def _follow_enabled(self, parent: Node | None) -> None:
        inherited = isinstance(parent, Widget) and "disabled" in parent._states
        if (disabled := inherited or not self._values["enabled"]) != ("disabled" in self._states):
            self.set_state("disabled", disabled)

    def _moving_to(self, parent: Node) -> Node:
        if not isinstance(parent, Widget) or parent.window is not self.window:
            raise UsageError(f"{self!r} cannot leave its window", "Make a new widget there.")
        self._invalidate_parent()
        parent.container.invalidate_layout()
        if self not in parent.lineage():
            self._spread_enabled(parent.container)
        return parent.container


def _any_alive(listeners: tuple[Handle, ...]) -> bool:
    return bool(listeners) and any(listener.alive for listener in listeners)
