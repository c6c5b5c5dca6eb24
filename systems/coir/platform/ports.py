"""The back ends that an engine is given."""

from collections.abc import Callable
from dataclasses import dataclass, field

from coir.platform.jobs import Jobs, NullJobs
from coir.platform.storage import MemoryStorage, Storage
from coir.platform.watching import NullWatching, Watching


@dataclass(frozen=True, kw_only=True)
class Ports:
    """For `EngineSystem(ports=...)`. A port that is left out is the null one, which touches no device."""

    jobs: Jobs = field(default_factory=NullJobs)
    storage: Storage = field(default_factory=MemoryStorage)
    watching: Watching = field(default_factory=NullWatching)
    read_locale: Callable[[], str] = lambda: "en"
