"""A window and three coins for a screen reader. Run it with `coir run examples/accessibility`."""

from coir import Circle, EngineSystem, Tap


def main(engine: EngineSystem) -> None:
    purse = engine.gui.open("vault", coins=0, name="", word="", volume=5).data

    def pick(coin: Circle) -> None:
        purse.coins += 1
        coin.destroy()

    def deposit(_: object) -> None:
        engine.events.emit("accessibility.announce", f"Deposited {purse.coins}")
        purse.coins = 0

    for y, name, fill in (520, "Gold", "#ffcf4d"), (360, "Silver", "#cfd8e6"), (200, "Copper", "#d98a52"):
        coin = Circle(56, parent=engine.scene, position=(760, y), fill=fill, spoken=f"{name} coin")
        coin.on(Tap, lambda _, coin=coin: pick(coin))
    engine.events.on("vault.deposit", deposit)
