"""Runs the code in the manual. The blocks of one page share an engine and a namespace."""

import re
from pathlib import Path

import pytest
from PIL import Image

import coir

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
IMAGES = ["hero.png", "coin.png", "panel.png", *(f"walk{number}.png" for number in range(1, 5))]


def blocks(page):
    text = page.read_text(encoding="utf-8")
    for block in re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        yield "\n" * text.count("\n", 0, block.start(1)) + block[1]


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks(page))], ids=lambda page: page.name)
def test_the_examples_run(page, open_engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    engine = open_engine(size=(640, 360))
    for name in IMAGES:
        engine.images.add(name, Image.new("RGBA", (48, 48), "orange"))
    namespace = {name: getattr(coir, name) for name in coir.__all__} | {"engine": engine}
    for block in blocks(page):
        exec(compile(block, str(page), "exec"), namespace)
    for _ in range(5):
        engine.step(0.5)
    assert engine.faults.count == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
