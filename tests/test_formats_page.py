"""Holds the figures of docs/formats.md to the code's constants."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

PAGE = (Path(__file__).parents[1] / "docs" / "formats.md").read_text("utf-8")
UNITS = {"": 1, "MB": 2**20, "GB": 2**30}
CONSTANTS = {
    "Layout": "gui.markup.reader:MAX_WIDGETS MAX_DEPTH gui.markup.expression:MAX_LENGTH"
    " core.reading.source:MAX_NUMBER",
    "Rich text": "text.typesetter:MAX_CHARACTERS",
    "Prefab": "logic.objects.reader:MAX_ELEMENTS MAX_DEPTH",
    "Script": "script.sources:MAX_BYTES",
    "Image": "formats.images.image:MAX_SIDE",
    "PVR": "formats.images.pvr:MAX_BYTES",
    "Atlas": "formats.atlases.atlas_json:MAX_BYTES"
    " formats.atlases.frames:MAX_TEXTURES MAX_FRAMES MAX_TRIANGLES MAX_NUMBER",
    "Animation": "formats.plist:MAX_BYTES",
    "Particles": "formats.plist:MAX_BYTES formats.particles:MAX_PARTICLES MAX_LIFE MAX_TEXTURE_BYTES",
    "Bitmap font": "formats.fonts.bmfont:MAX_BYTES MAX_PAGES db.managers.fonts:MAX_PAGE_BYTES",
    "Map": "formats.tiled.files:MAX_JSON_BYTES formats.tiled.cells:MAX_CELLS formats.tiled.reader:MAX_LAYERS"
    " formats.tiled.element:MAX_NESTING formats.tiled.reader:MAX_TILESETS MAX_OBJECTS"
    " formats.tiled.element:MAX_NUMBER",
    "Table": "formats.tables.reader:MAX_BYTES formats.tables.workbook:MAX_UNPACKED_BYTES"
    " formats.tables.sheet:MAX_CELLS",
    "Translation": "formats.translations.po:MAX_BYTES _MOST_FORMS",
    "Sound": "formats.sounds.contents:MAX_SECONDS MAX_BYTES",
    "Pack": "db.sources.packs:MAX_FILES MAX_FILE_BYTES MAX_PACK_BYTES",
    "Saved variables": "variables.save_file:FORMAT",
    "Save": "formats.saves.save:FORMAT MAX_BYTES db.saves.manager:MAX_NAME",
    "Recording": "replay.recording_file:VERSION MAX_RECORD MAX_ITEMS",
    "Session": "net.sessions.session:VERSION",
    "Pack record": "cli.packing.output:_VERSION",
    "Game record": "backends.desktop.user_folder:FORMAT",
    "Crash report": "engine.reports:REPORTS_KEPT",
}
"""In the order of their rows. A bare name is in the module before it."""
ROWS = dict(re.findall(r"(?m)^\| \[(.*?)\]\S* \|[^|]*\|(.*)", PAGE))


def figures(text):
    return [int(n.replace(",", "")) * UNITS[unit] for n, unit in re.findall(r"\b(\d[\d,]*) ?([MG]B)?", text)]


@pytest.mark.parametrize("row", ROWS)
def test_each_version_and_limit_is_the_codes(row):
    module, values = "", []
    for word in CONSTANTS.get(row, "").split():
        named, _, constant = word.rpartition(":")
        values.append(resolve_name(f"coir.{(module := named or module)}:{constant}"))
    assert figures(ROWS[row]) == values


def test_no_row_is_missing_and_xml_has_its_limit():
    assert set(CONSTANTS) <= set(ROWS)
    assert figures(re.search("Any XML file.*", PAGE)[0]) == [resolve_name("coir.core.reading.xml:MAX_BYTES")]
