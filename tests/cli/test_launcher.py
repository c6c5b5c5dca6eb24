"""What a packed game leaves when it fails. The launcher runs here without PyInstaller."""

import subprocess
import sys

import pygame.display
import pytest

from coir.cli.packing.launcher import launch
from coir.platform import BACKENDS
from tests.desktop import Desktop

MAIN = {"client/main.py": "def main(engine): ..."}
CONFIG = {"config/app.xml": '<variables><string name="app.id">my-game</string></variables>'}


@pytest.fixture
def double_click(game_folder, tmp_path, monkeypatch):
    """Starts a game that fails, with no terminal, and returns the dialogs that it showed."""

    def start(files, *options):
        game_folder({f"packed/{name}": text for name, text in (CONFIG | files).items()})
        shown = []
        with monkeypatch.context() as packed:
            packed.setattr(pygame.display, "message_box", lambda title, text, kind: shown.append(text))
            packed.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
            packed.setattr(sys, "argv", ["my-game", *options])
            packed.setattr(sys, "stdout", None)
            packed.setattr(sys, "stderr", None)
            with pytest.raises(SystemExit, match="1"):
                launch("packed", "my-game", {"app.hot_reload": "false"})
        return shown

    return start


def no_library(settings, inbox):
    raise ImportError("DLL load failed, password=hunter22")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (MAIN, "DLL load failed"),
        (MAIN | {"config/app.xml": "<variables><int"}, "app.xml"),
        (MAIN | {"config/look.xml": '<variables><int name="app.window.width">-1</int></variables>'}, "width"),
    ],
)
def test_a_failure_to_start_leaves_a_dialog_a_log_and_a_report(
    double_click, private_user_folder, monkeypatch, files, cause
):
    monkeypatch.setattr(BACKENDS, "create", lambda name, *arguments: no_library(*arguments))
    [dialog] = double_click(files)
    [report] = private_user_folder.glob("my-game/crashes/*/report.txt")
    log = (private_user_folder / "my-game/logs/all.log").read_text("utf-8")
    for text in dialog.replace("\n", ""), log, report.read_text("utf-8"):
        assert cause in text
        assert "hunter22" not in text
    assert report.parent.name in dialog.replace("\n", "")


def test_a_run_by_a_script_waits_for_no_dialog(double_click, private_user_folder):
    assert double_click({"client/main.py": "def main(engine): 1 / 0"}, "--headless") == []
    assert len(list(private_user_folder.glob("my-game/crashes/*"))) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="makes Mesa offer an old OpenGL")
def test_a_driver_with_no_opengl_3_3_is_named_in_the_report(game_folder, tmp_path, private_user_folder):
    game_folder({f"packed/{name}": text for name, text in (MAIN | CONFIG).items()})
    code = f"""if True:
        import sys
        from coir.cli.packing.launcher import launch
        sys._MEIPASS = {str(tmp_path)!r}
        launch("packed", "my-game", {{"app.backend": "pyglet"}})
    """
    with Desktop((640, 320)) as desktop:
        env = desktop.env | {"MESA_GL_VERSION_OVERRIDE": "2.1"}
        game = desktop.start([sys.executable, "-c", code, "--frames=1"], env=env, stderr=subprocess.DEVNULL)
        assert game.wait(60) == 1
    [report] = private_user_folder.glob("my-game/crashes/*/report.txt")
    assert "Coir needs OpenGL 3.3" in report.read_text("utf-8")
