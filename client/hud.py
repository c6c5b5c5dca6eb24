"""Score, lives, ammunition and the defeat panel."""

from collections.abc import Callable

from coir import Delay, Destroy, EngineSystem, FadeIn, FadeOut, Label, Node, Rectangle, ScaleTo, Sprite, Tap

from .battle import Battle, Defeated
from .hero import LIVES
from .wand import CAPACITY

PLATE = "#0d1b22d0"


class Hud(Node):
    def __init__(self, engine: EngineSystem, battle: Battle, on_restart: Callable[[], None]) -> None:
        super().__init__(parent=battle, name="hud")
        self._engine, self._battle, self._on_restart = engine, battle, on_restart
        area = engine.viewport.safe
        middle = area.center[0]

        lives = Rectangle(
            (216, 84), parent=self, position=(area.x + 132, area.top - 66), fill=PLATE, radius=42
        )
        self._hearts = [Sprite("art/heart.png", parent=lives, x=60 * (n - 1)) for n in range(LIVES)]
        score = Rectangle(
            (216, 84), parent=self, position=(area.right - 132, area.top - 66), fill=PLATE, radius=42
        )
        self._score = Label(parent=score, name="score", font_size=46, weight=800)
        belt = Rectangle(
            (56 * CAPACITY + 32, 76), parent=self, position=(middle, area.y + 70), fill=PLATE, radius=38
        )
        self._sparks = [
            Sprite("art/spark.png", parent=belt, x=56 * (n - (CAPACITY - 1) / 2)) for n in range(CAPACITY)
        ]

        hint = "Tap to shoot\nDrag, or press W A S D, to move"
        Label(hint, parent=self, position=(middle, area.y + 190), font_size=32, weight=600).run(
            Delay(5) + FadeOut(1) + Destroy()
        )
        engine.on_update(self._update, owner=self)
        engine.events.on(Defeated, self._show_defeat, owner=self)
        self._update(0)

    def _update(self, dt: float) -> None:
        self._score.text = f"{self._battle.score:,}"
        for icons, count in (
            (self._hearts, self._battle.hero.lives),
            (self._sparks, self._battle.wand.ammunition),
        ):
            for number, icon in enumerate(icons):
                icon.opacity = 1 if number < count else 0.18

    def _show_defeat(self, defeat: Defeated) -> None:
        area = self._engine.viewport.visible
        veil = Rectangle(
            (area.width, area.height), parent=self, position=area.center, fill="#060d12b0", opacity=0
        )
        veil.run(FadeIn(0.4))
        panel = Rectangle((540, 520), parent=veil, fill="#16303a", radius=44, scale=0.7)
        panel.run(ScaleTo(1, 0.4, ease="out_back"))
        Label("Lights out", parent=panel, y=180, font_size=54, weight=800)
        Label(f"{defeat.score:,}", parent=panel, y=60, font_size=110, weight=800, color="#ffd966")
        Label(
            f"Best {self._engine.variables['account.best']:,}",
            parent=panel,
            y=-40,
            font_size=32,
            color="#9fc0c7",
        )
        button = Rectangle((380, 104), parent=panel, name="restart", y=-160, fill="#f26b5b", radius=52)
        Label("Play again", parent=button, font_size=40, weight=700)
        button.on(Tap, lambda _: self._on_restart())
