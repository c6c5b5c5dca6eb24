"""Opens a file so that each write goes to its end as one step, whatever other processes write.

The file can be read too, and another process can rename it while it is open.
"""

import os
import sys
from io import FileIO
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

    _GENERIC_READ, _FILE_APPEND_DATA = 0x80000000, 0x4
    _SHARE_READ_WRITE_DELETE = 0x7
    _OPEN_ALWAYS = 4
    _FILE_ATTRIBUTE_NORMAL = 0x80
    _create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create.restype, _create.argtypes = HANDLE, (LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE)

    def open_for_appending(path: Path) -> FileIO:
        """The C library seeks and then writes. The kernel appends for a handle that may only append."""
        access = _GENERIC_READ | _FILE_APPEND_DATA
        handle = _create(
            str(path), access, _SHARE_READ_WRITE_DELETE, None, _OPEN_ALWAYS, _FILE_ATTRIBUTE_NORMAL, None
        )
        if handle == HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        return FileIO(msvcrt.open_osfhandle(handle, os.O_NOINHERIT), "a+")

else:

    def open_for_appending(path: Path) -> FileIO:
        return FileIO(path, "a+")
