from pathlib import Path

import pytest

from coir.gui import Widget
from coir.testing import Pilot

GALLERY = Path(__file__).parents[1] / "examples" / "gallery"


@pytest.mark.parametrize("size", [(390, 844), (630, 840), (1366, 768)], ids=["phone", "tablet", "desktop"])
def test_the_gallery_works_at_every_shape(open_engine, size):
    engine = open_engine(GALLERY, size=size, render=False, repeatable=True)
    engine.start_client()
    pilot, window = Pilot(engine), engine.gui["gallery"]
    pilot.tap("gallery/confirm")
    pilot.tap("gui.confirm/yes")
    assert engine.gui["gui.toast/toast"].text == "Answer: True"
    pilot.tap("gallery/volume")
    assert window.data.volume == pytest.approx(0.5)

    window.data.tab = 1
    pilot.type("[b]Ann", into="gallery/name")
    assert window.data.name == "[b]Ann"
    assert engine.stats()["gui"]["widgets"] < 600
    assert [record for record in engine.logger.ring if record.level in ("warning", "error")] == []


def test_the_gallery_shows_every_widget(open_engine):
    engine = open_engine(GALLERY, render=False, repeatable=True)
    engine.start_client()
    engine.step()
    shown = {type(node).__name__ for node in engine.gui["gallery"].root.subtree() if isinstance(node, Widget)}
    parts_of_others = {"Option", "Keyboard", "Keys", "Key"}
    assert set(engine.gui.widgets) - shown - parts_of_others == set()


def test_the_index_lists_every_example():
    index = (GALLERY.parent / "README.md").read_text("utf-8")
    assert [
        path.name for path in GALLERY.parent.glob("[a-z]*/") if f"examples/{path.name}" not in index
    ] == []
