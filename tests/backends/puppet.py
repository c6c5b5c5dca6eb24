"""A game in a real window that evaluates each line of its input between frames, and prints the result.

It is given its variables as JSON, and then perhaps the script of a cocos2d game that has a CoirLayer.
"""

import json
import runpy
import sys
import time
from queue import SimpleQueue
from threading import Thread

import coir
from coir import EngineSystem

HEARD = """Tap Drag Hover Wheel TouchBegan TouchCancelled KeyPressed KeyReleased TextTyped FocusChanged
EnteredBackground EnteredForeground CloseRequested""".split()  # noqa: SIM905

options = {"overrides": json.loads(sys.argv[1]), "strict": True}
if len(sys.argv) > 2:
    import cocos

    director = cocos.director.director
    director.init(800, 480, caption=options["overrides"]["app.title"], resizable=True)
    scene = runpy.run_path(sys.argv[2])["make_scene"](**options)
    layer, keys = scene.get_children()[-1], []
    director.window.push_handlers(on_key_press=lambda key, _: keys.append(key))
    scene.schedule(lambda _: time.sleep(0.01))  # With no vsync, cocos2d would take a whole processor.
    engine, run = layer.engine, lambda: director.run(scene)
else:
    engine = EngineSystem(**options)
    run = engine.run
heard = {name: [] for name in HEARD}
for name, events in heard.items():
    engine.events.on(getattr(coir, name), events.append)
lines = SimpleQueue()


def answer(_):
    if not lines.empty():
        print(json.dumps(eval(lines.get(), globals()), default=repr), flush=True)


Thread(target=lambda: [lines.put(line) for line in open(0)], daemon=True).start()  # noqa: SIM115
engine.on_update(answer, real_time=True)
run()
assert engine.closed
