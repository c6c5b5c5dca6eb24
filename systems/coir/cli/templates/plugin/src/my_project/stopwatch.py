"""A system."""

from coir import System


class Stopwatch(System):
    """Counts the time played. It stands still while the game is paused."""

    name = "my_project_stopwatch"

    def start(self) -> None:
        self.seconds = 0.0

    def update(self, dt: float) -> None:
        self.seconds += dt

    def stats(self) -> dict[str, float]:
        return {"seconds": self.seconds}
