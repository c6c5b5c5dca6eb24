"""The contract of the storage port, which every back end passes."""

import os
from contextlib import closing

import pytest

from coir.backends.desktop.storage import FileStorage
from coir.platform.storage import MemoryStorage


@pytest.fixture(params=[MemoryStorage, FileStorage])
def storage(request):
    return request.param()


@pytest.fixture
def folder(storage, tmp_path):
    return storage.user_folder("org.example.game", tmp_path, "")


def test_each_game_has_a_user_folder_of_its_own_which_stays_the_same(storage, tmp_path):
    games = [("one", tmp_path), ("two", tmp_path), ("", tmp_path / "chess"), ("", tmp_path / "go")]
    first, again = ([storage.user_folder(app_id, game, "") for app_id, game in games] for _ in range(2))
    assert (len(set(first)), again) == (4, first)


def test_a_write_makes_its_folders_and_replaces_the_whole_file(storage, folder):
    path = folder / "a/b/file"
    storage.write(path, b"a long first version")
    storage.write(path, b"second", sync=False)
    assert (storage.read(path), storage.size(path), storage.names(path.parent)) == (b"second", 6, ["file"])
    assert [storage.exists(each) for each in (path, path.parent, folder / "a/c")] == [True, True, False]


def test_a_part_of_a_file_can_be_read(storage, folder):
    storage.write(folder / "file", b"0123456789")
    with closing(storage.open(folder / "file")) as file:
        assert (file.read(2), file.seek(0, os.SEEK_END), file.seek(7), file.read(9)) == (b"01", 10, 7, b"789")


def test_a_missing_file_raises_except_for_a_delete(storage, folder):
    for call in storage.read, storage.open, storage.size, lambda path: storage.rename(path, folder / "new"):
        with pytest.raises(FileNotFoundError):
            call(folder / "missing")
    storage.delete(folder / "missing")
    storage.delete_folder(folder / "missing")
    assert storage.names(folder / "missing") == []


def test_appenders_never_overwrite_each_other_and_follow_a_rename(storage, folder):
    path = folder / "logs/all.log"
    with closing(storage.open_for_appending(path)) as one, closing(storage.open_for_appending(path)) as two:
        assert (one.write(b"ab"), two.write(b"c"), storage.read(path)) == (2, 1, b"abc")
        assert (one.seekable(), one.seek(0, os.SEEK_END), one.seek(1), one.read(1)) == (True, 3, 1, b"b")
        storage.rename(path, folder / "logs/old.log", wait=False)
        one.write(b"d")
    assert (storage.read(folder / "logs/old.log"), storage.exists(path)) == (b"abcd", False)


def test_a_rename_replaces_its_target_and_may_name_the_file_itself(storage, folder):
    storage.write(folder / "a", b"a")
    storage.write(folder / "b", b"b")
    storage.rename(folder / "a", folder / "b")
    storage.rename(folder / "b", folder / "b")
    assert (storage.names(folder), storage.read(folder / "b")) == (["b"], b"a")


def test_files_and_folders_are_listed_in_order_and_deleted(storage, folder):
    for name in "z", "in/deep/x", "in/y", "inn", "a":
        storage.write(folder / name, b"")
    assert (storage.names(folder), storage.names(folder / "z")) == (["a", "in", "inn", "z"], [])
    storage.delete(folder / "a")
    storage.delete_folder(folder / "in")
    assert storage.names(folder) == ["inn", "z"]


def test_a_lock_has_one_holder_and_an_exception_releases_it(storage, folder):
    with storage.lock(folder / "a.lock"), storage.lock(folder / "b.lock"):
        second = storage.lock(folder / "a.lock", timeout=0)
        with pytest.raises(TimeoutError), second:
            pass
    with pytest.raises(KeyError), storage.lock(folder / "a.lock", timeout=0):
        raise KeyError
    with storage.lock(folder / "a.lock", timeout=0):
        pass
