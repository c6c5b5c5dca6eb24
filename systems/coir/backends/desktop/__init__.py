"""Jobs, storage and file watching on Windows, macOS and Linux."""

from coir.backends.desktop.jobs import ThreadJobs
from coir.platform.ports import Ports


def desktop_ports() -> Ports:
    """What an engine uses unless it is given others."""
    return Ports(jobs=ThreadJobs())
