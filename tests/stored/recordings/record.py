"""Writes the recordings of a new format: `python record.py v3`. Those of a released format never change."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from coir import RecordingEngine
from coir.testing import Pilot

HERE = Path(__file__).parent

if __name__ == "__main__":
    with TemporaryDirectory() as user_dir:
        # The second run starts from the save and the variable that the first one left.
        for seed, name in enumerate(("first-run", "with-saves"), 1):
            options = {
                "render": False,
                "size": (320, 240),
                "user_dir": user_dir,
                "overrides": {"app.seed": seed},
            }
            with RecordingEngine(HERE / sys.argv[1] / f"{name}.replay", HERE / "game", **options) as engine:
                engine.start_client()
                for place in (10, 20), (300, 400):
                    Pilot(engine).tap(place)
                print(name, engine.clock.frame, engine.saves.load("main"), engine.variables["account.taps"])
