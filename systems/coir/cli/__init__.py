"""The `coir` command. Each command imports what it needs only when it runs."""

import io
import sys

import click

from coir.cli.check import check
from coir.cli.completion import schema, stubs
from coir.cli.inspect import inspect
from coir.cli.new import new
from coir.cli.pack import pack
from coir.cli.preview import preview
from coir.cli.run import demo, run
from coir.cli.serve import serve


@click.group(
    commands=[new, run, demo, inspect, preview, schema, serve, stubs, check, pack],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="coir")
def main() -> None:
    """Coir: a client framework for mobile-style 2D games."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows, a pipe has a code page with few letters.
        sys.stdout.reconfigure(errors="backslashreplace")
