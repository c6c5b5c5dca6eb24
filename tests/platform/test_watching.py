"""The contract of the file-watching port. The null back end passes it by reporting nothing."""

import threading
import time

import pytest

from coir.backends.desktop.watching import ThreadWatching
from coir.core.inbox import Inbox
from coir.core.protocols import FilesSaved
from coir.platform.watching import ConfigEdited, NullWatching


@pytest.mark.parametrize("watching", [NullWatching(), ThreadWatching()], ids=["null", "thread"])
@pytest.mark.parametrize("kind", ["config", "tree"])
def test_a_watcher_reports_an_early_edit_through_the_inbox_and_leaves_no_thread(watching, kind, tmp_path):
    inbox, threads, path = Inbox(), set(threading.enumerate()), tmp_path / "game.xml"
    if kind == "config":
        watcher, report = watching.config_watcher(tmp_path, inbox), ConfigEdited()
    else:
        watcher, report = watching.tree_watcher(lambda: [tmp_path], inbox), FilesSaved((path,))
    expected = set() if isinstance(watching, NullWatching) else {report}
    watcher.start()
    path.write_text("<variables/>")
    deadline = time.monotonic() + 30
    while len(inbox) < len(expected) and time.monotonic() < deadline:
        time.sleep(0.01)
    watcher.stop()
    assert set(inbox.drain()) == expected
    assert set(threading.enumerate()) <= threads
