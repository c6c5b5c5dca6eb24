"""What the workloads share in which Coir draws."""

from coir import EngineSystem


class Drawn:
    """Goes before the suite's own class."""

    engine: EngineSystem

    def pixels(self) -> bytes:
        """RGB, bottom row first. `screenshot` draws what is out of date, which could hide work undone."""
        return self.engine.display._renderer.read()[::-1, :, :3].tobytes()

    def close(self) -> None:
        self.engine.close()
