"""The base of all widgets: their properties, the methods to override, and the methods to call.

A widget is a node with three parts, which do the work. `WidgetStyle` merges the theme's values with its own,
`LayoutBox` measures and places it, and `Background` draws what is behind its content.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

from coir.core.errors import UnknownNameError, UsageError, suggest
from coir.core.geometry import Rect
from coir.core.input_events import KeyPressed, Tap, Touch
from coir.core.kinds import BOOL, COLOR, FLOAT, STRING, Vector
from coir.core.lifetime import Handle, Owner
from coir.core.properties import declaration_of, declare
from coir.gui.id_index import Id
from coir.gui.kinds import ANY, DISTANCE, EDGES, LENGTH, NO_EDGES, OFFSET, Length
from coir.gui.layout.anchors import ANCHORS, largest, pin
from coir.gui.layout.box import ALIGNS, Area, LayoutBox
from coir.gui.style.attribute import Attribute
from coir.gui.style.background import CLEAR, Background
from coir.gui.style.widget_style import STATES, WidgetStyle
from coir.render import columns as c
from coir.render.image import Image
from coir.scene.access import show_mesh
from coir.scene.nodes.node import Node

if TYPE_CHECKING:
    from coir.core.reading.source import SourceLocation
    from coir.gui.context import Context
    from coir.gui.markup.blueprint import Blueprint
    from coir.gui.markup.scope import BindingScope
    from coir.gui.markup.template import Template
    from coir.gui.windows.window import IWindow
    from coir.scene.actions.action import Action
    from coir.scene.actions.run import Run


class _Side(Attribute[Length]):
    """Setting it requests a width or height. Reading it gives the size that layout chose."""

    def __get__(self, instance: Any, owner: type) -> Any:
        return self if instance is None else instance.size[self.name == "height"]


class Widget(Node):
    """A box with a background. Its children lie on top of each other, unless a subclass arranges them."""

    events: ClassVar[Mapping[str, str]] = {"click": "It was tapped, or activated from the keyboard."}
    """The events that it can `fire`. A layout binds each as `on-NAME`."""
    methods: ClassVar[tuple[str, ...]] = ("focus",)
    """The methods that scripts may call."""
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
    """How many levels it adds to a layout's depth: more than one if it wraps its children in widgets."""
    takes_blueprints: ClassVar[bool] = False
    """Whether a layout hands its child elements to `adopt_blueprints` instead of building them."""
    channels = MappingProxyType(
        {
            name: cells
            for name, cells in Node.channels.items()
            if name not in ("size", "width", "height", "anchor")
        }
    )

    # Read by the layout box
    width: Any = _Side(LENGTH, None, "A number, a percentage of the parent, or auto.", affects="box")
    height: Any = _Side(LENGTH, None, "A number, a percentage of the parent, or auto.", affects="box")
    min_width = Attribute(LENGTH, None, "The minimum width.", affects="box")
    min_height = Attribute(LENGTH, None, "The minimum height.", affects="box")
    max_width = Attribute(LENGTH, None, "The maximum width.", affects="box")
    max_height = Attribute(LENGTH, None, "The maximum height.", affects="box")
    margin = Attribute(EDGES, NO_EDGES, "Space round the widget.", affects="box")
    padding = Attribute(EDGES, NO_EDGES, "Space inside its edge.", affects="content")
    safe_area = Attribute(
        BOOL, False, "Adds padding where it reaches under a notch or bar.", affects="content"
    )
    grow = Attribute(FLOAT, 0.0, "Its share of a row's or column's spare room.", minimum=0, affects="box")
    align_self = Attribute(
        STRING, "auto", "Overrules the parent's align.", choices=("auto", *ALIGNS), affects="box"
    )
    anchor: Any = Attribute(
        STRING, "none", "Pins it to its parent, out of the flow.", choices=("none", *ANCHORS), affects="box"
    )

    # Read by the background
    fill = Attribute(COLOR, CLEAR, "The background's colour.")
    shade = Attribute(FLOAT, 0.0, "Lightens the fill, or below 0 darkens it.", minimum=-1, maximum=1)
    radius = Attribute(DISTANCE, 0.0, "The radius of the corners.", minimum=0)
    border_color = Attribute(COLOR, CLEAR, "The colour of a line inside the edge.")
    border_width = Attribute(DISTANCE, 0.0, "The width of the border.", minimum=0)
    ring_color = Attribute(COLOR, CLEAR, "The colour of an outer line that marks the focus.")
    ring_width = Attribute(DISTANCE, 0.0, "The width of the focus ring.", minimum=0)
    shadow_color = Attribute(COLOR, CLEAR, "The colour of a shadow behind the background.")
    shadow_offset = Attribute(OFFSET, (0.0, 0.0), "The shadow's offset, to the right and down.")
    shadow_blur = Attribute(DISTANCE, 0.0, "How far the shadow's edge fades.", minimum=0)
    skin = Attribute(STRING, "", "A nine-slice image, in place of the fill and the border.")
    skin_insets = Attribute(EDGES, NO_EDGES, "The skin's borders. The default is a third of it.")

    name = Id()
    enabled = Attribute(
        BOOL, True, "A disabled widget and all in it ignore input.", changed="_spread_enabled"
    )
    blocks_touches = Attribute(BOOL, True, "Whether its background keeps touches from what is below.")
    autofocus = Attribute(BOOL, False, "Takes the focus when its window opens.")
    opens = Attribute(STRING, "", "A window that a click opens.")
    pushes = Attribute(STRING, "", "A window that a click pushes.")
    closes = Attribute(BOOL, False, "Whether a click closes the widget's window.")
    result = Attribute(ANY, "", "The window's result when this widget closes it.")

    window: IWindow
    source: SourceLocation | None = None
    """The file and line that it was built from."""
    part_of: Widget | None = None
    """The larger control that this one belongs to, as a row does to a list. That one hears its taps too."""

    _gui: Context
    _style: WidgetStyle
    _layout_box: LayoutBox
    _background: Background
    _values: Mapping[str, Any]
    """The style's `values`. Unlike the properties, it has `width` and `height` as they were requested."""
    _name: str
    _container: Widget | None = None
    _click_listeners: tuple[Handle, ...] = ()
    _touch_listeners: Mapping[Handle, type] = {}
    """Listeners for touches and gestures other than taps. They do not make the widget `interactive`."""

    # Kept by markup/, for a widget that is built from a layout
    _scope: BindingScope
    _blueprint: Blueprint
    _bound_events: Mapping[str, str] = {}
    _write_backs: Mapping[str, Callable[[Any], object]] = {}
    _translated_texts: Mapping[str, tuple[str, str]] = {}

    def __init__(self, *, parent: Widget, **properties: Any) -> None:
        self._enter(parent, "", {})
        self._configure(properties)

    # To override: content and layout

    def build(self) -> None:
        """Makes the widget's own nodes. Use this in place of a constructor."""

    def refresh(self) -> None:
        """Brings the widget's own nodes in line with its properties and states."""

    def measure(self, width: float, height: float) -> Vector:
        """The size of the content, given that much room inside the padding. The room can be infinite."""
        return largest(self.in_flow(), width, height)

    def arrange(self, area: Area) -> None:
        """Places the content in `area`, inside the padding. Anchored children are placed afterwards."""
        for child in self.in_flow():
            pin(child, area)

    def yields(self, axis: int) -> bool:
        """Whether the content can do with less room than it asks for: across for axis 0, down for 1."""
        return any(child.can_shrink(axis) for child in self.in_flow())

    def adopt_blueprints(self, blueprints: tuple[Blueprint, ...]) -> None:
        """Receives the child elements of a layout, if the class sets `takes_blueprints`."""

    def escape(self, name: str, text: str) -> str:
        """Escapes a bound value before it is put into the text property `name`."""
        return text

    # To override: input

    def touch_began(self, touch: Touch) -> None:
        self.set_state("pressed", True)

    def touch_moved(self, touch: Touch) -> None:
        self.set_state("pressed", self.hit_test(touch.position))

    def touch_ended(self, touch: Touch) -> None:
        self.set_state("pressed", False)
        if self.hit_test(touch.position):
            self.try_activate()

    def touch_cancelled(self, touch: Touch) -> None:
        self.set_state("pressed", False)

    def wants_drag(self, touch: Touch) -> bool:
        """Asked of the touched widget and then its ancestors. The first to return True gets the touch."""
        return False

    def yields_drag(self, touch: Touch) -> bool:
        """Whether a listener for drags or swipes should get this drag in preference to the widget."""
        return False

    def catches_touch(self, touch: Touch) -> bool:
        """Whether it takes a new touch away from its children, as a list does while it is coasting."""
        return False

    def handle_wheel(self, notches: Vector) -> bool:
        """Returns whether the wheel was used. If it was not, the parent is asked."""
        return False

    def handle_key(self, key: KeyPressed) -> bool:
        """Gets presses and repeats, first on the focused widget and then its ancestors, until one is True."""
        return False

    def handle_text(self, text: str) -> bool:
        return False

    def nudge(self, direction: str) -> bool:
        """Gets arrow keys in the order of `handle_key`. If no widget returns True, the focus moves."""
        return False

    def reveal(self, widget: Widget) -> None:
        """Brings a descendant that has got the focus into view."""

    def conceals(self, widget: Widget) -> bool:
        """Whether a descendant is scrolled out of view, so that arrow keys from outside skip it."""
        return False

    def start_over(self) -> None:
        """Called when its list row is reused for another item: stop animating, and show changes at once."""

    def focus_changed(self, focused: bool) -> None:
        self.set_state("focused", focused)

    def activate(self) -> None:
        """What a tap or Enter does."""
        if not self._gui.handlers.blocks(self, "click"):
            self.fire("click")
            self._gui.navigate(self)

    # To call: style

    @property
    @declare(STRING, "")
    def classes(self) -> str:
        """Theme classes, with spaces between them. In XML it is `class`."""
        return self._style.classes

    @classes.setter
    def classes(self, classes: str) -> None:
        self._style.classes = declaration_of(Widget, "classes").check("classes", classes)
        self._restyle()

    @property
    def states(self) -> frozenset[str]:
        return self._style.states

    def set_state(self, state: str, on: bool) -> None:
        """Switches the theme's rules for that state on or off. A widget calls this on itself."""
        if (state in self._style.states) != bool(on):
            if state not in STATES:
                raise UnknownNameError(f"There is no state named {state!r}", suggest(state, STATES))
            self._style.states ^= {state}
            self._restyle()

    def invalidate(self) -> None:
        """Asks for a `refresh`."""
        if self._alive:
            self._gui.layout.needs_refresh[self] = None

    def report_bad_number(self, name: str, value: object) -> None:
        """Logs one warning for each property, however often it is called."""
        self._ignore_bad_number(name, value)

    # To call: layout

    def laid_out(self) -> list[Widget]:
        """The child widgets that take room."""
        children = self._children or ()
        return [child for child in children if isinstance(child, Widget) and child._layout_box.takes_room]

    def in_flow(self) -> list[Widget]:
        """The child widgets that take room and are not anchored."""
        return [child for child in self.laid_out() if child._values["anchor"] == "none"]

    def can_shrink(self, axis: int) -> bool:
        """Whether it has no size of its own along that axis, and its content `yields`."""
        return self._layout_box.can_shrink(axis)

    def size_in(
        self, room_width: float, room_height: float, width: float | None = None, height: float | None = None
    ) -> Vector:
        """Its size in that room, without margins. `width` and `height` are used unless it has its own."""
        return self._layout_box.size_in((room_width, room_height, width, height))

    def place(self, left: float, top: float, width: float, height: float) -> None:
        """Gives it a rectangle, measured from its parent's top left. The parent's `arrange` calls this."""
        self._layout_box.place(left, top, width, height)

    def point_at(self, left: float, top: float) -> Vector:
        """The position, for a child node, of a point measured from this widget's top left."""
        width, height = self._layout_box.size or (0, 0)
        return left - width / 2, height / 2 - top

    def invalidate_layout(self) -> None:
        """Asks for a new layout of this widget and its ancestors, up to the first that has a fixed size."""
        self._layout_box.invalidate()

    # To call: events and the tree

    def try_activate(self) -> None:
        """Calls `activate`, unless a handler of its last click still runs."""
        if not self._gui.handlers.blocks(self, "click"):
            with self._gui.handlers.clicking(self):
                self.activate()

    def fire(self, event: str) -> None:
        """Sends the event to its own listeners, as the event that the layout names, and to the window."""
        if self._alive:
            self._gui.fire(self, event)

    def commit(self, name: str, value: object) -> None:
        """Sets a property for the player: the value is written to its binding, and "change" is fired."""
        before = getattr(self, name)
        setattr(self, name, value)
        if getattr(self, name) != before and (write_back := self._write_backs.get(name)):
            write_back(getattr(self, name))
        if getattr(self, name) != before:  # The data may have refused it.
            self.fire("change")

    def focus(self) -> None:
        self.window.root.focus_manager.move_to(self)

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
        return self.interactive and "disabled" not in self.states

    @property
    def shares_finger(self) -> bool:
        """Whether a finger can slide from it onto another such widget and press that, as on a d-pad."""
        return False

    @property
    def acts_while_held(self) -> bool:
        """Whether holding a finger on it operates it. Such a finger makes no gesture for its ancestors."""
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
        """This widget and its ancestors in the window, innermost first."""
        box: LayoutBox | None = self._layout_box
        while box is not None:
            yield box.widget
            box = box.parent

    def widgets_within(self) -> Iterator[Widget]:
        """This widget and all the widgets inside it, parents first."""
        return (node for node in self.subtree() if isinstance(node, Widget))

    def __getitem__(self, path: str) -> Any:
        """The widget below this one with that id. "card/buy" looks for "buy" inside "card"."""
        return self.find(path)

    # Where it differs from a node

    def find(self, path: str) -> Any:
        """Uses the window's index for an id that is unique, and searches the tree otherwise."""
        name, slash, rest = path.partition("/")
        found = self.window.root._ids.unique(name)
        if found is not None and found is not self and self in found.lineage():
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

    @property
    def size(self) -> Vector:
        """As laid out. Setting it sets `width` and `height`."""
        self._gui.settle()
        return self._layout_box.size or (0.0, 0.0)

    @size.setter
    def size(self, size: Any) -> None:
        self.width, self.height = size

    def to_screen(self, point: Vector) -> Vector:
        self._gui.settle()
        return super().to_screen(point)

    def from_screen(self, screen_point: Vector) -> Vector:
        self._gui.settle()
        return super().from_screen(screen_point)

    @property
    def world_bounds(self) -> Rect:
        self._gui.settle()
        return super().world_bounds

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
            living = {each: kind for each, kind in self._touch_listeners.items() if each.alive}
            self._touch_listeners = {**living, listener: event}
        return listener

    @property
    def swallows(self) -> bool:  # type: ignore[override]
        """False, as the window's frame swallows touches for it, unless a listener has closed the window."""
        return not self.window.is_open

    def takes_touch(self, screen_point: Vector) -> bool:
        touched = self.window.root.widget_at(screen_point)
        return "disabled" not in self.states and touched is not None and self in touched.lineage()

    # Internals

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
        style = WidgetStyle(type(self), gui.theme, classes, own)
        self._join(parent, None)
        self._name = ""
        self.window, self._gui, self._scope, self._style = window, gui, scope, style
        self._values, self._background = style.values, Background()
        outer = parent._layout_box if isinstance(parent, Widget) else None
        self._layout_box = LayoutBox(self, outer, style.values, gui.layout)
        window.root._listing = None
        try:
            for name, value in style.node_properties.items():
                setattr(self, name, value)
            gui.layout.needs_refresh[self] = None
            self._follow_enabled()
            self.build()
        except BaseException:
            Node.destroy(self)
            raise

    def _release(self) -> None:
        self._gui.layout.forget(self)
        self._invalidate_parent()
        self._background.release(self)
        self.window.root._ids.discard(self)

    def _restyle(self) -> None:
        if self._alive:
            self._style.apply(self, self._gui.theme)
            self.invalidate()

    def _invalidate_for(self, attribute: Attribute[Any]) -> None:
        """Marks what a change of that attribute has outdated. A `refresh` follows in any case."""
        self._background.is_outdated = True
        if attribute.affects != "look":
            self.invalidate_layout()
            if attribute.affects == "box":
                self._invalidate_parent()

    def _invalidate_parent(self) -> None:
        if parent := self._layout_box.parent:
            parent.invalidate()

    def _child_resized(self) -> None:
        """Lays this widget out anew, since its `measure` may depend on more than its children's sizes."""
        self.invalidate_layout()

    def _follow_reload(self, before: Mapping[Image, Image]) -> None:
        if before:
            self.invalidate_layout()
            self._background.reload_skin(self)

    def _keeps_tap(self, tap: Touch) -> bool:
        """Whether it uses this tap itself, so that `Tap` listeners on its ancestors must not hear it."""
        return self.interactive

    def _compose(self, name: str, template: Template, values: list[Any]) -> str:
        return template.render(values, partial(self.escape, name))

    def _enable(self, on: bool) -> None:
        super()._enable(on)
        self._follow_visibility()

    def _follow_visibility(self) -> None:
        if (visible := self.visible) != self._layout_box.takes_room:
            self._layout_box.takes_room = visible
            self._invalidate_parent()

    def _spread_enabled(self) -> None:
        for widget in self.widgets_within():
            widget._follow_enabled()

    def _follow_enabled(self) -> None:
        parent = self._layout_box.parent
        inherited = parent is not None and "disabled" in parent.widget._style.states
        if (disabled := inherited or not self._values["enabled"]) != ("disabled" in self._style.states):
            self.set_state("disabled", disabled)

    def _moving_to(self, parent: Node) -> Node:
        if not isinstance(parent, Widget) or parent.window is not self.window:
            raise UsageError(f"{self!r} cannot leave its window", "Make a new widget there.")
        container = parent.container
        self._invalidate_parent()
        container.invalidate_layout()
        if self not in container.lineage():  # Otherwise Node refuses the move.
            self._layout_box.parent = container._layout_box
            self._spread_enabled()
        return container

    # What the parts need of the node

    @property
    def _tree_depth(self) -> float:
        return self._depth

    def _set_node_size(self, width: float, height: float) -> None:
        self._store.width[self._row] = width
        self._store.write(c.HEIGHT, self._row, height)

    def _show_background(self, mesh: int, quads: int) -> None:
        show_mesh(self, mesh, quads)


def _any_alive(listeners: Collection[Handle]) -> bool:
    return bool(listeners) and any(listener.alive for listener in listeners)
