"""Tools for testing a game. Names load at first use, since pytest imports this package in every run."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
