"""`coir check`."""

import json
import sys
from pathlib import Path

import click

from coir.cli.errors import exit_on_error
from coir.cli.options import game_argument

KINDS = (
    "config",
    "python",
    "layout",
    "theme",
    "variable",
    "lua",
    "asset",
    "case",
    "table",
    "translation",
    "prefab",
)


@click.command()
@game_argument
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--strict", is_flag=True, help="Fail for a warning too.")
@click.option("--ignore", multiple=True, type=click.Choice(KINDS), help="Leave out findings of this kind.")
@exit_on_error()
def check(folder: Path, as_json: bool, strict: bool, ignore: tuple[str, ...]) -> None:
    """Find mistakes in the game in FOLDER, or in this one, without running it."""
    from coir.cli.checks import check_game

    findings = [finding for finding in check_game(folder) if finding.kind not in ignore]
    errors = sum(finding.is_error for finding in findings)
    counts = {"error": errors, "warning": len(findings) - errors}
    if as_json:
        totals = {f"{noun}s": count for noun, count in counts.items()}
        click.echo(json.dumps({"findings": [finding._asdict() for finding in findings], **totals}, indent=2))
    else:
        for finding in findings:
            click.echo(finding)
        told = [f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
        click.echo(f"{' and '.join(told) or 'No mistakes were found'}.", err=True)
    sys.exit(1 if errors or (strict and findings) else 0)
