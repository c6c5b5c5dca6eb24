from tests.sound.fixtures import *  # noqa: F403
