"""For each format: its samples, and how a game reads one and puts it to use."""

import gzip
import re
import shutil
import socket
import struct
import wave
import zipfile
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.sax.saxutils import quoteattr

import msgspec
import openpyxl
from PIL import Image

import coir
from coir import EngineSystem, Label, Model, ObservableList, Particles, Sprite, TileMap
from coir.core.kinds import FLOAT, INT, VECTOR
from coir.core.properties import declarations
from coir.db.saves.folder import SaveFolder
from coir.db.sources.assets import Assets
from coir.gui.widgets import built_in_widgets
from coir.gui.widgets.text.rich_text import RichText
from coir.replay.recording_file import RecordWriter, read_records
from coir.testing import Pilot
from tests.endurance.mutations import Mutator
from tests.formats.images.test_pvr import UPWARDS, v2, v3
from tests.net.rig import MESSAGES, PlainPeer, frame, port_of
from tests.text.test_bitmap_fonts import binary_form

SAMPLES = Path(__file__).with_name("samples")
SIZE = 240, 320
_GREETING_BYTES = 32
_WIDGETS = built_in_widgets()


@dataclass(frozen=True)
class Reader:
    use: Callable[[EngineSystem, Path], object]
    samples: str
    """Patterns under the sample game."""
    corpus: str = ""
    mutate: Callable[[Mutator, bytes], bytes] = Mutator.file
    names_file: bool = True
    """Whether a refusal has a file to name."""
    may_refuse: bool = True
    """A player cannot mend some things, so the game has to go on without them."""


class Walker(coir.Component):
    speed = coir.Column(FLOAT, 1, "Units a second.")
    heading = coir.Column(VECTOR, (0, 0), "Where to.")
    lives = coir.Column(INT, 1, "How many.")


@dataclass(frozen=True)
class Item:
    id: str
    kind: Enum("Kind", "WEAPON MAGIC")
    price: int = coir.column(min=0)
    drop_chance: float = 0.1
    tags: tuple[str, ...] = ()
    since: datetime | None = None
    rare: bool = False
    worth: Decimal | None = None
    extra: dict[str, int] | None = None


@dataclass
class Progress:
    level: int = 3
    bag: list[str] = field(default_factory=lambda: ["sword"])
    notes: Any = None


def attributes(element):
    """Every property that a widget, a style or a prefab's node could be given."""
    tag = element.get("select", element.tag).partition(",")[0].partition(":")[0]
    classes = [_WIDGETS.maker(tag)] if tag in _WIDGETS else []
    classes += (
        [getattr(coir, tag)] if element.getroottree().getroot().tag != "Window" and tag in dir(coir) else []
    )
    return [name for cls in classes[-1:] if isinstance(cls, type) for name in declarations(cls)]


def open_game(game, kind=EngineSystem, *file, **options):
    overrides = {"log.console.level": "off", "text.system_fonts": False, "systems.debugger": False}
    if kind is not coir.ReplayEngine:
        options = {"size": SIZE, "repeatable": True, "user_dir": game / "user"} | options
    engine = kind(*file, game, headless=True, overrides=overrides, **options)
    if engine.variables["systems.gui"]:
        engine.gui.data.player = Model(name="Ann", gold=30, bag=ObservableList(["sword", "hat"]), share=0.5)
    return engine


def write_samples(game):
    """The files of `samples/`, and those that are not text."""
    shutil.copytree(SAMPLES, game)
    assets, art = game / "assets", game / "assets" / "art"
    for name in "sheet", "page 0", "page 1":
        Image.radial_gradient("L").resize((32, 32)).convert("RGBA").save(art / f"{name}.png")
    (art / "binary.fnt").write_bytes(binary_form())
    (art / "old.pvr").write_bytes(old := v2(0x10, bytes(4)))
    (art / "new.pvr").write_bytes(new := v3(b"rgb\0\10\10\10\0", bytes(6), meta=UPWARDS))
    (art / "old.pvr.gz").write_bytes(gzip.compress(old, mtime=0))
    (art / "new.pvr.ccz").write_bytes(struct.pack(">4sHHII", b"CCZ!", 0, 2, 0, len(new)) + zlib.compress(new))
    with wave.open(str(assets / "sound" / "beep.wav"), "wb") as sound:
        sound.setparams((1, 2, 22050, 0, "NONE", ""))
        sound.writeframes(bytes(range(200)))
    book = openpyxl.Workbook()
    for row in ["id", "kind", "price", "since"], ["sword", "weapon", 1500, datetime(2024, 3, 31)]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(assets / "tables" / "items.xlsx")
    with zipfile.ZipFile(game / "pack.zip", "w", zipfile.ZIP_DEFLATED) as pack:
        pack.writestr(zipfile.ZipInfo("art/a.txt"), "a" * 99, zipfile.ZIP_DEFLATED)
    shutil.copy(game / "config" / "game.xml", game)
    defaults = (Path(coir.__file__).with_name("engine") / "defaults.xml").read_text()
    (game / "settings.xml").write_text(re.sub(r'\s(?!name)\w+="[^"]*"', "", defaults.partition("?>")[2]))
    (game / "binding.txt").write_text("{player.gold:>8,} {player.share:.0%} {{{player.bag.0 or 'no'}}}")
    (game / "test.txt").write_text(
        "{not (player.gold >= 10.5 and player.name != 'A') or player.bag.length lt 2}"
    )
    (game / "rich.txt").write_text(
        "[b]A [i]b[/i][/b] [color=#ffcf4d]c[/color] [size=32]d[/size] [[e[rb]\n"
        "[link=f]g[/link][icon=art/sheet.png]"
    )
    (game / "link.bin").write_bytes(_conversation())
    with open_game(game, render=False) as engine:
        engine.variables["preferences.volume"], engine.variables["app.window.vsync"] = 0.25, False
        engine.variables["preferences.language"], engine.variables["input.actions.fire"] = "en", "space"
        engine.variables["gui.keys.down"], engine.variables["input.pad.dead_zone"] = "s", 0.1
        engine.saves.save("one", Progress(), summary={"level": 3})
    with open_game(game, coir.RecordingEngine, game / "run.replay", render=False) as engine:
        engine.gui.open("inputs")
        pilot = Pilot(engine)
        pilot.drag((120, 300), (9, 9), 0.02), pilot.wheel((9, 9), 1), pilot.press("tab"), pilot.type("a")
        pilot.tilt(0, 1), pilot.stick(1, 0), pilot.resize(99, 99), pilot.focus(False)
    (game / "user").rename(game / "stored")


def _play(engine):
    for dt in 0.01, 0.3, 1:
        engine.step(dt)


def _layout(engine, path):
    engine.gui.open(str(path))
    _play(engine)
    Pilot(engine).drag((120, 280), (60, 20), 0.02)
    Pilot(engine).press("tab")


def _theme(engine, path):
    try:
        engine.variables.override("gui.theme", path.stem)
        engine.gui.open("shop"), engine.gui.open("inputs")
        _play(engine)
    finally:
        engine.gui.close_all()
        engine.variables.reset("gui.theme")


def _binding(engine, path):
    layout, text = path.with_suffix(".xml"), quoteattr(path.read_text("utf-8", "replace"))
    layout.write_text(f"<Window><Label text={text}/></Window>", "utf-8")
    _layout(engine, layout)


def _rich_text(engine, path):
    RichText(parent=engine.gui.open("lists").root).text = path.read_text("utf-8", "surrogateescape")
    engine.step()


def _font(engine, path):
    Label("AVA é AV", parent=engine.scene, font=str(path), max_width=40, position=(99, 99))
    _play(engine)


def _atlas(engine, path):
    engine.db.load(str(path), owner=coir.Node(parent=engine.scene)).finish()
    facts = kind.facts(engine.db.assets, str(path)) if (kind := engine.db.kinds.of(path)) else {}
    for name in list(facts.get("animations", ()))[:3]:
        Sprite("art/sheet.png", parent=engine.scene).run(engine.atlases.animation(f"{path}#{name}"))
    if kind and kind.name == "atlas":
        kind.preview(engine, str(path))
        engine.atlases.release(str(path))
    _play(engine)


def _particles(engine, path):
    Particles(str(path), parent=engine.scene, position=(99, 99))
    _play(engine)


def _image(engine, path):
    Sprite(str(path), parent=engine.scene)
    engine.step()


def _map(engine, path):
    level = TileMap(str(path), parent=engine.scene)
    _play(engine)
    engine.objects.spawn_map(level)


def _prefab(engine, path):
    engine.objects.spawn(path.stem, parent=engine.scene)
    _play(engine)


def _table(engine, path):
    try:
        engine.tables.load(str(path))
    finally:
        engine.tables.unload(str(path))
    engine.tables.load(str(path), Item)
    engine.tables.unload(str(path))


def _translation(engine, path):
    game = engine.project.root
    shutil.copy(path, placed := game / "assets" / "translations" / f"fr{path.suffix}")
    try:
        engine.events.emit(coir.FilesSaved((placed,)))
        engine.variables.override("preferences.language", "fr")
        engine.gui.open("shop")
        for gold in 0, 1, 2, 11, 10**12, -0.5:
            engine.gui.data.player.gold = gold
            engine.step()
    finally:
        placed.unlink()
        engine.variables.reset("preferences.language")


def _cues(engine, path):
    engine.sound.load_cues(str(path), owner=coir.Node(parent=engine.scene))
    for event in "go", "go", "halt":
        engine.events.emit(event)
        engine.step(0.3)


def _pack(engine, path):
    with closing(Assets(None)) as assets:
        assets.add_path(path)
        for name in assets.names("**/*"):
            assets.find(name).read_bytes()


def _in_a_new_game(place, use):
    def start(engine, path):
        game = engine.project.root
        (file := game / place).parent.mkdir(parents=True, exist_ok=True)
        before = file.read_bytes() if file.exists() else b""
        shutil.copy(path, file)
        try:
            with open_game(game, render=False, user_dir=game / "other") as other:
                use(other)
        finally:
            file.write_bytes(before) if before else file.unlink(missing_ok=True)
            shutil.rmtree(game / "other", ignore_errors=True)

    return start


def _use_variables(engine):
    engine.variables["preferences.muted"] = True
    if engine.variables["systems.gui"]:
        engine.gui.alert("Hello")
    Pilot(engine).drag((9, 9), (99, 99), 0.02)
    Pilot(engine).press("left", hold=0.05)
    engine.step(0.5)


def _use_saves(engine):
    engine.saves.slots()
    with suppress(coir.SaveError):
        engine.saves.load("one", Progress)
    engine.saves.save("one", Progress())


def _resealed(mutator, data):
    body = mutator.message(data[12:])
    return mutator.pick([data[:8] + zlib.crc32(body).to_bytes(4, "big") + body] * 5 + [mutator.binary(data)])


def _mutate_records(mutator, data):
    if mutator.random.random() < 0.1:
        return mutator.binary(data)
    with TemporaryDirectory() as folder:
        (file := Path(folder, "run.replay")).write_bytes(data)
        records = list(read_records(file))
        place = mutator.pick([0, *range(len(records))])
        records[place] = mutator.message(records[place])
        with closing(RecordWriter(file)) as writer:
            for record in records:
                writer.write(record)
        return file.read_bytes()


def _recording(engine, path):
    with open_game(engine.project.root, coir.ReplayEngine, path, render=False, verify=False) as replay:
        replay.gui.open("inputs")
        replay.run(100)


def _conversation():
    """A greeting, a message, a request, a reply, a ping and a goodbye, as ids and bodies."""
    welcome, chat = (
        msgspec.msgpack.encode({"name": "a", "scores": [1]}),
        msgspec.msgpack.encode({"text": "a"}),
    )
    envelope, control = struct.Struct(">BII").pack, 0xFFFF
    packets = [(control, struct.pack(">BB16sQ", 1, 1, b"t" * 16, 0)), (2, welcome), (3, chat)]
    packets += [(control - 1, envelope(kind, 1, 3) + chat) for kind in (1, 2, 3, 4)]
    return msgspec.msgpack.encode([*packets, (control, struct.pack(">BQd", 3, 0, 1)), (control, b"\5bye")])


def _reframed(mutator, data):
    packets = msgspec.msgpack.decode(data)
    for _ in range(mutator.pick([1, 2])):
        packet = mutator.pick(packets)
        packet[:] = mutator.pick([[packet[0], mutator.message(packet[1])]] * 3 + [mutator.pick(packets)])
    stream = b"".join(frame(id, body) for id, body in packets)
    return mutator.pick([stream, stream, mutator.binary(stream)])


def _link(engine, path):
    """Whatever a peer of our own sends, the link ends with a reason and nothing is raised."""
    engine.net.register(MESSAGES)
    with closing(PlainPeer()) as peer:
        link = engine.net.connect(peer.url, session=True, max_retries=0)
        link.answer(MESSAGES[3], lambda chat: chat)
        link.on(MESSAGES[2], lambda welcome: welcome.scores)
        link.request(MESSAGES[3]("a")).then(lambda reply: None, lambda reason: None)
        engine.step(0)
        peer.socket = peer.listener.accept()[0]
        peer.socket.sendall(path.read_bytes())
        peer.socket.shutdown(socket.SHUT_WR)
        while link.alive:
            engine.step(0.01)


def _served(engine, path):
    with coir.Server(overrides={"log.console.level": "off"}) as server:
        server.net.register(MESSAGES)
        server.answer(MESSAGES[3], lambda peer, chat: chat)
        server.on(MESSAGES[2], lambda peer, welcome: welcome.scores)
        url = server.listen("tcp://127.0.0.1:0", session=True)
        with socket.create_connection(("127.0.0.1", port_of(url))) as peer:
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            data = path.read_bytes()
            for part in data[:_GREETING_BYTES], data[_GREETING_BYTES:]:
                with suppress(ConnectionError):
                    peer.sendall(part)
                for _ in range(3):
                    server.step()


_SLOT = SaveFolder(None, Path("other"), None).file_for("one")
READERS = {
    "layouts": Reader(_layout, "assets/ui/shop.xml assets/ui/inputs.xml assets/ui/lists.xml"),
    "themes": Reader(_theme, "assets/ui/night.xml"),
    "bindings": Reader(_binding, "binding.txt test.txt"),
    "rich-text": Reader(_rich_text, "rich.txt", names_file=False),
    "fonts": Reader(_font, "assets/art/*.fnt", "font/**/*.fnt"),
    "atlases": Reader(
        _atlas,
        "assets/art/*.json assets/art/cocos.plist assets/art/moves.plist",
        "atlas/**/*.json atlas/**/*.plist animation/**/*.plist",
    ),
    "particles": Reader(_particles, "assets/art/fire.plist", "particle/**/*.plist"),
    "pvr": Reader(_image, "assets/art/*.pvr*", "atlas/**/*.pvr*"),
    "maps": Reader(_map, "assets/maps/*", "map/**/*.tm[xj] map/*/island-1.json"),
    "prefabs": Reader(_prefab, "assets/prefabs/*"),
    "tables": Reader(_table, "assets/tables/*", "table/**/*.*"),
    "translations": Reader(_translation, "assets/translations/*", "i18n/**/*.po"),
    "cues": Reader(_cues, "assets/sound/level.xml"),
    "packs": Reader(_pack, "pack.zip", mutate=Mutator.binary),
    "config": Reader(_in_a_new_game("config/game.xml", _use_variables), "game.xml"),
    "settings": Reader(_in_a_new_game("config/settings.xml", _use_variables), "settings.xml"),
    "preferences": Reader(
        _in_a_new_game("other/variables.json", _use_variables), "stored/variables.json", may_refuse=False
    ),
    "saves": Reader(_in_a_new_game(_SLOT, _use_saves), "stored/saves/*.save", mutate=_resealed),
    "network": Reader(_link, "link.bin", mutate=_reframed, may_refuse=False),
    "server": Reader(_served, "link.bin", mutate=_reframed, may_refuse=False),
    "recordings": Reader(_recording, "run.replay", mutate=_mutate_records, names_file=False),
}
