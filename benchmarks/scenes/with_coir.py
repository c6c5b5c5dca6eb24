"""Coir: a whole `engine.step` with the default systems on."""

import shutil
from typing import Any

import PIL.Image

from benchmarks.scenes import workloads
from benchmarks.sprites import script
from benchmarks.sprites.with_coir import Still
from benchmarks.sprites.workloads import IMAGE
from coir import Call, Camera, EngineSystem, Group, MoveBy, Sprite, Tap
from coir.platform.messages import RawTouch

FLURRY = """
local landed = 0
local function begin(widget, number, lap)
  if lap > 0 then landed = landed + 1 end
  local mix = (number + 1) * (lap + 7) * 7919 % 10007
  local dx, dy, leg, eased = mix % 31 - 15, mix % 29 - 14, (12 + mix % 25) / 240, { ease = "in_quad" }
  local legs = MoveBy({ dx, dy }, leg, eased) + MoveBy({ -dx, -dy }, leg, eased)
  widget:run(legs * 2 + Call(function() begin(widget, number, lap + 1) end))
end
events.on("begin", function(number) begin(ui["s" .. number], number, 0) end)
events.on("count", function() events.emit("laps", landed) end)
"""


class Trees(workloads.Trees, Still):
    def make_parts(self, body: Sprite) -> Any:
        return [Sprite(self.image, parent=body, position=offset) for offset in self.offsets]

    def update(self) -> None:
        time = self.time
        for body, x, y, vx, vy, _ in self.drifting:
            body.position = x + vx * time, y + vy * time


class DeepTrees(workloads.DeepTrees, Trees):
    def make_parts(self, body: Sprite) -> Any:
        for _ in self.offsets:
            body = Sprite(self.image, parent=body, position=self.link)


class Sorted(workloads.Sorted, Still):
    def make_image(self, color: tuple[int, int, int], added: bool) -> str:
        self.engine.images.add(str(color), PIL.Image.new("RGB", (8, 8), color))
        return str(color)

    def make_from(self, image: str, added: bool, x: float, y: float) -> Sprite:
        return Sprite(image, parent=self.engine.scene, position=(x, y), blend="add" if added else "normal")

    def start(self) -> None:
        seconds = script.DRIFT_SECONDS
        for sprite, (_, _, vx, vy, _) in zip(self.sprites, script.drifts(), strict=False):
            sprite.run(MoveBy((vx * seconds, vy * seconds), seconds))
        self.group = Group(self.sprites)
        self.engine.on_update(self.sort)

    def sort(self, dt: float) -> None:
        with self.group.edit() as rows:
            rows.z = -rows.y


class Flurry(workloads.Flurry, Still):
    def begin(self, number: int, dx: float, dy: float, leg: float) -> None:
        legs = MoveBy((dx, dy), leg, ease="in_quad") + MoveBy((-dx, -dy), leg, ease="in_quad")
        self.sprites[number].run(legs * 2 + Call(self.landed, number))


class FlurryInLua(workloads.Flurry, Still):
    """The sprites are the widgets of a window, whose script starts every hop."""

    def open(self) -> None:
        images = "".join(f'<Image id="s{n}" src="sprite.png" anchor="center"/>' for n in range(self.size))
        self.write("assets/ui/main.xml", f'<Window script="main.lua" anchor="fill">{images}</Window>')
        self.write("scripts_lua/main.lua", FLURRY)
        shutil.copy(IMAGE, self.folder / "assets")
        size, still = (script.WIDTH, script.HEIGHT), {"gui.transition_time": 0, "app.background": "black"}
        self.engine = EngineSystem(
            self.folder, headless=True, size=size, user_dir=self.folder, overrides=still
        )
        self.widgets = iter(self.engine.gui.open("main").root.children)
        self.engine.step(0)

    def make(self, x: float, y: float) -> Any:
        widget = next(self.widgets)
        left, bottom = widget.world_bounds.center
        widget.position = widget.x + x - left, widget.y + y - bottom
        return widget

    def begin(self, number: int, dx: float, dy: float, leg: float) -> None:
        self.engine.events.emit("begin", number)

    def check(self) -> None:
        self.engine.events.on("laps", lambda laps: setattr(self, "laps", [laps]))
        self.engine.events.emit("count")
        super().check()


class OneMoving(workloads.OneMoving, Still):
    pass


class World(workloads.World, Still):
    def open(self) -> None:
        super().open()
        self.camera = Camera(parent=self.engine.scene)

    def make(self, x: float, y: float) -> Sprite:
        return Sprite(self.image, position=(x, y), parent=self.camera)

    def update(self) -> None:
        x, y = self.corner
        self.camera.focus = x + script.WIDTH // 2, y + script.HEIGHT // 2


class Touches(workloads.Touches, Still):
    def start(self) -> None:
        super().start()
        for sprite in self.sprites:
            sprite.on(Tap, lambda _, sprite=sprite: self.tapped.append(sprite))

    def tap(self, x: float, y: float) -> None:
        self.engine.inbox.put(RawTouch("down", 0, (x, y)))
        self.engine.inbox.put(RawTouch("up", 0, (x, y)))
