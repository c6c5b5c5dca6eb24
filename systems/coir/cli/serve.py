"""`coir serve`."""

from pathlib import Path

import click

from coir.cli.errors import exit_on_error
from coir.cli.options import FILE, FOLDER, game_argument, set_option


@click.command()
@game_argument
@click.option("--demo", is_flag=True, help="Serve the game that comes with Coir.")
@click.option("--host", metavar="ADDRESS", help="Listen here, and not on loopback alone.")
@click.option("--port", type=click.IntRange(0, 65535), help="The first endpoint's port. 0 picks free ones.")
@click.option("--certificate", type=FILE, help="A PEM file, in place of the development certificate.")
@click.option("--key", type=FILE, help="Its key, unless that is in the same file.")
@click.option("--user-dir", type=FOLDER, help="Keep the data in this folder's server/.")
@set_option
def serve(
    folder: Path,
    demo: bool,
    host: str | None,
    port: int | None,
    certificate: Path | None,
    key: Path | None,
    user_dir: Path | None,
    settings: dict[str, str],
) -> None:
    """Run the development server of the game in FOLDER, or in this one."""
    from coir.backends.desktop.signals import exit_on_sigterm
    from coir.engine.project import demo_folder
    from coir.engine.server import Server
    from coir.net.transports.identity import Identity

    if key and not certificate:
        raise click.UsageError("--key needs --certificate.")
    folder = demo_folder() if demo else folder
    identity = Identity(certificate, key or certificate) if certificate else None
    with (
        exit_on_error(),
        exit_on_sigterm(),
        Server(folder, user_dir=user_dir, overrides=settings, identity=identity, strict=False) as server,
    ):
        if not (folder / "server" / "main.py").is_file():
            server.logger.get("net").warning(f"{folder.absolute()} has no server/main.py, so nothing answers")
        server.start(host=host, port=port)
        for name, url in server.urls.items():
            click.echo(f"Listening on {url}" + ("" if "/" in name else f" as {name}"))
        if any(server.net.endpoint(url, allow_plain=True).transport.secure for url in server.urls.values()):
            click.echo(f"Pin: {server.identity.pin}")
        click.echo(f"Data: {server.data_dir}")
        click.echo("Ready. Ctrl-C stops the server.")
        if not server.closed:
            server.run()
