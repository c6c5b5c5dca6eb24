"""What every mounted source and its files must do. Add a new kind of source to `SOURCES`."""

import plistlib
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, strategies as st
from PIL import Image

from coir import AssetError, AssetKind, Assets, Label, ResourceManager
from coir.db.sources.packs import Pack
from coir.db.sources.source import Folder
from coir.text.font import DEFAULT_ITALIC_FACE

LONG = bytes(range(256)) * 400
FILES = {
    "top.txt": b"one\r\ntwo",
    "empty": b"",
    "art/long.pvr.gz": LONG,
    "art/deep/caf\xe9.txt": b"deep",
    "artist.txt": b"not in art/",
    "art/.hidden": b"",
    ".git/config": b"",
}


def folder_of(files, parent):
    for name, data in files.items():
        (path := parent / "folder" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return Folder(parent / "folder")


def pack_of(files, parent, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(parent / "pack.zip", "w", compression) as pack:
        for name, data in files.items():
            pack.writestr(name, data)
    return Pack(parent / "pack.zip")


SOURCES = {"folder": folder_of, "zip": pack_of, "stored": lambda *args: pack_of(*args, zipfile.ZIP_STORED)}


@pytest.fixture(params=SOURCES, scope="module")
def source(request, tmp_path_factory):
    with closing(SOURCES[request.param](FILES, tmp_path_factory.mktemp("source"))) as made:
        yield made


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The folder where temporary files go."""
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_a_source_has_its_files_and_not_its_folders(source):
    asked = "top.txt", "art/deep/caf\xe9.txt", "art", "art/deep", "other.txt", "top.txt/inner"
    assert [name for name in asked if source.has(name)] == ["top.txt", "art/deep/caf\xe9.txt"]


def test_a_source_lists_a_folder_without_hidden_files(source):
    assert sorted(source.names("", False)) == ["artist.txt", "empty", "top.txt"]
    assert sorted(source.names("art", False)) == ["art/long.pvr.gz"]
    assert sorted(source.names("art", True)) == ["art/deep/caf\xe9.txt", "art/long.pvr.gz"]
    assert len([*source.names("", True)]) == 5
    assert [*source.names("nowhere", True)] == []


def test_a_file_gives_its_bytes_text_and_size(source):
    for name in source.names("", True):
        file = source.file(name)
        assert (file.read_bytes(), file.stat().st_size) == (FILES[name], len(FILES[name]))
    assert source.file("top.txt").read_text("utf-8") == "one\ntwo"


def test_a_file_is_named_by_its_source_and_is_a_key(source):
    file = source.file("art/long.pvr.gz")
    assert (file.name, file.stem, file.suffix) == ("long.pvr.gz", "long.pvr", ".gz")
    assert Path(str(file)).parts[-3:] == (source.path.name, "art", "long.pvr.gz")
    assert len({file, source.file("art/long.pvr.gz"), source.file("top.txt")}) == 2


@given(reads=st.lists(st.tuples(st.integers(0, len(LONG)), st.integers(0, 9000)), max_size=4))
def test_two_streams_of_a_file_seek_and_read_apart(source, reads):
    file = source.file("art/long.pvr.gz")
    with file.open("rb") as stream, file.open("rb") as other:
        for count, (start, size) in enumerate(reads):
            stream.seek(start)
            assert other.read(1) == LONG[count : count + 1]
            assert stream.read(size) == LONG[start : start + size]
            assert stream.tell() == min(start + size, len(LONG))


def test_threads_read_and_find_the_same_file_at_once(source, temporary):
    def both(name):
        return assets.file(name).read_bytes(), assets.find(name).read_bytes()

    assets = Assets(None)
    assets.mount(source)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(both, ["art/long.pvr.gz"] * 20)) == {(LONG, LONG)}
    assets.sources = ()  # The fixture closes it.
    assets.close()
    assert [*temporary.iterdir()] == []


def test_damage_in_a_zip_names_the_zip_and_the_member(engine, tmp_path):
    pack_of({"art/a.png": b"the picture"}, tmp_path, zipfile.ZIP_STORED).close()
    (path := tmp_path / "pack.zip").write_bytes(path.read_bytes().replace(b"picture", b"pitcher"))
    engine.db.assets.add_path(path)
    for use in engine.images.acquire, engine.db.assets.find:
        with pytest.raises(AssetError, match=r"pack\.zip: 'art/a\.png' cannot be unpacked"):
            use("art/a.png")


def test_a_games_own_manager_gets_a_real_path_for_a_packed_file(engine, tmp_path, temporary):
    class LevelManager(ResourceManager[str]):
        def read(self, name):
            with open(self.assets.find(name)) as file:  # noqa: PTH123
                return file.read()

    engine.db.assets.mount(pack_of({"levels/cave.lvl": "bats", "levels/hill.lvl": "goats"}, tmp_path))
    engine.db.kinds.add(AssetKind("level", (".lvl",), manager=LevelManager))
    engine.db.load("levels/cave.lvl").finish()
    assert engine.db.get(LevelManager).acquire("levels/cave.lvl") == "bats"
    assert [path.name for path in temporary.rglob("*") if path.is_file()] == ["cave.lvl"]
    engine.close()
    assert [*temporary.iterdir()] == []


def test_a_packed_truetype_font_draws_as_it_does_from_a_folder(open_engine, tmp_path, temporary):
    def drawn(make_source):
        engine = open_engine()
        engine.db.assets.mount(make_source({"a.ttf": DEFAULT_ITALIC_FACE.read_bytes()}, tmp_path))
        Label("Fig", parent=engine.scene, font="a.ttf", position=(100, 50))
        return engine.screenshot()

    packed = drawn(pack_of)
    assert packed.tobytes() == drawn(folder_of).tobytes()
    assert len(packed.getcolors()) > 2
    assert [*temporary.iterdir()] == []


def test_an_animation_that_is_in_memory_is_made_without_its_file(engine, tmp_path):
    frames = {"walk_1.png": {"x": 0, "y": 0, "width": 2, "height": 2}}
    moves = {"animations": {"jump": {"delay": 0.1, "frames": ["walk_1.png"]}}}
    files = {"hero.plist": plistlib.dumps({"frames": frames}), "moves.plist": plistlib.dumps(moves)}
    engine.db.assets.mount(source := folder_of(files, tmp_path))
    Image.new("RGBA", (2, 2)).save(source.path / "hero.png")
    names = "hero.plist#walk", "moves.plist#jump"
    first = [engine.atlases.animation(name).duration for name in names]
    for name in files:
        (source.path / name).unlink()
    assert [engine.atlases.animation(name).duration for name in names] == first == [0.1, 0.1]
