"""The plugin as a game meets it: in pytest runs of their own, found through the entry point."""

import re
import subprocess
import sys

import pytest
from PIL import Image

from coir.testing import assert_picture_matches

GAME = {
    "client/main.py": """
        def main(engine):
            engine.events.on("buy", lambda _: engine.variables.__setitem__("account.gold", 5))
            engine.gui.open("shop")
    """,
    "config/account.xml": """
        <variables><group name="account"><int name="gold">9</int><int name="gems">0</int></group></variables>
    """,
    "assets/ui/shop.xml": '<Window><Button id="buy" text="Buy" on-click="buy"/></Window>',
}


def run_pytest(folder, *arguments):
    """Each test's outcome by its name, and all that was printed."""
    command = [sys.executable, "-m", "pytest", "-rA", "-p", "no:hypothesispytest", "-W", "error", *arguments]
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120).stdout
    outcomes = re.findall(r"^(PASSED|FAILED|ERROR) \S*::(\w+)", output, re.MULTILINE)
    return {name: outcome for outcome, name in outcomes}, output


def test_a_game_gets_a_started_engine_with_options_and_its_faults_fail(game_folder):
    tests = """
        import contextlib, random, pytest

        pytestmark = pytest.mark.coir(render=False, overrides={"account.gems": 3})

        def test_buys(engine, pilot):
            pilot.tap("shop/buy")
            assert engine.variables["account.gold"] == 5

        def test_starts_afresh(engine):
            assert engine.variables["account.gold"] == 9
            assert engine.random.random() == random.Random(0).random()

        @pytest.mark.coir(size=(300, 200), start=False, overrides={"account.gold": 1})
        def test_options(engine):
            assert engine.viewport.size == (300, 200) and "shop" not in engine.gui
            assert engine.variables.group("account") == {"gold": 1, "gems": 3}

        def test_fault(engine, pilot):
            engine.after(0, lambda: 1 / 0)
            with contextlib.suppress(ZeroDivisionError):
                pilot.wait()

        @pytest.mark.coir(allow_faults=True)
        def test_meant_fault(engine, pilot):
            test_fault(engine, pilot)

        @pytest.mark.coir(sise=(1, 1))
        def test_misspelt(engine):
            pass
    """
    outcomes, output = run_pytest(game_folder(GAME | {"tests/test_shop.py": tests}) / "tests")
    assert outcomes == {
        "test_buys": "PASSED",
        "test_starts_afresh": "PASSED",
        "test_options": "PASSED",
        "test_fault": "FAILED",
        "test_meant_fault": "PASSED",
        "test_misspelt": "ERROR",
    }, output
    assert re.search(r"The game had a fault:\ntest_shop.py:\d+: ZeroDivisionError", output)
    assert "no option 'sise'" in output


def test_a_screenshot_fails_until_it_is_accepted_and_again_when_it_changes(game_folder):
    tests = """
        import pytest

        pytestmark = pytest.mark.coir(size=(200, 100))

        def test_same(assert_screenshot):
            assert_screenshot("shop")

        def test_changed(engine, assert_screenshot):
            engine.gui["shop/buy"].text = "Sell"
            assert_screenshot("shop")
    """
    files = {f"game/{name}": text for name, text in GAME.items()}
    folder = game_folder(files | {"test_look.py": tests, "pytest.ini": "[pytest]\ncoir_project = game\n"})
    outcomes, output = run_pytest(folder, "-k", "same")
    assert outcomes == {"test_same": "FAILED"}
    assert "There is no reference picture" in output
    assert run_pytest(folder, "-k", "same", "--update-screenshots")[0] == {"test_same": "PASSED"}
    assert run_pytest(folder)[0] == {"test_same": "PASSED", "test_changed": "FAILED"}
    assert (folder / "screenshots" / "shop.diff.png").is_file()


def test_loading_the_plugin_imports_no_engine():
    code = "import sys, coir.testing.plugin; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "coir.testing.plugin" in modules
    assert not modules & {"numpy", "PIL", "lxml", "pyglet", "coir.engine", "coir.core"}


@pytest.fixture
def reference(tmp_path):
    Image.new("RGB", (4, 4), (100, 100, 100)).save(tmp_path / "grey.png")
    return tmp_path / "grey.png"


def test_the_diff_marks_the_pixels_past_the_tolerance_and_goes_when_the_picture_passes(reference):
    picture = Image.new("RGB", (4, 4), (103, 97, 100))
    picture.putpixel((1, 2), (100, 100, 96))
    with pytest.raises(AssertionError, match="1 of 16 pixels differ, by up to 4"):
        assert_picture_matches(picture, reference)
    with Image.open(reference.with_suffix(".diff.png")) as diff:
        assert diff.getpixel((1, 2)) == (255, 0, 255) != diff.getpixel((2, 1))
    before = reference.read_bytes()
    assert_picture_matches(picture, reference, tolerance=4)
    assert_picture_matches(picture, reference, stray_pixels=1, update=True)
    assert list(reference.parent.iterdir()) == [reference]
    assert reference.read_bytes() == before


def test_a_reference_of_another_size_or_a_damaged_one_fails(reference):
    with pytest.raises(AssertionError, match="is 4x5, and the reference 4x4"):
        assert_picture_matches(Image.new("RGB", (4, 5)), reference)
    reference.write_text("not a picture")
    with pytest.raises(AssertionError, match="cannot be read"):
        assert_picture_matches(Image.new("RGB", (4, 4)), reference)
