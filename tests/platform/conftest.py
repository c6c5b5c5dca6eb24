from tests.sound.fixtures import fmod, folder, output  # noqa: F401
