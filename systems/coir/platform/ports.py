"""The back ends that an engine is given."""

from dataclasses import dataclass, field

from coir.platform.jobs import Jobs, NullJobs


@dataclass(frozen=True, kw_only=True)
class Ports:
    """For `EngineSystem(ports=...)`. A port that is left out is the null one, which touches no device."""

    jobs: Jobs = field(default_factory=NullJobs)
