"""Compiles every script, and collects the names that it uses and defines. No script runs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lupa.lua54 import LuaRuntime

from coir.cli.checks.assets import ExactFolder
from coir.cli.checks.hooks import check_unused, known_hooks
from coir.cli.checks.layouts import tree_of
from coir.cli.checks.project_index import LOOKUP_CALLS, ProjectIndex, TranslatedText
from coir.core.errors import suggest
from coir.core.reading.source import SourceLocation
from coir.gui.markup.blueprint import Blueprint
from coir.script.machine import check_syntax
from coir.script.sources import Source, module_file, read_source

_TOKEN = re.compile(
    r"""--\[(?P<a>=*)\[.*?\](?P=a)\]|--[^\n]*
    |(?P<string>\[(?P<b>=*)\[.*?\](?P=b)\]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<other>[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)*|\.\.|[=~<>]=|\S)""",
    re.DOTALL | re.VERBOSE,
)
_LOOKUP_CALLS = LOOKUP_CALLS | dict.fromkeys(
    ("tables.rows", "tables.get", "tables.count", "tables.data"), "table name"
)


class _Token(NamedTuple):
    """A dotted name is one token."""

    text: str
    string: str | None
    place: SourceLocation


def read_all(index: ProjectIndex, windows: list[Blueprint]) -> None:
    folder = ExactFolder(index.project.scripts, index.findings)
    hooks, wanted = known_hooks(index), []
    ids: defaultdict[str, set[str]] = defaultdict(set)
    for window in windows:
        if script := window.attributes.get("script"):
            wanted.append((script := script.replace("\\", "/"), window.place))
            ids[script].update(blueprint.name for blueprint in tree_of(window))
    for name in folder.names("", True):
        if name.lower().endswith(".lua") and not name.endswith(".d.lua"):
            with index.findings.at("lua", SourceLocation(folder.path / name, None)):
                check_syntax(source := read_source(folder.path, name))
                tokens = list(_tokens(source))
                own = set(_local_names(tokens))
                for module, place in _note_names(index, tokens, own):
                    with index.findings.at("lua", place):
                        wanted.append((module_file(module), place))
                if name in ids:
                    _check_hooks(index, tokens, hooks)
                    if "ui" not in own:
                        _check_ids(index, tokens, ids[name])
    for name, place in wanted:
        with index.findings.at("lua", place):
            if not folder.has(name) or ".." in name:
                read_source(folder.path, name)


def _tokens(source: Source) -> Iterator[_Token]:
    """The tokens of a file that compiles. Lua itself decodes the escapes in strings."""
    lua, line, seen = None, 1, 0
    for match in _TOKEN.finditer(source.text):
        line, seen = line + source.text.count("\n", seen, match.start()), match.start()
        if written := match["string"]:
            if "\\" in written or written[0] == "[":
                lua = lua or LuaRuntime(encoding=None)
                string = lua.eval(written.encode()).decode("utf-8", "replace")
            else:
                string = written[1:-1]
            yield _Token(written, string, SourceLocation(source.path, line))
        elif match["other"]:
            yield _Token(match["other"], None, SourceLocation(source.path, line))


def _local_names(tokens: list[_Token]) -> Iterator[str]:
    """The names of locals, loop variables and parameters. An alias such as `local ui = ui` is skipped."""
    for at, token in enumerate(tokens):
        after = [_text_at(tokens, at + step) for step in (1, 2, 3)]
        if token.text == "function":
            at += 1 if after[0] == "(" else 2
        elif token.text not in ("local", "for") or after[1:] == ["=", after[0]]:
            continue
        elif after[0] == "function":
            at += 1
        yield _text_at(tokens, at + 1)
        while _text_at(tokens, at := at + 2) == ",":
            yield _text_at(tokens, at + 1)


def _note_names(
    index: ProjectIndex, tokens: list[_Token], own: set[str]
) -> Iterator[tuple[str, SourceLocation]]:
    """Indexes a script's names, and yields the modules it requires. `own` names shadow Coir's file-wide."""
    for at, (text, string, place) in enumerate(tokens):
        if string is not None:
            index.strings.add(string)
            continue
        index.words.update(parts := re.split("[.:]", text))
        if _text_at(tokens, at + 1) == "=":
            if _text_at(tokens, at - 1) in ("{", ",") or parts[-2:-1] == ["data"]:
                index.supply("data", parts[-1])
        elif parts[0] in own:
            continue
        elif text == "variables" and _text_at(tokens, at + 1) == "[":
            _note_index(index, tokens, at + 2)
        elif text == "require" and (module := _arguments(tokens, at + 1)[0]):
            yield module, place
        elif text in _LOOKUP_CALLS:
            index.add_reference(_LOOKUP_CALLS[text], _arguments(tokens, at + 1)[0], place)
        elif text in ("tr", "trn", "variables.get", "variables.set"):
            _note_call(index, text, _arguments(tokens, at + 1), place)


def _note_call(
    index: ProjectIndex, function: str, arguments: list[str | None], place: SourceLocation
) -> None:
    match function, arguments:
        case "variables.get", [key]:  # With a default, it need not exist.
            index.add_reference("variable", key, place)
        case "variables.set", [str(key), _]:
            index.set_variable(key, place)
        case ("tr", [str(text)] | [str(text), _]) | ("trn", [str(text), _, _] | [str(text), _, _, _]):
            index.texts.append(TranslatedText(text, None, place))
        case ("tr", [str(text), _, str(context)]) | ("trn", [str(text), _, _, _, str(context)]):
            index.texts.append(TranslatedText(text, context, place))


def _note_index(index: ProjectIndex, tokens: list[_Token], at: int) -> None:
    """Indexes `variables[...]`. For a key such as `"slots." .. number`, only the group is known."""
    _, key, place = tokens[at]
    if key is None:
        return
    if _text_at(tokens, at + 1) != "]":
        if not index.engine.variables.is_declared_group(group := key.rpartition(".")[0]):
            index.keys.open_groups.add(group)
    elif _text_at(tokens, at + 2) == "=":
        index.set_variable(key, place)
    else:
        index.add_reference("variable", key, place)


def _text_at(tokens: list[_Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def _arguments(tokens: list[_Token], at: int) -> list[str | None]:
    """The arguments of the call at `at`: a string literal's value, or else None. The list is never empty."""
    if at == len(tokens) or tokens[at].text != "(":
        return [tokens[at].string if at < len(tokens) else None]
    arguments: list[str | None] = []
    depth, start = 0, at + 1
    for end in range(at, len(tokens)):
        text = tokens[end].text
        depth += (text in ("(", "{", "[")) - (text in (")", "}", "]"))
        if depth == 0 or (depth == 1 and text == ","):
            arguments.append(tokens[start].string if end == start + 1 else None)
            start = end + 1
        if depth == 0:
            break
    return arguments


def _check_hooks(index: ProjectIndex, tokens: list[_Token], hooks: list[str]) -> None:
    uses = Counter(token.text for token in tokens)
    for at, (name, _, place) in enumerate(tokens):
        if uses[name] > 1 or not name.isidentifier():
            continue
        match [_text_at(tokens, at + step) for step in (-2, -1, 1, 2)]:
            case ["local", "function", _, _] | [_, "local", "=", "function"]:
                if name in hooks:
                    error = place.error(f"{name} is local, so it is never called", "Remove the word local.")
                    index.findings.add("lua", place, error)
            case [_, "{" | ",", _, _]:  # A table's field.
                pass
            case [_, "function", _, _] | [_, _, "=", "function"]:
                check_unused(index, "lua", name, place, hooks)


def _check_ids(index: ProjectIndex, tokens: list[_Token], ids: set[str]) -> None:
    for text, _, place in tokens:
        # The game's Python may add a widget by that name.
        if (used := re.match(r"ui\.(\w+)", text)) and used[1] not in ids and used[1] not in index.strings:
            error = place.error(
                f"Its layout has no widget with the id {used[1]!r}", suggest(used[1], filter(None, ids))
            )
            index.findings.add("lua", place, error, "warning")
