import sys

import pytest

from coir import PlatformError
from tests.backends.markers import needs_cocos2d, needs_pyglet_2

COCOS2D = {"app.backend": "cocos2d"}


def in_cocos2d():
    module = sys.modules.get("cocos.director")
    return bool(module and module.director.scene)


def test_cocos2d_that_is_not_installed_is_named_with_its_remedy(open_engine, monkeypatch):
    monkeypatch.setitem(sys.modules, "cocos", None)
    with pytest.raises(PlatformError, match=r'not installed.*pip install "cocos2d==0\.6\.10"'):
        open_engine(overrides=COCOS2D)
    assert open_engine().screenshot().size == (200, 100)


@needs_pyglet_2
def test_the_wrong_pyglet_is_named_before_cocos2d_is_imported(open_engine, monkeypatch, tmp_path):
    (tmp_path / "cocos.py").write_text("raise AssertionError")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(PlatformError, match=r'needs pyglet 1\.5, and pyglet 2\..*"pyglet==1\.5\.31"'):
        open_engine(overrides=COCOS2D)
    with pytest.raises(PlatformError, match=r"needs pyglet 1\.5"):
        import coir.cocos  # noqa: F401
    assert open_engine().screenshot().size == (200, 100)


def test_macos_is_pointed_to_pyglet(screen, open_engine, monkeypatch):
    monkeypatch.setattr("coir.backends.window_choice.sys", type("sys", (), {"platform": "darwin"}))
    with pytest.raises(PlatformError, match=r"macOS.*--backend pyglet"):
        open_engine(overrides=COCOS2D)


@needs_cocos2d
def test_cocos2d_is_the_default_while_its_director_is_free(open_engine):
    first = open_engine(overrides={"app.background": "red"})
    assert in_cocos2d()
    with pytest.raises(PlatformError, match="one Director"):
        open_engine(overrides=COCOS2D)
    second = open_engine(overrides={"app.background": "blue"})
    for _ in range(2):
        assert [each.screenshot().getpixel((9, 9)) for each in (first, second)] == [(255, 0, 0), (0, 0, 255)]
    first.close()
    open_engine(overrides={"app.backend": "pyglet"})
    assert not in_cocos2d()
    assert open_engine(overrides={"app.background": "lime"}).screenshot().getpixel((9, 9)) == (0, 255, 0)
    assert in_cocos2d()
