import os
import re
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from coir import LinkUp, Server
from coir.cli import main
from tests.cli.command import needs_signals
from tests.net.rig import heard, port_of, until

GAME = {
    "config/network.xml": """
        <variables>
          <group name="network">
            <float name="retry_delay">0.02</float>
            <float name="max_retry_delay">0.1</float>
            <string name="endpoints.lobby">tls://localhost:9000</string>
            <string name="endpoints.world">quic://localhost:9001</string>
          </group>
        </variables>""",
    "client/messages.py": """
        from msgspec import Struct

        class Visit(Struct):
            count: int = 0

        MESSAGES = {1: Visit}""",
    "server/main.py": """
        from ..client.messages import MESSAGES, Visit

        def main(server):
            def visit(peer, message):
                with (server.data_dir / "visits").open("ab") as file:
                    file.write(b".")
                    return Visit(file.tell())

            server.net.register(MESSAGES)
            server.answer(Visit, visit)""",
}


@pytest.fixture
def serve():
    """Starts `coir serve`, and returns the process and what it printed once it was ready."""
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "coir", "serve", *map(str, arguments)]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        started.append((process, guard := threading.Timer(90, process.kill)))
        guard.start()
        text = ""
        while "Ready" not in text:
            line = process.stdout.readline()
            assert line, text
            text += line
        return process, text

    yield start
    for process, guard in started:
        guard.cancel()
        process.kill()
        process.communicate()


def test_a_game_recovers_when_its_server_is_killed_and_restarted(serve, game_folder, open_engine):
    folder = game_folder(GAME)
    process, text = serve(folder, "--port", 0)
    urls = {name: url for url, name in re.findall(r"Listening on (\S+) as (\w+)", text)}
    overrides = {f"network.endpoints.{name}": url for name, url in urls.items()}
    engine = open_engine(folder, render=False, repeatable=True, overrides=overrides)
    messages = engine.project.import_client("messages")
    engine.net.register(messages.MESSAGES)
    links, visits = [engine.net.connect(name) for name in urls], []
    for link in links:
        link.on(LinkUp, lambda up: up.link.request(messages.Visit()).then(visits.append))
    until(lambda: len(visits) == 2, engine)

    process.kill()
    ups = [heard(link, LinkUp) for link in links]
    until(lambda: all(link.state == "down" for link in links), engine)
    process, again = serve(folder, *(f"--set={key}={url}" for key, url in overrides.items()))
    until(lambda: len(visits) == 4, engine)
    assert sorted(visit.count for visit in visits) == [1, 2, 3, 4]
    assert [[up.resumed for up in each] for each in ups] == [[False], [False]]
    assert again == text

    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == (143 if os.name == "posix" else 1)  # Windows kills it.
    assert "Traceback" not in process.stdout.read()
    key = Path(re.search(r"Data: (.*)", text)[1], "key.pem")
    assert os.name != "posix" or key.stat().st_mode & 0o077 == 0


@needs_signals
def test_a_bare_folder_is_served_on_loopback_until_ctrl_c(serve, game_folder):
    process, text = serve(game_folder({}), "--port", 0)
    assert "has no server/main.py" in text
    url = re.search(r"Listening on (tcp://127\.0\.0\.1:\d+)", text)[1]
    socket.create_connection(("127.0.0.1", port_of(url)), timeout=10).close()
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert "Traceback" not in process.stdout.read()


def test_a_public_endpoint_is_still_served_on_loopback(game_folder):
    with Server(game_folder(GAME), overrides={"network.endpoints.lobby": "tls://game.invalid:443"}) as server:
        server.start(port=0)
        assert re.fullmatch(r"tls://127\.0\.0\.1:\d+", server.urls["lobby"])


@pytest.mark.parametrize(
    ("files", "options", "complaint"),
    [
        ({"server/main.py": "x = 1"}, [], "no function named main"),
        ({"server/main.py": "import server.absent"}, [], "Use a relative import"),
        ({}, ["--certificate", "absent.pem"], "absent.pem: The certificate cannot be used"),
        ({}, [], ". Stop whatever has the port"),
    ],
)
def test_a_mistake_ends_in_one_line(game_folder, files, options, complaint):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(main, ["serve", str(game_folder(GAME | files)), "--port", port, *options])
    assert result.exit_code == 1
    assert complaint in result.stderr
