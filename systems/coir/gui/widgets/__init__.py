"""The built-in widgets. Each is imported when a layout first uses it."""

from coir.core.factory import Factory
from coir.gui.widget import Widget

_MODULES = {
    "windows.root": ("Window",),
    "widgets.containers": ("Row", "Column", "Panel", "Stack", "Grid", "Spacer"),
    "widgets.text.label": ("Label",),
    "widgets.text.rich_text": ("RichText",),
    "widgets.image": ("Image",),
    "widgets.controls.button": ("Button",),
    "widgets.controls.toggles": ("Switch", "CheckBox", "Radio", "RadioGroup"),
    "widgets.scrolling.scroll_view": ("ScrollView",),
    "widgets.scrolling.list_view": ("ListView", "GridView"),
    "widgets.scrolling.page_view": ("PageView",),
    "widgets.controls.chooser": ("Option",),
    "widgets.controls.tabs": ("Tabs",),
    "widgets.controls.dropdown": ("Dropdown",),
    "widgets.controls.slider": ("Slider",),
    "widgets.controls.joystick": ("Joystick",),
    "widgets.text.text_field": ("TextField",),
    "widgets.text.keyboard": ("Keyboard",),
    "widgets.text.keys": ("Key", "Keys"),
    "widgets.controls.progress": ("ProgressBar",),
}


def built_in_widgets() -> Factory[Widget]:
    widgets: Factory[Widget] = Factory("widget", base=Widget)
    for module, tags in _MODULES.items():
        for tag in tags:
            widgets.register(tag, f"coir.gui.{module}:{tag}")
    return widgets
