from click.testing import CliRunner

from coir.cli import main


def coir(*arguments):
    """Runs the command in this process. An error that it does not turn into a message is raised."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
