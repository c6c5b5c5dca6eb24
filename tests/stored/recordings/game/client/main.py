"""The game of the stored recordings. They hold its checksums, so it must not change."""

from coir import Label, Rectangle, Tap


def main(engine):
    def on_tap(tap):
        engine.variables["account.taps"] += 1
        progress["gold"] += engine.random.randrange(100)
        engine.saves.save("main", progress)
        hero.position = tap.position
        gold.text = str(progress["gold"])

    progress = engine.saves.load("main", default={"gold": 0})
    hero = Rectangle((20, 20), parent=engine.scene, name="hero", position=(progress["gold"], 0), fill="red")
    gold = Label(str(progress["gold"]), parent=engine.scene, name="gold")
    engine.events.on(Tap, on_tap)
