"""The pytest plugin. pytest loads it in every run, so the framework is imported only inside the fixtures."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem
    from coir.testing.pilot import Pilot

_OPTIONS = ("size", "render", "overrides", "project", "start", "allow_faults")
_WATCHED: pytest.StashKey[EngineSystem] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("coir").addoption(
        "--update-screenshots", action="store_true", help="Rewrite the reference pictures that differ."
    )
    parser.addini("coir_project", "The game's folder, from pytest's root.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"coir({', '.join(_OPTIONS)}): options for the engine fixture.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    """Some faults are only logged, as a script's are, and others are caught on their way to the test."""
    yield
    if (engine := item.stash.get(_WATCHED, None)) and engine.faults.count:
        faults = "\n".join(engine.faults.recent)
        remedy = "If that is meant, mark the test with coir(allow_faults=True)."
        pytest.fail(f"The game had a fault:\n{faults}\n{remedy}", pytrace=False)


@pytest.fixture
def engine(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[EngineSystem]:
    """The game, headless and repeatable, with an empty user folder and client/main.py started."""
    from coir.engine.engine import EngineSystem

    options = _marked_options(request.node)
    folder = _project(request.config, options.pop("project", None))
    start, allow_faults = options.pop("start", True), options.pop("allow_faults", False)
    saves = tmp_path_factory.mktemp("user")
    with EngineSystem(folder, headless=True, repeatable=True, user_dir=saves, **options) as engine:
        if not allow_faults:
            request.node.stash[_WATCHED] = engine
        if start:
            engine.start_client()
        yield engine
    if not allow_faults:
        del request.node.stash[_WATCHED]  # pytest keeps every test's item to the end of the run.


@pytest.fixture
def pilot(engine: EngineSystem) -> Pilot:
    """A Pilot on the `engine` fixture."""
    from coir.testing.pilot import Pilot

    return Pilot(engine)


@pytest.fixture
def assert_screenshot(engine: EngineSystem, request: pytest.FixtureRequest) -> Callable[..., None]:
    """`assert_screenshot("shop")` compares the screen with screenshots/shop.png, beside the test's file."""
    from coir.testing.screenshots import UPDATE_FLAG, assert_picture_matches

    def compare(name: str, **limits: int) -> None:
        __tracebackhide__ = True
        reference = request.path.parent / "screenshots" / f"{name.removesuffix('.png')}.png"
        update = request.config.getoption(UPDATE_FLAG)
        assert_picture_matches(engine.screenshot(), reference, update=update, **limits)

    return compare


def _marked_options(item: pytest.Item) -> dict[str, Any]:
    """A test's marker wins over its class's and its module's. Their overrides add up."""
    options: dict[str, Any] = {}
    overrides: dict[str, object] = {}
    for marker in reversed(list(item.iter_markers("coir"))):
        for wrong in (*marker.args, *(name for name in marker.kwargs if name not in _OPTIONS)):
            known = ", ".join(_OPTIONS)
            pytest.fail(f"The coir marker has no option {wrong!r}. Its keywords are {known}.", pytrace=False)
        options |= marker.kwargs
        overrides |= marker.kwargs.get("overrides", {})
    return options | {"overrides": overrides}


def _project(config: pytest.Config, marked: str | Path | None) -> Path:
    root = config.rootpath
    if given := marked or config.getini("coir_project"):
        return root / given
    # With no configuration file, pytest's root can be the game's tests/ folder.
    return next((up for up in (root, *root.parents) if (up / "client" / "main.py").is_file()), root)
