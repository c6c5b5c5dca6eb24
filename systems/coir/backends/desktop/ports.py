"""The ports that an engine uses unless it is given others."""

from coir.backends.desktop.jobs import ThreadJobs
from coir.backends.desktop.services import system_locale
from coir.backends.desktop.storage import FileStorage
from coir.backends.desktop.watching import ThreadWatching
from coir.platform.ports import Ports


def desktop_ports() -> Ports:
    return Ports(
        jobs=ThreadJobs(), storage=FileStorage(), watching=ThreadWatching(), read_locale=system_locale
    )
