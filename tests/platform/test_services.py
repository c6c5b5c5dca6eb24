import pytest

from coir import BadValueError, ConfigError, PlatformError


@pytest.mark.parametrize(
    ("lang", "expected"),
    [("de_DE.UTF-8", "de_DE"), ("C.UTF-8", "en"), ("pt", "pt"), ("sr_RS.UTF-8@latin", "sr_RS@latin")],
)
def test_the_locale_comes_from_the_environment(engine, monkeypatch, lang, expected):
    monkeypatch.setenv("LC_ALL", lang)
    assert engine.platform.locale == expected


def test_a_headless_engine_has_a_clipboard_of_its_own_for_text(engine, screen):
    screen.platform.clipboard = "世界"
    assert (screen.platform.clipboard, engine.platform.clipboard) == ("世界", "")
    with pytest.raises(BadValueError, match="Expected text"):
        screen.platform.clipboard = 5


def test_a_window_with_no_display_points_to_headless(open_engine):
    with pytest.raises(PlatformError, match="--headless"):
        open_engine(headless=False)


def test_an_unknown_back_end_suggests_the_nearest(open_engine):
    with pytest.raises(ConfigError, match="Did you mean 'pyglet'"):
        open_engine(overrides={"app.backend": "piglet"})
