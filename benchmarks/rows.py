"""Every row, with its peers and its goals."""

from dataclasses import dataclass, replace

from benchmarks import contenders as c
from benchmarks.goals import CloseTo, Faster, FasterThan, Goal, LeastMemory, MemoryUnder, NoDearer, Within


@dataclass(frozen=True)
class Suite:
    """A package with one module for each contender, and in each module one class for each workload."""

    package: str
    title: str
    peers: tuple[c.Contender, ...]
    draws: bool = False

    @property
    def contenders(self) -> tuple[c.Contender, ...]:
        return c.COIR, *self.peers


@dataclass(frozen=True)
class Row:
    name: str
    suite: Suite
    workload: str
    size: int
    goals: tuple[Goal, ...] = ()
    per_item: bool = False
    """The figure is for one of the `size` items, so it should not grow with their number."""
    ours: str | None = None
    """Coir's workload, where the row shows another way of doing what the peers do in `workload`."""
    peers: tuple[c.Contender, ...] | None = None
    """Where only some of the suite's can do the work."""
    processes: int = 1
    """For work that a process does only once: the figure is the median of this many."""
    grows: bool = True
    """Whether `size` is that of a job, which is then also measured at a tenth and at ten times."""

    @property
    def contenders(self) -> tuple[c.Contender, ...]:
        return self.suite.contenders if self.peers is None else (c.COIR, *self.peers)

    def workload_of(self, contender: c.Contender) -> str:
        name = self.ours if self.ours and contender == c.COIR else self.workload
        return f"benchmarks.{self.suite.package}.{contender.module}:{name}"

    def scaled(self, factor: float) -> "Row":
        """A copy of another size, with no goals."""
        return replace(
            self, name=f"{self.name}-x{factor:g}", size=max(round(self.size * factor), 1), goals=()
        )


SPRITES = Suite("sprites", "Sprites, a frame", (c.COCOS2D, c.PYGLET, c.ARCADE, c.PYGAME), draws=True)
SCENES = Suite("scenes", "Scenes, a frame", (c.PYGLET, c.ARCADE, c.PYGAME), draws=True)
TIMERS = Suite("timers", "Timers, a frame", (c.PYGLET, c.KIVY))
NUMBERS = Suite("numbers", "Floating numbers, a frame", (c.PYGLET, c.PYGAME), draws=True)
PARTICLES = Suite("particles", "Particles, a frame", (c.COCOS2D, c.ARCADE), draws=True)
MAPS = Suite("maps", "Tile maps, a frame", (c.COCOS2D, c.ARCADE), draws=True)
IMAGES = Suite("images", "Loading images", (c.ARCADE, c.PYGAME), draws=True)
DEBUGGER = Suite("debugger", "Debugger, a frame", (c.ARCADE,), draws=True)
GUI = Suite("gui", "GUI", (c.KIVY, c.PYGAME_GUI, c.ARCADE), draws=True)
DEMO = Suite("demo", "The demo's battle, the slowest 1% of frames", (), draws=True)
FIRST_FRAMES = Suite("demo.screens", "The demo's screens, the slowest frame of a first visit", (), draws=True)
SCREENS = Suite("screens", "Screens, a frame", (c.KIVY, c.PYGAME_GUI), draws=True)
EVENTS = Suite("events", "Events, one emit", (c.ESPER, c.PYEE, c.PYGLET))
OBJECTS = Suite("objects", "Game objects, a frame", (c.ESPER,))
TABLES = Suite("tables", "Data tables, one row", (c.CSV,))
TCP = Suite("net", "TCP, one message", (c.TWISTED, c.ASYNCIO))
UDP = Suite("net", "Reliable UDP, one message", (c.ENET,))
REPLAY = Suite("replay", "Recording, a frame", ())
LOGS = Suite("logs", "Logging, one call", (c.STRUCTLOG, c.LOGGING, c.LOGURU))

_A_FRAME = Within(1 / 60, "1/60 s")
_DEMO_SCREENS = "Welcome Login Lobby Shop Bag Leaderboard Settings Hud Pause Upgrades Results"

ROWS = (
    Row("animated-100", SPRITES, "Animated", 100),
    Row("animated-10k", SPRITES, "Animated", 10_000, (Faster(20),)),
    Row("animated-100k", SPRITES, "Animated", 100_000, (Faster(15), MemoryUnder(300))),
    Row("chained-10k", SPRITES, "Chained", 10_000, (Faster(2),)),
    Row("read-set-10k", SPRITES, "ReadThenSet", 10_000, (Faster(2),)),
    Row(
        "read-set-10k-stock",
        SPRITES,
        "ReadThenSetStockSprites",
        10_000,
        (Faster(2),),
        ours="ReadThenSet",
        peers=(c.PYGAME,),
    ),
    Row("churn-10k", SPRITES, "Churn", 10_000, (Faster(2),)),
    Row("still-100", SPRITES, "Still", 100),
    Row("still-10k", SPRITES, "Still", 10_000),
    Row("empty", SPRITES, "Animated", 100, ours="Empty", peers=(c.ARCADE,), grows=False),
    Row("trees-10k", SCENES, "Trees", 10_000, (Faster(2),), peers=(c.ARCADE, c.PYGAME)),
    Row("deep-trees-10k", SCENES, "DeepTrees", 10_000, peers=(c.ARCADE, c.PYGAME)),
    Row("sorted-10k", SCENES, "Sorted", 10_000, (Faster(2),), peers=(c.ARCADE, c.PYGAME)),
    Row("flurry-5k", SCENES, "Flurry", 5000, (Faster(2),), peers=(c.ARCADE, c.PYGAME)),
    Row("flurry-500-lua", SCENES, "Flurry", 500, ours="FlurryInLua", peers=(c.PYGAME,)),
    Row("one-of-100k", SCENES, "OneMoving", 100_000, peers=(c.PYGLET, c.ARCADE)),
    Row("world-100k", SCENES, "World", 100_000, peers=(c.PYGLET, c.ARCADE, c.PYGAME)),
    Row("touches-10k", SCENES, "Touches", 10_000, peers=(c.ARCADE,)),
    Row("timers-10k", TIMERS, "Fire", 10_000, (Faster(2),)),
    Row("numbers-300", NUMBERS, "Float", 300, (Faster(2),)),
    Row("numbers-3k", NUMBERS, "Float", 3000, (Faster(2),), peers=(c.PYGAME,)),
    Row("particles-20k", PARTICLES, "Fountain", 20_000, (Faster(3), FasterThan(c.ARCADE, 10))),
    Row("emitters-200", PARTICLES, "Sparklers", 20_000, (Faster(3),)),
    Row("map-500x500", MAPS, "Scroll", 500 * 500),
    Row("images-1k", IMAGES, "Load", 1000),
    Row("images-1k-group", IMAGES, "Load", 1000, ours="LoadInGroup", peers=()),
    Row("start", GUI, "Start", 1, processes=5, grows=False),
    Row("open-200", GUI, "Open", 200, (Faster(4), LeastMemory()), processes=5),
    Row("open-200-python", GUI, "Open", 200, ours="OpenInPython", processes=5),
    Row("reopen-200", GUI, "Reopen", 200, (Faster(4),)),
    Row("reopen-200-python", GUI, "Reopen", 200, ours="ReopenInPython"),
    Row("texts-100", GUI, "ChangeTexts", 200, (Faster(2),)),
    Row("texts-100-lua", GUI, "ChangeTexts", 200, ours="ChangeTextsInLua"),
    Row("texts-100-bound", GUI, "ChangeTexts", 200, ours="ChangeBoundTexts"),
    Row("redraw-200", GUI, "Redraw", 200),
    Row("idle-200", GUI, "Idle", 200),
    Row("idle-second", GUI, "IdleSecond", 200, (Within(0.02, "2% of a core"),), peers=(), grows=False),
    Row("scroll-100k", GUI, "Scroll", 100_000, (Faster(2),), peers=(c.KIVY,)),
    Row("cjk-100", SCREENS, "Cjk", 200, (Faster(2),)),
    Row("chat-1k", SCREENS, "Chat", 1000, (Faster(2),)),
    Row("counter-2k", SCREENS, "Counter", 2000, (Faster(2),)),
    Row("counter-2k-lua", SCREENS, "Counter", 2000, ours="CounterInLua"),
    Row("resize-200", SCREENS, "Resize", 200, (Faster(2),)),
    Row("zoom-200", SCREENS, "Resize", 200, ours="Zoom", peers=()),
    Row("hover-2k", SCREENS, "Hover", 2000, (Faster(2),), peers=(c.PYGAME_GUI,)),
    Row("debugger-closed", DEBUGGER, "Closed", 100, peers=(), grows=False),
    Row(
        "debugger-badge", DEBUGGER, "Badge", 10_000, (NoDearer("animated-10k", 0.02),), peers=(), grows=False
    ),
    Row("debugger-open", DEBUGGER, "Animated", 10_000, (Faster(10),), ours="Open"),
    Row("battle-5k", DEMO, "Battle", 5000, (NoDearer("animated-10k", 0.5, of=c.ARCADE),)),
    Row("demo-loading", FIRST_FRAMES, "Loading", 720, processes=3, grows=False),
    *(
        Row(f"demo-{screen.lower()}", FIRST_FRAMES, screen, 720, (_A_FRAME,), processes=3, grows=False)
        for screen in _DEMO_SCREENS.split()
    ),
    Row("emit-1", EVENTS, "Emit", 1, (Faster(1),), grows=False),
    Row("emit-10", EVENTS, "Emit", 10, (Faster(1),)),
    Row("columns-10k", OBJECTS, "Move", 10_000),
    Row("columns-10k-edit", OBJECTS, "Move", 10_000, ours="MoveInEdit"),
    Row("columns-10k-scattered", OBJECTS, "MoveScattered", 10_000),
    Row("query-10k", OBJECTS, "Move", 10_000, ours="MoveOneByOne"),
    Row("query-10k-changing", OBJECTS, "Trickle", 10_000, (Faster(1),)),
    Row("respawn-10k", OBJECTS, "Churn", 10_000),
    Row("table-10k", TABLES, "Load", 10_000, per_item=True),
    Row(
        "table-100k", TABLES, "Load", 100_000, (CloseTo(c.CSV, 1), NoDearer("table-10k", 1.5)), per_item=True
    ),
    Row("tcp-1k", TCP, "Tcp", 1000, (Faster(2),), per_item=True),
    Row("tcp-1k-mixed", TCP, "TcpMixed", 1000, per_item=True),
    Row("tcp-1k-session", TCP, "Tcp", 1000, per_item=True, ours="TcpSession"),
    Row("udp-1k", UDP, "ReliableUdp", 1000, (Faster(1),), per_item=True),
    Row("unrecorded-10k", REPLAY, "Plain", 10_000),
    Row("recorded-10k", REPLAY, "Recorded", 10_000),
    Row("recorded-300", REPLAY, "Recorded", 300),
    Row("log-line", LOGS, "Written", 200, (CloseTo(c.STRUCTLOG, 0.2),), per_item=True),
    Row("log-filtered", LOGS, "Filtered", 2000, (CloseTo(c.STRUCTLOG, 0.2),), per_item=True),
)
