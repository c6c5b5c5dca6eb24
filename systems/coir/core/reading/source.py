"""Names and source locations in layouts, themes and prefabs. Names ignore case, and - equals _."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from coir.core.asset_file import AssetFile, display_path
from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, CoirError, ConfigError, RunawayError, UnknownNameError, suggest
from coir.core.reading.xml import Element, local_name
from coir.core.system import snake_case

T = TypeVar("T")

MAX_NUMBER = 10**15
_REFERENCE = re.compile(r"\$(?:(\$)|([A-Za-z_]\w*(?:-\w+)*)|\(([\w-]+)\))")


class SourceLocation(NamedTuple):
    """A file and line. As a context manager, it adds them to any error that has no line."""

    path: AssetFile
    line: int | None

    def error(self, cause: str, remedy: str) -> ConfigError:
        return ConfigError(cause, remedy, path=self.path, line=self.line)

    def unknown_attribute(self, owner: str, name: str, known: Iterable[str]) -> ConfigError:
        spelled = name.replace("_", "-")
        remedy = suggest(spelled, (other.replace("_", "-") for other in known))
        return self.error(f"There is no attribute {spelled!r} for {owner}", remedy)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception) and (located := self.locate(error)) is not error:
            raise located from None

    def locate(self, error: Exception) -> Exception:
        if not isinstance(error, CoirError) or error.line is not None:
            return error
        if isinstance(error, RunawayError):
            error.path, error.line = display_path(self.path), self.line
            return error
        return self.error(f"{error.cause}: {error.path}" if error.path else error.cause, error.remedy)


def tag_of(element: Element) -> str:
    return local_name(element.tag)


@lru_cache(maxsize=1024)
def python_name(name: str) -> str:
    """`font-size`, `fontSize` and `FONT_SIZE` are all `font_size`."""
    return snake_case(name).replace("-", "_")


def attributes_of(element: Element, path: AssetFile) -> dict[str, str]:
    """The attributes by Python name, except namespaced ones such as the schema location."""
    given = [(python_name(name), text) for name, text in element.items() if name[0] != "{"]
    texts = dict(given)
    if len(texts) < len(given):
        raise SourceLocation(path, element.sourceline).error(
            "An attribute is given twice", "Keep one spelling."
        )
    return texts


def attribute_value(declaration: Declaration[T], name: str, text: str) -> T:
    """Parses an attribute, and refuses numbers that are too large to be added up and drawn."""
    value = declaration.parse(spelled := name.replace("_", "-"), text)
    for part in value if isinstance(value, tuple) else (value,):
        if isinstance(part, int | float) and abs(part) > MAX_NUMBER:
            raise BadValueError(f"{spelled} cannot be {text!r}", f"Give no number beyond {MAX_NUMBER:,}.")
    return value


def substitute(text: str, values: Mapping[str, str]) -> str:
    """Replaces `$name` and `$(name)`. `$$` is a dollar sign."""

    def value(reference: re.Match[str]) -> str:
        name = reference[2] or reference[3]
        if name and name not in values:
            remedy = suggest(name, values, "Define it, or write $$ for a dollar sign.")
            raise UnknownNameError(f"${name} is not defined", remedy)
        return values[name] if name else "$"

    return _REFERENCE.sub(value, text) if "$" in text else text
