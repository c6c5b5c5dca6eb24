import json

import pytest
from PIL import Image

from coir import Rectangle, System


def crash(engine):
    def fail():
        raise RuntimeError("it broke for hunter22")

    engine.after(0.05, fail)
    with pytest.raises(RuntimeError):
        engine.run(10)


def test_a_crash_leaves_the_log_the_stats_and_a_screenshot_with_no_secret(open_engine, tmp_path):
    class Shop(System):
        def stats(self):
            return {"last": ["hunter22"], "jwt": "abcdefgh", "pin": 4821, "token_count": 2}

    engine = open_engine(user_dir=tmp_path)
    engine.add(Shop)
    Rectangle((200, 100), parent=engine.scene, position=(100, 50), fill="red")
    engine.logger.info("before it was known: hunter22")
    engine.variables["account.password"] = "hunter22"
    crash(engine)
    [folder] = (tmp_path / "crashes").iterdir()
    report, stats = (folder / "report.txt").read_text(), json.loads((folder / "stats.json").read_text())
    assert "frame 3" in report
    assert "RuntimeError: it broke for ***" in report
    assert "before it was known" in report
    assert "hunter22" not in report
    assert stats["engine"]["frame"] == 3
    assert stats["shop"] == {"last": ["***"], "jwt": "***", "pin": "***", "token_count": 2}
    assert Image.open(folder / "screenshot.png").getpixel((50, 50)) == (255, 0, 0)
    assert engine.logger.ring[-1].fields == {"folder": str(folder)}


@pytest.mark.parametrize("words", [("hunter22", "swordfish"), ("123", "789")])
def test_the_screenshot_is_the_same_whichever_password_is_in_sight(open_engine, game_folder, tmp_path, words):
    form = '<Window><TextField id="word" password="true"/><Label id="echo" anchor="top"/></Window>'
    folder, shots = game_folder({"assets/ui/form.xml": form}), []
    for word in words:
        engine = open_engine(folder, user_dir=tmp_path / word, overrides={"gui.transition_time": 0})
        with engine:
            window = engine.gui.open("form")
            window["word"].text, window["word"].password = word, False
            window["echo"].text = f"It is {word}" * (len(word) >= 6)
            before = engine.screenshot()
            crash(engine)
            assert engine.screenshot().tobytes() == before.tobytes()
        with Image.open(next(tmp_path.glob(f"{word}/crashes/*/screenshot.png"))) as shot:
            shots.append(shot.tobytes())
    assert shots[0] == shots[1]


def test_a_crash_in_main_is_reported_with_what_can_be_had(open_engine, game_folder, tmp_path):
    class Broken(System):
        def stats(self):
            raise ValueError

    folder = game_folder({"client/main.py": "def main(engine): 1 / 0"})
    engine = open_engine(folder, render=False, user_dir=tmp_path)
    engine.add(Broken)
    with pytest.raises(ZeroDivisionError):
        engine.start_client()
    assert sorted(path.name for path in tmp_path.glob("crashes/*/*")) == ["report.txt", "stats.json"]


def test_the_first_fault_that_a_game_survives_is_reported(open_engine, tmp_path):
    engine = open_engine(user_dir=tmp_path, strict=False)
    engine.on_update(lambda dt: 1 / (engine.clock.frame < 2))
    engine.run(5)
    [folder] = (tmp_path / "crashes").iterdir()
    assert "survived a fault in frame 2" in (folder / "report.txt").read_text()
    assert "ZeroDivisionError" in (folder / "report.txt").read_text()
    assert (folder / "screenshot.png").is_file()
    assert (engine.clock.frame, engine.faults.count) == (5, 4)


def test_only_the_latest_reports_are_kept(open_engine, tmp_path):
    for name in "mine", *(f"20000101-000000-{number:06}" for number in range(12)):
        (tmp_path / "crashes" / name).mkdir(parents=True)
    crash(open_engine(render=False, user_dir=tmp_path))
    kept = sorted(path.name for path in (tmp_path / "crashes").iterdir())
    assert (len(kept), kept[0], kept[-1]) == (11, "20000101-000000-000003", "mine")


def test_a_report_that_cannot_be_written_does_not_hide_the_crash(open_engine, tmp_path):
    (tmp_path / "crashes").write_text("")
    crash(open_engine(render=False, user_dir=tmp_path))
    assert (tmp_path / "crashes").is_file()
