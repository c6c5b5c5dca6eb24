"""The built-in widgets. Each is imported when a layout first uses it."""

from coir.core.factory import Factory
from coir.gui.widget import Widget

_MODULES = {
    "root": ("Window",),
    "widgets.containers": ("Row", "Column", "Panel", "Stack", "Grid", "Spacer"),
    "widgets.label": ("Label",),
    "widgets.rich_text": ("RichText",),
    "widgets.image": ("Image",),
    "widgets.button": ("Button",),
    "widgets.toggles": ("Switch", "CheckBox", "Radio", "RadioGroup"),
    "widgets.scroll_view": ("ScrollView",),
    "widgets.list_view": ("ListView", "GridView"),
    "widgets.page_view": ("PageView",),
    "widgets.chooser": ("Option",),
    "widgets.tabs": ("Tabs",),
    "widgets.dropdown": ("Dropdown",),
    "widgets.slider": ("Slider",),
    "widgets.joystick": ("Joystick",),
    "widgets.text_field": ("TextField",),
    "widgets.keyboard": ("Keyboard",),
    "widgets.keys": ("Key", "Keys"),
    "widgets.progress": ("ProgressBar",),
}


def built_in_widgets() -> Factory[Widget]:
    widgets: Factory[Widget] = Factory("widget", base=Widget)
    for module, tags in _MODULES.items():
        for tag in tags:
            widgets.register(tag, f"coir.gui.{module}:{tag}")
    return widgets
