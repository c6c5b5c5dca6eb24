import pytest

from coir import Sprite


@pytest.fixture
def node(engine):
    return Sprite("red", parent=engine.scene)
