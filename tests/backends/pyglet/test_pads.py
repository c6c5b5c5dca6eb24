"""pyglet's own Linux driver, mapping database and hot-plugging, over a simulated kernel."""

import subprocess
import sys
from pathlib import Path

import pytest

from coir import KeyPressed, PadConnected, PadDisconnected
from coir.platform.keys import PAD_KEYS
from tests.backends.kernel import BUTTONS, Kernel
from tests.desktop import Desktop, wait_for

pyglet = pytest.importorskip("pyglet", minversion="2.1")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="simulates Linux's devices")


@pytest.fixture
def kernel(screen, tmp_path, monkeypatch):
    kernel = Kernel(tmp_path, monkeypatch.setattr)
    yield kernel
    kernel.close()


@pytest.fixture
def frame(screen, kernel):
    from coir.backends.pyglet.pads import PygletPads

    pads = PygletPads(screen.inbox)

    def step():
        pads.find()
        pads.read()
        screen.step()
        return screen.input

    yield step
    pads.close()


def test_every_control_arrives_under_its_name(screen, kernel, frame):
    kernel.plug()
    assert wait_for(lambda: frame().pads) == {0: "X360 Controller"}
    controls = {f"pad_{name}": (name, 1) for name in BUTTONS} | {"pad_lt": ("lt", 200), "pad_rt": ("rt", 200)}
    for part, prefix, reach in ("", "hat_", 1), ("ls_", "l", 30000), ("rs_", "r", 30000):
        for way, axis, sign in ("left", "x", -1), ("right", "x", 1), ("up", "y", -1), ("down", "y", 1):
            controls[f"pad_{part}{way}"] = prefix + axis, sign * reach
    heard = []
    screen.events.on(KeyPressed, lambda pressed: heard.append(pressed.key))
    for key in PAD_KEYS:
        control, value = controls[key]
        kernel.report(**{control: value})
        assert frame().key_held(key)
        kernel.report(**{control: 0})
        assert not frame().key_held(key)
    assert heard == list(PAD_KEYS)
    kernel.report(ly=-32768)
    assert frame().stick() == pytest.approx((0, 1), abs=0.001)


def test_pads_come_and_go_while_the_game_runs(screen, kernel, frame):
    heard = []
    screen.events.on(PadConnected, heard.append)
    screen.events.on(PadDisconnected, heard.append)
    kernel.plug()
    wait_for(lambda: frame().pads)
    kernel.plug("event1")
    wait_for(lambda: len(frame().pads) == 2)
    kernel.report("event1", b=1, lx=32767)
    assert frame().held("back")
    kernel.unplug("event1")
    assert (frame().held("back"), screen.input.stick(), list(screen.input.pads)) == (False, (0, 0), [0])
    assert heard[1:] == [PadConnected(1, "X360 Controller"), PadDisconnected(1)]


def test_the_first_frame_does_not_look_for_pads(frame, monkeypatch):
    searches = []
    monkeypatch.setattr(sys.modules["pyglet.input"], "ControllerManager", lambda: searches.append(1))
    frame()
    assert not searches
    wait_for(lambda: frame() and searches)
    frame()
    assert searches == [1]


def test_a_pad_that_cannot_be_opened_is_a_warning(screen, kernel, frame):
    kernel.refuses = True
    kernel.plug()
    wait_for(lambda: frame() and "Check its permissions" in str(list(screen.logger.ring)))
    assert frame().pads == {}


IN_A_WINDOW = """
import sys
from pathlib import Path
from coir import EngineSystem
from tests.desktop import wait_for
from tests.backends.kernel import Kernel

with EngineSystem(size=(200, 100)) as engine:
    engine.step()
    assert "pyglet.input" not in sys.modules
    kernel = Kernel(Path(sys.argv[1]), lambda owner, name, value, **_: setattr(owner, name, value))
    kernel.plug()
    wait_for(lambda: engine.step() or engine.input.pads)
    kernel.report(hat_x=-1)
    engine.step()
    print(engine.input.held("left"))
"""


def test_a_real_window_hears_a_pad(tmp_path):
    with Desktop() as desktop:
        argv = [sys.executable, "-c", IN_A_WINDOW, tmp_path]
        game = desktop.start(argv, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE, text=True)
        assert (game.communicate(timeout=60)[0], game.returncode) == ("True\n", 0)
