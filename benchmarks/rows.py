"""Every row, with its peers and its goals."""

from dataclasses import dataclass, replace

from benchmarks import contenders as c
from benchmarks.goals import CloseTo, Faster, Goal, MemoryUnder, NoDearer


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

    def workload_of(self, contender: c.Contender) -> str:
        return f"benchmarks.{self.suite.package}.{contender.module}:{self.workload}"

    def scaled(self, factor: int) -> "Row":
        """A larger copy, whose goal is to grow no faster than the job."""
        goal = NoDearer(self.name, 1.2 if self.per_item else factor, in_memory_too=True)
        return replace(self, name=f"{self.name}-x{factor}", size=self.size * factor, goals=(goal,))


SPRITES = Suite("sprites", "Sprites, a frame", (c.COCOS2D, c.PYGLET, c.ARCADE, c.PYGAME), draws=True)
EVENTS = Suite("events", "Events, one emit", (c.ESPER, c.PYEE, c.PYGLET))
LOGS = Suite("logs", "Logging, one call", (c.STRUCTLOG, c.LOGGING, c.LOGURU))

ROWS = (
    Row("animated-100", SPRITES, "Animated", 100, (Faster(1.5),)),
    Row("animated-10k", SPRITES, "Animated", 10_000, (Faster(20),)),
    Row("animated-100k", SPRITES, "Animated", 100_000, (Faster(15), MemoryUnder(300))),
    Row("chained-10k", SPRITES, "Chained", 10_000, (Faster(2),)),
    Row("read-set-10k", SPRITES, "ReadThenSet", 10_000, (Faster(2),)),
    Row("churn-10k", SPRITES, "Churn", 10_000, (Faster(2),)),
    Row("still-100", SPRITES, "Still", 100),
    Row("still-10k", SPRITES, "Still", 10_000, (NoDearer("still-100", 1.2),)),
    Row("emit-1", EVENTS, "Emit", 1, (Faster(1.5),)),
    Row("emit-10", EVENTS, "Emit", 10, (Faster(1.5),)),
    Row("log-line", LOGS, "Written", 200, (CloseTo(c.STRUCTLOG, 0.2),), per_item=True),
    Row("log-filtered", LOGS, "Filtered", 2000, (CloseTo(c.STRUCTLOG, 0.2),), per_item=True),
)
