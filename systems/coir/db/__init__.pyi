from .kinds import AssetKind as AssetKind
from .managers.base import Manager as Manager, ResourceManager as ResourceManager
from .managers.images import ImageManager as ImageManager
from .managers.translations import TranslationManager as TranslationManager
from .sources.assets import Assets as Assets
from .system import DBSystem as DBSystem
