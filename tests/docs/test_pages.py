import ast
import re

import pytest

from tests.docs.blocks import BLOCKS, PAGES, ROOT, TUTORIAL, blocks_in, blocks_of

CHECKED = {"python", "xml", "lua", "sh", "csv", "po", "json", "toml", "text"}
"""Each has a test in this folder."""


def test_every_block_is_in_a_language_that_is_checked():
    unchecked = [block for block in BLOCKS if block.language not in CHECKED and block.page != TUTORIAL]
    assert [f"{block} is {block.language}" for block in unchecked] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_fence_is_passed_over(page):
    fences = re.findall(r"^[ >]*(?:```|~~~)", page.read_text("utf-8"), re.MULTILINE)
    assert len(fences) == 2 * len(blocks_in(page))


@pytest.mark.parametrize("block", blocks_of("text"), ids=str)
def test_a_block_with_no_language_is_output_and_not_code(block):
    assert not re.fullmatch(r"<.*>\s*|(coir|pip|make|pytest) .*", block.text, re.DOTALL)
    with pytest.raises(SyntaxError):
        ast.parse(block.text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_files_that_a_guide_to_the_code_names_exist(page):
    named = re.findall(r"`([\w.]+/[\w./]*)`", (ROOT / page).read_text("utf-8"))
    assert len(named) > 10
    assert [
        name for name in named if not any((base / name).exists() for base in (ROOT, ROOT / "systems/coir"))
    ] == []
