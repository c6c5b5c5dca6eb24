"""The accessibility plugin: windows and labelled nodes, for screen readers."""

from coir.accessibility.system import AccessibilitySystem
from coir.engine.engine import EngineSystem
from coir.platform.accessibility import Element

__all__ = ["AccessibilitySystem", "Element", "plug"]


def plug(engine: EngineSystem) -> None:
    engine.add(AccessibilitySystem)
