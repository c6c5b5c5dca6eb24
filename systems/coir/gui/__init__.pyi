"""The GUI's public names. Each is imported at its first use."""

from .box import Area as Area
from .kinds import (
    ANY as ANY,
    DISTANCE as DISTANCE,
    EDGES as EDGES,
    ITEMS as ITEMS,
    LENGTH as LENGTH,
    OFFSET as OFFSET,
)
from .root import Window as Window
from .styled import Attribute as Attribute
from .system import GUISystem as GUISystem, OpenWindow as OpenWindow
from .widget import Widget as Widget
from .widgets.button import Button as Button
from .widgets.chooser import Option as Option
from .widgets.containers import (
    Column as Column,
    Grid as Grid,
    Panel as Panel,
    Row as Row,
    Spacer as Spacer,
    Stack as Stack,
)
from .widgets.dropdown import Dropdown as Dropdown
from .widgets.image import Image as Image
from .widgets.joystick import Joystick as Joystick
from .widgets.keyboard import Keyboard as Keyboard
from .widgets.keys import Key as Key, Keys as Keys
from .widgets.label import Label as Label
from .widgets.list_view import GridView as GridView, ListView as ListView
from .widgets.page_view import PageView as PageView
from .widgets.progress import ProgressBar as ProgressBar
from .widgets.rich_text import RichText as RichText
from .widgets.scroll_view import ScrollView as ScrollView
from .widgets.slider import Slider as Slider
from .widgets.tabs import Tabs as Tabs
from .widgets.text_field import TextField as TextField
from .widgets.text_widget import TextWidget as TextWidget
from .widgets.toggles import CheckBox as CheckBox, Radio as Radio, RadioGroup as RadioGroup, Switch as Switch
from .window import (
    IWindow as IWindow,
    UIWindowByScript as UIWindowByScript,
    WindowClosed as WindowClosed,
    WindowOpened as WindowOpened,
)
