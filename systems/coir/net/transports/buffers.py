"""Receive buffers. A connection holds one only while part of a packet waits in it."""

NODE_SIZE = 1 << 17
_KEPT = 16


class MemNode:
    """The bytes between the two cursors have been received, and not yet used."""

    __slots__ = ("_view", "read", "write")

    def __init__(self) -> None:
        self._view = memoryview(bytearray(NODE_SIZE))
        self.read = self.write = 0

    def __len__(self) -> int:
        return self.write - self.read

    @property
    def capacity(self) -> int:
        return len(self._view)

    def unread(self) -> bytes:
        return self._view[self.read : self.write].tobytes()

    def room(self, size: int) -> memoryview:
        """The next `size` bytes to fill. Move `write` on afterwards."""
        if self.write + size > self.capacity:
            unread = self._view[self.read : self.write]
            if len(unread) + size > self.capacity:
                self._view = memoryview(bytearray(2 * len(unread) + size))
            self._view[: len(unread)] = unread
            self.read, self.write = 0, len(unread)
        return self._view[self.write : self.write + size]

    def append(self, data: bytes) -> None:
        self.room(len(data))[:] = data
        self.write += len(data)


class MemPool:
    def __init__(self) -> None:
        self.in_use = 0
        self._free: list[MemNode] = []

    def take(self) -> MemNode:
        self.in_use += 1
        return self._free.pop() if self._free else MemNode()

    def give_back(self, node: MemNode) -> None:
        """One that grew for a large packet is let go."""
        self.in_use -= 1
        if node.capacity == NODE_SIZE and len(self._free) < _KEPT:
            node.read = node.write = 0
            self._free.append(node)
