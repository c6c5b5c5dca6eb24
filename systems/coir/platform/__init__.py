"""The ports: what Coir needs from a platform, each with a null version. `coir.backends` implements them."""

from coir.platform.ports import Ports
from coir.platform.window import BACKENDS, Window, WindowSettings

__all__ = ["BACKENDS", "Ports", "Window", "WindowSettings"]
