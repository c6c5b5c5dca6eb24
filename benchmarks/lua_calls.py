"""Prints what the calls between Python and Lua cost: `python -m benchmarks.lua_calls`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

from coir import EngineSystem

LAPS = 1000
LOOPS = {
    "Read a property": "local _ = label.opacity",
    "Write a property": "label.opacity = 1",
    "Write a property of `ui.title`": "ui.title.opacity = 1",
    "Read a variable": "local _ = variables['app.title']",
    "Call a method": "label:stop_actions()",
    "Emit an event with a table": "events.emit('hit', {damage = 3, critical = true})",
    "Start and cancel a timer": "after(1, print):cancel()",
}
LAYOUT = '<Window {}><Label id="title" text="Shop"/><Button id="buy" text="Buy"/></Window>'
SCRIPT = "local label = ui.title\nfunction on_update(dt) end\n" + "".join(
    f"function loop{number}() for _ = 1, {LAPS} do {line} end end\n"
    for number, line in enumerate(LOOPS.values())
)


def show(title, work, number, laps=1):
    print(f"| {title} | {min(repeat(work, number=number, repeat=15)) / number / laps * 1e6:.1f} µs |")


def main(folder):
    files = {"scripts_lua/shop.lua": SCRIPT, "assets/ui/plain.xml": LAYOUT.format("")}
    for name, text in (files | {"assets/ui/shop.xml": LAYOUT.format('script="shop.lua"')}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    with EngineSystem(folder, render=False, user_dir=folder, overrides={"gui.transition_time": 0}) as engine:
        script = engine.get("script").load("shop.lua", engine.gui.open("plain"))
        show("Call an empty `on_update`", lambda: script.call("on_update", 0.016), 5000)
        for number, title in enumerate(LOOPS):
            show(title, lambda hook=f"loop{number}": script.call(hook), 2, LAPS)
        engine.gui.close("plain")
        for name, title in ("plain", "with no script"), ("shop", "with a script"):
            show(f"Open and close a window {title}", lambda name=name: engine.gui.open(name).close(), 50)
        script.close()
        engine.gui.open("shop")
        print(f"| One script's memory | {engine.stats()['script']['bytes'] // 1024} KB |")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
