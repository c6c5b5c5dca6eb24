import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def demo(tmp_path):
    """A copy of the demo that a test may edit."""
    for folder in "assets", "client", "config", "scripts_lua", "server":
        shutil.copytree(ROOT / folder, tmp_path / "demo" / folder)
    return tmp_path / "demo"
