"""Compiles every script, and notes the names that it gives. No script runs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lupa.lua54 import LuaRuntime

from coir.cli.checks.assets import ExactFolder
from coir.cli.checks.hooks import check_unused, known_hooks
from coir.cli.checks.layouts import tree_of
from coir.cli.checks.survey import ASKING, Survey, Text
from coir.core.errors import suggest
from coir.core.source import Place
from coir.gui.markup.blueprint import Blueprint
from coir.script.machine import check_syntax
from coir.script.sources import Source, module_file, read_source

_TOKEN = re.compile(
    r"""--\[(?P<a>=*)\[.*?\](?P=a)\]|--[^\n]*
    |(?P<string>\[(?P<b>=*)\[.*?\](?P=b)\]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<other>[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)*|\.\.|[=~<>]=|\S)""",
    re.DOTALL | re.VERBOSE,
)
_ASKING = ASKING | dict.fromkeys(("tables.rows", "tables.get", "tables.count"), "table name")


class _Token(NamedTuple):
    """A dotted name is one token."""

    text: str
    string: str | None
    place: Place


def read_all(survey: Survey, windows: list[Blueprint]) -> None:
    folder = ExactFolder(survey.project.scripts, survey.findings)
    hooks, wanted = known_hooks(survey), []
    ids: defaultdict[str, set[str]] = defaultdict(set)
    for window in windows:
        if script := window.attributes.get("script"):
            wanted.append((script := script.replace("\\", "/"), window.place))
            ids[script].update(blueprint.name for blueprint in tree_of(window))
    for name in folder.names("", True):
        if name.lower().endswith(".lua") and not name.endswith(".d.lua"):
            with survey.findings.at("lua", Place(folder.path / name, None)):
                check_syntax(source := read_source(folder.path, name))
                tokens = list(_tokens(source))
                for module, place in _note_names(survey, tokens):
                    with survey.findings.at("lua", place):
                        wanted.append((module_file(module), place))
                if name in ids:
                    _check_hooks(survey, tokens, hooks)
                    _check_ids(survey, tokens, ids[name])
    for name, place in wanted:
        with survey.findings.at("lua", place):
            if not folder.has(name) or ".." in name:
                read_source(folder.path, name)


def _tokens(source: Source) -> Iterator[_Token]:
    """Of a file that compiles. Lua itself reads each string's escapes."""
    lua, line, seen = None, 1, 0
    for match in _TOKEN.finditer(source.text):
        line, seen = line + source.text.count("\n", seen, match.start()), match.start()
        if written := match["string"]:
            if "\\" in written or written[0] == "[":
                lua = lua or LuaRuntime(encoding=None)
                string = lua.eval(written.encode()).decode("utf-8", "replace")
            else:
                string = written[1:-1]
            yield _Token(written, string, Place(source.path, line))
        elif match["other"]:
            yield _Token(match["other"], None, Place(source.path, line))


def _note_names(survey: Survey, tokens: list[_Token]) -> Iterator[tuple[str, Place]]:
    """Yields the modules that it requires."""
    for at, (text, string, place) in enumerate(tokens):
        if string is not None:
            survey.strings.add(string)
            continue
        survey.words.update(parts := re.split("[.:]", text))
        after = [token.text for token in tokens[at + 1 : at + 5]] + [""] * 4
        if after[0] == "=" and (len(parts) == 1 or parts[-2] == "data"):
            survey.supply("data", parts[-1])
        if (
            text == "variables"
            and after[0] == "["
            and after[1]
            and (key := tokens[at + 2].string) is not None
        ):
            _note_variable(survey, key, place, is_whole=after[2] == "]", is_set=after[3] == "=")
        elif text in _ASKING or text in ("require", "tr", "trn", "variables.get", "variables.set"):
            name, *rest = arguments = _arguments(tokens, at + 1)
            context = rest[{"tr": 1, "trn": 3}.get(text, 9) :][:1]
            if name is None:
                continue
            if text in _ASKING:
                survey.mention(_ASKING[text], name, place)
            elif text == "require":
                yield name, place
            elif text.startswith("tr"):
                if context != [None]:
                    survey.texts.append(Text(name, context[0] if context else None, place))
            elif text == "variables.set" or len(arguments) == 1:
                _note_variable(survey, name, place, is_whole=True, is_set=text == "variables.set")


def _note_variable(survey: Survey, key: str, place: Place, *, is_whole: bool, is_set: bool) -> None:
    if not is_whole:
        survey.keys.open_groups.add(key.rpartition(".")[0])
    elif is_set:
        survey.set_variable(key, place)
    else:
        survey.mention("variable", key, place)


def _arguments(tokens: list[_Token], at: int) -> list[str | None]:
    """Of the call that begins there: each that is one string, and None for any other. Never empty."""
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


def _check_hooks(survey: Survey, tokens: list[_Token], hooks: list[str]) -> None:
    uses = Counter(token.text for token in tokens)
    texts = ["", "", *(token.text for token in tokens), "", ""]
    for at, (name, _, place) in enumerate(tokens):
        declared, assigned = texts[at + 1] == "function", texts[at + 3 : at + 5] == ["=", "function"]
        if (
            uses[name] == 1
            and name.isidentifier()
            and (declared or (assigned and texts[at + 1] not in ("{", ",")))
        ):
            if texts[at if declared else at + 1] != "local":
                check_unused(survey, "lua", name, place, hooks)
            elif name in hooks:
                error = place.error(f"{name} is local, so it is never called", "Remove the word local.")
                survey.findings.add("lua", place, error)


def _check_ids(survey: Survey, tokens: list[_Token], ids: set[str]) -> None:
    for text, _, place in tokens:
        # The game's Python may add a widget by that name.
        if (used := re.match(r"ui\.(\w+)", text)) and used[1] not in ids and used[1] not in survey.strings:
            error = place.error(
                f"Its layout has no widget with the id {used[1]!r}", suggest(used[1], filter(None, ids))
            )
            survey.findings.add("lua", place, error, "warning")
