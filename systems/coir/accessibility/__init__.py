"""The accessibility plugin: windows and labelled nodes, for screen readers."""

from coir.accessibility.element import Element
from coir.accessibility.system import AccessibilitySystem
from coir.engine.engine import EngineSystem

__all__ = ["AccessibilitySystem", "Element", "plug"]


def plug(engine: EngineSystem) -> None:
    engine.add(AccessibilitySystem)
