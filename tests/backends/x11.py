"""What a window manager and a desktop's settings would do on the tests' own X server."""

from contextlib import contextmanager
from ctypes import CDLL, Structure, byref, c_int, c_long, c_ulong, c_void_p

RESOURCE_MANAGER, STRING, CLIENT_MESSAGE = 23, 31, 33


class ClientMessage(Structure):
    _fields_ = (
        *(("type", c_int), ("serial", c_ulong), ("sent", c_int), ("display", c_void_p), ("window", c_ulong)),
        *(("message_type", c_ulong), ("format", c_int), ("data", c_long * 24)),
    )


@contextmanager
def _connected(desktop):
    xlib = CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = c_void_p
    display = c_void_p(xlib.XOpenDisplay(desktop.display.encode()))
    assert display
    try:
        yield xlib, display
    finally:
        xlib.XCloseDisplay(display)


def set_dpi(desktop, dpi):
    text = f"Xft.dpi:\t{dpi}\n".encode()
    with _connected(desktop) as (xlib, display):
        root = c_ulong(xlib.XDefaultRootWindow(display))
        xlib.XChangeProperty(display, root, c_ulong(RESOURCE_MANAGER), c_ulong(STRING), 8, 0, text, len(text))


def click_close_button(desktop, window):
    with _connected(desktop) as (xlib, display):
        protocols, delete = (
            xlib.XInternAtom(display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW")
        )
        message = ClientMessage(CLIENT_MESSAGE, window=window, message_type=protocols, format=32)
        message.data[0] = delete
        xlib.XSendEvent(display, c_ulong(window), 0, c_long(0), byref(message))
