"""One bare pass of the standard `csv.DictReader`, which is told the file's form and checks nothing."""

import csv

from benchmarks.tables import workloads
from benchmarks.tables.workloads import Item, Rarity


class Load(workloads.Load):
    def step(self) -> None:
        with self.file.open(encoding="utf-8", newline="") as file:
            rows = (
                Item(
                    int(row["id"]),
                    row["name"],
                    int(row["price"]),
                    float(row["weight"]),
                    Rarity(row["rarity"]),
                    row["stacks"] == "true",
                    tuple(row["tags"].split("|")) if row["tags"] else (),
                )
                for row in csv.DictReader(file)
            )
            self.items = {item.id: item for item in rows}
