"""Compiles fake_fmod.c, and reads what it recorded."""

import ctypes
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest


class FakeFMOD:
    def __init__(self, folder):
        if not shutil.which("cc"):
            pytest.skip("The fake FMOD needs a C compiler")
        self.path = folder / "libfmod.so"
        source = Path(__file__).with_suffix(".c")
        subprocess.run(["cc", "-shared", "-fPIC", "-Wall", "-Werror", "-o", self.path, source], check=True)
        self._library = ctypes.CDLL(self.path)
        self._library.fake_record.restype = ctypes.c_char_p
        self.reset = self._library.fake_reset

    def advance(self, seconds):
        self._library.fake_advance(ctypes.c_double(seconds))

    def calls(self, *names):
        """Each a line of a name and its arguments. With names, only those."""
        lines = self._library.fake_record().decode().splitlines()
        return [line for line in lines if not names or line.split()[0] in names]

    def open(self):
        """How many systems, sounds and channels there are."""
        return tuple(self._number(name).value for name in ("systems", "sounds", "channels"))

    def set(self, **switches):
        for name, value in switches.items():
            self._number(name).value = value

    def _number(self, name):
        return ctypes.c_int.in_dll(self._library, f"fake_{name}")


@cache
def fake_fmod(folder):
    """The one for this process, since pyfmodex loads its library once, at its import."""
    fake = FakeFMOD(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYFMODEX_DLL_PATH", str(fake.path))
        import pyfmodex  # noqa: F401
    return fake
