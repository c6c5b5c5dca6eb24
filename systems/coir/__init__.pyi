"""Coir's public names. `__init__.py` reads this list, and imports each name at its first use."""

from .core.awaiting import Cancelled as Cancelled
from .core.errors import (
    AssetError as AssetError,
    BadValueError as BadValueError,
    CoirError as CoirError,
    ConfigError as ConfigError,
    DivergenceError as DivergenceError,
    NewerSaveError as NewerSaveError,
    PlatformError as PlatformError,
    RecordingError as RecordingError,
    RunawayError as RunawayError,
    SaveError as SaveError,
    TableError as TableError,
    UnknownNameError as UnknownNameError,
    UsageError as UsageError,
)
from .core.factory import Factory as Factory
from .core.geometry import Rect as Rect
from .core.input_events import (
    ActionPressed as ActionPressed,
    ActionReleased as ActionReleased,
    DoubleTap as DoubleTap,
    Drag as Drag,
    DragBegan as DragBegan,
    DragEnded as DragEnded,
    Hover as Hover,
    HoverEnded as HoverEnded,
    KeyPressed as KeyPressed,
    KeyReleased as KeyReleased,
    KeyRepeated as KeyRepeated,
    LongPress as LongPress,
    Pinch as Pinch,
    PinchBegan as PinchBegan,
    PinchEnded as PinchEnded,
    StickMoved as StickMoved,
    Swipe as Swipe,
    Tap as Tap,
    TextTyped as TextTyped,
    Tilt as Tilt,
    Touch as Touch,
    TouchBegan as TouchBegan,
    TouchCancelled as TouchCancelled,
    TouchEnded as TouchEnded,
    TouchMoved as TouchMoved,
    Wheel as Wheel,
)
from .core.kinds import (
    BOOL as BOOL,
    COLOR as COLOR,
    FLOAT as FLOAT,
    INT as INT,
    STRING as STRING,
    VECTOR as VECTOR,
    Vector as Vector,
)
from .core.lifetime import Handle as Handle, Owner as Owner
from .core.observable import Model as Model, ObservableList as ObservableList
from .core.phases import EventPhase as EventPhase, Phase as Phase
from .core.properties import Property as Property
from .core.protocols import FilesSaved as FilesSaved, LanguageChanged as LanguageChanged
from .core.system import System as System
from .core.timers import Timer as Timer
from .db import (
    AssetKind as AssetKind,
    Assets as Assets,
    DBSystem as DBSystem,
    ImageManager as ImageManager,
    Manager as Manager,
    ResourceManager as ResourceManager,
    TranslationManager as TranslationManager,
)
from .db.groups import (
    AssetGroup as AssetGroup,
    LoadFinished as LoadFinished,
    LoadProgressed as LoadProgressed,
)
from .db.managers.animations import FrameNotice as FrameNotice
from .db.managers.atlases import AtlasManager as AtlasManager
from .db.managers.sounds import SoundManager as SoundManager
from .db.saves.manager import SaveManager as SaveManager, SaveSlot as SaveSlot
from .db.tables.columns import column as column
from .db.tables.manager import TableManager as TableManager
from .db.tables.table import Table as Table
from .debugger.system import DebuggerSystem as DebuggerSystem
from .engine.display import Resized as Resized
from .engine.engine import EngineSystem as EngineSystem
from .engine.parts import EnginePart as EnginePart
from .engine.server import Server as Server
from .engine.world import PauseChanged as PauseChanged
from .events import STOP as STOP, EventSystem as EventSystem
from .formats.tiled.model import MapObject as MapObject, Tile as Tile
from .gui.system import GUISystem as GUISystem, OpenWindow as OpenWindow
from .gui.windows.window import (
    IWindow as IWindow,
    UIWindowByScript as UIWindowByScript,
    WindowClosed as WindowClosed,
    WindowOpened as WindowOpened,
)
from .input.system import InputSystem as InputSystem
from .logger import LoggerSystem as LoggerSystem
from .logic.facade import Facade as Facade
from .logic.flows import Flow as Flow, FlowChanged as FlowChanged, FlowSystem as FlowSystem
from .logic.mvc import Command as Command, Mediator as Mediator, Proxy as Proxy, interest as interest
from .logic.objects.component import Component as Component
from .logic.objects.fields import Column as Column, Reference as Reference
from .logic.objects.logic_system import LogicSystem as LogicSystem
from .logic.objects.prefabs import Prefabs as Prefabs
from .logic.objects.query import Query as Query
from .logic.objects.system import ObjectSystem as ObjectSystem
from .logic.states import State as State, StateMachine as StateMachine
from .logic.tasks import Task as Task
from .logic.transitions import (
    FadeTransition as FadeTransition,
    SlideTransition as SlideTransition,
    Transition as Transition,
)
from .net.arrivals import Packet as Packet
from .net.errors import (
    NetError as NetError,
    PacketError as PacketError,
    QueueFullError as QueueFullError,
    RefusedError as RefusedError,
    RequestError as RequestError,
)
from .net.events import (
    LinkClosed as LinkClosed,
    LinkDown as LinkDown,
    LinkDrained as LinkDrained,
    LinkUp as LinkUp,
    MessagesLost as MessagesLost,
)
from .net.links.link import Link as Link
from .net.links.packets import DPacket as DPacket, EPacket as EPacket
from .net.links.pending import Pending as Pending
from .net.system import NetSystem as NetSystem
from .net.transports.connection import Connection as Connection
from .net.transports.identity import Identity as Identity
from .net.transports.transport import Transport as Transport
from .platform.messages import (
    CloseRequested as CloseRequested,
    EnteredBackground as EnteredBackground,
    EnteredForeground as EnteredForeground,
    FocusChanged as FocusChanged,
    PadConnected as PadConnected,
    PadDisconnected as PadDisconnected,
)
from .replay.engines import RecordingEngine as RecordingEngine, ReplayEngine as ReplayEngine
from .scene.actions.action import (
    Action as Action,
    Call as Call,
    Delay as Delay,
    Destroy as Destroy,
    Parallel as Parallel,
    Repeat as Repeat,
    Sequence as Sequence,
    Speed as Speed,
)
from .scene.actions.easing import EASINGS as EASINGS
from .scene.actions.paths import (
    BezierBy as BezierBy,
    BezierTo as BezierTo,
    JumpBy as JumpBy,
    JumpTo as JumpTo,
)
from .scene.actions.run import Run as Run
from .scene.actions.switches import Animate as Animate, Blink as Blink, Hide as Hide, Show as Show
from .scene.actions.tweens import (
    FadeIn as FadeIn,
    FadeOut as FadeOut,
    FadeTo as FadeTo,
    MoveBy as MoveBy,
    MoveTo as MoveTo,
    Place as Place,
    RotateBy as RotateBy,
    RotateTo as RotateTo,
    ScaleBy as ScaleBy,
    ScaleTo as ScaleTo,
    TintBy as TintBy,
    TintTo as TintTo,
    Tween as Tween,
)
from .scene.group import Group as Group
from .scene.nodes.camera import Camera as Camera
from .scene.nodes.label import Label as Label
from .scene.nodes.nine_slice import NineSlice as NineSlice
from .scene.nodes.node import Node as Node
from .scene.nodes.shapes import Arc as Arc, Circle as Circle, Line as Line, Rectangle as Rectangle
from .scene.nodes.sprite import Sprite as Sprite
from .scene.nodes.text_node import TextNode as TextNode
from .scene.particles.emitter import Particles as Particles
from .scene.tiles.image_layer import ImageLayer as ImageLayer
from .scene.tiles.layer import GroupLayer as GroupLayer
from .scene.tiles.object_layer import ObjectLayer as ObjectLayer, TileObject as TileObject
from .scene.tiles.solids import Moved as Moved
from .scene.tiles.tile_layer import TileLayer as TileLayer
from .scene.tiles.tile_map import TileMap as TileMap
from .script import ScriptError as ScriptError, ScriptSystem as ScriptSystem
from .sound.device import SOUND_DEVICES as SOUND_DEVICES
from .sound.system import SoundSystem as SoundSystem
from .sound.voice import SoundFinished as SoundFinished, Voice as Voice
from .text.direction import isolate_text as isolate_text
from .text.markup import escape_markup as escape_markup
from .text.style import TextStyle as TextStyle
from .variables import VariableChanged as VariableChanged, VariableSystem as VariableSystem
