"""Where `coir run` enters the game."""

from coir import EngineSystem

from .autoplay import Autoplay
from .battle import Battle
from .data import TABLES, Defeated, Progress, Record
from .hero import Hero
from .horde import Loot, Monster
from .login import LoginWindow
from .menus import Defeat, Pause, Title
from .online import Online


def main(engine: EngineSystem) -> None:
    engine.start_task(start(engine))


async def start(engine: EngineSystem) -> None:
    assets = engine.db.load("art/sprites.json", "maps/arena.tmx", "sound/*.wav", "sound/defeat.ogg")
    loading = engine.gui.open("loading", status=assets.status)
    await assets
    loading.close()
    engine.tables.load_all(TABLES)
    engine.objects.register(Hero, Monster, Loot)
    engine.gui.register("login", LoginWindow)
    engine.facade.register(engine.saves.load("progress", Progress, default=Progress()))
    engine.facade.bind("game.play", lambda _: engine.flows.run(Battle))
    engine.facade.bind("game.leave", lambda _: engine.flows.run(Title))
    engine.facade.bind("game.quit", lambda _: engine.quit())
    engine.facade.bind(Defeated, Record)
    engine.flows.when("game.pause", source=Battle, push=Pause)
    engine.flows.when(Defeated, source=Battle, push=Defeat)
    engine.flows.run(Title)
    engine.sound.play_music("forest")
    engine.add(Autoplay)
    engine.add(Online)
