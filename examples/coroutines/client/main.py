"""A game of reaction, written from top to bottom: `coir run examples/coroutines`."""

from coir import Circle, Label, ScaleTo, Tap


async def play(engine, ball, label):
    while True:
        label.text = "Wait for it"
        await engine.wait(engine.random.uniform(0.5, 2))
        label.text = "Tap the ball"
        await ball.run(ScaleTo(1, 0.1))
        shown = engine.clock.time
        try:
            await engine.wait(Tap, on=ball, timeout=1.5)
            verdict = f"{engine.clock.time - shown:.2f} seconds"
        except TimeoutError:
            verdict = "Too slow"
        await ball.run(ScaleTo(0, 0.1))
        if not await engine.gui.confirm(f"{verdict}. Again?"):
            label.text = "Thanks for playing"
            return


def main(engine):
    x, y = engine.viewport.visible.center
    ball = Circle(90, parent=engine.scene, name="ball", position=(x, y), fill="tomato", scale=0)
    label = Label("", parent=engine.scene, name="label", position=(x, y + 200), font_size=48)
    return engine.start_task(play(engine, ball, label), owner=ball)
