import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st
from PIL import Image

from coir.cli.checks import MOST_SUGGESTIONS, check_game
from coir.core import errors
from tests.cli import command

ROOT = Path(__file__).parents[2]
GAMES = [ROOT, *sorted(ROOT.glob("examples/*/")), ROOT / "systems/coir/cli/templates/game"]

PO = 'msgid "Play"\nmsgstr "Spielen"\n'
ATLAS = json.dumps(
    {"frames": {"coin.png": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}}, "meta": {"image": "hero.png"}}
)
WALKER = "from coir import *\nclass Walker(Component):\n    speed = Property(FLOAT, 1.0, '')"
TABLES = """
    from dataclasses import dataclass
    from coir import column

    @dataclass
    class Monster:
        id: str
        speed: int
        drops: str = column(refers="items")

    TABLES = {"monsters": Monster}

    def main(engine):
        engine.tables.load_all(TABLES)
"""


def config(*lines):
    return {"config/app.xml": "\n".join(["<variables>", *lines, "</variables>"])}


def layout(*lines, name="shop", root="<Window>"):
    return {f"assets/ui/{name}.xml": "\n".join([root, *lines, "</Window>"])}


def level(*things, spawned=True):
    """Each thing is a class, and the attributes of each of its properties."""
    objects = (
        f'<object id="{id}" type="{kind}" x="0" y="0"><properties>'
        + "".join(f"<property {each}/>" for each in properties)
        + "</properties></object>"
        for id, (kind, *properties) in enumerate(things, 1)
    )
    head = '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
    calls = ["engine.objects.register(Walker)", *["engine.objects.spawn_map(engine.level)"] * spawned]
    return client(*calls, above=WALKER) | {
        "assets/prefabs/monster.xml": '<Sprite image="art/hero.png"><Walker/></Sprite>',
        "assets/level.tmx": f'{head}<objectgroup name="things">{"".join(objects)}</objectgroup></map>',
    }


def theme(*lines):
    return {"assets/ui/theme.xml": "\n".join(["<theme>", *lines, "</theme>"])}


def script(*lines):
    window = layout('<Button id="buy"/>', root='<Window script="shop.lua">')
    return window | {"scripts_lua/shop.lua": "\n".join(lines)}


def client(*lines, above="from coir import *"):
    """The first of `lines` is line 3, if one line stands above."""
    return {"client/main.py": "\n    ".join([f"{above}\ndef main(engine):", *lines])}


@pytest.fixture
def game(game_folder):
    """Each has the image art/hero.png."""

    def write(files):
        folder = game_folder(files)
        (folder / "assets/art").mkdir(parents=True, exist_ok=True)
        Image.new("RGBA", (4, 4), "red").save(folder / "assets/art/hero.png")
        return folder

    return write


def found(folder):
    return [f"{each.kind} {each}".replace(f"{folder.as_posix()}/", "") for each in check_game(folder)]


def coir(*arguments):
    return command.coir("check", *arguments)


MISTAKES = {
    "short names for what is coir's": (
        client('variables = engine.get("variables")', 'variables["features.a"]')
        | script("local ui = ui", "print(ui.byu)"),
        "variable client/main.py:4: There is no feature named 'features.a'",
        "lua scripts_lua/shop.lua:2: warning: Its layout has no widget with the id 'byu'",
    ),
    "config": (
        config(
            '<int name="lives">three</int>',
            '<bol name="cheats">true</bol>',
            '<string name="app.titel">x</string>',
            '<string name="app.background">bleu</string>',
            '<string name="input.actions.fire">spcae</string>',
            '<string name="network.endpoints.lobby">tcp://example.com:1</string>',
            '<string name="app.id">a/b</string>',
            '<bool name="plugins.absent">true</bool>',
            '<string name="text.fonts">none.ttf</string>',
        )
        | {"config/more.xml": "<variables>\n<int"}
        | layout("<Lable/>"),
        "layout assets/ui/shop.xml:2: There is no widget named <Lable>. Did you mean 'Label'?",
        "config config/app.xml:2: lives cannot be 'three'",
        "config config/app.xml:3: <bol> is not a type of variable",
        "config config/app.xml:4: There is no app.titel",
        "config config/app.xml:5: app.background",
        "config config/app.xml:6: input.actions.fire",
        "config config/app.xml:7: tcp://example.com:1 is not encrypted",
        "config config/app.xml:8: app.id",
        "config config/app.xml:9: plugins.absent: No plugin named 'absent'",
        "config config/app.xml:10: text.fonts",
        "config config/more.xml:2:",
    ),
    "a bad entry hides no other name": (
        config('<group name="features"><bool name="shop">maybe</bool></group>')
        | layout('<Label if="features.shpo"/>'),
        "variable assets/ui/shop.xml:2: There is no feature named 'features.shpo'",
        "config config/app.xml:2:",
    ),
    "a bad attribute of a prefab hides nothing else": (
        {"assets/prefabs/orc.xml": '<Sprite image="no.png" colr="red">\n<Walkr/></Sprite>'},
        "asset assets/prefabs/orc.xml:1: There is no such file",
        "prefab assets/prefabs/orc.xml:1: There is no attribute 'colr'",
        "prefab assets/prefabs/orc.xml:2: There is no node or component named <Walkr>",
    ),
    "the objects of a map against their prefabs": (
        level(
            ("monster", 'name="speed" value="fast"', 'name="sped" value="1"'),
            ("Monster", 'name="image" value="no.png"', 'name="visible" type="float" value="0.5"'),
            ("monster", 'name="speed" value="fast"', 'name="sped" value="2"'),
            ("monster", 'name="Walker.speed" type="color" value="#ff0000"'),
            ("monstr",),
        ),
        "asset assets/level.tmx:1: There is no such file: assets/no.png",
        "prefab assets/level.tmx:1: Object 1: speed",
        "prefab assets/level.tmx:1: Object 2: visible",
        "prefab assets/level.tmx:1: Object 4: speed",
        "prefab assets/level.tmx:1: warning: Object 1: The prefab 'monster' has no property 'sped'. Did you",
        "prefab assets/level.tmx:1: warning: Object 5: The class 'monstr' names no prefab. Did you mean",
    ),
    "names by keyword, through a subclass, or with no default": (
        client(
            'Sprite(image="a.png", parent=engine.scene)',
            'Coin("b.png", parent=engine.scene)',
            'engine.variables.get("features.c")',
            'engine.variables.get("features.d", True); Orc("grunt")',
            above="from coir import *\nclass Coin(Sprite): ...\n"
            "class Orc(Coin):\n def __init__(self, rank): super().__init__('e.png')",
        ),
        "asset client/main.py:4: There is no such file: assets/e.png",
        "asset client/main.py:6: There is no such file: assets/a.png",
        "asset client/main.py:7: There is no such file: assets/b.png",
        "variable client/main.py:8: There is no feature named 'features.c'",
    ),
    "a broken switch is not also unknown": (
        config('<bool name="features.shop">maybe</bool>') | layout('<Label if="features.shop"/>'),
        "config config/app.xml:2: features.shop cannot be 'maybe'",
    ),
    "layouts": (
        layout(
            '<Colum><Label id="a" widht="3" height="tall"/></Colum>',
            '<Label id="a" text="{gold"/>',
            '<Button opens="shpo" pushes="gui.alert"/>',
            '<Label if="1 +"/>',
            "<Card/>",
        )
        | {"assets/ui/components/Card.xml": '<Component>\n<Label txet=""/></Component>'}
        | {"assets/ui/open.xml": "<Window>\n<Row>\n</Window>", "assets/ui/bare.xml": "<Panel/>"},
        "layout assets/ui/bare.xml:1: The root is <Panel>",
        "layout assets/ui/components/Card.xml:2: There is no attribute 'txet'",
        "layout assets/ui/open.xml:3:",
        "layout assets/ui/shop.xml:2: There is no attribute 'widht'",
        "layout assets/ui/shop.xml:2: There is no widget named <Colum>",
        "layout assets/ui/shop.xml:2: height cannot be 'tall'",
        "layout assets/ui/shop.xml:3: '{gold' has a lone {",
        "layout assets/ui/shop.xml:3: The id 'a' is used twice",
        "layout assets/ui/shop.xml:4: There is no layout for the window 'shpo'. Did you mean 'shop'?",
        "layout assets/ui/shop.xml:5: '1 +' is not a binding",
    ),
    "widgets that do not fit together": (
        layout("<Option/>", name="a")
        | layout("<ListView><Label/>", "<Label/></ListView>", name="b")
        | layout('<RichText text="[b]x[/i]"/>', name="c")
        | layout('<Label width="{app.title}"/>', name="d"),
        "layout assets/ui/a.xml:2: An <Option> cannot stand here",
        "layout assets/ui/b.xml:3: A <ListView> holds one widget",
        "layout assets/ui/c.xml:2:",
        "layout assets/ui/d.xml:2: width cannot be 'Coir'",
    ),
    "a component that uses itself": (
        layout("<Loop/>")
        | {"assets/ui/components/Loop.xml": "<Component><Row><Loop/><Loop/></Row></Component>"},
        "layout assets/ui/components/Loop.xml:1: Widgets are nested more than 64 deep",
    ),
    "bindings": (
        config('<bool name="features.shop">true</bool>', '<int name="account.best">0</int>')
        | client('engine.variables["player.gold"] = 1')
        | layout(
            '<Label if="features.shop or features.shpo"/>',
            '<Label text="Best {account.bets}"/>',
            '<Label text="{player.glod}"/>',
            '<Label text="{nobody.knows}"/>',
            '<Label text="{item}"/>',
            '<ListView items="{tables.wares}"/>',
        ),
        "variable assets/ui/shop.xml:2: There is no feature named 'features.shpo'. Did you mean",
        "variable assets/ui/shop.xml:3: warning: There is no variable named 'account.bets'",
        "variable assets/ui/shop.xml:4: warning: There is no variable named 'player.glod'. Did you mean",
        "variable assets/ui/shop.xml:5: warning: Nothing is named nobody.knows",
        "variable assets/ui/shop.xml:6: warning: Nothing is named item",
        "table assets/ui/shop.xml:7: There is no table named 'wares'",
    ),
    "themes": (
        theme(
            '<style select="Button.shiny" fill="glod"/>',
            '<style select="Buton" fill="red"/>',
            '<style select="Label:hovver"/>',
            '<style select="Panel" skin="art/frame.png"/>',
        )
        | layout('<Button class="shiny shinny"/>'),
        "theme assets/ui/shop.xml:2: No theme has the class 'shinny'. Did you mean 'shiny'?",
        "theme assets/ui/theme.xml:2: fill cannot be 'glod'",
        "theme assets/ui/theme.xml:3: There is no widget named 'Buton'",
        "theme assets/ui/theme.xml:4: There is no state named 'hovver'",
        "asset assets/ui/theme.xml:5: There is no such file: assets/art/frame.png",
    ),
    "assets": (
        layout(
            '<Image src="art/heor.png"/>',
            '<Button icon="cion"/>',
            '<Image src="art/sheet.json#gem"/>',
            '<Label font="art/hero.png"/>',
            '<RichText text="[icon=gone.png]"/>',
        )
        | {
            "assets/art/sheet.json": ATLAS,
            "assets/art/lost.json": ATLAS.replace("hero", "nobody"),
            "assets/art/torn.png": "not a picture",
            "assets/sound/cues.xml": (
                '<cues>\n<cue name="a" file="a.wav"/>\n<cue name="b" file="art/hero.png" volme="1"/>\n</cues>'
            ),
        },
        "asset assets/art/hero.png:1: The file is not a font",
        "asset assets/art/lost.json:1: There is no such file: assets/art/nobody.png",
        "asset assets/art/torn.png:1:",
        "asset assets/sound/cues.xml:2: There is no such file: assets/a.wav",
        "asset assets/sound/cues.xml:3: There is no attribute 'volme' for <cue>",
        "asset assets/ui/shop.xml:2: There is no such file: assets/art/heor.png. Did you mean 'art/",
        "asset assets/ui/shop.xml:3: There is no image or frame named 'cion'. Did you mean 'coin'?",
        "asset assets/ui/shop.xml:4: art/sheet.json has no frame named 'gem'",
        "asset assets/ui/shop.xml:6: There is no such file: assets/gone.png",
    ),
    "letter case": (
        layout('<Image src="Art/hero.png"/>', '<Button opens="Shop"/>', root='<Window script="Shop.lua">')
        | {"scripts_lua/shop.lua": "", "assets/art/sheet.json": ATLAS.replace("hero.png", "hero.PNG")}
        | {"assets/a.txt": "", "assets/A.txt": "", "Config/app.xml": "<variables/>"},
        "case Config:1: With this letter case it is found only on Windows or macOS. Rename it config.",
        "case assets/a.txt:1: On Windows and macOS this is the same file as A.txt",
        "case assets/art/sheet.json:1: 'art/hero.PNG' is not spelt as its file is",
        "case assets/ui/shop.xml:1: 'Shop.lua' is not spelt as its file is",
        "case assets/ui/shop.xml:2: 'Art/hero.png' is not spelt as its file is, which works only on Windows",
        "case assets/ui/shop.xml:3: 'ui/Shop.xml' is not spelt",
    ),
    "lua": (
        script(
            "function on_opne() end",
            "on_clik = function() end",
            "function onClose() end",
            "local function on_show() end",
            "function on_tuesday() end",
            'require "lib.gone"',
            "gui.open('nowhere'); sound.play([[boom]])",
            'print(variables["features.gone"], ui.byu.text)',
            'local features = variables["features." .. name]',
        )
        | {"scripts_lua/lib/torn.lua": "x = 1\nif x then"}
        | layout(name="other", root='<Window script="othr.lua">'),
        "lua assets/ui/other.xml:1: There is no script 'othr.lua'",
        "lua scripts_lua/lib/torn.lua:2: 'end' expected",
        "lua scripts_lua/shop.lua:1: on_opne is not a hook, so it is never called. Did you mean 'on_open'?",
        "lua scripts_lua/shop.lua:2: on_clik is not a hook, so it is never called. Did you mean 'on_click'?",
        "lua scripts_lua/shop.lua:3: onClose is not a hook, so it is never called. Did you mean 'on_close'?",
        "lua scripts_lua/shop.lua:4: on_show is local",
        "lua scripts_lua/shop.lua:5: warning: on_tuesday is not a hook, and nothing calls it",
        "lua scripts_lua/shop.lua:6: There is no script 'lib/gone.lua'",
        "asset scripts_lua/shop.lua:7: There is no cue named 'boom'",
        "layout scripts_lua/shop.lua:7: There is no layout for the window 'nowhere'",
        "variable scripts_lua/shop.lua:8: There is no feature named 'features.gone'",
        "lua scripts_lua/shop.lua:8: warning: Its layout has no widget with the id 'byu'. Did you mean",
    ),
    "python": (
        client(
            "Sprite(ART, parent=engine.scene)",
            'engine.gui.open("shpo")',
            'engine.events.on("x", print, feature="features.gone")',
            'engine.variables["app.titel"]',
            'engine.db.load("art/*.png", "maps/*.tmx")',
            'engine.gui.register("shop", Shop)',
            'engine.objects.spawn("ghost", parent=engine.scene)',
            above="from coir import Sprite; from .parts import ART, Shop",
        )
        | script()
        | {
            "client/parts.py": """
                from coir import IWindow, System
                ART = "art/" + "gone.png"
                class Shop(IWindow):
                    def on_clik(self, widget): ...
                class Rain(System):
                    feature = "features.rain"
            """,
            "client/torn.py": "x = 1\ndef (",
            "client/angry.py": "x = 1\nx / 0",
            "client/elsewhere.py": "import no_such_module",
        },
        "python client/angry.py:2: ZeroDivisionError: division by zero",
        "python client/elsewhere.py:1: warning: ModuleNotFoundError",
        "asset client/main.py:3: There is no such file: assets/art/gone.png",
        "layout client/main.py:4: There is no layout for the window 'shpo'",
        "variable client/main.py:5: There is no feature named 'features.gone'",
        "variable client/main.py:6: warning: There is no variable named 'app.titel'",
        "asset client/main.py:7: There is no such file: assets/maps/*.tmx",
        "layout client/main.py:8: 'shop' has both a script and a class",
        "prefab client/main.py:9: There is no such file: assets/prefabs/ghost.xml",
        "python client/parts.py:4: on_clik is not a hook",
        "variable client/parts.py:6: There is no feature named 'features.rain'",
        "python client/torn.py:2: invalid syntax",
    ),
    "no main": ({"client/main.py": "x = 1"}, "python client/main.py:1: There is no function named main"),
    "tables": (
        {
            "client/main.py": TABLES,
            "assets/tables/monsters.csv": "id,speed,drops\nbat,fast,gem\nrat,2,gme\n",
            "assets/tables/items.csv": "id,price\ngem,1\n",
            "assets/tables/spells.csv": "id,cost\nfire,1\nfire,2\n",
        },
        "table assets/tables/monsters.csv:2: column 'speed'",
        "table assets/tables/monsters.csv:3: column 'drops': items has no row 'gme'. Did you mean 'gem'?",
        "table assets/tables/spells.csv:3: column 'id': 'fire' is also in row 2",
    ),
    "translations": (
        script("tr('Sold out')", 'tr("Play", nil, "verb")')
        | layout(
            '<Label text="Play"/>', '<Label text="Quit"/>', '<Label text="In {app.title}"/>', name="menu"
        )
        | client('engine.translations.gettext("Bye")')
        | {
            "assets/translations/de.po": PO + '\nmsgid "In {app.title}"\nmsgstr "In {Titel}"\n',
            "assets/translations/more.csv": "key,fr\nPlay,Jouer\nBye,Ciao\nIn {app.title},En {app.title}\n",
            "assets/translations/it.po": 'msgid "Play"\nmsgstr Gioca\n',
        },
        "translation assets/translations/it.po:2:",
        "translation assets/ui/menu.xml:3: 'Quit' has no translation in de, fr.",
        "translation assets/ui/menu.xml:4: The de translation of 'In {app.title}' has other {fields}",
        "translation client/main.py:3: 'Bye' has no translation in de.",
        "translation scripts_lua/shop.lua:1: 'Sold out' has no translation in de, fr.",
        "translation scripts_lua/shop.lua:2: 'Play' has no translation in de, fr.",
    ),
    "prefabs": (
        client(
            "engine.objects.register(Walker)",
            above=WALKER,
        )
        | {
            "assets/prefabs/a.xml": '<Node>\n<Walker speed="fast"/>\n<Wakler/>\n</Node>',
            "assets/prefabs/b.xml": '<Sprite image="art/gone.png"><Walker speed="2"/></Sprite>',
            "assets/prefabs/c.xml": '<Prefab source="c"/>',
        },
        "prefab assets/prefabs/a.xml:2: speed cannot be 'fast'",
        "prefab assets/prefabs/a.xml:3: There is no node or component named <Wakler>. Did you mean 'Walker'?",
        "asset assets/prefabs/b.xml:1: There is no such file: assets/art/gone.png",
        "prefab assets/prefabs/c.xml:1: These prefabs hold each other",
    ),
}

GAUGE = """
from coir.gui import Widget
class Gauge(Widget):
    events = {"brim": ""}
    def build(self):
        raise OSError("It needs a running game")
"""
RIGHT = {
    "a window that is its own mediator": {
        "client/parts.py": """
            from coir import IWindow, Mediator
            class Shop(IWindow, Mediator):
                def on_register(self): ...
                def on_remove(self): ...
        """
    },
    "names that code supplies": client(
        'engine.images.add("noise", None)',
        'engine.variables.declare("features.late", True)',
        'engine.variables[f"slots.{engine}"] = 1',
        'engine.gui.open("shop", price=3)',
        "engine.gui.data.account = engine.gui.data.hero = None",
    )
    | config('<int name="account.best">0</int>')
    | layout(
        '<Image src="noise" if="features.late and slots.one"/>',
        '<Label text="{price} {hero.health:.1f} {account.level} {app.title.length}"/>',
        '<ListView items="{hero.bag}"><Label text="{ordinal} {item.name}" if="is_selected"/></ListView>',
    ),
    "frames and variants": {
        "assets/art/sheet.json": ATLAS,
        "assets/art/data.json": "[1",
        "assets/notes.txt": "",
    }
    | layout(
        '<Image src="coin"/>', '<Image src="art/sheet.json#coin.png"/>', '<Image src="art\\hero.png#2x2/1"/>'
    ),
    "a widget of the game's": client('engine.gui.register_widget(Gauge, "Meter")', above=GAUGE)
    | layout('<Meter on-brim="x"/>', root='<Window script="shop.lua">')
    | theme('<style select="Gauge" fill="red"/>')
    | {"scripts_lua/shop.lua": "function on_brim() end"},
    "widgets that a loop registers": client(
        "for each in [Gauge]: engine.gui.register_widget(each)", above=GAUGE
    )
    | layout("<Gauge/>"),
    "a window with another layout": client(
        'engine.gui.register("store", Store)',
        above="from coir import *\nclass Store(IWindow): layout = 'shop'",
    )
    | layout('<Button opens="store"/>'),
    "classes": theme('<style select=".wide-row" fill="red"/>')
    | client('return "mine"')
    | layout('<ListView class="wide"/>', '<Label class="title mine"/>'),
    "look-ups that may fail": client(
        'if engine.db.assets.exists("mod.png"): Sprite("mod.png", parent=engine.scene)',
        'if "features.x" in engine.variables: engine.variables["features.x"]',
        'try: engine.gui.open("extra")',
        "except CoirError: pass",
        'ART = "art/hero.png"; Sprite(ART, parent=engine.scene)',
        above="from coir import CoirError, Sprite; ART = 'shadowed.png'",
    ),
    "lua's other functions": script(
        "-- function on_opne() gui.open('a') end",
        "--[==[ ]] require 'b' ]==]",
        'local text = "function on_clik() \\" tr(\'c\')"',
        "function on_timer() end",
        "local handlers = { on_opne = function() end }",
        "function handlers.on_clik() end",
        "function once() end function online() end",
        "function on_open() after(1, on_timer); gui.open('sh' .. 'op'); ui.buy.text = text end",
        "variables['run.n'] = variables.get('run.m', 0)",
        "print(variables['run.n'], variables['app.' .. text])",
        "require('lib.money')",
    )
    | {"scripts_lua/lib/money.lua": "function on_pay() end"},
    "python's own objects with the engine's names": client(
        'variables["app.hp"] = variables["hero.hp"] + variables.get("features.x")',
        'sound = Jukebox(); sound.play("tune")',
        above="from .story import Jukebox, variables",
    )
    | {
        "client/story.py": """
            variables = {}
            class Jukebox:
                def __init__(self, hp=0):
                    self.variables: dict = {"hero.hp": hp}
                    print(self.variables["hero.hp"])
        """
    },
    "lua's own locals with coir's names": script(
        "local count, ui = 0, {panel = 1}",
        "local function tr(text) return ui.panel end",
        "function on_open(_, sound) sound.play('tune'); tr('Unknown') end",
        "for _, variables in ipairs({}) do print(variables['hero.hp']) end",
    )
    | {"assets/translations/de.po": PO},
    "texts that need no translation": layout(
        '<Label text="Play"/><Label text="Deutsch"/><Label text="{app.seed} / 3"/>'
    )
    | {"assets/translations/de.po": PO, "assets/translations/en_GB.po": ""},
    "a table whose doubts the code settles": client('engine.tables.load("prices", decimal=",")')
    | {"assets/tables/prices.csv": "id;price\n1;1,234\n"},
    "objects that fit their prefabs, or have none": level(
        ("monster", 'name="speed" value="2"', 'name="color" type="color" value=""'),
        ("monster", 'name="speed" type="int" value="2"', 'name="color" type="color" value="#ff0000"'),
        ("door", 'name="key" value="red"'),
        ("",),
    ),
    "a map that is never spawned": level(("monster", 'name="speed" value="fast"'), spawned=False),
    "packages": client("pass") | {"client/__init__.py": "", "client/menus/__init__.py": ""},
    "no gui": config('<bool name="systems.gui">false</bool>') | client('engine.gui.open("shop")'),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_every_mistake_is_told_at_once_with_its_place(game, name):
    files, *expected = MISTAKES[name]
    lines = found(game(files))
    assert [line[: len(start)] for line, start in zip(lines, expected, strict=False)] == expected, lines
    assert lines[len(expected) :] == []


@pytest.mark.parametrize("name", RIGHT)
def test_what_is_right_is_not_reported(game, name):
    assert found(game(RIGHT[name])) == []


@pytest.mark.parametrize("folder", GAMES, ids=lambda folder: folder.name)
def test_the_games_that_come_with_coir_are_clean(folder):
    assert found(folder) == []


def test_proxies_mediators_and_loading_windows_are_understood(game):
    code = """
        from coir import *
        class HighScoreProxy(Proxy): ...
        class Hud(Mediator):
            opens = "shpo"
        class Battle(Flow):
            loading = "shop"
        def main(engine): ...
    """
    labels = layout('<Label text="{high_score.best}"/>', '<ProgressBar value="{status.progress}"/>')
    assert found(game(labels | {"client/main.py": code})) == [
        "layout client/main.py:4: There is no layout for the window 'shpo'. Did you mean 'shop'?"
    ]


def test_a_zip_pack_is_read_too(game):
    folder = game(
        config('<string name="app.asset_paths">more.zip</string>') | layout('<Button opens="extra"/>')
    )
    with zipfile.ZipFile(folder / "more.zip", "w") as pack:
        pack.writestr("ui/extra.xml", "<Window>\n<Lable/></Window>")
    assert [line[:47] for line in found(folder)] == ["layout more.zip/ui/extra.xml:2: There is no wid"]


def test_neither_main_nor_a_script_runs_and_nothing_is_saved(game, private_user_folder):
    files = script("while true do end") | client("raise OSError", above="print('imported')")
    result = coir(game(files), "--json")
    assert json.loads(result.stdout) == {"findings": [], "errors": 0, "warnings": 0}
    assert not list(private_user_folder.iterdir())


def test_an_error_fails_and_a_warning_only_when_strict(game, monkeypatch):
    monkeypatch.chdir(game(layout('<Label text="{gold}"/>', "<Lable/>")))
    result = coir()
    assert (result.exit_code, result.stderr) == (1, "1 error and 1 warning.\n")
    assert (
        result.stdout.splitlines()[1]
        == "assets/ui/shop.xml:3: There is no widget named <Lable>. Did you mean 'Label'?"
    )
    assert coir("--ignore=layout").exit_code == 0
    assert coir("--ignore=layout", "--strict").exit_code == 1
    report = json.loads(coir("--json").stdout)
    assert (report["errors"], report["warnings"]) == (1, 1)
    assert report["findings"][0] | {"message": ""} == {
        "file": "assets/ui/shop.xml",
        "line": 2,
        "severity": "warning",
        "kind": "variable",
        "message": "",
    }


@pytest.mark.parametrize(("name", "cause"), [(".", "There is no game here"), ("gone", "no such folder")])
def test_a_folder_with_no_game_does_not_pass(tmp_path, name, cause):
    result = coir(tmp_path / name)
    assert result.exit_code == 1
    assert cause in result.stderr


def test_many_mistakes_get_only_so_many_suggestions(game):
    lines = found(game(layout(*(f'<Image src="art/hero{number}.png"/>' for number in range(300)))))
    assert len(lines) == 300
    assert sum("Did you mean" in line for line in lines) == MOST_SUGGESTIONS
    assert errors.suggest("a", ["A"]) == "Did you mean 'A'?"


WHOLE = MISTAKES["layouts"][0] | MISTAKES["lua"][0] | MISTAKES["themes"][0] | MISTAKES["prefabs"][0]


@settings(max_examples=25)
@given(
    st.sampled_from(sorted(WHOLE)),
    st.floats(0, 1),
    st.integers(0, 9),
    st.text("<>\"'{}()=\\ \nax", max_size=3),
)
def test_a_damaged_file_gives_findings_and_no_crash(game, name, where, length, typed):
    cut = int(where * len(WHOLE[name]))
    folder = game(WHOLE | {name: WHOLE[name][:cut] + typed + WHOLE[name][cut + length :]})
    findings = check_game(folder)
    assert len(findings) > 3
    for finding in findings:
        assert Path(finding.file).is_file()
        assert finding.kind == "python" or "Error: " not in finding.message
