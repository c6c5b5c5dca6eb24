"""Ends TCP connections without a reset.

Closing a socket that has unread data, or that gets more, resets its connection. The kernel then drops what
it has not sent, and a peer on Windows also drops what it has not read. So a socket is shut down for writing,
and what arrives is discarded until the peer has closed too.
"""

import socket
import threading
import time

LAST_WAIT = 2.0
"""The most seconds that the process's exit waits for peers."""
MOST_SOCKETS = 256
_READ_SIZE = 1 << 16
_READS_AT_ONCE = 4


class Linger:
    def __init__(self) -> None:
        self._deadlines: dict[socket.socket, float] = {}

    def __bool__(self) -> bool:
        return bool(self._deadlines)

    def add(self, sock: socket.socket, deadline: float) -> None:
        """Takes over a non-blocking socket."""
        try:
            sock.shutdown(socket.SHUT_WR)
        except OSError:  # The connection has ended already.
            sock.close()
            return
        if len(self._deadlines) >= MOST_SOCKETS:
            self._close(next(iter(self._deadlines)))
        self._deadlines[sock] = deadline

    def poll(self, now: float) -> None:
        for sock, deadline in list(self._deadlines.items()):
            if _read_to_end(sock) or now > deadline:
                self._close(sock)

    def close(self) -> None:
        """Hands the remaining sockets to a thread, which the process waits for before it exits."""
        self.poll(now := time.perf_counter())
        self._deadlines = {sock: min(end, now + LAST_WAIT) for sock, end in self._deadlines.items()}
        if self and threading.main_thread().is_alive():
            threading.Thread(target=self._wait, name="coir-linger", daemon=False).start()
        else:  # Python waits for no thread that starts while it exits.
            self._wait()

    def _wait(self) -> None:
        while self:
            time.sleep(0.005)
            self.poll(time.perf_counter())

    def _close(self, sock: socket.socket) -> None:
        del self._deadlines[sock]
        sock.close()


def _read_to_end(sock: socket.socket) -> bool:
    """Discards some of what has arrived, and returns whether the connection has ended."""
    try:
        return not all(sock.recv(_READ_SIZE) for _ in range(_READS_AT_ONCE))
    except BlockingIOError:
        return False
    except OSError:
        return True
