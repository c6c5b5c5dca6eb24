import shutil
from pathlib import Path

import pytest

from coir.testing import Pilot

ROOT = Path(__file__).parents[2]


@pytest.fixture
def demo(tmp_path):
    """A copy of the demo that a test may edit."""
    for folder in "assets", "client", "config", "scripts_lua", "server":
        shutil.copytree(ROOT / folder, tmp_path / "demo" / folder)
    return tmp_path / "demo"


@pytest.fixture
def play(demo, open_engine, tmp_path):
    """Starts the demo, and taps its way to a flow. `waves` are rows that take the place of the table's."""

    def start(until="battle", *, waves=None, render=False, size=None, **overrides):
        if waves:
            header = "title,seconds,rate,strength,luck,monsters,leaders\n"
            (demo / "assets" / "tables" / "waves.csv").write_text(header + waves)
        settings = {key.replace("__", "."): value for key, value in overrides.items()}
        options = {"render": render, "size": size, "repeatable": True, "user_dir": tmp_path / "user"}
        engine = open_engine(demo, overrides=settings, **options)
        engine.start_client()
        pilot = Pilot(engine)
        for flow, button in ("loading", None), ("welcome", None), ("lobby", "guest"), ("battle", "play"):
            if button:
                pilot.tap(f"{engine.flows.current.name}/{button}")
            if flow != "loading":
                arrive(engine, flow)
            if flow == until:
                break
        return engine, pilot

    return start


def arrive(engine, flow, timeout=10):
    """Steps, coarsely, until that flow is on top and takes input."""
    flows, deadline = engine.flows, engine.clock.real_time + timeout
    while not (flows.stack and flows.current.name == flow and not flows.in_transition):
        assert engine.clock.real_time < deadline, f"{flow} did not come: {flows.stats()}"
        engine.step(0.05)
