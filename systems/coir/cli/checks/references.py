"""Looks up each name that the game refers to, as a run would."""

from collections.abc import Callable
from itertools import chain

from coir.cli.checks.findings import LetterCaseError, Severity
from coir.cli.checks.project_index import ProjectIndex
from coir.core.errors import AssetError, ConfigError, suggest
from coir.db.managers.images import FRAME_NAME, split_frame
from coir.db.managers.sheets import SheetManager
from coir.gui.access import layouts_of
from coir.gui.windows.window import IWindow
from coir.text.font import load_face
from coir.text.font_book import BITMAP_SUFFIXES


def look_up_all(index: ProjectIndex) -> None:
    """Looks up each name once, and reports a failure at every place that uses the name."""
    outcomes: dict[tuple[str, str], Exception | None] = {}
    for kind, name, place in index.references:
        if kind not in _LOOK_UPS or name in index.supplied[kind] or name in index.optional:
            continue
        reported_as, look_up = _LOOK_UPS[kind]
        if (kind, name) not in outcomes:
            try:
                look_up(index, name)
                outcomes[kind, name] = None
            except Exception as error:
                outcomes[kind, name] = error
        if problem := outcomes[kind, name]:
            index.findings.add(reported_as, place, problem, _severity(index, reported_as, name))


def _severity(index: ProjectIndex, reported_as: str, name: str) -> Severity:
    if reported_as == "variable":
        return "error" if name.startswith("features.") and "variable" not in index.open_ended else "warning"
    return "warning" if "search path" in index.open_ended and reported_as != "theme" else "error"


def _variable(index: ProjectIndex, key: str) -> None:
    if not (index.is_variable(key) or index.is_group(key)):
        noun = "feature" if key.startswith("features.") else "variable"
        raise ConfigError(
            f"There is no {noun} named {key!r}", _nearest_key(index, key, "Declare it in config/.")
        )


def _binding(index: ProjectIndex, path: str) -> None:
    """Always raises, since only bindings that could not be resolved are indexed."""
    if index.is_group(path.partition(".")[0]):
        _variable(index, path)
    remedy = _nearest_key(index, path, "Declare it in config/, or set it in window.data or gui.data.")
    raise ConfigError(f"Nothing is named {path}", remedy)


def _nearest_key(index: ProjectIndex, key: str, otherwise: str) -> str:
    known = index.engine.variables, index.keys.set_by_code, index.supplied["data"]
    return suggest(key, chain(*known), otherwise)


def _theme_class(index: ProjectIndex, name: str) -> None:
    if name not in index.strings:  # The code may look for it.
        remedy = suggest(name, index.supplied["class"], "Add a rule for it to assets/ui/theme.xml.")
        raise ConfigError(f"No theme has the class {name!r}", remedy)


def _file(index: ProjectIndex, name: str) -> None:
    assets = index.engine.db.assets
    assets.file_or_variant(name)


def _files(index: ProjectIndex, pattern: str) -> None:
    if pattern not in index.supplied["image"] and not index.engine.db.assets.names(pattern):
        _file(index, pattern.partition("#")[0])


def _image(index: ProjectIndex, name: str) -> None:
    if FRAME_NAME.fullmatch(name):
        sheet, frame = split_frame(name)
        if sheet not in index.frames:
            with index.engine.db.get(SheetManager).holding(sheet) as loaded:
                index.frames[sheet] = set(loaded.spellings)
        if frame not in index.frames[sheet]:
            raise AssetError(f"{sheet} has no frame named {frame!r}", suggest(frame, index.frames[sheet]))
    elif not index.engine.images.needs_no_file(name):
        _file_or_name(index, "image", name, "image or frame")


def _sound(index: ProjectIndex, name: str) -> None:
    if "sound" not in index.engine.systems or name not in index.engine.sound.cues:
        _file_or_name(index, "sound", name, "cue")


def _file_or_name(index: ProjectIndex, kind: str, name: str, noun: str) -> None:
    if name.lower().endswith(index.engine.db.kinds[kind].suffixes):
        _file(index, name)
    elif not (kind in index.open_ended or index.engine.db.assets.exists(name)):
        remedy = suggest(name, index.supplied[kind], "A file's name needs its ending.")
        raise AssetError(f"There is no {noun} named {name!r}", remedy)


def _font(index: ProjectIndex, name: str) -> None:
    if name.lower().endswith(BITMAP_SUFFIXES):
        _file(index, name)
    else:
        load_face(index.engine.db.assets.file(name))


def _window(index: ProjectIndex, name: str) -> None:
    if "gui" not in index.engine.systems:
        return
    gui = index.engine.gui
    maker = gui.window_classes.maker(name) if name in gui.window_classes else IWindow
    if not isinstance(maker, type):
        return  # A factory function's layout is known only by calling it.
    layout = getattr(maker, "layout", None) or name
    try:
        path = layouts_of(gui).path_of(layout)
    except LetterCaseError:
        raise
    except AssetError:
        if "window" not in index.open_ended or name not in index.strings:
            remedy = suggest(layout, index.layouts, f"Add assets/ui/{layout.removesuffix('.xml')}.xml.")
            raise AssetError(f"There is no layout for the window {name!r}", remedy) from None
    else:
        if maker is not IWindow and path in index.scripted:
            raise ConfigError(f"{name!r} has both a script and a class", "Keep one of them.")


_LOOK_UPS: dict[str, tuple[str, Callable[[ProjectIndex, str], object]]] = {
    "variable": ("variable", _variable),
    "binding": ("variable", _binding),
    "class": ("theme", _theme_class),
    "file": ("asset", _file),
    "files": ("asset", _files),
    "image": ("asset", _image),
    "sound": ("asset", _sound),
    "font": ("asset", _font),
    "animation": ("asset", lambda index, name: index.engine.atlases.animation(name)),
    "table name": ("table", lambda index, name: index.engine.tables.file_of(name)),
    "prefab": ("prefab", lambda index, name: index.engine.objects.prefabs.get(name)),
    "window": ("layout", _window),
}
"""For each kind of reference: the kind of finding, and a function that raises if the name is unknown."""
