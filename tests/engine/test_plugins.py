import importlib
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from coir import ConfigError
from coir.cli import main


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a package of one module, with one plugin, in a folder that only this test searches."""
    (site := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(site)
    modules = []

    def write(package, source, name=None, target=":plug"):
        (info := site / f"{package}-1.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[coir.plugins]\n{name or package} = {package}{target}\n")
        (site / f"{package}.py").write_text(source)
        modules.append(package)
        os.utime(site, (len(modules), len(modules)))  # Python knows a changed folder by its time.
        importlib.invalidate_caches()

    yield write
    for module in modules:
        sys.modules.pop(module, None)


@pytest.fixture
def start(game_folder, open_engine):
    def with_switches(switches, **options):
        lines = "\n".join(f'<bool name="{name}">{on}</bool>' for name, on in switches.items())
        files = {
            "config/app.xml": f'<variables><group name="plugins">\n{lines}\n</group></variables>',
            "client/main.py": "def main(engine): return engine.variables.get('order', '') + 'main'",
        }
        return open_engine(game_folder(files), render=False, **options)

    return with_switches


NOTE = "def plug(engine): engine.variables['order'] = engine.variables.get('order', '') + __name__ + ' '"


def test_plugins_load_in_the_order_of_their_switches_and_before_the_game(install, start):
    for name in "ant", "bee", "cat":
        install(name, NOTE)
    engine = start({"cat": True, "bee": False, "ant": True})
    assert engine.plugins == ("cat", "ant")
    assert engine.start_client() == "cat ant main"
    assert "bee" not in sys.modules


def test_a_plugin_belongs_to_the_engine_that_switched_it_on(install, start):
    install("stars", "from coir import gui\ndef plug(e): e.gui.register_widget(gui.Label, 'Stars')")
    on, again, off = start({"stars": True}), start({"stars": True}), start({})
    assert ["Stars" in engine.gui.widgets for engine in (on, again, off)] == [True, True, False]


def test_one_run_can_switch_a_plugin_either_way(install, start):
    install("ant", NOTE)
    install("bee", NOTE, name="busy-bee")
    overrides = {"plugins.ant": "false", "plugins.busy-bee": "true"}
    assert start({"ant": True}, overrides=overrides).plugins == ("busy-bee",)


@pytest.mark.parametrize(
    ("packages", "message"),
    [
        ([], "No plugin named 'rain' is installed. Install its package"),
        ([("rains", NOTE)], "Did you mean 'rains'?"),
        ([("wet", NOTE, "rain"), ("damp", NOTE, "rain")], "damp and wet each have a plugin named 'rain'"),
        ([("rain", "import clouds_that_are_missing")], "needs the module 'clouds_that_are_missing'"),
        ([("rain", NOTE, "rain", "")], 'write rain = "rain:plug"'),
        ([("rain", NOTE, "rain", ":plugg")], "'rain:plugg', is not a function"),
    ],
)
def test_a_plugin_that_cannot_be_loaded_is_told_with_the_line_of_its_switch(
    install, start, packages, message
):
    for package in packages:
        install(*package)
    with pytest.raises(ConfigError, match=r"app\.xml:2: plugins\.rain: ") as raised:
        start({"rain": True})
    assert message in str(raised.value)


def test_a_plugin_that_raises_stops_what_it_had_started(install, start):
    source = "class Rain:\n def stop(self): stops.append(1)\nstops = []\ndef plug(e): e.add(Rain); 1 / 0"
    install("rain", source)
    with pytest.raises(ZeroDivisionError):
        start({"rain": True})
    assert sys.modules["rain"].stops == [1]


def test_a_game_with_no_plugin_on_looks_at_no_package(start, monkeypatch):
    monkeypatch.delattr("importlib.metadata.entry_points")
    assert start({"absent": False}).plugins == ()


def test_a_plugin_from_the_template_installs_loads_and_passes_its_tests(tmp_path):
    folder, site = tmp_path / "3D weather", tmp_path / "site"
    assert CliRunner().invoke(main, ["new", "--plugin", str(folder)]).exit_code == 0
    offline = ["--isolated", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site, folder], check=True)

    def run(*args):
        env = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(
            [sys.executable, "-m", *args], cwd=folder, env=env, capture_output=True, text=True
        )

    assert (site / "plugin_3d_weather" / "page.py").is_file()
    tested = run("pytest", "-q")
    assert "3 passed" in tested.stdout, tested.stdout
    checked = run("coir", "check", "example", "--json")
    assert (checked.returncode, "message" in checked.stdout) == (0, False), checked.stdout + checked.stderr
