"""The GUI's public names. Each is imported at its first use."""

from .kinds import (
    ANY as ANY,
    DISTANCE as DISTANCE,
    EDGES as EDGES,
    ITEMS as ITEMS,
    LENGTH as LENGTH,
    OFFSET as OFFSET,
)
from .layout.box import Area as Area
from .style.attribute import Attribute as Attribute
from .system import GUISystem as GUISystem, OpenWindow as OpenWindow
from .widget import Widget as Widget
from .widgets.containers import (
    Column as Column,
    Grid as Grid,
    Panel as Panel,
    Row as Row,
    Spacer as Spacer,
    Stack as Stack,
)
from .widgets.controls.button import Button as Button
from .widgets.controls.chooser import Option as Option
from .widgets.controls.dropdown import Dropdown as Dropdown
from .widgets.controls.joystick import Joystick as Joystick
from .widgets.controls.progress import ProgressBar as ProgressBar
from .widgets.controls.slider import Slider as Slider
from .widgets.controls.tabs import Tabs as Tabs
from .widgets.controls.toggles import (
    CheckBox as CheckBox,
    Radio as Radio,
    RadioGroup as RadioGroup,
    Switch as Switch,
)
from .widgets.image import Image as Image
from .widgets.scrolling.list_view import GridView as GridView, ListView as ListView
from .widgets.scrolling.page_view import PageView as PageView
from .widgets.scrolling.scroll_view import ScrollView as ScrollView
from .widgets.text.keyboard import Keyboard as Keyboard
from .widgets.text.keys import Key as Key, Keys as Keys
from .widgets.text.label import Label as Label
from .widgets.text.rich_text import RichText as RichText
from .widgets.text.text_field import TextField as TextField
from .widgets.text.text_widget import TextWidget as TextWidget
from .windows.root import Window as Window
from .windows.window import (
    IWindow as IWindow,
    UIWindowByScript as UIWindowByScript,
    WindowClosed as WindowClosed,
    WindowOpened as WindowOpened,
)
