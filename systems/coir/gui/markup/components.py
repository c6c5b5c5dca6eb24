"""Reusable pieces of layout, with parameters."""

from __future__ import annotations

from typing import NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.reading.source import SourceLocation, attributes_of, python_name, tag_of
from coir.core.reading.xml import Element

MAX_PARAMETER_LENGTH = 100_000


class LayoutComponent(NamedTuple):
    name: str
    path: AssetFile
    root: Element
    defaults: dict[str, str | None]
    """Each parameter's default, or None if the parameter is required."""

    @classmethod
    def read(cls, element: Element, path: AssetFile) -> LayoutComponent:
        parameters = [child for child in element if tag_of(child).casefold() == "param"]
        roots = [child for child in element if child not in parameters]
        if tag_of(element).casefold() != "component" or len(roots) != 1:
            remedy = "A <Component> holds any number of <Param> and one widget."
            raise SourceLocation(path, element.sourceline).error("This is not a whole component", remedy)
        defaults = {}
        for parameter in parameters:
            texts = attributes_of(parameter, path)
            if "name" not in texts or texts.keys() - {"name", "default"}:
                remedy = 'Write it like <Param name="title" default="Shop"/>.'
                raise SourceLocation(path, parameter.sourceline).error(
                    "This <Param> is not understood", remedy
                )
            defaults[texts["name"]] = texts.get("default")
        return cls(attributes_of(element, path).get("name", ""), path, roots[0], defaults)

    @property
    def has_slot(self) -> bool:
        return any(tag_of(element).casefold() == "slot" for element in self.root.iter())

    def take_parameters(
        self, texts: dict[str, tuple[str, SourceLocation]], place: SourceLocation
    ) -> dict[str, str]:
        """Removes the parameters from `texts` and returns them. The rest go to the component's root."""
        values = {}
        for name, default in self.defaults.items():
            value, _ = texts.pop(python_name(name), (default, place))
            if value is None:
                raise place.error(f"The component needs {name!r}", f'Add {name}="...".')
            if len(value) > MAX_PARAMETER_LENGTH:
                raise place.error(f"{name!r} is over {MAX_PARAMETER_LENGTH:,} characters long", "Shorten it.")
            values[name] = value
        return values
