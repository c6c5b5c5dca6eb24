"""A node's role, and the text that it shows."""

from coir import gui
from coir.core.properties import per_class
from coir.gui.access import links_in, plain_text_of
from coir.gui.widgets.controls.tabs import TabsButton
from coir.gui.widgets.scrolling.list_row import ListRow
from coir.gui.widgets.scrolling.page_dots import PageDots
from coir.gui.widgets.scrolling.scroll_bar import ScrollBar
from coir.gui.widgets.scrolling.scroller import Scroller
from coir.gui.widgets.text.line_editor import one_line
from coir.gui.widgets.text.text_widget import TextWidget
from coir.platform.accessibility import LIVE, TOGGLES
from coir.scene.nodes.node import Node

DOT = "\N{BULLET}"
_ICON = "\N{OBJECT REPLACEMENT CHARACTER}"
NAMED_BY_CONTENT = ("button", "link", "option", "item", "heading", *TOGGLES, *LIVE)

_BY_CLASS: dict[type, str] = {
    TextWidget: "label",
    gui.Button: "button",
    gui.CheckBox: "check-box",
    gui.Switch: "switch",
    gui.Radio: "radio",
    gui.RadioGroup: "radio-group",
    gui.Slider: "slider",
    gui.ProgressBar: "progress",
    gui.TextField: "field",
    gui.Dropdown: "dropdown",
    gui.Tabs: "tabs",
    TabsButton: "tab",
    gui.ListView: "list",
    ListRow: "item",
    Scroller: "scroller",
    gui.Window: "group",
    **dict.fromkeys((ScrollBar, PageDots, gui.Joystick), "none"),  # These are useful only for touch.
}


def role_of(widget: gui.Widget) -> str:
    """Returns an empty role for a widget that is only layout or decoration."""
    if (role := str(widget.spoken_role)) != "auto":
        return role
    match role := _role_of_class(type(widget)):
        case "field" if is_secret(widget):
            return "password"
        case "list" if getattr(widget, "selectable", False):
            return "list-box"
        case "item" if widget.interactive:
            return "option"
        case "group" if widget.window.is_modal:
            return "dialog"
        case "" | "label" if widget.interactive and not links_of(widget):
            return "button"
        case "label" if widget.window.root.layer == "toast":
            return "status"
        case "label" if not {"title", "heading"}.isdisjoint(widget.classes.split()):
            return "heading"
        case "" if widget.spoken:
            return "image" if isinstance(widget, gui.Image) else "group"
    return role


def text_of(node: Node) -> str:
    """The one place where a node's text is read, so that no role can give away a password."""
    text = plain_text_of(node) if isinstance(node, gui.RichText) else getattr(node, "text", "")
    if not isinstance(text, str):
        return ""
    return DOT * len(text) if is_secret(node) else one_line(text).replace(_ICON, "")


def links_of(node: Node) -> list[str]:
    if not isinstance(node, gui.RichText):
        return []
    return [one_line(plain_text_of(node)[start:stop]) or name for start, stop, name in links_in(node)]


def is_secret(node: Node) -> bool:
    return getattr(node, "password", False) is True


@per_class
def _role_of_class(kind: type) -> str:
    return next((_BY_CLASS[base] for base in kind.__mro__ if base in _BY_CLASS), "")
