"""What the stored files hold. `python -m tests.stored.samples FOLDER` writes them with the installed Coir.

When a format gets a new version, copy its files to `<format>/v<N>/`. Never rewrite those of an earlier one.
"""

import sys
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

import numpy as np

from coir import EngineSystem, Model, ObservableList
from coir.cli.packing.output import replacing
from coir.engine.project import Project, demo_folder


class Job(Enum):
    MAGE = "mage"


class Point(NamedTuple):
    x: int
    y: int


@dataclass
class Item:
    name: str


@dataclass
class Sword(Item):
    damage: int


@dataclass
class Progress:
    job: Job = Job.MAGE
    bag: list[Item] = field(default_factory=lambda: [Item("gem"), Sword("Excalibur", 99)])
    seen: set[int] = field(default_factory=lambda: {1, 2})
    tiles: dict[tuple[int, int], Job] = field(default_factory=lambda: {(1, 2): Job.MAGE})
    at: Point | None = field(default_factory=lambda: Point(3, 4))
    log: ObservableList[str] = field(default_factory=lambda: ObservableList(["é"]))
    days: tuple[date, datetime, datetime, timedelta] = (
        date(2020, 1, 2),
        datetime(2020, 1, 2, 3),
        datetime(2020, 1, 2, 3, tzinfo=UTC),
        timedelta(seconds=1.5),
    )
    price: Decimal = Decimal("1.10")
    id: UUID = field(default_factory=lambda: UUID(int=7))
    blob: bytearray = field(default_factory=lambda: bytearray(b"\xff"))


PLAIN = {"gold": 5, 3: [1.5, None, True, b"\0"]}
FOG = np.array([[1, 0], [0, 1]], np.uint8)
WIDE = {"huge": 2**80, "half": "\ud83d", "path": Path("a/b"), "pair": (1, frozenset("a"))}
"""From version 2 of the save format on."""
PLAYER = {"gold": 90, "nights": 3, "dawns": 1, "kills": 40, "scores": [70, 8], "bag": ["moth_boots"]}
PLAYER |= {"worn": {"boots": "moth_boots"}}
CONFIG = """<variables><group name="preferences">
  <bool name="on">false</bool><int name="count">0</int><float name="volume">1</float><string name="name"/>
</group></variables>"""
VARIABLES = {"on": True, "count": 2**70, "volume": 0.25, "name": " Zoë\n\ud83d"}


def open_accounts(project, path):
    return sys.modules[project.find_server_main().__module__].Accounts(path)


def write(folder):
    from coir.formats.saves.save import FORMAT

    (folder / "game/config").mkdir(parents=True)
    (folder / "game/config/a.xml").write_text(CONFIG)
    demo = Project(demo_folder())
    with EngineSystem(folder / "game", render=False, user_dir=folder) as engine:
        engine.saves.save("typed", Progress(), summary={"level": 3})
        engine.saves.save("plain", PLAIN)
        engine.saves.save("model", Model(fog=FOG))
        engine.saves.save("progress", demo.import_client("player").Player(**PLAYER))
        if FORMAT >= 2:
            engine.saves.save("wide", WIDE)
        for name, value in VARIABLES.items():
            engine.variables[f"preferences.{name}"] = value
    accounts = open_accounts(demo, folder / "accounts.sqlite")
    accounts.create("Ada", b"salt", b"hash")
    accounts.record("Ada", 70)
    accounts.close()
    with replacing(folder / "packed") as new:
        new.mkdir()
        (new / "game").write_text("")


if __name__ == "__main__":
    from tests.stored import samples  # So that its classes have the names that tests know them by.

    samples.write(Path(sys.argv[1]))
