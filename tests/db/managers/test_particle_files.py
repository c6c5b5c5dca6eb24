import base64
import gzip
import io
import json
import plistlib
import zlib

import numpy as np
import pytest
from PIL import Image

from coir import AssetError, Particles
from coir.db.managers.particles import KIND
from tests.files import CORPUS

PLAIN = {"maxParticles": 10, "particleLifespan": 2, "duration": -1, "startParticleSize": 10} | {
    "finishParticleSize": -1,
    **{f"{end}Color{part}": 1 for end in ("start", "finish") for part in ("Red", "Green", "Blue", "Alpha")},
}


def picture(form, color="red"):
    Image.new("RGBA", (4, 4), color).save(buffer := io.BytesIO(), form)
    return buffer.getvalue()


@pytest.fixture
def write(tmp_path):
    def write(form=plistlib.FMT_XML, **keys):
        path = tmp_path / f"effect{len(list(tmp_path.iterdir()))}.plist"
        path.write_bytes(plistlib.dumps(PLAIN | keys, fmt=form))
        return path

    return write


def color_at(engine, path, place):
    Particles(path, parent=engine.scene, position=(100, 50), emitting=False).burst(1)
    engine.step(1)
    return engine.screenshot().getpixel((place[0], 100 - place[1]))


@pytest.mark.parametrize("pack", [gzip.compress, zlib.compress, bytes])
@pytest.mark.parametrize("form", ["PNG", "TIFF"])
def test_an_embedded_texture_is_drawn(screen, write, form, pack):
    path = write(textureImageData=base64.encodebytes(pack(picture(form))).decode(), textureFileName="no.png")
    assert color_at(screen, path, (100, 50)) == (255, 0, 0)
    assert KIND.facts(screen.db.assets, str(path))["embedded_texture"] == {"format": form, "size": [4, 4]}


@pytest.mark.parametrize("written", ["dot.png", "Art/Particles/dot.png", "C:\\Art\\dot.png"])
def test_a_texture_file_is_found_beside_the_effect(screen, write, tmp_path, written):
    (tmp_path / "dot.png").write_bytes(picture("PNG", "blue"))
    assert color_at(screen, write(textureFileName=written, textureImageData=""), (100, 50)) == (0, 0, 255)
    screen.scene.clear()
    assert screen.images.stats()["references"] == screen.db.resources("particle").stats()["references"] == 0


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        ({"angle": 90, "speed": "30", "gravityx": 40}, (120, 80)),
        ({"angle": 45, "speed": 28.3, "gravityy": 20, "yCoordFlipped": -1}, (120, 20)),
        ({"emitterType": 1, "maxRadius": 60}, (70, 50)),
        ({"emitterType": 1.0, "maxRadius": 30, "minRadius": -1, "rotatePerSecond": 90}, (100, 20)),
        ({"emitterType": 1, "maxRadius": 60, "rotatePerSecond": 90, "yCoordFlipped": -1}, (100, 80)),
    ],
)
def test_motion_follows_the_format(screen, write, keys, place):
    path = write(plistlib.FMT_BINARY, textureImageData=picture("PNG"), **keys)
    assert KIND.claims(path)
    assert color_at(screen, path, place) == (255, 0, 0)


@pytest.mark.parametrize(
    ("source", "destination", "blend"),
    [
        (770, 1, "add"),
        (1, 1, "add"),
        (770, 772, "add"),
        (1, 771, "normal"),
        (774, 0, "multiply"),
        (1, 769, "screen"),
    ],
)
def test_blend_functions_become_blend_modes(engine, write, source, destination, blend):
    path = write(blendFuncSource=source, blendFuncDestination=destination)
    assert Particles(path, parent=engine.scene).blend == blend
    assert Particles(path, parent=engine.scene, blend="screen").blend == "screen"


@pytest.mark.parametrize(("life", "variance"), [(2, 0), (2, -1), (0.2, 2), (0, 2)])
def test_about_max_particles_are_alive(engine, write, life, variance):
    path = write(maxParticles=2000, particleLifespan=life, particleLifespanVariance=variance)
    emitter = Particles(path, parent=engine.scene)
    engine.step(5)
    assert emitter.count == pytest.approx(2000, rel=0.1)


def test_a_trimmed_frame_keeps_its_place_in_the_particle(screen, write, tmp_path):
    (tmp_path / "sheet.png").write_bytes(picture("PNG"))
    box = {"x": 0, "y": 0, "w": 4, "h": 4}
    frame = {"frame": box, "trimmed": True, "spriteSourceSize": box, "sourceSize": {"w": 8, "h": 8}}
    (tmp_path / "sheet.json").write_text(json.dumps({"frames": {"a": frame}, "meta": {"image": "sheet.png"}}))
    Particles(write(), parent=screen.scene, position=(100, 50), image=f"{tmp_path}/sheet.json#a").burst(1)
    assert screen.screenshot().point(lambda level: level > 127).getbbox() == (95, 45, 100, 50)


def test_an_explosion_with_no_lifespan_is_one_burst(engine, write):
    path = write(maxParticles=1000, particleLifespan=0, particleLifespanVariance=1, duration=0.01)
    emitter = Particles(path, parent=engine.scene, auto_destroy=True)
    assert emitter.count == pytest.approx(500, rel=0.15)
    engine.step(1.1)
    assert not emitter.alive


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"speed": "fast"}, "speed cannot be 'fast'"),
        ({"angle": float("nan")}, "angle cannot be"),
        ({"maxParticles": 10**9}, "from 0 to 1,000,000"),
        ({"maxParticles": ""}, "no maxParticles"),
        ({"textureImageData": "H4sIAAAA!!!!////AAAAAAAAAAAA"}, "textureImageData"),
        ({"textureImageData": "aGVsbG8="}, "textureImageData"),
    ],
)
def test_a_bad_file_is_named_and_leaves_no_node(engine, write, keys, message):
    with pytest.raises(AssetError, match=message) as caught:
        Particles(path := write(**keys), parent=engine.scene)
    assert (caught.value.path, engine.scene.children) == (path, [])


def test_every_effect_of_the_corpus_has_its_facts_and_a_preview(screen):
    if not CORPUS.exists():
        pytest.skip("The corpus is absent")
    for name, expected in json.loads((CORPUS / "expected.json").read_text()).items():
        if expected.pop("kind") == "particle":
            assert screen.db.kinds.of(CORPUS / name) is KIND
            assert expected.items() <= KIND.facts(screen.db.assets, str(CORPUS / name)).items()
            empty = np.asarray(screen.screenshot())
            preview = KIND.preview(screen, str(CORPUS / name))
            assert (np.asarray(screen.screenshot()) != empty).any(), name
            preview.destroy()
