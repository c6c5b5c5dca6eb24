import sys

import pytest
from click.testing import CliRunner

from coir.cli import main

PROGRAM_SUFFIX = ".exe" if sys.platform == "win32" else ""
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows kills a process that it signals")


def link(path, target):
    try:
        path.symlink_to(target, target_is_directory=target.is_dir())
    except OSError:
        pytest.skip("Windows makes symbolic links only in developer mode")


def coir(*arguments):
    """Runs the command in this process. An error that it does not turn into a message is raised."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
