"""Python functions as Lua sees them. One signature gives both the checks on a call and its annotation."""

import inspect
import re
from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

from coir.core.errors import BadValueError, suggest
from coir.script.values import LuaCallback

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
_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "nil": (type(None),),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "table": (dict,),
    "number[]": (list,),
    "any[]": (list,),
    "function": (LuaCallback,),
}
_READABLE_TYPES = {"number[]": "list of numbers", "any[]": "list", "table": "table with named fields"}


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
    takes: frozenset[object] = frozenset()
    """A value of one of these types passes as it is. If it is empty, the function does the checking."""


class Function:
    """Keyword-only parameters come in a last table, as in `every(1, tick, {times = 3})`."""

    def __init__(self, name: str, target: Callable[..., Any], skipped: int = 0) -> None:
        """The first `skipped` parameters are supplied by Coir, and not by the script."""
        signature = inspect.signature(target)
        given = list(signature.parameters.values())[skipped:]
        self.name = name
        self.target = target
        self.doc = inspect.cleandoc(target.__doc__ or "")
        self.result = lua_type(signature.return_annotation)
        self.parameters = [_parameter(each) for each in given if each.kind < each.VAR_POSITIONAL]
        self.rest = next((_parameter(each) for each in given if each.kind is each.VAR_POSITIONAL), None)
        self.options = {each.name: _parameter(each) for each in given if each.kind is each.KEYWORD_ONLY}
        self._needed_options = [each for each in self.options.values() if not each.optional]

    def call(self, first: tuple[object, ...], values: list[Any]) -> Any:
        parameters = self.parameters
        while values and values[-1] is None:
            values.pop()
        options: dict[str, Any] = {}
        if len(values) > len(parameters):
            if self.options and (type(values[-1]) is dict or values[-1] == []):
                options = self._checked_options(values.pop() or {})
            if len(values) > len(parameters) and not self.rest:
                raise self._call_error(f"was given {len(values)} arguments")
        for option in self._needed_options:
            if option.name not in options:
                options[option.name] = self._checked(option, None)
        for place, parameter in enumerate(parameters):
            if place >= len(values):
                if not parameter.optional:
                    values.append(self._checked(parameter, None))
            elif parameter.takes and type(values[place]) not in parameter.takes:
                values[place] = self._checked(parameter, values[place])
        return self.target(*first, *values, **options)

    def _checked_options(self, given: dict[str, Any]) -> dict[str, Any]:
        for name, value in given.items():
            if (option := self.options.get(name)) is None:
                raise BadValueError(f"{self.name} has no option {name!r}", suggest(str(name), self.options))
            if type(value) not in option.takes:
                given[name] = self._checked(option, value)
        return given

    def _checked(self, parameter: Parameter, value: Any) -> Any:
        kinds = parameter.type.split("|")
        if not parameter.takes or type(value) in parameter.takes or ("function" in kinds and callable(value)):
            return value
        if "integer" in kinds and type(value) is float and value.is_integer():
            return int(value)
        if "table" in kinds and value == []:
            return {}
        if parameter.type == "string" and type(value) in (int, float):
            return str(value)  # As Lua's own functions do.
        wanted = " or ".join(_READABLE_TYPES.get(kind, kind) for kind in kinds if kind != "nil")
        article = "an" if wanted.startswith("i") else "a"
        raise self._call_error(
            f"needs {article} {wanted} for {parameter.name}, and was given {lua_type_of(value)}"
        )

    def _call_error(self, cause: str) -> BadValueError:
        names = [each.name for each in self.parameters]
        if self.rest:
            names.append("...")
        if self.options:
            names.append("{" + ", ".join(self.options) + "}")
        return BadValueError(f"{self.name} {cause}", f"Call it as {self.name}({', '.join(names)}).")


def _parameter(parameter: inspect.Parameter) -> Parameter:
    kinds = lua_type(parameter.annotation)
    types = [_PYTHON_TYPES.get(kind, ()) for kind in kinds.split("|")]
    takes = frozenset(chain(*types) if all(types) else ())
    return Parameter(parameter.name, kinds, parameter.default is not parameter.empty, takes)
