"""Tools for testing a game."""

from coir.testing.pilot import Pilot

__all__ = ["Pilot"]
