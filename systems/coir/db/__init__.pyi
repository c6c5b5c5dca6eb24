from .assets import Assets as Assets
from .images import ImageManager as ImageManager
from .kinds import AssetKind as AssetKind
from .manager import Manager as Manager, ResourceManager as ResourceManager
from .system import DBSystem as DBSystem
from .translations import TranslationManager as TranslationManager
