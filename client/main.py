"""Where `coir run` enters the game. It loads, and then says which part answers which event."""

from coir import EngineSystem

from .autoplay import Autoplay
from .battle.flow import Battle
from .battle.hero import Hero
from .battle.horde import Harm, Horde
from .battle.interludes import Pause
from .battle.loot import Pickups
from .battle.night import NightEnded
from .clearing import Loop
from .commands import Buy, ForgetScores, Reward, Save, Wear
from .menus.flows import Lobby, Welcome
from .menus.leaderboard import Leaderboard
from .menus.login import LoginWindow
from .menus.shop import Bag, Shop
from .online.system import Account, Online
from .player import Player
from .tables import TABLES

ASSETS = "art/sprites.json", "maps/arena.tmx", "sound/*.wav", "sound/*.ogg", "tables/*.csv"
WINDOWS = {"login": LoginWindow, "shop": Shop, "bag": Bag, "leaderboard": Leaderboard}


def main(engine: EngineSystem) -> None:
    engine.start_task(start(engine))


async def start(engine: EngineSystem) -> None:
    assets = engine.db.load(ASSETS)
    loading = engine.gui.open("loading", status=assets.status)
    await assets
    engine.tables.load_all(TABLES)
    await engine.wait()  # A frame for each stage, so that none is a long one.
    engine.objects.register(Hero, Harm, Loop)
    for name, window in WINDOWS.items():
        engine.gui.register(name, window)

    facade, flows = engine.facade, engine.flows
    facade.register(engine.saves.load("progress", Player, default=Player()))
    facade.register(Account(), name="online")
    facade.bind("shop.buy", Buy, Wear, Save, feature="features.shop")
    facade.bind("bag.wear", Wear, Save)
    facade.bind("scores.forget", ForgetScores, Save)
    facade.bind(NightEnded, Reward, Save)
    facade.bind("game.play", lambda _: flows.run(Battle))
    facade.bind("game.lobby", lambda _: flows.run(Lobby))
    facade.bind("game.quit", lambda _: engine.quit())
    flows.when("game.pause", source=Battle, push=Pause)
    await engine.wait()
    if engine.variables["systems.script"]:
        engine.get("script")  # Or the first window with a script would wait for Lua.
        await engine.wait()

    flows.run(Welcome if engine.variables["features.online"] else Lobby)
    for system in Horde, Pickups, Online, Autoplay:
        engine.add(system)
    loading.close()
