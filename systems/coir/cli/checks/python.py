"""Collects the names that the game's Python defines and looks up."""

import ast
import re
from collections.abc import Iterator

from coir.cli.checks.client import UNKNOWN, Module, import_all, name_suffix
from coir.cli.checks.hooks import check_unused, known_hooks
from coir.cli.checks.project_index import LOOKUP_CALLS, ProjectIndex, TranslatedText
from coir.cli.checks.registrations import register_all
from coir.core.reading.source import SourceLocation
from coir.core.system import System
from coir.gui.windows.window import IWindow
from coir.logic.facade import default_name
from coir.logic.flows import Flow
from coir.logic.mvc import Mediator, Proxy
from coir.scene.nodes.nine_slice import NineSlice
from coir.scene.nodes.sprite import Sprite
from coir.scene.particles.emitter import Particles
from coir.scene.tiles.tile_map import TileMap

_LOOKUP_CALLS = LOOKUP_CALLS | {
    "sound.load_cues": "cues",
    "assets.find": "file",
    "atlases.acquire": "file",
    "atlases.grid": "file",
    "atlases.animation": "animation",
    "images.acquire": "image",
    "objects.spawn": "prefab",
    "variables.gate": "variable",
    "variables.follow": "variable",
}
_CONSTRUCTORS = ((Sprite, "image"), (NineSlice, "image"), (TileMap, "file"), (Particles, "file"))
_FIRST_PARAMETERS = ("name", "key", "image", "file", "effect")
"""The keywords by which the first argument of those calls and constructors can be given."""
_CLASS_ATTRIBUTES = {
    "feature": (System, "variable"),
    "assets": (Flow, "files"),
    "loading": (Flow, "window"),
    "opens": (Mediator, "window"),
}


def read_client(index: ProjectIndex) -> None:
    modules = import_all(index)
    register_all(index, modules)
    for module in modules:
        guarded = set(_guarded(module))
        for node in module.nodes:
            _note_word(index, node)
            if isinstance(node, ast.Call):
                _note_supply(index, module, node)
                if node not in guarded:
                    _note_call(index, module, node)
            elif isinstance(node, ast.Subscript) and (node not in guarded or isinstance(node.ctx, ast.Store)):
                _note_look_up(index, module, node)
            elif isinstance(node, ast.Compare) and name_suffix(node.comparators[0], 1) == "variables":
                index.optional.add(str(module.value_of(node.left)))
            elif isinstance(node, ast.ClassDef):
                _note_class(index, module, node)
    hooks = known_hooks(index)
    for module in modules:
        for cls in (cls for cls in module.classes if issubclass(cls, IWindow)):
            own_hooks = [*hooks, "on_register", "on_remove"] if issubclass(cls, Mediator) else hooks
            for name, member in vars(cls).items():
                if not index.appears_in_code(name) and (code := getattr(member, "__code__", None)):
                    check_unused(
                        index, "python", name, SourceLocation(module.path, code.co_firstlineno), own_hooks
                    )


def _guarded(module: Module) -> Iterator[ast.AST]:
    """The nodes inside a `try` or a `suppress`, where a failed look-up may be intended."""
    for node in module.nodes:
        if isinstance(node, (ast.Try, ast.With)) and _catches(node):
            yield from (part for statement in node.body for part in ast.walk(statement))


def _catches(block: ast.Try | ast.With) -> bool:
    if isinstance(block, ast.Try):
        return bool(block.handlers)
    managers = (item.context_expr for item in block.items)
    return any(isinstance(each, ast.Call) and name_suffix(each.func, 1) == "suppress" for each in managers)


def _note_word(index: ProjectIndex, node: ast.AST) -> None:
    match node:
        case ast.Constant(str(text)):
            index.strings.add(text)
        case ast.Attribute(holder, name, ast.Store()) if name_suffix(holder, 1) == "data":
            index.words.add(name)
            index.supply("data", name)
        case ast.Name(name) | ast.arg(name) | ast.Attribute(_, name) | ast.keyword(str(name)):
            index.words.add(name)
        case ast.FunctionDef(name, decorator_list=[_, *_]):  # A decorator may call or register it.
            index.words.add(name)


def _note_supply(index: ProjectIndex, module: Module, call: ast.Call) -> None:
    match name_suffix(call.func), call.args:
        case "gui.open" | "gui.push", _:
            index.supplied["data"].update(keyword.arg for keyword in call.keywords if keyword.arg)
        case "images.add", [name, *_]:
            index.supply("image", module.value_of(name))
        case "assets.exists", [name]:
            index.optional.add(str(module.value_of(name)))
        case "sound.load_cues", [name, *_] if module.value_of(name) is UNKNOWN:
            index.open_ended.add("sound")
        case "variables.declare" | "variables.override" as suffix, [key, *_]:
            _note_key(index, module, key, declares=suffix == "variables.declare")


def _note_call(index: ProjectIndex, module: Module, call: ast.Call) -> None:
    suffix, place, called = name_suffix(call.func), module.place_of(call), module.value_of(call.func)
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    if "feature" in keywords and "." in str(feature := module.value_of(keywords["feature"])):
        index.add_reference("variable", feature, place)
    if "font" in keywords and isinstance(called, type) and called.__module__.startswith("coir."):
        index.add_reference("font", module.value_of(keywords["font"]), place)
    is_lookup = suffix in _LOOKUP_CALLS or suffix == "variables.get"
    if is_lookup and isinstance(call.func, ast.Attribute) and module.is_own(call.func.value):
        return
    kind = _LOOKUP_CALLS.get(suffix) or _kind_taken_by(called)
    if kind and (
        first := next(iter(call.args), None) or next(filter(None, map(keywords.get, _FIRST_PARAMETERS)), None)
    ):
        index.add_reference(kind, module.value_of(first), place)
    elif not call.args:
        return
    elif suffix == "variables.get":
        if (
            len(call.args) + len(keywords) == 1
            and str(key := module.value_of(call.args[0]))[:9] == "features."
        ):
            index.add_reference("variable", key, place)  # A typo would silently read as "off".
    elif suffix == "db.load":
        for node in call.args:
            _add_references(index, "files", module.value_of(node), place)
    elif suffix in ("translations.gettext", "translations.ngettext"):
        given = keywords.get("context") or next(iter(call.args[3 if "ngettext" in suffix else 1 :]), None)
        text, context = module.value_of(call.args[0]), module.value_of(given) if given else None
        if isinstance(text, str) and context is not UNKNOWN:
            index.texts.append(TranslatedText(text, context, place))


def _kind_taken_by(maker: object) -> str | None:
    """The kind of name that a Coir node class takes first, also for a subclass that keeps `__init__`."""
    init = getattr(maker, "__init__", None) if isinstance(maker, type) else None
    return next((kind for cls, kind in _CONSTRUCTORS if init is cls.__init__), None)


def _note_look_up(index: ProjectIndex, module: Module, node: ast.Subscript) -> None:
    if name_suffix(node.value) == "engine.tables":
        index.add_reference("table name", module.value_of(node.slice), module.place_of(node))
    elif name_suffix(node.value, 1) == "variables" and not module.is_own(node.value):
        if isinstance(node.ctx, ast.Store):
            _note_key(index, module, node.slice)
        elif "." in str(key := module.value_of(node.slice)):
            index.add_reference("variable", key, module.place_of(node))


def _note_key(index: ProjectIndex, module: Module, key: ast.expr, *, declares: bool = False) -> None:
    """Notes a variable that the code sets. For a key such as f"slots.{number}", only the group is known."""
    if isinstance(value := module.value_of(key), str):
        index.set_variable(value, module.place_of(key), declares=declares)
    elif group := re.match(r"f?['\"]([\w.-]+)\.", ast.unparse(key)):
        if declares or not index.engine.variables.is_declared_group(group[1]):
            index.keys.open_groups.add(group[1])
    elif declares:
        index.open_ended.add("variable")


def _note_class(index: ProjectIndex, module: Module, node: ast.ClassDef) -> None:
    cls = module.value_of(ast.copy_location(ast.Name(node.name, ast.Load()), node))
    if isinstance(cls, type) and issubclass(cls, Proxy):
        index.supply("data", default_name(cls))
    if isinstance(cls, type) and issubclass(cls, Flow) and cls.loading:
        index.supply("data", "status")
    for statement in node.body if isinstance(cls, type) else ():
        match statement:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if name in _CLASS_ATTRIBUTES:
                base, kind = _CLASS_ATTRIBUTES[name]
                if issubclass(cls, base):
                    _add_references(index, kind, vars(cls).get(name), module.place_of(statement))
            case ast.FunctionDef("__init__", body=body):
                bases = (base for base in cls.__mro__[1:] if "__init__" in vars(base))
                _note_base_call(index, module, body, _kind_taken_by(next(bases)))


def _note_base_call(index: ProjectIndex, module: Module, body: list[ast.stmt], kind: str | None) -> None:
    for statement in body if kind else ():
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__init__"), [first, *_])):
                index.add_reference(str(kind), module.value_of(first), module.place_of(statement))


def _add_references(index: ProjectIndex, kind: str, value: object, place: SourceLocation) -> None:
    for name in value if isinstance(value, list | tuple) else [value]:
        index.add_reference(kind, name, place)
