import json
import plistlib

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from PIL import Image

from coir import Animate, AssetError, FrameNotice, NineSlice, Sprite

FORMATS = ["plist0", "plist1", "plist2", "plist3", "hash", "array"]


@pytest.fixture
def assets(tmp_path):
    (tmp_path / "assets").mkdir()
    return tmp_path / "assets"


@pytest.fixture
def game(assets, open_engine):
    return open_engine(assets.parent, overrides={"app.unused_image_mb": 0})


def braces(*numbers):
    pairs = ["{{{}, {}}}".format(*numbers[n : n + 2]) for n in range(0, len(numbers), 2)]
    return pairs[0] if len(pairs) == 1 else "{" + ",".join(pairs) + "}"


def export(assets, stem, kind, source=(15, 12), kept=(2, 3, 9, 6), rotated=False, **extra):
    """Writes noise as a plain image, and as a frame packed tight among magenta. Returns both names."""
    left, top, w, h = kept
    noise = np.random.default_rng(1).integers(0, 256, (h, w, 4), np.uint8)
    plain, texture = Image.new("RGBA", source), Image.new("RGBA", (32, 32), "magenta")
    plain.paste(part := Image.fromarray(noise), (left, top))
    plain.save(assets / f"{stem}-plain.png")
    rotated &= kind not in ("plist0", "plist1")
    texture.paste(part.transpose(Image.Transpose.ROTATE_270) if rotated else part, (4, 5))
    texture.save(assets / f"{stem}.png")
    dx, dy = left + (w - source[0]) / 2, (source[1] - h) / 2 - top
    if kind == "plist0":
        entry = {"x": 4, "y": 5, "width": w, "height": h, "offsetX": dx, "offsetY": dy}
        entry |= {"originalWidth": source[0], "originalHeight": source[1]}
    elif kind == "plist3":
        entry = {
            "textureRect": braces(4, 5, w, h),
            "spriteOffset": braces(dx, dy),
            "spriteSize": braces(w, h),
        }
        entry |= {"spriteSourceSize": braces(*source), "textureRotated": rotated}
    elif kind.startswith("plist"):
        entry = {"frame": braces(4, 5, w, h), "offset": braces(dx, dy), "sourceSize": braces(*source)}
        entry |= {"rotated": rotated}
    else:
        entry = {"frame": {"x": 4, "y": 5, "w": w, "h": h}, "rotated": rotated, "filename": "gem.png"}
        entry |= {"spriteSourceSize": {"x": left, "y": top}, "sourceSize": {"w": source[0], "h": source[1]}}
    frames = {"gem.png": entry | extra}
    if kind.startswith("plist"):
        file = assets / f"{stem}.plist"
        file.write_bytes(plistlib.dumps({"frames": frames, "metadata": {"format": int(kind[-1])}}))
    else:
        file, meta = assets / f"{stem}.json", {"image": f"C:\\art\\{stem}.png"}
        file.write_text(json.dumps({"frames": frames if kind == "hash" else [entry | extra], "meta": meta}))
    return f"{file.name}#gem.png", f"{stem}-plain.png"


def drawn(engine, kind, name, **options):
    node = kind(name, parent=engine.scene, position=(100.3, 50.2), **options)
    pixels = np.asarray(engine.screenshot(), int)
    node.destroy()
    return pixels


@pytest.mark.parametrize("rotated", [False, True])
@pytest.mark.parametrize("kind", FORMATS)
def test_a_frame_looks_as_its_image_did_before_packing(game, assets, kind, rotated):
    frame, plain = export(assets, "a", kind, rotated=rotated)
    for options in {"scale": 5.3, "rotation": 20}, {"scale": 4, "flip_x": True}:
        wanted = drawn(game, Sprite, plain, **options)
        assert wanted.any()
        assert abs(drawn(game, Sprite, frame, **options) - wanted).max() <= 3


@settings(max_examples=25)
@given(st.tuples(*[st.integers(0, 6)] * 2, *[st.integers(1, 7)] * 2), st.booleans())
def test_a_nine_slice_of_any_trimmed_frame_shows_no_neighbour(game, assets, kept, rotated):
    frame, plain = export(assets, "a", "plist2", (13, 15), kept, rotated)
    shown, wanted = (drawn(game, NineSlice, name, insets=4, size=(71, 45)) for name in (frame, plain))
    assert abs(shown - wanted).max() <= 3


def test_what_lies_outside_a_polygon_is_left_out(game, assets):
    corners = [[4, 5], [12, 5], [4, 13]]
    frame, _ = export(assets, "a", "hash", (8, 8), (0, 0, 8, 8), verticesUV=corners, triangles=[[0, 1, 2]])
    Image.new("RGB", (32, 32), "red").save(assets / "a.png")
    pixels = drawn(game, Sprite, frame, scale=10)
    assert (pixels[25, 75, 0], pixels[75, 125, 0]) == (255, 0)


def test_a_pivot_is_the_anchor_unless_the_sprite_has_its_own(game, assets):
    frame, plain = export(assets, "a", "hash", pivot={"x": 0.25, "y": 1})
    sprite, own = Sprite(frame, parent=game.scene), Sprite(plain, parent=game.scene, anchor=(1, 1))
    assert sprite.anchor == (0.25, 0)
    sprite.image, own.image = plain, frame
    assert (sprite.anchor, own.anchor) == ((0.5, 0.5), (1, 1))
    sprite.run(Animate([frame], 1))
    game.step()
    assert sprite.anchor == (0.25, 0)


def test_bare_names_and_aliases_last_while_the_atlas_is_held(game, assets):
    export(assets, "a", "plist3", aliases=["jewel"])
    game.atlases.acquire("a.plist")
    sprites = [Sprite(name, parent=game.scene) for name in ("gem.png", "jewel", "a.plist#gem")]
    assert [sprite.size for sprite in sprites] == [(15, 12)] * 3
    assert game.stats()["render"]["atlas_regions"] == 1
    game.atlases.release("a.plist")
    game.scene.clear()
    assert game.stats()["render"]["atlas_regions"] == game.stats()["db"]["sheet"]["items"] == 0
    with pytest.raises(AssetError, match="no such file"):
        Sprite("gem.png", parent=game.scene)


def test_a_name_that_is_unclear_or_wrong_is_refused_with_the_right_one(game, assets):
    for stem in "ab":
        game.atlases.acquire(export(assets, stem, "hash")[0].partition("#")[0])
    with pytest.raises(AssetError, match=r"'a.json#gem.png' or 'b.json#gem.png'"):
        Sprite("gem.png", parent=game.scene)
    with pytest.raises(AssetError, match=r"Did you mean 'gem.png'"):
        Sprite("a.json#gme.png", parent=game.scene)


@pytest.mark.parametrize(
    ("damage", "message"),
    [({"frame": {"x": 30, "y": 0, "w": 9, "h": 6}}, "outside the 32x32"), ({"frame": {}}, "has no 'x'")],
)
def test_a_damaged_frame_is_named(game, assets, damage, message):
    with pytest.raises(AssetError, match=rf"a.json: The frame 'gem.png'.*{message}"):
        Sprite(export(assets, "a", "hash", **damage)[0], parent=game.scene)


def strip(assets, **meta):
    Image.new("RGB", (16, 4), "red").save(assets / "s.png")
    frames = {f"f{n}": {"frame": {"x": 4 * n, "y": 0, "w": 4, "h": 4}, "duration": 100} for n in range(4)}
    (assets / "s.json").write_text(json.dumps({"frames": frames, "meta": meta}))


def played(engine, action):
    """The last character of the image's name, every 0.1 s."""
    sprite, seen = Sprite("s.json#f3", parent=engine.scene), ""
    sprite.run(action)
    engine.step(0.05)
    for _ in range(round(action.duration * 10)):
        seen += sprite.image[-1]
        engine.step(0.1)
    return seen, sprite.image[-1]


@pytest.mark.parametrize(
    ("tag", "order"),
    [
        ({"direction": "forward", "repeat": "2"}, "012012"),
        ({"direction": "reverse"}, "210"),
        ({"direction": "pingpong"}, "0121"),
        ({"direction": "pingpong_reverse", "repeat": "2"}, "21012"),
    ],
)
def test_an_aseprite_tag_plays_in_its_direction(game, assets, tag, order):
    strip(assets, frameTags=[{"name": "walk", "from": 0, "to": 2, **tag}])
    assert played(game, game.atlases.animation("s.json#walk"))[0] == order


def test_numbered_frames_and_grid_cells_are_animations(game, assets):
    strip(assets)
    assert played(game, game.atlases.animation("s.json#f"))[0] == "0123"
    cells = game.atlases.grid("s.png", (4, 2), margin=1, spacing=1)
    assert played(game, Animate(cells, 0.1))[0] == "012"
    assert Sprite("s.png#8x2/3", parent=game.scene).size == (8, 2)


def test_a_cocos_animation_loops_notifies_and_restores(game, assets):
    strip(assets)
    frames = [{"spriteframe": "f0", "delayUnits": 2}, {"spriteframe": "f1", "notification": {"hit": 1}}]
    jump = {"delayPerUnit": 0.1, "loops": 2, "restoreOriginalFrame": True, "frames": frames}
    file = {"animations": {"jump": jump}, "properties": {"format": 2, "spritesheets": ["s.json"]}}
    (assets / "moves.plist").write_bytes(plistlib.dumps(file))
    notices = []
    game.events.on(FrameNotice, notices.append)
    assert played(game, game.atlases.animation("moves.plist#jump")) == ("001001", "3")
    assert notices == [FrameNotice("moves.plist#jump", 1, {"hit": 1})] * 2


def test_an_old_cocos_animation_finds_the_atlas_beside_it(game, assets):
    frame, _ = export(assets, "a", "plist2")
    (assets / "m.plist").write_bytes(
        plistlib.dumps({"animations": {"a": {"delay": 2, "frames": ["gem.png"]}}})
    )
    (sprite := Sprite("a.png", parent=game.scene)).run(game.atlases.animation("m.plist#a"))
    game.step()
    assert sprite.image == frame


def test_a_dense_screen_takes_the_hd_atlas_at_the_same_size(game, assets):
    export(assets, "a", "plist2")
    _, plain = export(assets, "a-hd", "plist2", (30, 24), (4, 6, 18, 12))
    game.variables["app.asset_density"] = 2
    wanted = drawn(game, Sprite, plain, scale=2)
    assert abs(drawn(game, Sprite, "a.plist#gem", scale=4) - wanted).max() <= 3


def test_a_layout_centres_a_frame_whatever_its_pivot(game, assets):
    names = export(assets, "a", "hash", pivot={"x": 0, "y": 0})
    (assets / "ui").mkdir()
    game.variables["gui.transition_time"] = 0
    shots = []
    for number, name in enumerate(names):
        widgets = f'<Image src="{name}"/><Button text="" skin="{name}" icon="{name}" width="60" height="40"/>'
        (assets / f"ui/w{number}.xml").write_text(f"<Window><Row>{widgets}</Row></Window>")
        window = game.gui.open(f"w{number}")
        game.step()
        shots.append(np.asarray(game.screenshot(), int))
        window.close()
    assert shots[0].any()
    assert abs(shots[0] - shots[1]).max() <= 3


def test_a_phaser_atlas_takes_each_frame_from_its_own_texture(game, assets):
    colors, box = {"red": (255, 0, 0), "blue": (0, 0, 255)}, {"x": 0, "y": 0, "w": 4, "h": 4}
    for name, color in colors.items():
        Image.new("RGB", (4, 4), color).save(assets / f"{name}.png")
    pages = [{"image": f"{name}.png", "frames": [{"filename": name, "frame": box}]} for name in colors]
    (assets / "all.json").write_text(json.dumps({"textures": pages}))
    for name, color in colors.items():
        Sprite(f"all.json#{name}", parent=game.scene, position=(50, 50))
        assert game.screenshot().getpixel((50, 50))[:3] == color


def test_aseprites_inner_padding_does_not_move_a_frame(game, assets):
    texture = Image.new("RGBA", (8, 8))
    texture.paste("red", (2, 2, 6, 6))
    texture.save(assets / "a.png")
    frame = {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}, "sourceSize": {"w": 10, "h": 10}}
    frame["spriteSourceSize"] = {"x": 1, "y": 3, "w": 4, "h": 4}
    (assets / "a.json").write_text(json.dumps({"frames": {"0": frame}, "meta": {"frameTags": []}}))
    Sprite("a.json#0", parent=game.scene, position=(5, 95))
    assert game.screenshot().convert("RGB").getbbox() == (1, 3, 5, 7)
