"""Finds the picture that an exported file names."""

from pathlib import PureWindowsPath

from coir.core.errors import AssetError
from coir.db.assets import Assets


def referred_to(assets: Assets, name: str, written: str) -> str:
    """Some editors write a path on the artist's computer, while the picture is shipped beside the file."""
    try:
        assets.find(exact := assets.beside(name, written))
    except AssetError:
        return assets.beside(name, PureWindowsPath(written).name)
    return exact
