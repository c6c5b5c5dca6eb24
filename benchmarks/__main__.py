"""The command line."""

from pathlib import Path

import click

from benchmarks import page
from benchmarks.report import report
from benchmarks.rows import ROWS, Row
from benchmarks.runner import DRIVERS, Runner

_CONTENDERS = sorted({contender.name for row in ROWS for contender in row.suite.contenders})


@click.command(epilog=f"Rows: {', '.join(row.name for row in ROWS)}.")
@click.argument("names", nargs=-1, metavar="[ROW]...")
@click.option("-c", "--contender", "only", multiple=True, type=click.Choice(_CONTENDERS), help="Repeatable.")
@click.option("-d", "--driver", type=click.Choice(DRIVERS), help="Time with this driver alone.")
@click.option("--scale", type=click.IntRange(min=2), help="Also run each row at this many times its size.")
@click.option("--pictures", type=click.Path(file_okay=False, path_type=Path), help="Keep the pictures here.")
@click.option("--write", is_flag=True, help="Rewrite the tables in docs/performance.md.")
def main(
    names: tuple[str, ...],
    only: tuple[str, ...],
    driver: str | None,
    scale: int | None,
    pictures: Path | None,
    write: bool,
) -> None:
    """Measures Coir beside its peers. A ROW is a row's name, its first words, or a suite's name."""
    if write and (names or only or driver):
        raise click.UsageError("--write takes no filters, so that the page keeps every row.")
    rows = _selected(names)
    if scale:
        rows = [sized for row in rows for sized in (row, row.scaled(scale))]
    runner = Runner([driver] if driver else DRIVERS, pictures)
    for row in rows:
        for contender in row.contenders:
            if not only or contender.name in only:
                runner.run(row, contender)
    click.echo(text := report(rows, runner))
    if runner.failures:
        details = (f"{row} with {who.name} failed:\n{why}" for (row, who), why in runner.failures.items())
        raise click.ClickException("\n\n".join(details))
    if write:
        page.rewrite(text)


def _selected(names: tuple[str, ...]) -> list[Row]:
    def matches(row: Row, name: str) -> bool:
        return name == row.suite.package or f"{row.name}-".startswith(f"{name}-")

    for name in names:
        if not any(matches(row, name) for row in ROWS):
            raise click.UsageError(f"There is no row named {name!r}. --help lists them.")
    return [row for row in ROWS if not names or any(matches(row, name) for name in names)]


if __name__ == "__main__":
    main()
