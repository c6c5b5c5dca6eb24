"""cocos2d: a RectMapLayer, which keeps sprites for the cells in view, in a ScrollingManager."""

from pathlib import Path

from benchmarks.maps import workloads
from benchmarks.sprites import script
from benchmarks.sprites.with_cocos2d import Scene, director, pyglet


class Scroll(workloads.Scroll):
    def open(self, file: Path) -> None:
        # Only now has pyglet been told to run headless.
        from cocos import layer, tiles

        director.init(script.WIDTH, script.HEIGHT, vsync=False)
        pyglet.resource.path = [str(file.parent)]
        pyglet.resource.reindex()
        self.scroller = layer.ScrollingManager()
        self.scroller.add(tiles.load(str(file))["ground"])
        director.set_projection()
        director.push(Scene(self.scroller))
        director.on_draw()

    def frame(self, x: int, y: int) -> None:
        self.scroller.set_focus(x, y)
        director.on_draw()
        pyglet.gl.glFlush()
