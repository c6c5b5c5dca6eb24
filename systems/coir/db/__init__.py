"""Data: one manager for each kind."""

from coir.db.assets import Assets
from coir.db.images import ImageManager
from coir.db.kinds import AssetKind
from coir.db.manager import Manager, ResourceManager
from coir.db.system import DBSystem
from coir.db.translations import TranslationManager

__all__ = [
    "AssetKind",
    "Assets",
    "DBSystem",
    "ImageManager",
    "Manager",
    "ResourceManager",
    "TranslationManager",
]
