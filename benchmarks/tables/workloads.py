"""A CSV file of `size` items becomes typed rows by key: text, numbers, an enum, a flag and a list."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from random import Random

from benchmarks.workload import Workload, WrongResultError


class Rarity(Enum):
    COMMON = "common"
    RARE = "rare"
    EPIC = "epic"


@dataclass(slots=True)
class Item:
    id: int
    name: str
    price: int
    weight: float
    rarity: Rarity
    stacks: bool
    tags: tuple[str, ...]


def _item(number: int) -> Item:
    chance = Random(number)
    tags = tuple(chance.sample(("fire", "ice", "holy", "cursed", "heavy", "old"), chance.randrange(4)))
    price, weight = chance.randrange(100_000), chance.randrange(10_000) / 100
    return Item(number, f"Épée {number}", price, weight, chance.choice(list(Rarity)), number % 3 == 0, tags)


class Load(Workload):
    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.calls_per_step = size
        self.file = folder / "items.csv"
        self.items: Mapping[int, Item] = {}
        with self.file.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(("id", "name", "price", "weight", "rarity", "stacks", "tags"))
            for item in map(_item, range(size)):
                plain = item.id, item.name, item.price, item.weight
                writer.writerow((*plain, item.rarity.value, str(item.stacks).lower(), "|".join(item.tags)))

    def prepare(self) -> None:
        self.items = {}

    def check(self) -> None:
        if len(self.items) != self.size or any(self.items[n] != _item(n) for n in range(0, self.size, 97)):
            raise WrongResultError("The rows are not those of the file")
