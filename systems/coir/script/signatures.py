"""Python functions as Lua sees them. One signature gives both the checks on a call and its annotation."""

import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from coir.core.errors import BadValueError, suggest

_LUA_TYPES = {
    "None": "nil",
    "bool": "boolean",
    "int": "integer",
    "float": "number",
    "str": "string",
    "ImageName": "string",
    "Vector": "number[]",
    "ColorLike": "string|number[]",
    "tuple": "any[]",
    "list": "any[]",
    "Iterable": "any[]",
    "Sequence": "any[]",
    "dict": "table",
    "Mapping": "table",
    "Callable": "function",
    "Action": "coir.Action",
    "Handle": "coir.Handle",
    "Voice": "coir.Voice",
    "Widget": "coir.Widget",
    "IWindow": "coir.Window",
    "Model": "table<string, any>",
}
_ACCEPTS: dict[str, Callable[[Any], bool]] = {
    "nil": lambda value: value is None,
    "boolean": lambda value: type(value) is bool,
    "integer": lambda value: type(value) is int or (type(value) is float and value.is_integer()),
    "number": lambda value: type(value) in (int, float),
    "string": lambda value: type(value) is str,
    "table": lambda value: type(value) is dict or value == [],
    "number[]": lambda value: type(value) is list,
    "any[]": lambda value: type(value) is list,
    "function": callable,
}
_SPOKEN = {"number[]": "list of numbers", "any[]": "list", "table": "table with named fields"}


def lua_type(annotation: object) -> str:
    """LuaLS's name for a Python annotation. What Lua has no name for is "any"."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    while (bare := re.sub(r"\[[^][]*]", "", text)) != text:
        text = bare
    parts = [_LUA_TYPES.get(part.strip().rpartition(".")[2], "any") for part in text.split("|")]
    return "any" if "any" in parts else "|".join(dict.fromkeys(parts))


def lua_type_of(value: object) -> str:
    names = {type(None): "nil", bool: "a boolean", int: "a number", float: "a number", str: "a string"}
    names |= {list: "a list", dict: "a table"}
    return names.get(type(value)) or ("a function" if callable(value) else f"a {type(value).__name__}")


class Parameter(NamedTuple):
    name: str
    type: str
    optional: bool
    checks: tuple[Callable[[Any], bool], ...]
    """One must pass. With none, the function checks for itself."""


class Function:
    """Keyword-only parameters come in a last table, as in `every(1, tick, {times = 3})`."""

    def __init__(self, name: str, target: Callable[..., Any], skipped: int = 0) -> None:
        """The first `skipped` parameters are not the script's to give."""
        signature = inspect.signature(target)
        given = list(signature.parameters.values())[skipped:]
        self.name = name
        self.target = target
        self.doc = inspect.cleandoc(target.__doc__ or "")
        self.result = lua_type(signature.return_annotation)
        self.parameters = [_parameter(each) for each in given if each.kind < each.VAR_POSITIONAL]
        self.rest = next((_parameter(each) for each in given if each.kind is each.VAR_POSITIONAL), None)
        self.options = {each.name: _parameter(each) for each in given if each.kind is each.KEYWORD_ONLY}

    def __call__(self, first: tuple[object, ...], arguments: Sequence[Any]) -> Any:
        parameters, values, options = self.parameters, list(arguments), {}
        while values and values[-1] is None:
            values.pop()
        if self.options:
            options = self._take_options(values)
        if len(values) > len(parameters) and not self.rest:
            raise self._refusal(f"was given {len(values)} arguments")
        for place, parameter in enumerate(parameters):
            if place < len(values):
                values[place] = self._checked(parameter, values[place])
            elif not parameter.optional:
                values.append(self._checked(parameter, None))
        return self.target(*first, *values, **options)

    def _take_options(self, values: list[Any]) -> dict[str, Any]:
        given: dict[str, Any] = {}
        if len(values) > len(self.parameters) and _ACCEPTS["table"](values[-1]):
            given = values.pop() or {}
        for name in given:
            if name not in self.options:
                raise BadValueError(f"{self.name} has no option {name!r}", suggest(str(name), self.options))
        wanted = (option for option in self.options.values() if option.name in given or not option.optional)
        return {option.name: self._checked(option, given.get(option.name)) for option in wanted}

    def _checked(self, parameter: Parameter, value: Any) -> Any:
        for check in parameter.checks:
            if check(value):
                if type(value) is float and parameter.type.startswith("integer"):
                    return int(value)
                return {} if value == [] and parameter.type.startswith("table") else value
        if not parameter.checks:
            return value
        if parameter.type == "string" and type(value) in (int, float):
            return str(value)  # As Lua's own functions do.
        kinds = " or ".join(_SPOKEN.get(kind, kind) for kind in parameter.type.split("|") if kind != "nil")
        article = "an" if kinds.startswith("i") else "a"
        raise self._refusal(
            f"needs {article} {kinds} for {parameter.name}, and was given {lua_type_of(value)}"
        )

    def _refusal(self, cause: str) -> BadValueError:
        names = [each.name for each in self.parameters]
        if self.rest:
            names.append("...")
        if self.options:
            names.append("{" + ", ".join(self.options) + "}")
        return BadValueError(f"{self.name} {cause}", f"Call it as {self.name}({', '.join(names)}).")


def _parameter(parameter: inspect.Parameter) -> Parameter:
    kinds = lua_type(parameter.annotation)
    known = all(kind in _ACCEPTS for kind in kinds.split("|"))
    checks = tuple(_ACCEPTS[kind] for kind in kinds.split("|")) if known else ()
    return Parameter(parameter.name, kinds, parameter.default is not parameter.empty, checks)
