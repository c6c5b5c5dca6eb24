"""The XSD type of each declared value."""

from typing import Any

from lxml.builder import ElementMaker
from PIL.ImageColor import colormap

from coir.core.declaration import Declaration
from coir.core.reading.xml import Element

_NAMESPACE = "http://www.w3.org/2001/XMLSchema"
XS = ElementMaker(namespace=_NAMESPACE, nsmap={"xs": _NAMESPACE})

_SIZE = r"(\d+\.?\d*|\.\d+)([eE][\-+]?\d+)?"
_NUMBER = rf"[\-+]?{_SIZE}"
_NUMERIC = {"int": "xs:integer", "float": "xs:double"}
_SPELLINGS: dict[str, tuple[tuple[str, ...], str]] = {
    "binding": ((), r".*\{.+\}.*"),
    "reference": ((), r".*[$][A-Za-z_(].*"),
    "bool": (("true", "false"), "yes|no|on|off|1|0"),
    "length": (("auto",), f"{_SIZE}%?"),
    "vector": ((), f"{_NUMBER}[ ,;]+{_NUMBER}"),
    "edges": ((), f"{_NUMBER}([ ,;]+{_NUMBER}){{0,3}}"),
    "color": (tuple(colormap), r"#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})|(rgba?|hs[lvb])\(.+\)"),
}
"""The words that an editor offers, and a pattern for the other values."""


class ValueTypes:
    """Declarations that take the same values share one type."""

    def __init__(self) -> None:
        self._limited: dict[tuple[str, tuple[tuple[str, str], ...]], str] = {}

    def name_for(self, declaration: Declaration[Any]) -> str:
        kind = declaration.kind.name
        facets = [("enumeration", str(choice)) for choice in declaration.choices]
        if kind in _NUMERIC:
            limits = ("minInclusive", declaration.minimum), ("maxInclusive", declaration.maximum)
            facets += [(facet, f"{limit:.15g}") for facet, limit in limits if limit is not None]
        if not facets:
            return kind if kind in _SPELLINGS else _NUMERIC.get(kind, "xs:string")
        key = _NUMERIC.get(kind, "xs:token"), tuple(facets)
        return self._limited.setdefault(key, f"{kind}-{len(self._limited) + 1}")

    def definitions(self) -> list[Element]:
        types = [_restricted(base, facets, name=name) for (base, facets), name in self._limited.items()]
        for name, (words, pattern) in _SPELLINGS.items():
            choices = tuple(("enumeration", word) for word in words)
            members = [
                _restricted("xs:token", facets) for facets in (choices, (("pattern", pattern),)) if facets
            ]
            types.append(XS.simpleType(XS.union(*members), name=name))
        return types


def _restricted(base: str, facets: tuple[tuple[str, str], ...], **name: str) -> Element:
    return XS.simpleType(
        XS.restriction(*(XS(facet, value=value) for facet, value in facets), base=base), **name
    )
