"""A plugin for Coir. Its names begin with its own, since a game's plugins share them all."""

from coir import EngineSystem

from .clock import MyProjectClock
from .spin import MyProjectSpin
from .stopwatch import Stopwatch


def plug(engine: EngineSystem) -> None:
    """Runs once for each engine that switches the plugin on, before the game's `main`."""
    engine.add(Stopwatch)
    engine.gui.register_widget(MyProjectClock)
    engine.objects.register(MyProjectSpin)
    engine.debugger.add_page("My Project", f"{__name__}.page:StopwatchPage")  # Imported when it is shown.
