"""Looks up each name that a file gives, as a run would."""

from collections.abc import Callable
from itertools import chain

from coir.cli.checks.findings import LetterCaseError, Severity
from coir.cli.checks.project_index import ProjectIndex
from coir.core.errors import AssetError, ConfigError, suggest
from coir.db.managers.images import FRAME_NAME, split_frame
from coir.db.managers.sheets import SheetManager
from coir.gui.windows.window import IWindow
from coir.text.font import load_face
from coir.text.font_book import BITMAP_SUFFIXES


def look_up_all(survey: ProjectIndex) -> None:
    """Each name is looked up once, and is told of at each of its places."""
    outcomes: dict[tuple[str, str], Exception | None] = {}
    for kind, name, place in survey.mentions:
        if kind not in _LOOK_UPS or name in survey.supplied[kind] or name in survey.optional:
            continue
        reported_as, look_up = _LOOK_UPS[kind]
        if (kind, name) not in outcomes:
            try:
                look_up(survey, name)
                outcomes[kind, name] = None
            except Exception as error:
                outcomes[kind, name] = error
        if problem := outcomes[kind, name]:
            survey.findings.add(reported_as, place, problem, _severity(survey, reported_as, name))


def _severity(survey: ProjectIndex, reported_as: str, name: str) -> Severity:
    if reported_as == "variable":
        return "error" if name.startswith("features.") and "variable" not in survey.open_ended else "warning"
    return "warning" if "search path" in survey.open_ended and reported_as != "theme" else "error"


def _variable(survey: ProjectIndex, key: str) -> None:
    if not (survey.is_variable(key) or survey.is_group(key)):
        noun = "feature" if key.startswith("features.") else "variable"
        raise ConfigError(
            f"There is no {noun} named {key!r}", _nearest_key(survey, key, "Declare it in config/.")
        )


def _binding(survey: ProjectIndex, path: str) -> None:
    """One that is known to lead nowhere."""
    if survey.is_group(path.partition(".")[0]):
        _variable(survey, path)
    remedy = _nearest_key(survey, path, "Declare it in config/, or set it in window.data or gui.data.")
    raise ConfigError(f"Nothing is named {path}", remedy)


def _nearest_key(survey: ProjectIndex, key: str, otherwise: str) -> str:
    known = survey.engine.variables._values, survey.keys.set_by_code, survey.supplied["data"]
    return suggest(key, chain(*known), otherwise)


def _theme_class(survey: ProjectIndex, name: str) -> None:
    if name not in survey.strings:  # The code may look for it.
        remedy = suggest(name, survey.supplied["class"], "Add a rule for it to assets/ui/theme.xml.")
        raise ConfigError(f"No theme has the class {name!r}", remedy)


def _file(survey: ProjectIndex, name: str) -> None:
    assets = survey.engine.db.assets
    assets.find(name if assets.exists(name) else assets.variant(name)[0])


def _files(survey: ProjectIndex, pattern: str) -> None:
    if pattern not in survey.supplied["image"] and not survey.engine.db.assets.names(pattern):
        _file(survey, pattern.partition("#")[0])


def _image(survey: ProjectIndex, name: str) -> None:
    if FRAME_NAME.fullmatch(name):
        sheet, frame = split_frame(name)
        if sheet not in survey.frames:
            with survey.engine.db.get(SheetManager).holding(sheet) as loaded:
                survey.frames[sheet] = set(loaded.spellings)
        if frame not in survey.frames[sheet]:
            raise AssetError(f"{sheet} has no frame named {frame!r}", suggest(frame, survey.frames[sheet]))
    elif not survey.engine.images.needs_no_file(name):
        _file_or_name(survey, "image", name, "image or frame")


def _sound(survey: ProjectIndex, name: str) -> None:
    if "sound" not in survey.engine.systems or name not in survey.engine.sound.cues:
        _file_or_name(survey, "sound", name, "cue")


def _file_or_name(survey: ProjectIndex, kind: str, name: str, noun: str) -> None:
    if name.lower().endswith(survey.engine.db.kinds[kind].suffixes):
        _file(survey, name)
    elif not (kind in survey.open_ended or survey.engine.db.assets.exists(name)):
        remedy = suggest(name, survey.supplied[kind], "A file's name needs its ending.")
        raise AssetError(f"There is no {noun} named {name!r}", remedy)


def _font(survey: ProjectIndex, name: str) -> None:
    if name.lower().endswith(BITMAP_SUFFIXES):
        _file(survey, name)
    else:
        load_face(survey.engine.db.assets.find(name))


def _window(survey: ProjectIndex, name: str) -> None:
    if "gui" not in survey.engine.systems:
        return
    gui = survey.engine.gui
    maker = gui.window_classes.maker(name) if name in gui.window_classes else IWindow
    if not isinstance(maker, type):
        return  # Only the window that the function makes could tell its layout.
    layout = getattr(maker, "layout", None) or name
    try:
        path = gui._loader.layouts.path_of(layout)
    except LetterCaseError:
        raise
    except AssetError:
        if "window" not in survey.open_ended or name not in survey.strings:
            remedy = suggest(layout, survey.layouts, f"Add assets/ui/{layout.removesuffix('.xml')}.xml.")
            raise AssetError(f"There is no layout for the window {name!r}", remedy) from None
    else:
        if maker is not IWindow and path in survey.scripted:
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
    "animation": ("asset", lambda survey, name: survey.engine.atlases.animation(name)),
    "table name": ("table", lambda survey, name: survey.engine.tables.file_of(name)),
    "prefab": ("prefab", lambda survey, name: survey.engine.objects.prefabs.get(name)),
    "window": ("layout", _window),
}
"""For each kind of name: the kind of finding, and what raises if there is no such thing."""
