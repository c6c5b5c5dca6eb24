"""What Coir last drew."""

from coir import EngineSystem


def last_frame(engine: EngineSystem) -> bytes:
    """RGB, bottom row first. `screenshot` draws what is out of date, so it could hide work left undone."""
    return engine._display._renderer.read()[::-1, :, :3].tobytes()
