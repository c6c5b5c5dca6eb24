"""Writing to a buffer that the last picture reads stalls Apple's driver."""

import ctypes

import pytest
from hypothesis import given, settings, strategies as st

from coir import Label, Particles, Sprite
from tests.render.pixels import BLACK, RED, colors_at


class Driver:
    """Watches the real calls, and asks GL which buffers each of them reaches."""

    def __init__(self, monkeypatch):
        import pyglet.gl

        self.gl = gl = pyglet.gl
        self.in_use, self.stalls, self.written = set(), [], []
        self._is_new_picture = True
        for name, watch in [
            ("glBufferData", lambda target, *_: self.in_use.discard(self._bound(target))),
            ("glBufferSubData", self._write),
            ("glDrawArraysInstanced", self._draw),
            ("glFlush", lambda: setattr(self, "_is_new_picture", True)),
        ]:
            real = getattr(gl, name)
            monkeypatch.setattr(gl, name, lambda *args, real=real, watch=watch: (watch(*args), real(*args)))

    def _get(self, name):
        self.gl.glGetIntegerv(name, value := ctypes.c_int())
        return value.value

    def _bound(self, target):
        return self._get(target)  # Both targets that are written through are their own binding's name.

    def _write(self, target, start, size, data):
        self.written.append((target, size))
        if self._bound(target) in self.in_use:
            self.stalls.append((target, size))

    def _draw(self, *_):
        gl = self.gl
        if self._is_new_picture:
            self.in_use, self._is_new_picture = set(), False
        gl.glGetVertexAttribiv(0, gl.GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, instances := ctypes.c_int())
        self.in_use.add(instances.value)
        active = self._get(gl.GL_ACTIVE_TEXTURE)
        for unit in range(6):
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            self.in_use.add(self._get(gl.GL_TEXTURE_BUFFER_DATA_STORE_BINDING))
        gl.glActiveTexture(active)


@pytest.mark.parametrize("debugger", [False, True])
def test_no_buffer_is_written_while_the_last_picture_reads_it(screen, monkeypatch, debugger):
    screen.variables["debugger.visible"] = debugger
    driver = Driver(monkeypatch)
    label, sparks = Label("0", parent=screen.scene), Particles(parent=screen.scene, position=(50, 50))
    for frame in range(12):
        label.text, sparks.x = str(frame), 50 + frame
        Sprite("red", parent=screen.scene, position=(10 * frame, 20))
        screen.step()
    assert {target for target, _ in driver.written} == {
        driver.gl.GL_TEXTURE_BUFFER,
        driver.gl.GL_COPY_WRITE_BUFFER,
    }
    assert len(driver.in_use - {0}) >= 3
    assert driver.stalls == []


def test_a_frame_sends_only_its_own_changes_and_those_of_the_frame_before(screen, monkeypatch):
    sprites = [Sprite("red", parent=screen.scene, position=(-50, -50)) for _ in range(6000)]
    screen.step()
    driver, sent = Driver(monkeypatch), []
    for index in 0, 2000, 4000, 4000:
        sprites[index].x -= 1
        screen.step()
        sent.append(sum(size for _, size in driver.written))
        driver.written.clear()
    assert sent == [256, 512, 512, 256]


def test_both_buffers_get_every_change(screen):
    sprites = [Sprite("red", parent=screen.scene, position=(-50, -50)) for _ in range(6000)][::1200]
    places = [(20 + 30 * n, 50) for n in range(5)]

    @settings(max_examples=15)
    @given(st.lists(st.sets(st.integers(0, 4), max_size=2), max_size=6))
    def check(frames):
        for switched in frames:
            for n in switched:
                sprites[n].position = (-50, -50) if sprites[n].x > 0 else places[n]
            assert colors_at(screen, *places) == [RED if sprite.x > 0 else BLACK for sprite in sprites]

    check()
