"""A game's module that uses each library which Coir imports late. test_wheel.py puts it in client/."""

import json
import sys
from importlib import import_module

from coir import Label, PlatformError, Server, TileMap

EXTRAS = ("accesskit", "cocos", "pyfmodex")


def tour(engine):
    for name in json.loads(engine.db.assets.find("modules.json").read_bytes()):
        try:
            import_module(name)
        except ModuleNotFoundError as error:
            if error.name not in EXTRAS:
                raise
        except PlatformError:
            if not any(extra in name for extra in ("cocos", "fmod")):
                raise
    seen = {"frozen": getattr(sys, "frozen", False), "coir": sys.modules["coir"].__file__}

    engine.variables["preferences.language"] = "fr"
    seen["lua"] = engine.gui.open("settings")["language"].value
    seen["translated"] = engine.translations.gettext("Play")
    seen["tables"] = [engine.tables[name][1]["name"] for name in ("workbook", "ansi")]
    seen["text"] = Label("שלום 🙂 x", parent=engine.scene).size[0] > 0
    seen["tile"] = TileMap("maps/zstd.tmx", parent=engine.scene).size[0]

    engine.variables["sound.device"] = "sdl"
    seen["sound"] = engine.sound.play("sound/defeat.ogg", pitch=1.5).alive
    engine.saves.save("slot", {"gold": 3})
    seen["saved"] = engine.saves.load("slot")
    engine.logger.info("toured", places=3)
    import_module("watchfiles")

    seen["echoes"] = [echo(engine, scheme) for scheme in ("tls", "quic")]
    return seen


def echo(engine, scheme):
    heard = []
    with Server() as server:
        server.on(7, lambda peer, body: peer.send(7, body))
        link = engine.net.connect(server.listen(f"{scheme}://127.0.0.1:0"), pin=server.identity.pin)
        link.on(7, lambda body: heard.append(bytes(body).decode()))
        link.send(7, scheme.encode())
        server.run_until(lambda: heard, engine, timeout=120)
        link.close()
    return heard[0]
