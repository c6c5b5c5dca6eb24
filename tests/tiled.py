"""Writes small Tiled maps for tests."""

import numpy as np
from PIL import Image

COLORS = {1: (255, 0, 0), 2: (0, 255, 0), 3: (0, 0, 255)}
"""Of the plain tiles. Tile 4 has one of these in each of three corners, and white at its bottom right."""
RED, GREEN, BLUE = COLORS.values()
WHITE = (255, 255, 255)


def layer(rows, name="ground", attributes="", inside=""):
    data = ",\n".join(",".join(map(str, row)) for row in rows)
    head = f'<layer name="{name}" width="{len(rows[0])}" height="{len(rows)}" {attributes}>'
    return f'{head}{inside}<data encoding="csv">\n{data}\n</data></layer>'


def tileset(inside="", attributes='tilewidth="10" tileheight="10"', image='<image source="tiles.png"/>'):
    return f'<tileset firstgid="1" name="tiles" {attributes}>{image}{inside}</tileset>'


def properties(**values):
    types = {bool: "bool", int: "int", str: "string"}
    listed = (f'<property name="{k}" type="{types[type(v)]}" value="{v}"/>' for k, v in values.items())
    return f"<properties>{''.join(listed)}</properties>"


def write_map(folder, body, tiles=None, name="map.tmx", **header):
    """Twenty by ten cells of ten pixels, which fill a test's screen, unless `header` says otherwise."""
    sheet = np.zeros((10, 40, 3), np.uint8)
    sheet[:, :10], sheet[:, 10:20], sheet[:, 20:30] = RED, GREEN, BLUE
    sheet[:5, 30:35], sheet[:5, 35:], sheet[5:, 30:35], sheet[5:, 35:] = RED, GREEN, BLUE, WHITE
    Image.fromarray(sheet).save(folder / "tiles.png")
    header = {
        "orientation": "orthogonal",
        "width": 20,
        "height": 10,
        "tilewidth": 10,
        "tileheight": 10,
    } | header
    attributes = " ".join(f'{key}="{value}"' for key, value in header.items())
    (folder / name).write_text(f"<map {attributes}>\n{tileset() if tiles is None else tiles}\n{body}\n</map>")
    return folder / name
