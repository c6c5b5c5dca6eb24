import pytest

from tests.debugger.hand import Hand

LOGIN = """
    <Window modal="true">
      <Panel anchor="top" width="300">
        <Label id="gold" text="30 gold"/>
        <TextField id="name"/>
        <TextField id="pin" password="true"/>
        <Button id="buy" text="Buy" on-click="shop.buy"/>
      </Panel>
    </Window>
"""


@pytest.fixture
def play(open_engine, game_folder, tmp_path):
    """Starts a game of those files, with a window named login, in a wide window that draws nothing."""

    def start(files=None, **options):
        folder = game_folder({"assets/ui/login.xml": LOGIN} | (files or {}))
        overrides = {"gui.transition_time": 0, "gui.keyboard": "never"} | options.pop("overrides", {})
        usual = {"render": False, "size": (1280, 720), "user_dir": tmp_path / "user", "repeatable": True}
        return Hand(open_engine(folder, overrides=overrides, **usual | options))

    return start


@pytest.fixture
def hand(play):
    return play()
