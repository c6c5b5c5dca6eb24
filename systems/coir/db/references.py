"""Finds the picture that an exported file names."""

from contextlib import suppress
from pathlib import PureWindowsPath

from coir.core.errors import AssetError
from coir.db.assets import Assets


def referred_to(assets: Assets, name: str, written: str) -> str:
    """Some editors write a path on the artist's computer, while the picture is shipped beside the file."""
    with suppress(AssetError):
        if assets.exists(assets.variant(exact := assets.beside(name, written))[0]):
            return exact
    return assets.beside(name, PureWindowsPath(written).name)
