"""For the tools that look at a game's windows, and work without a GUI too."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coir.engine.annex import Annex
    from coir.engine.engine import EngineSystem
    from coir.gui.window import IWindow


def windows_of(host: EngineSystem | Annex) -> list[IWindow]:
    """From the bottom up. There are none while the GUI is switched off."""
    return host.gui.windows if "gui" in host.systems else []
