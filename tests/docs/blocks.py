"""Finds the fenced blocks of the manual and the READMEs."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
TUTORIAL = ROOT / "docs" / "tutorial.md"
PAGES = [
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("*.md")),
    *sorted((ROOT / "docs").rglob("*.md")),
    *sorted((ROOT / "examples").rglob("README.md")),
    *sorted((ROOT / "systems").rglob("README.md")),
]
_FENCE = re.compile(r"^( *)(```+|~~~+) *(\S*)[^\n]*\n(.*?)^\1\2", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page.relative_to(ROOT).as_posix()}:{self.line}"

    def compiled(self):
        """A traceback gives the page's own lines."""
        return compile("\n" * (self.line - 1) + self.text, str(self.page), "exec")


def blocks_in(page):
    text = page.read_text("utf-8")
    return [
        Block(
            page,
            text.count("\n", 0, found.start(4)) + 1,
            found[3] or "text",
            textwrap.dedent(found[4]),
        )
        for found in _FENCE.finditer(text)
    ]


BLOCKS = [block for page in PAGES for block in blocks_in(page)]


def blocks_of(*languages):
    """But for the files of the tutorial, which tests/test_tutorial.py writes into a game and plays."""
    return [
        block
        for block in BLOCKS
        if block.language in languages and (block.page != TUTORIAL or block.language == "sh")
    ]
