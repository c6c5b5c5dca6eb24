"""A command or a game loads only what it uses."""

import subprocess
import sys

HELP = """
from coir.cli import main
main(["--help"], standalone_mode=False)
"""
FIRST_FRAME = """
from coir import EngineSystem
engine = EngineSystem(sys.argv[1], headless=True, repeatable=True)
engine.gui.open("menu")
engine.step()
"""
UNUSED_BY_A_MENU = """
    coir.accessibility coir.cli coir.debugger.overlay coir.debugger.pages coir.profiler coir.logic
    coir.net coir.replay coir.script coir.testing coir.scene.particles coir.scene.tiles coir.db.tables
    coir.db.saves coir.gui.widgets.scrolling.list_view coir.gui.widgets.text.text_field coir.text.markup
    asyncio importlib.metadata ssl pyglet.image pyglet.input pyglet.media pyglet.text
"""


def modules_after(code, *arguments):
    program = (
        f"import sys\nbefore = set(sys.modules)\n{code}\nprint(*set(sys.modules) - before, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True
    )
    return set(done.stderr.split())


def libraries(modules):
    """Those outside the standard library, less what compiled modules add."""
    tops = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names
    return {name for name in tops if not name.startswith(("_", "cython"))}


def test_help_loads_no_system_and_no_heavy_library():
    modules = modules_after(HELP)
    assert libraries(modules) == {"coir", "click", "lazy_loader"}
    assert {name.split(".")[1] for name in modules if name.startswith("coir.")} == {"cli", "core"}


def test_the_first_frame_of_a_menu_loads_nothing_that_a_menu_does_not_use(game_folder):
    folder = game_folder({"assets/ui/menu.xml": '<Window><Button text="Play"/></Window>'})
    modules = modules_after(FIRST_FRAME, folder)
    assert "coir.gui.widgets.controls.button" in modules
    assert modules.isdisjoint(UNUSED_BY_A_MENU.split())
    needed = "coir fontpkg_noto_sans lazy_loader lxml numpy platformdirs pyglet uharfbuzz"
    assert libraries(modules) <= set(needed.split())
