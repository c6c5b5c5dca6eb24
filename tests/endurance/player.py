"""One visit to a game, which uses all that a user folder holds. As a program, it prints what it saw."""

import json
import sys
from contextlib import suppress
from pathlib import Path

from coir import CoirError, EngineSystem, SaveError, Server

SETTINGS = {"log.console.level": "off", "log.file.max_bytes": 2500, "log.file.count": 100}


def visit(user_dir, name, rounds=1):
    with EngineSystem(render=False, user_dir=user_dir, overrides=SETTINGS) as engine:
        seen = {
            "fire": engine.variables.get("input.actions.first"),
            "save": engine.saves.load("auto", default=None),
        }
        for n in range(rounds):
            engine.variables[f"input.actions.{name}"] = "f"
            try:
                engine.saves.save("auto", [name, n])
            except SaveError as error:
                seen["refusal"] = error.cause
            for line in range(20):
                engine.logger.get("game").info(f"<{name} {n} {line}>")
            engine.step()
        seen["server"] = talk(engine, user_dir)
        engine.on_update(lambda dt: 1 / 0)
        with suppress(ZeroDivisionError):
            engine.run(1)
    return seen


def talk(engine, user_dir):
    """With a development server, which is trusted by its certificate in the folder."""
    try:
        with Server(user_dir=user_dir, overrides=SETTINGS) as server:
            link = engine.net.connect(server.listen("tls://127.0.0.1:0"))
            server.run_until(lambda: link.state == "up", engine, timeout=60)
            return server.identity.pin
    except CoirError as error:
        return error.cause


if __name__ == "__main__":
    folder, name, rounds = sys.argv[1:]
    print("ready", flush=True)
    sys.stdin.read()
    print(json.dumps(visit(Path(folder), name, int(rounds))))
