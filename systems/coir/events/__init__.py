"""Events: how independent systems talk."""

from coir.events.listener import Listener
from coir.events.system import STOP, EventSystem

__all__ = ["STOP", "EventSystem", "Listener"]
