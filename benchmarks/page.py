"""Puts a report into the documentation."""

from pathlib import Path

from benchmarks.contenders import ROOT

PAGE = ROOT / "docs" / "performance.md"
CHART = "images/performance.png"
"""From the page's folder."""
START, END = "<!-- results: written by python -m benchmarks --write -->", "<!-- end of results -->"


def rewrite(report: str, page: Path = PAGE) -> None:
    """Replaces what lies between the markers, and nothing else."""
    before, _, rest = page.read_text(encoding="utf-8").partition(START)
    _, found, after = rest.partition(END)
    if not found:
        raise ValueError(f"{page} needs the lines {START} and {END}, in that order")
    page.write_text(f"{before}{START}\n\n{report}\n\n{END}{after}", encoding="utf-8")
