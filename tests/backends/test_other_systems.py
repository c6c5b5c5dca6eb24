"""What Windows and macOS do differently, acted out here. None of this runs on either."""

import ctypes
import io
import os
import plistlib
import runpy
import ssl
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from coir import LinkClosed, Server
from coir.backends.desktop import appending, services, storage
from coir.backends.sdl import mixer
from coir.backends.sockets import selector, trust
from coir.logger.files import RotatingFile


def refuse_renames(monkeypatch, while_true):
    replace = Path.replace

    def as_on_windows(path, target):
        if while_true(path):
            raise PermissionError(13, "The file is in use")
        return replace(path, target)

    for name in "replace", "rename":
        monkeypatch.setattr(Path, name, as_on_windows)


def test_a_save_waits_for_a_virus_scanner(open_engine, tmp_path, monkeypatch):
    saves = open_engine(render=False, user_dir=tmp_path).saves
    saves.save("slot", 1)
    scanning = iter([True] * 3)
    with monkeypatch.context() as windows:
        refuse_renames(windows, lambda path: next(scanning, False))
        windows.setattr(sys, "platform", "win32")
        saves.save("slot", 2)
    assert saves.load("slot") == 2


def test_a_damaged_save_is_set_aside_once_a_virus_scanner_lets_go(open_engine, tmp_path, monkeypatch):
    saves = open_engine(render=False, user_dir=tmp_path).saves
    saves.save("slot", 1)
    next(tmp_path.glob("saves/slot*.bak")).with_suffix("").write_bytes(b"")
    scanning = iter([True] * 3)
    with monkeypatch.context() as windows:
        refuse_renames(windows, lambda path: next(scanning, False))
        windows.setattr(sys, "platform", "win32")
        assert saves.load("slot") == 1
    assert len(list(tmp_path.glob("saves/*.damaged-1"))) == 1


def test_a_log_that_another_process_holds_open_loses_no_line(tmp_path, monkeypatch):
    (tmp_path / "all.log.1").write_text("old\n", encoding="utf-8")
    log = RotatingFile(storage.FileStorage(), tmp_path / "all.log", 10, 2, print)
    refuse_renames(monkeypatch, lambda path: path.name == "all.log")
    for _ in range(3):
        log.write("12345678")
    log.close()
    assert [path.read_text("utf-8") for path in sorted(tmp_path.iterdir())] == ["12345678\n" * 3, "old\n"]


@pytest.mark.skipif(os.name != "posix", reason="acts out Windows' handles with O_APPEND")
def test_two_logs_on_windows_do_not_write_over_each_other(tmp_path, monkeypatch):
    def create_file(name, access, *_):
        """The kernel appends only for a handle that has no right to write elsewhere."""
        generic_write, write_data, append_data = 0x40000000, 0x2, 0x4
        appends = access & (generic_write | write_data | append_data) == append_data
        return os.open(name, os.O_RDWR | os.O_CREAT | os.O_APPEND * appends)

    def c_library(name, flags):
        """It seeks to the end, and writes there even if another process has written meanwhile."""
        return os.open(name, flags & ~os.O_APPEND)

    kernel32 = SimpleNamespace(CreateFileW=create_file)
    monkeypatch.setattr(ctypes, "WinDLL", lambda *_, **__: kernel32, raising=False)
    monkeypatch.setattr(os, "O_NOINHERIT", 0x80, raising=False)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(open_osfhandle=lambda handle, flags: handle))
    with monkeypatch.context() as windows:
        windows.setattr(io, "FileIO", partial(io.FileIO, opener=c_library))
        windows.setattr(sys, "platform", "win32")
        opener = runpy.run_path(appending.__file__)["open_for_appending"]
    monkeypatch.setattr(storage, "open_for_appending", opener)
    logs = [RotatingFile(storage.FileStorage(), tmp_path / "all.log", 1000, 2, print) for _ in range(2)]
    for number in range(6):
        logs[number % 2].write(str(number))
    for log in logs:
        log.close()
    assert (tmp_path / "all.log").read_text("utf-8").split() == list("012345")


@pytest.mark.skipif(sys.platform == "win32", reason="acts out Windows' loader")
def test_a_packed_windows_game_calls_the_sdl_that_pygame_opened(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    in_use = ctypes.CDLL(mixer._libraries()[0].mixer.__file__)

    def load(name, handle=None):
        """By name, PyInstaller gives the second copy, in which no device is open."""
        return in_use if handle == 7 else Mock(**{"SDL_GetAudioDeviceStatus.return_value": 0})

    loaded = {"SDL2.dll": 7, "SDL2_mixer.dll": 7}
    kernel32 = SimpleNamespace(GetModuleHandleW=Mock(side_effect=loaded.get))
    windows = SimpleNamespace(**vars(ctypes) | {"CDLL": load, "WinDLL": lambda _: kernel32})
    monkeypatch.setattr(mixer, "ctypes", windows)
    monkeypatch.setattr(mixer, "sys", SimpleNamespace(platform="win32", modules=sys.modules))
    monkeypatch.setattr(mixer, "_libraries", mixer._libraries.__wrapped__)
    acquired = mixer.Mixer.acquire()
    lost = acquired.lost
    acquired.release()
    assert not lost


def test_a_program_that_the_finder_starts_knows_the_language(engine, tmp_path, monkeypatch):
    (preferences := tmp_path / "Library/Preferences").mkdir(parents=True)
    (preferences / ".GlobalPreferences.plist").write_bytes(
        plistlib.dumps({"AppleLanguages": ["pt-BR", "en"]})
    )
    for name in "LC_ALL", "LC_MESSAGES", "LANG":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert engine.platform.locale == "pt_BR"


def test_windows_gives_the_script_of_the_players_language(engine, monkeypatch):
    def name_of(number, buffer, size, flags):
        buffer.value = {0x241A: "sr-Latn-RS"}[number]

    kernel32 = SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x241A, LCIDToLocaleName=name_of)
    for name in "LC_ALL", "LC_MESSAGES", "LANG":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(services, "sys", SimpleNamespace(platform="win32"))
    assert engine.platform.locale == "sr_Latn_RS"


def test_the_systems_authorities_serve_where_openssl_knows_none(engine, tmp_path, monkeypatch):
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    assert ssl.get_default_verify_paths().cafile is None
    with Server() as server:
        monkeypatch.setattr(trust, "_SYSTEM_BUNDLES", ("/gone", str(server.identity.certificate)))
        heard = []
        server.on(7, lambda peer, body: heard.append(body))
        engine.net.connect(server.listen("tls://127.0.0.1:0")).send(7, b"hi")
        server.run_until(lambda: heard, engine, timeout=60)
    assert heard == [b"hi"]


def test_a_server_takes_no_more_sockets_than_select_can_watch(engine, monkeypatch):
    monkeypatch.setattr(selector, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(selector, "_MOST_SELECTED", 3)
    with Server() as server:
        url, closed = server.listen("tcp://127.0.0.1:0"), []
        engine.events.on(LinkClosed, closed.append)
        for _ in range(4):
            engine.net.connect(url)
        server.run_until(lambda: len(closed) == 2, engine, timeout=60)
        assert len(server.peers) == 2


def test_no_text_depends_on_the_computers_code_page(game_folder):
    folder = game_folder({"assets/ui/shop.xml": "<Window><商店/></Window>"})
    # lazy_loader reads only Coir's stubs, which are ASCII.
    warnings = [
        "-Xwarn_default_encoding",
        "-Werror::EncodingWarning",
        "-Wignore::EncodingWarning:lazy_loader",
    ]
    command = [sys.executable, *warnings, "-m", "coir"]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*command, "check", folder], env=windows, capture_output=True, check=False)
    assert done.stderr == b"1 error.\n"
    assert rb"<\u5546\u5e97>" in done.stdout
