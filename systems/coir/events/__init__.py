"""Events: how independent systems talk."""

from coir.events.system import STOP, EventSystem, Listener

__all__ = ["STOP", "EventSystem", "Listener"]
