"""A game in a real window that evaluates each line of its input between frames, and prints the result."""

import json
import sys
from queue import SimpleQueue
from threading import Thread

import coir
from coir import EngineSystem

HEARD = """Tap Drag Hover Wheel TouchBegan TouchCancelled KeyPressed KeyReleased TextTyped FocusChanged
EnteredBackground EnteredForeground CloseRequested""".split()  # noqa: SIM905

engine = EngineSystem(overrides=json.loads(sys.argv[1]), strict=True)
heard = {name: [] for name in HEARD}
for name, events in heard.items():
    engine.events.on(getattr(coir, name), events.append)
names = {"coir": coir, "engine": engine, "heard": heard}
lines = SimpleQueue()


def answer(_):
    if not lines.empty():
        print(json.dumps(eval(lines.get(), names), default=repr), flush=True)


Thread(target=lambda: [lines.put(line) for line in open(0)], daemon=True).start()  # noqa: SIM115
engine.on_update(answer, real_time=True)
engine.run()
