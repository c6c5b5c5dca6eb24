"""The pytest plugin. pytest loads it in every run, so the framework is imported only inside the fixtures."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem
    from coir.replay.engines import ReplayEngine
    from coir.testing.pilot import Pilot

_OPTIONS = ("size", "render", "overrides", "project", "start", "allow_faults", "replay", "verify")
_WATCHED: pytest.StashKey[EngineSystem] = pytest.StashKey()
_REPLAYED: pytest.StashKey[ReplayEngine] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("coir").addoption(
        "--update-screenshots", action="store_true", help="Rewrite the reference pictures that differ."
    )
    parser.addini("coir_project", "The game's folder, from pytest's root.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"coir({', '.join(_OPTIONS)}): options for the engine fixture.")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    named = file_path.name.startswith("test_") or parent.session.isinitpath(file_path)
    return _Recording.from_parent(parent, path=file_path) if named and file_path.suffix == ".replay" else None


class _Recording(pytest.File):
    """A test with no code: the game must play it to its end, with the same nodes and no fault."""

    def collect(self) -> Iterator[pytest.Item]:
        def replay(engine: EngineSystem) -> None:
            """Empty: `pytest_runtest_call` plays the recording afterwards."""

        marked = pytest.mark.coir(replay=self.path)(replay)
        yield pytest.Function.from_parent(self, name="replay", callobj=marked)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    """Fails a test in which the game had a fault, even one that was only logged or was caught.

    A recording is played to its end first, so a test cannot pass by leaving it unplayed.
    """
    yield
    if (replayed := item.stash.get(_REPLAYED, None)) and not replayed.closed:
        from coir.core.errors import DivergenceError

        with suppress(DivergenceError):
            replayed.run()
    if replayed and replayed.divergence:
        pytest.fail(str(replayed.divergence), pytrace=False)
    if (engine := item.stash.get(_WATCHED, None)) and engine.faults.count:
        faults = "\n".join(engine.faults.recent)
        remedy = "If that is meant, mark the test with coir(allow_faults=True)."
        pytest.fail(f"The game had a fault:\n{faults}\n{remedy}", pytrace=False)


@pytest.fixture
def engine(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[EngineSystem]:
    """The game, headless and repeatable, with an empty user folder and client/main.py started."""
    options = _marked_options(request.node)
    folder = _project(request, options.pop("project", None))
    start, allow_faults = options.pop("start", True), options.pop("allow_faults", False)
    with _open(request, folder, tmp_path_factory.mktemp("user"), options) as engine:
        if not allow_faults:
            request.node.stash[_WATCHED] = engine
        if start:
            engine.start_client()
        yield engine
    if not allow_faults:
        del request.node.stash[_WATCHED]  # pytest keeps every test's item to the end of the run.
    if _REPLAYED in request.node.stash:
        del request.node.stash[_REPLAYED]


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


def _open(request: pytest.FixtureRequest, folder: Path, saves: Path, options: dict[str, Any]) -> EngineSystem:
    import coir

    verify = options.pop("verify", True)
    if (file := options.pop("replay", None)) is None:
        return coir.EngineSystem(folder, headless=True, repeatable=True, user_dir=saves, **options)
    options.pop("size", None)  # The recording has its own.
    engine = coir.ReplayEngine(request.path.parent / file, folder, headless=True, verify=verify, **options)
    request.node.stash[_REPLAYED] = engine
    return engine


def _marked_options(item: pytest.Item) -> dict[str, Any]:
    """A test's marker wins over its class's and its module's. Their overrides add up."""
    options: dict[str, Any] = {}
    overrides: dict[str, object] = {}
    for marker in reversed(list(item.iter_markers("coir"))):
        if wrong := [*marker.args, *(name for name in marker.kwargs if name not in _OPTIONS)]:
            cause = f"The coir marker has no option {wrong[0]!r}"
            pytest.fail(f"{cause}. Its keywords are {', '.join(_OPTIONS)}.", pytrace=False)
        options |= marker.kwargs
        overrides |= marker.kwargs.get("overrides", {})
    return options | {"overrides": overrides}


def _project(request: pytest.FixtureRequest, marked: str | Path | None) -> Path:
    root = request.config.rootpath
    if given := marked or request.config.getini("coir_project"):
        return root / given
    return next((up for up in request.path.parents if (up / "client" / "main.py").is_file()), root)
