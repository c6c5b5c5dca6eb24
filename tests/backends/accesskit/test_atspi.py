"""A real AT-SPI client against a real window, on a D-Bus session and an X server of the test's own."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.desktop import Desktop

EXAMPLE = Path(__file__).parents[3] / "examples" / "accessibility"
CLIENT = Path(__file__).with_name("atspi_client.py")
SYSTEM_PYTHON = "/usr/bin/python3"
HAS_CLIENT = "import importlib.util as u; assert u.find_spec('pyatspi')"


@contextmanager
def private_session(desktop):
    """Its environment. The bus starts AT-SPI's daemons, which end with its process group."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Short enough for a socket's path.
        address = f"unix:path={folder}/bus"
        env = desktop.env | {"DBUS_SESSION_BUS_ADDRESS": address, "GSETTINGS_BACKEND": "memory"}
        env |= {"XDG_RUNTIME_DIR": folder, "XDG_DATA_HOME": folder, "XDG_CACHE_HOME": folder}
        env.pop("AT_SPI_BUS_ADDRESS", None)
        command = ["dbus-daemon", "--session", "--nofork", "--print-address", f"--address={address}"]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, start_new_session=True) as bus:
            try:
                assert bus.stdout.readline()
                yield env
            finally:
                os.killpg(bus.pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    if not (shutil.which("dbus-daemon") and shutil.which(SYSTEM_PYTHON)) or subprocess.call(
        [SYSTEM_PYTHON, "-c", HAS_CLIENT]
    ):
        pytest.skip("needs dbus, at-spi2-core and python3-pyatspi")
    recording = tmp_path_factory.mktemp("reader") / "run.coirrec"
    with Desktop() as desktop, private_session(desktop) as env:
        settings = ["--set=app.window.width=480", "--set=app.window.height=360", "--set=app.frame_rate=20"]
        settings.append("--set=systems.debugger=false")
        command = [sys.executable, "-m", "coir", "run", EXAMPLE, *settings, "--record", recording]
        game = desktop.start(command, env=env)
        window = desktop.find_window("The vault")
        desktop.xdotool("windowmove", "--sync", window, 100, 50, "windowfocus", "--sync", window)
        client = subprocess.run([SYSTEM_PYTHON, CLIENT], env=env, capture_output=True, text=True, timeout=300)
        assert client.returncode == 0, client.stderr
        game.terminate()
        return json.loads(client.stdout) | {"status": game.wait(60), "recording": recording}


def test_the_client_reads_roles_names_and_places(found):
    assert found["tree"] == [
        ["frame", "The vault"],
        ["push button", "Gold coin"],
        ["push button", "Silver coin"],
        ["push button", "Copper coin"],
        ["panel", "The vault"],
        ["heading", "The vault"],
        ["status bar", "0 coins"],
        ["entry", "Your name"],
        ["password text", "Password"],
        ["toggle button", "Music"],
        ["label", "Volume"],
        ["slider", "Volume"],
        ["push button", "Deposit"],
    ]
    assert found["hint"] == "Puts your coins away"
    assert found["box"] == [100 + 352, 50 + 72, 56, 56]


def test_the_client_presses_a_button_and_hears_what_follows(found):
    assert "Action" not in found["disabled"]
    spoken = [text for kind, text in found["events"] if kind == "object:announcement"]
    assert {"1 coin", "Deposited 1", "0 coins"} <= set(spoken)


def test_the_client_reads_and_changes_values(found):
    assert (found["checked"], found["volume"], found["name"]) == (True, 7, "Ann Lee")


def test_the_client_can_keep_moving_the_caret_without_freezing_the_game(found):
    assert found["caret"]


def test_the_client_gets_only_dots_for_a_password(found):
    assert found["password"] == "•••••"
    typed = "".join(text for kind, text in found["events"] if kind == "object:text-changed:insert")
    assert typed == "Ann Lee•••••"


def test_the_game_ends_cleanly_while_it_is_read(found):
    assert found["status"] == 143


def test_a_replay_repeats_what_the_client_did(found):
    from coir import ReplayEngine

    with ReplayEngine(found["recording"], EXAMPLE, render=False) as engine:
        engine.start_client()
        engine.run()
        screen = engine.get("accessibility").read()
    assert [each.name for each in screen.children if each.role == "button"] == ["Copper coin"]
    assert screen.find("Volume", "slider").value == 7
