"""Only what has changed is sent to the graphics card, so every way of changing a node must say so."""

import numpy as np
import pytest

from coir import Animate, Blink, Call, Delay, Group, MoveBy, Node, Rectangle, Sprite, Tween
from tests.conftest import with_squares
from tests.render.pixels import BLACK, BLUE, LIME, RED, WHITE, add_image, colors_at, ink, picture

NUMBERS = {
    "position": (70, 30), "x": 70, "y": 30, "rotation": 30, "scale": (2, 3), "scale_x": 2, "scale_y": 2,
    "color": (0, 99, 255), "opacity": 0.5, "z": -1, "size": (9, 30), "width": 9, "height": 9,
    "anchor": (0, 0),
}  # fmt: skip
SWITCHES = {
    "visible": False,
    "flip_x": True,
    "flip_y": True,
    "filter": "nearest",
    "blend": "add",
    "image": "red",
    "clip": True,
}


def by_action(node, name, value):
    node.run(Tween(name, 0.01, to=value))


def by_group(node, name, value):
    with Group([node]).edit() as rows:
        setattr(rows, name, value)


@pytest.mark.parametrize(
    ("change", "values"),
    [(setattr, NUMBERS | SWITCHES), (by_action, NUMBERS), (by_group, NUMBERS | {"visible": False})],
)
def test_a_change_gives_the_same_picture_as_a_node_made_that_way(screen, change, values):
    add_image(screen, "quarters", [[RED, LIME], [BLUE, WHITE]])
    Sprite("blue", parent=screen.scene, position=(55, 55))

    def make(**properties):
        for _ in range(20):  # Keeps the sprite apart from rows that have just been marked.
            Node(parent=screen.scene)
        sprite = Sprite("quarters", parent=screen.scene, position=(50, 50), size=(20, 20))
        Rectangle((40, 2), parent=sprite)
        for name, value in properties.items():
            setattr(sprite, name, value)
        return sprite

    for name, value in values.items():
        sprite = make()
        before = picture(screen)
        change(sprite, name, value)
        screen.step()
        after = picture(screen)
        sprite.destroy()
        fresh = make(**{name: value})
        assert (after != before).any(), name
        assert (after == picture(screen)).all(), name
        fresh.destroy()


def test_frames_blinks_fills_and_features_reach_the_picture(screen):
    screen.variables["test.shown"] = True
    Sprite("white", parent=screen.scene, position=(20, 50)).run(Animate(["red", "lime"], 1))
    Sprite("white", parent=screen.scene, position=(50, 50)).run(Blink(1, 2))
    Rectangle((9, 9), parent=screen.scene, position=(80, 50)).run(Delay(1) + Tween("fill", 0, to="blue"))
    Sprite("white", parent=screen.scene, position=(110, 50), feature="test.shown")
    points = (20, 50), (50, 50), (80, 50), (110, 50)
    screen.step(0.5)
    assert colors_at(screen, *points) == [RED, BLACK, WHITE, WHITE]
    screen.variables["test.shown"] = False
    screen.step(1)
    assert colors_at(screen, *points) == [LIME, WHITE, BLUE, BLACK]


def test_a_recycled_row_shows_nothing_of_its_last_node(screen):
    for _ in range(8):
        for _ in range(100):
            Sprite(
                "red",
                parent=screen.scene,
                position=(9, 9),
                color="gray",
                scale=3,
                blend="multiply",
                clip=True,
            )
        screen.step()
        screen.scene.clear()
        assert ink(screen) is None
        for _ in range(100):
            Sprite("white", parent=screen.scene)
        assert (ink(screen), colors_at(screen, (5, 5))) == ((0, 0, 10, 10), [WHITE])
        screen.scene.clear()


def test_changes_far_apart_in_a_large_store_all_arrive(screen):
    sprites = [Sprite("red", parent=screen.scene, position=(-50, -50)) for _ in range(20000)]
    screen.step()
    places = [(10 + 30 * n, 50) for n in range(5)]
    for index, place in zip((0, 17, 3000, 16400, 19999), places, strict=True):
        sprites[index].position = place
    assert colors_at(screen, *places) == [RED] * 5
    Group(sprites).move_by((0, 30))
    assert ink(screen) == (0, 70, 140, 90)


def test_the_store_can_grow_in_the_middle_of_an_action(screen):
    sprite = Sprite("red", parent=screen.scene, position=(20, 50))
    crowd = Call(lambda: [Rectangle((0, 0), parent=screen.scene) for _ in range(1000)])
    sprite.run((MoveBy((100, 0), 2) | Tween("width", 2, to=40)) | Delay(0.5) + crowd)
    screen.step(0.25)
    screen.step(0.75)
    assert ink(screen) == (55, 40, 85, 60)


def test_a_still_scene_sends_nothing_and_one_move_sends_little(screen, monkeypatch):
    import pyglet.gl

    sprites = [Sprite("red", parent=screen.scene, position=(-50, -50)) for _ in range(5000)]
    sprites[0].run(Delay(100))
    screen.step()
    sent, draws = [], []
    monkeypatch.setattr(pyglet.gl, "glBufferSubData", lambda target, start, size, data: sent.append(size))
    monkeypatch.setattr(pyglet.gl, "glDrawArraysInstanced", lambda *args: draws.append(args))
    screen.step()
    assert sent == draws == []
    sprites[2500].x = 3
    screen.step()
    assert 0 < sum(sent) <= 256
    assert [shape for shape, *_ in draws].count(pyglet.gl.GL_TRIANGLE_STRIP) == 1


@pytest.mark.parametrize("closed", [0, 1])
def test_two_engines_keep_their_own_pictures_whichever_closes_first(open_engine, closed):
    engines = [with_squares(open_engine(overrides={"app.background": "black"})) for _ in range(2)]
    sprites = [
        Sprite(name, parent=e.scene, position=(20, 50))
        for e, name in zip(engines, ("red", "blue"), strict=True)
    ]
    for x in 40, 60:
        for engine, sprite in zip(engines, sprites, strict=True):
            sprite.x = x
            engine.step()
        assert [colors_at(e, (x, 50), (x - 20, 50)) for e in engines] == [[RED, BLACK], [BLUE, BLACK]]
    engines.pop(closed).close()
    Sprite("lime", parent=engines[0].scene, position=(150, 50))
    assert colors_at(engines[0], (60, 50), (150, 50)) == [(BLUE, RED)[closed], LIME]
    assert np.count_nonzero(picture(engines[0])) == 800
