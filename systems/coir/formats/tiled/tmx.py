"""Turns Tiled's XML into what its JSON format would hold, with a line number on each element."""

from typing import Any

from coir.core.reading.xml import Element

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}


def as_json(element: Element) -> dict[str, Any]:
    values = _attributes(element)
    for child in element:
        match element.tag, child.tag:
            case "map" | "group", str(tag) if tag in _LAYER_TYPES:
                values.setdefault("layers", []).append(as_json(child) | {"type": _LAYER_TYPES[tag]})
            case ("map", "tileset") | ("tileset", "tile") | ("objectgroup", "object"):
                values.setdefault(f"{child.tag!s}s", []).append(as_json(child))
            case "property" | "item", "properties":
                values["members"] = [as_json(member) for member in child]
            case _, "properties":
                values["properties"] = [as_json(member) for member in child]
            case "property" | "item", "item":
                values.setdefault("items", []).append(as_json(child))
            case _, "animation":
                values["animation"] = [_attributes(frame) for frame in child]
            case _, "image":
                values |= {"image": child.get("source"), "imagedata": child.findtext("data")}
                values |= {"imagewidth": child.get("width"), "imageheight": child.get("height")}
                values["transparentcolor"] = child.get("trans")
            case _, "data":
                values |= {"encoding": child.get("encoding"), "compression": child.get("compression")}
                values["chunks"] = [_attributes(part) | _cells(part) for part in child.iterfind("chunk")]
                values |= {} if values["chunks"] else _cells(child)
            case _, "polygon" | "polyline":
                pairs = (pair.partition(",") for pair in child.get("points", "").split())
                values[str(child.tag)] = [{"x": x, "y": y, "#line": child.sourceline} for x, _, y in pairs]
            case _, "ellipse" | "point" | "capsule":
                values[str(child.tag)] = True
            case _, "text":
                values["text"] = _attributes(child) | {"text": child.text}
            case _, "tileoffset" | "objectgroup" | "tileset" | "object":
                values[str(child.tag)] = as_json(child)
    if element.tag in ("property", "item"):
        values.setdefault("value", (element.text or "") if not len(element) else None)
    return values


def _attributes(element: Element) -> dict[str, Any]:
    return {**element.attrib, "#line": element.sourceline}


def _cells(element: Element) -> dict[str, Any]:
    tiles = [tile.get("gid", "0") for tile in element.iterfind("tile")]
    return {"data": ",".join(tiles) if tiles else element.text or ""}
