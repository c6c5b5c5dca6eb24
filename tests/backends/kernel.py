"""Linux's side of a gamepad: a pipe for each device file, and answers to pyglet's ioctl calls."""

import os
import socket
import struct
from types import SimpleNamespace

EV_KEY, EV_ABS = 1, 3
XBOX_360 = (3, 0x045E, 0x028E, 0x0114)
BUTTONS = {"a": 0x130, "b": 0x131, "x": 0x133, "y": 0x134, "lb": 0x136, "rb": 0x137}
BUTTONS |= {"back": 0x13A, "start": 0x13B, "guide": 0x13C, "ls": 0x13D, "rs": 0x13E}
AXES = {"lx": 0, "ly": 1, "lt": 2, "rx": 3, "ry": 4, "rt": 5, "hat_x": 16, "hat_y": 17}
RANGES = {2: (0, 255), 5: (0, 255), 16: (-1, 1), 17: (-1, 1)}


class Kernel:
    def __init__(self, folder, patch):
        """`patch` is as monkeypatch.setattr."""
        import pyglet.window.xlib  # noqa: F401 (pyglet.input needs it, and a headless pyglet has not loaded it)
        from pyglet.input.linux import evdev
        from pyglet.libs import ioctl

        self._folder, self._pipes = folder, {}
        self._news, self._list = socket.socketpair()
        self._list.setblocking(False)
        self.refuses = False
        paths = SimpleNamespace(join=lambda _, name: str(folder / name), exists=os.path.exists)
        patch(
            evdev,
            "os",
            SimpleNamespace(**vars(os) | {"listdir": self._names, "path": paths, "open": self._open}),
        )
        patch(evdev, "open", lambda _: self._list, raising=False)
        patch(ioctl, "_ioctl", _ioctl)

    def plug(self, name="event0"):
        os.mkfifo(self._folder / name)
        self._pipes[name] = os.open(self._folder / name, os.O_RDWR)
        self._news.send(b"!")

    def unplug(self, name="event0"):
        os.close(self._pipes.pop(name))
        (self._folder / name).unlink()
        self._news.send(b"!")

    def report(self, name="event0", **controls):
        events = [
            (EV_KEY, BUTTONS[c], v) if c in BUTTONS else (EV_ABS, AXES[c], v) for c, v in controls.items()
        ]
        os.write(
            self._pipes[name], b"".join(struct.pack("qqHHi", 0, 0, *event) for event in [*events, (0, 0, 0)])
        )

    def close(self):
        for name in list(self._pipes):
            self.unplug(name)
        self._news.close()
        self._list.close()

    def _names(self, _):
        self._news.send(b"!")
        self._list.recv(1000)
        return list(self._pipes)

    def _open(self, path, flags):
        if self.refuses and flags & os.O_RDWR:
            raise PermissionError("Permission denied")
        return os.open(path, flags)


def _ioctl(_, request, buffer):
    number = request & 0xFF
    bits = {0x20: (EV_KEY, EV_ABS), 0x20 + EV_KEY: BUTTONS.values(), 0x20 + EV_ABS: AXES.values()}
    if number in bits:
        answer = sum(1 << bit for bit in bits[number]).to_bytes(len(buffer), "little")
    elif number >= 0x40:
        answer = struct.pack("iii", 0, *RANGES.get(number - 0x40, (-32768, 32767)))
    else:
        answer = struct.pack("4H", *XBOX_360) if number == 2 else b"Pad"
    memoryview(buffer).cast("B")[: len(answer)] = answer
