"""The command line."""

from pathlib import Path

import click

from benchmarks import chart, page
from benchmarks.contenders import COIR
from benchmarks.growth import other_sizes
from benchmarks.report import failures, for_page, report
from benchmarks.rows import ROWS, Row
from benchmarks.runner import DRIVERS, SOFTWARE, Runner

_CONTENDERS = sorted({contender.name for row in ROWS for contender in row.suite.contenders})


@click.command(epilog=f"Rows: {', '.join(row.name for row in ROWS)}.")
@click.argument("names", nargs=-1, metavar="[ROW]...")
@click.option("-c", "--contender", "only", multiple=True, type=click.Choice(_CONTENDERS), help="Repeatable.")
@click.option("-d", "--driver", type=click.Choice(DRIVERS), help="Time with this driver alone.")
@click.option(
    "--scale",
    "scales",
    multiple=True,
    type=click.FloatRange(0, min_open=True),
    help="Also at this many times the size.",
)
@click.option("--growth", is_flag=True, help="Judge Coir's growth from a tenth to ten times the size.")
@click.option(
    "-j", "--jobs", type=click.IntRange(min=1), default=2, show_default=True, help="Processes at a time."
)
@click.option("--pictures", type=click.Path(file_okay=False, path_type=Path), help="Keep the pictures here.")
@click.option("--write", is_flag=True, help="Rewrite the tables and the chart of docs/performance.md.")
def main(
    names: tuple[str, ...],
    only: tuple[str, ...],
    driver: str | None,
    scales: tuple[float, ...],
    growth: bool,
    jobs: int,
    pictures: Path | None,
    write: bool,
) -> None:
    """Measures Coir beside its peers. A ROW is a row's name, its first words, or a suite's name."""
    if write and (names or only or driver):
        raise click.UsageError("--write takes no filters, so that the page keeps every row.")
    if (write or growth) and (scales or driver == SOFTWARE):
        raise click.UsageError("--growth and --write choose their own sizes, and need the null driver.")
    rows = [sized for row in _selected(names) for sized in (row, *map(row.scaled, scales))]
    runner = Runner([driver] if driver else DRIVERS, pictures)
    runner.run_all(
        [(row, who) for row in rows for who in row.contenders if not only or who.name in only], jobs
    )
    if write or growth:
        runner.run_all([(row, COIR) for row in other_sizes(rows)], jobs, quick=True)
    click.echo(report(rows, runner))
    if runner.failures:
        raise click.ClickException(failures(runner))
    if write:
        chart.draw(rows, runner, page.PAGE.parent / page.CHART)
        page.rewrite(for_page(rows, runner, page.CHART))


def _selected(names: tuple[str, ...]) -> list[Row]:
    def matches(row: Row, name: str) -> bool:
        return name == row.suite.package or f"{row.name}-".startswith(f"{name}-")

    for name in names:
        if not any(matches(row, name) for row in ROWS):
            raise click.UsageError(f"There is no row named {name!r}. --help lists them.")
    return [row for row in ROWS if not names or any(matches(row, name) for name in names)]


if __name__ == "__main__":
    main()
