"""What the import contract cannot see: private names, and devices that are reached around their port."""

import ast
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "systems" / "coir"
NAMED_TUPLE_API = {"_asdict", "_field_defaults", "_fields", "_make", "_replace"}
ENUM_API = {"_name_", "_value_"}
LXML_API = {"_Element"}
DOCUMENTED = NAMED_TUPLE_API | ENUM_API | LXML_API


@cache
def modules():
    """By package, each file's name and syntax tree."""
    found = defaultdict(dict)
    for path in sorted(SOURCE.rglob("*.py")):
        name = path.relative_to(SOURCE)
        if "templates" not in name.parts:
            found[name.parts[0]][name.as_posix()] = ast.parse(path.read_text("utf-8"))
    return found


def is_private(name):
    return name.startswith("_") and not name.startswith("__") and name not in DOCUMENTED


def is_own(node):
    """Whether the attribute is read from `self`, `cls` or `super()`, as a subclass may."""
    return ast.unparse(node.value) in ("self", "cls", "super()")


def defined_names(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and is_own(node):
            yield node.attr


def foreign_private_names(files):
    own = {name for tree in files.values() for name in defined_names(tree)}
    for file, tree in files.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and is_private(node.attr):
                if node.attr not in own and not is_own(node):
                    yield f"{file}:{node.lineno}: {ast.unparse(node)}"
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{file}:{node.lineno}: {n.name}" for n in node.names if is_private(n.name))


def platform_questions(files):
    for file, tree in files.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and ast.unparse(node) in ("sys.platform", "os.name"):
                yield f"{file}:{node.lineno}"


@pytest.mark.parametrize("package", sorted(modules().keys() - {"backends"}))
def test_no_package_uses_the_private_names_of_another(package):
    assert list(foreign_private_names(modules()[package])) == []


def test_a_back_end_uses_no_private_name_of_coirs():
    """Some of pyglet's and cocos2d's have no public equal, and the versions that have them are pinned."""
    others = (
        tree for package, files in modules().items() if package != "backends" for tree in files.values()
    )
    ours = {name for tree in others for name in defined_names(tree)}
    used = foreign_private_names(modules()["backends"])
    assert [use for use in used if use.rpartition(".")[2] in ours] == []


@pytest.mark.parametrize("package", sorted(modules().keys() - {"backends", "cli"}))
def test_only_back_ends_and_commands_ask_which_platform_they_are_on(package):
    assert list(platform_questions(modules()[package])) == []


def test_the_checks_find_what_they_look_for():
    files = {"a.py": ast.parse("from b import _c\nself._d = e._f\ng._d\nsys.platform")}
    assert list(foreign_private_names(files)) == ["a.py:1: _c", "a.py:2: e._f"]
    assert list(platform_questions(files)) == ["a.py:4"]
