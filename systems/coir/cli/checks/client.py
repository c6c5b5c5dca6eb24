"""Imports and parses the modules of client/, and evaluates their constant expressions."""

import ast
from itertools import repeat
from pathlib import Path
from typing import Any

from coir.cli.checks.project_index import ProjectIndex
from coir.core.reading.source import SourceLocation
from coir.db.sources.source import Folder

UNKNOWN: Any = object()

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.comprehension)
_PLAIN = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Load, ast.Dict, ast.List, ast.Tuple),
    *(ast.JoinedStr, ast.FormattedValue, ast.BinOp, ast.Add, ast.Div, ast.BitOr),
)


class Module:
    """A module's syntax tree. `names` are its globals, and are empty if it could not be imported."""

    def __init__(self, path: Path, tree: ast.Module, names: dict[str, Any]) -> None:
        self.path = path
        self.nodes, local = _walk(tree)
        self.calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        classes = (value for value in names.values() if isinstance(value, type))
        self.classes = [cls for cls in classes if cls.__module__ == names["__name__"]]
        self._names = {name: value for name, value in names.items() if name not in local}
        self._own = {
            ast.unparse(target)
            for node in self.nodes
            if isinstance(node, (ast.Assign, ast.AnnAssign))
            and node.value
            and _is_made_here(node.value, local)
            for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        }

    def is_own(self, holder: ast.expr) -> bool:
        """Whether `holder` is the game's own object, even if it has a name such as `variables`."""
        return ast.unparse(holder) in self._own or isinstance(self.value_of(holder), dict)

    def place_of(self, node: ast.expr | ast.stmt) -> SourceLocation:
        return SourceLocation(self.path, node.lineno)

    def value_of(self, node: ast.expr) -> Any:
        """The value of an expression of literals and module-level names, or UNKNOWN for any other."""
        if isinstance(node, ast.Constant):
            return node.value
        for part in ast.walk(node):
            if not isinstance(part, _PLAIN) or (isinstance(part, ast.Name) and part.id not in self._names):
                return UNKNOWN
        try:
            return eval(compile(ast.Expression(node), self.path, "eval"), self._names)
        except Exception:
            return UNKNOWN


def import_all(index: ProjectIndex) -> list[Module]:
    """Imports every module of client/, except tests and `__main__`."""
    modules = []
    for file in sorted(Folder(index.project.client).names("", True)):
        path, parts = index.project.client / file, file.removesuffix(".py").split("/")
        place = SourceLocation(path, None)
        is_game = not any(part in ("tests", "conftest", "__main__") or part[:5] == "test_" for part in parts)
        if file.endswith(".py") and is_game and all(map(str.isidentifier, parts)):
            with index.findings.at("python", place):
                tree = ast.parse(path.read_bytes(), path)
                modules.append(Module(path, tree, _imported(index, ".".join(parts), place)))
    return modules


def name_suffix(node: ast.expr, count: int = 2) -> str:
    """The last `count` parts of a dotted name, without underscores: `self._gui.open` gives "gui.open"."""
    if isinstance(node, ast.Attribute):
        return f"{name_suffix(node.value, 1)}.{node.attr}" if count > 1 else node.attr.lstrip("_")
    return node.id if isinstance(node, ast.Name) else ""


def _imported(index: ProjectIndex, name: str, place: SourceLocation) -> dict[str, Any]:
    try:
        if name == "main":
            index.project.find_main()
        return dict(vars(index.project.import_client(name.removesuffix("__init__"))))
    except (Exception, SystemExit) as error:
        # A module that main does not import may be meant for another operating system.
        is_sure = name == "main" or not isinstance(error, ModuleNotFoundError)
        index.findings.add("python", place, error, "error" if is_sure else "warning")
        return {}


def _is_made_here(value: ast.expr, local: set[str]) -> bool:
    """Whether `value` cannot be part of the engine: a dict, or a call that uses no local name."""
    if isinstance(value, ast.Call):
        return not any(isinstance(part, ast.Name) and part.id in local for part in ast.walk(value))
    return isinstance(value, ast.Dict | ast.DictComp)


def _walk(tree: ast.Module) -> tuple[list[ast.AST], set[str]]:
    """The tree's nodes, breadth first, and the names that are bound in any inner scope."""
    nodes: list[tuple[ast.AST, bool]] = [(tree, False)]
    local = set()
    for node, is_inside in nodes:
        if isinstance(node, ast.Name):
            if is_inside and not isinstance(node.ctx, ast.Load):
                local.add(node.id)
            continue
        if isinstance(node, ast.arg):
            local.add(node.arg)
        nodes += zip(ast.iter_child_nodes(node), repeat(is_inside or isinstance(node, _SCOPES)))
    return [node for node, _ in nodes], local
