import pytest


@pytest.fixture
def screen(screen):
    screen.variables["app.background"] = "black"
    return screen
