from .pilot import Pilot as Pilot
from .screenshots import assert_picture_matches as assert_picture_matches
