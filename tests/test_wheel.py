"""Coir as users get it: installed from a wheel or from git, and packed for players."""

import base64
import json
import shutil
import struct
import sys
import tomllib
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest
import zstandard
from openpyxl import Workbook
from PIL import Image

from coir.backends.sockets.certificate import development_identity
from tests.desktop import Desktop
from tests.environments import Environment, lend, run

ROOT = Path(__file__).parents[1]
SMALL = ["--headless", "--set=app.window.width=180", "--set=app.window.height=320"]
PLAY = [*SMALL, "--frames=70", "--set=features.autoplay=true"]

MAIN = """
import json

from .demo import main as demo


def main(engine):
    if not engine.variables["features.tour"]:
        return demo(engine)
    from lanterns.colours import WARM

    from .tour import tour

    keys = "systems.debugger", "app.hot_reload"
    variables = engine.variables
    seen = {"warm": WARM, "plugged": variables["plugged"], "tools": [variables[key] for key in keys]}
    print(json.dumps(tour(engine) | seen))
"""
ZSTD_MAP = """
<map orientation="orthogonal" width="1" height="1" tilewidth="64" tileheight="64">
 <tileset firstgid="1" source="forest.tsx"/>
 <layer name="ground" width="1" height="1"><data encoding="base64" compression="zstd">{}</data></layer>
</map>
"""
LIBRARIES = {
    "lanterns/__init__.py": "",
    "lanterns/colours.py": "WARM = 'amber'",
    "glow/__init__.py": (
        "from importlib import import_module\n"
        "def plug(engine):\n"
        "    engine.variables['plugged'] = import_module('glow.late').WORD"
    ),
    "glow/late.py": "from pathlib import Path\nWORD = Path(__file__).with_suffix('.txt').read_text('ascii')",
    "glow/late.txt": "aglow",
    "glow-1.dist-info/METADATA": "Metadata-Version: 2.4\nName: glow\nVersion: 1\nLicense-Expression: Zlib",
    "glow-1.dist-info/entry_points.txt": "[coir.plugins]\nglow = glow:plug",
    "glow-1.dist-info/licenses/TERMS": "The terms of glow",
    "glow-1.dist-info/RECORD": "glow/late.py,,\nglow-1.dist-info/licenses/TERMS,,",
}
TOURED = {
    "lua": "fr",
    "translated": "Jouer",
    "tables": ["Épée", "Épée légère et très aiguisée"],
    "text": True,
    "tile": 64,
    "sound": True,
    "saved": {"gold": 3},
    "echoes": ["tls", "quic"],
    "warm": "amber",
    "plugged": "aglow",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def colours_in(picture):
    with Image.open(picture) as image:
        return len(image.getcolors(1 << 20))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A commit of all that git would commit now, so that an ignored file is missed here too."""
    if not (ROOT / ".git").exists():
        pytest.skip("This is not a git checkout")
    folder = tmp_path_factory.mktemp("repository")
    git = ["git", "--git-dir", folder / ".git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    run(["git", "init", folder])
    run([*git, "--work-tree", ROOT, "add", "--all"], cwd=ROOT)
    run([*git, "-c", "commit.gpgsign=false", "commit", "--no-verify", "--message=Coir"], cwd=folder)
    run([*git, "checkout", "."], cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=repository)
    [wheel] = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def declared(wheel):
    with zipfile.ZipFile(wheel) as archive:
        [name] = (name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        return message_from_bytes(archive.read(name)).get_all("Requires-Dist")


@pytest.fixture(scope="module")
def from_wheel(wheel, declared, tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("from wheel"))
    lend(declared, environment.site)
    environment.install(wheel)
    return environment


@pytest.fixture(scope="module")
def from_git(repository, declared, tmp_path_factory):
    environment, builders = (
        Environment(tmp_path_factory.mktemp("from git")),
        tmp_path_factory.mktemp("builders"),
    )
    lend(declared, environment.site)
    project = tomllib.loads((repository / "pyproject.toml").read_text("utf-8"))
    lend(project["build-system"]["requires"], builders)
    environment.install(f"git+{repository.as_uri()}", PYTHONPATH=str(builders))
    return environment


@pytest.fixture(scope="module")
def toured_demo(from_wheel, tmp_path_factory):
    """The wheel's demo, with a library, a plugin, a key that was left lying about, and a tour of the rest."""
    game = tmp_path_factory.mktemp("games") / "Lantern Nüit"
    shutil.copytree(from_wheel.site / "coir" / "demo", game)
    (game / "client" / "main.py").rename(game / "client" / "demo.py")
    shutil.copy(ROOT / "tests" / "tour.py", game / "client")
    sources = (path.relative_to(from_wheel.site) for path in sorted((from_wheel.site / "coir").rglob("*.py")))
    modules = [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in sources]
    not_for_games = ("coir.demo", "coir.cli", "coir.testing", "coir.__main__")
    for_some_systems = ("coir.backends.cocos2d.", "coir.backends.pyglet.")
    modules = [name for name in modules if not name.startswith(not_for_games + for_some_systems)]
    cells = base64.b64encode(zstandard.compress(struct.pack("<I", 1))).decode()
    switch = (
        '<variables><bool name="features.tour">false</bool><bool name="plugins.glow">true</bool></variables>'
    )
    own = {
        "client/main.py": MAIN,
        "config/tour.xml": switch,
        "assets/modules.json": json.dumps(modules),
        "assets/maps/zstd.tmx": ZSTD_MAP.format(cells),
        "assets/translations/texts.csv": "key,French\nPlay,Jouer\n",
    }
    write(game, own)
    (game / "assets/tables/ansi.csv").write_text(
        "id;name\n1;Épée légère et très aiguisée\n", encoding="cp1252"
    )
    workbook = Workbook()
    for row in ["id", "name"], [1, "Épée"]:
        workbook.active.append(row)
    workbook.save(game / "assets/tables/workbook.xlsx")
    development_identity(game / "config" / "tls")
    write(from_wheel.site, LIBRARIES)
    from_wheel.variables["SDL_AUDIODRIVER"] = "dummy"
    return game


@pytest.fixture(scope="module")
def packed(from_wheel, declared, toured_demo, tmp_path_factory):
    """The finished folder, moved away from where it was built, and what the command said."""
    lend(declared, from_wheel.site, extra="pack")
    done = from_wheel.run("coir", "pack", cwd=toured_demo)
    assert done.stdout == f"{toured_demo / 'dist' / 'coir-demo' / 'coir-demo'}\n"
    return (toured_demo / "dist" / "coir-demo").rename(tmp_path_factory.mktemp("player") / "Spiel ü"), done


def play_packed(packed, tmp_path, *options, **variables):
    bare = {"PATH": str(tmp_path / "nothing"), "HOME": str(tmp_path), "SDL_AUDIODRIVER": "dummy"}
    return run([packed[0] / "coir-demo", *options], cwd=tmp_path, env=bare | variables)


def test_the_wheel_has_one_top_level_name(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {name.partition("/")[0] for name in names if ".dist-info/" not in name} == {"coir"}
    assert "coir/py.typed" in names


@pytest.mark.parametrize("source", ["from_wheel", "from_git"])
def test_the_installed_demo_runs_and_writes_nothing_in_the_package(source, request, tmp_path):
    environment = request.getfixturevalue(source)
    package = environment.site / "coir"

    def files():
        return [path for path in sorted(package.rglob("*")) if "__pycache__" not in path.parts]

    before = files()
    assert environment.run("python", "-c", "import coir; print(coir.__path__[0])").stdout == f"{package}\n"
    environment.run("coir", "demo", *PLAY, "--screenshot=s.png", cwd=tmp_path)
    assert colours_in(tmp_path / "s.png") > 500
    assert files() == before


def test_the_declared_dependencies_suffice_for_every_system(from_wheel, toured_demo):
    done = from_wheel.run(
        "coir", "run", "--headless", "--frames=1", "--set=features.tour=true", cwd=toured_demo
    )
    seen = json.loads(done.stdout)
    assert {key: seen[key] for key in TOURED} == TOURED
    assert Path(seen["coir"]).is_relative_to(from_wheel.site)


@pytest.mark.parametrize(("source", "named"), [("from_wheel", ".whl"), ("from_git", "git+file://")])
def test_a_new_game_is_checked_runs_and_passes_its_test(source, named, request, tmp_path):
    environment, game = request.getfixturevalue(source), tmp_path / "my game"
    environment.run("coir", "new", game)
    assert named in (game / "pyproject.toml").read_text("utf-8")
    assert environment.run("coir", "check", "--strict", game).stdout == ""
    environment.run("coir", "run", *SMALL, "--frames=5", "--screenshot=s.png", cwd=game)
    assert colours_in(game / "s.png") > 500
    lend(["pytest"], environment.site)
    assert " passed" in environment.run("python", "-m", "pytest", cwd=game).stdout


def test_the_packed_demo_runs_with_no_python_on_its_path(packed, tmp_path):
    before = sorted(packed[0].rglob("*"))
    done = play_packed(packed, tmp_path, *PLAY, "--screenshot=s.png", "--stats=s.json")
    assert done.stderr == ""
    assert colours_in(tmp_path / "s.png") > 500
    assert "debugger" not in json.loads((tmp_path / "s.json").read_bytes())
    assert sorted(packed[0].rglob("*")) == before


def test_the_packed_demo_opens_a_window(packed, tmp_path):
    with Desktop((320, 320)) as desktop:
        windowed = [option for option in PLAY if option != "--headless"]
        done = play_packed(packed, tmp_path, *windowed, "--screenshot=s.png", DISPLAY=desktop.display)
    assert done.stderr == ""
    assert colours_in(tmp_path / "s.png") > 500


def test_a_pack_has_every_system_import_and_plugin_and_its_tools_stay_off(packed, tmp_path):
    tools = ["--set=systems.debugger=true", "--set=app.hot_reload=true"]
    seen = json.loads(
        play_packed(packed, tmp_path, "--headless", "--frames=1", "--set=features.tour=true", *tools).stdout
    )
    assert Path(seen.pop("coir")).is_relative_to(packed[0])
    assert seen == TOURED | {"frozen": True, "tools": [False, False]}
    assert (tmp_path / ".local/share/coir-demo/saves").is_dir()


def test_a_pack_has_no_server_no_key_and_no_tool(packed):
    folder, done = packed
    names = {path.name for path in folder.rglob("*")}
    assert "certificate.pem" in names
    assert not names & {"server", "accounts.py", "key.pem", "direct_url.json", "libstdc++.so.6"}
    assert not [name for name in names if "readline" in name]
    assert "Left out config/tls/key.pem: it holds a private key." in done.stderr
    assert all(f"[{step}/5]" in done.stderr for step in range(1, 6))


def test_a_pack_carries_the_licences_of_what_it_holds(packed):
    def notices(name):
        return "".join(
            path.read_text("utf-8", "replace") for path in (packed[0] / "licences" / name).iterdir()
        )

    assert "LESSER GENERAL PUBLIC" in notices("pygame-ce").upper()
    assert "LESSER GENERAL PUBLIC" in notices("python-bidi").upper()
    assert "OPEN FONT LICENSE" in notices("fontpkg-noto-sans").upper()
    assert "PYTHON SOFTWARE FOUNDATION" in notices("Python")
    assert "Permission is hereby granted" in notices("coir")
    assert notices("glow") == "The terms of glow"
    index = (packed[0] / "licences" / "README.txt").read_text("utf-8")
    assert "glow 1: Zlib" in index
    assert "pytest" not in index
