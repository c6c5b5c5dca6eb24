from .pilot import Pilot as Pilot
