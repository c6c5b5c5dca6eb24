"""Messages, and peers that share no code with Coir. All of it stays on loopback, and ends with its test."""

import asyncio
import socket
import struct
import threading
import time
from random import Random

from msgspec import Struct

SCHEMES = ["tcp", "tls", "quic"]


class Login(Struct):
    account: str
    password: str


class Welcome(Struct):
    name: str
    scores: list[int] = []


class Chat(Struct):
    text: str


MESSAGES = {1: Login, 2: Welcome, 3: Chat}


def frame(id, body):
    return struct.pack(">IH", len(body) + 2, id) + body


def until(condition, *things, seconds=20):
    """Steps engines and relays in real time."""
    last = start = time.monotonic()
    while not condition():
        assert last - start < seconds, "The condition never held"
        time.sleep(0.0005)
        dt, last = (now := time.monotonic()) - last, now
        for thing in things:
            thing.step(dt)


def for_a_while(*things, seconds=0.1):
    end = time.monotonic() + seconds
    until(lambda: time.monotonic() > end, *things)


def heard(link, what):
    link.on(what, (got := []).append)
    return got


def port_of(url):
    return int(url.rpartition(":")[2])


class PlainPeer:
    """A bare listening socket, and its one connection."""

    def __init__(self):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(10)
        self.url = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        self.socket = None
        self.data = bytearray()

    def link(self, engine, **options):
        link = engine.net.connect(self.url, **options)
        until(lambda: link.state == "up", engine)
        if self.socket:
            self.socket.close()
        self.socket = self.listener.accept()[0]
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.setblocking(False)
        return link

    def step(self, dt):
        try:
            self.data += self.socket.recv(1 << 18)
        except BlockingIOError:
            return

    def close(self):
        self.listener.close()
        if self.socket:
            self.socket.close()


class BadRelay:
    """Carries UDP between one client and a server. It drops, copies, reorders and adds junk, each way."""

    def __init__(self, url, loss=0.2):
        self.loss, self.random, self.held, self.client = loss, Random(1), [], None
        self.dropped = self.copied = self.junk = 0
        self.server = "127.0.0.1", port_of(url)
        self.front, self.back = self.open(), self.open()
        self.url = f"quic://127.0.0.1:{self.front.getsockname()[1]}"

    def open(self):
        sock = socket.socket(type=socket.SOCK_DGRAM)
        sock.bind(("127.0.0.1", 0))
        sock.setblocking(False)
        return sock

    def change_address(self):
        self.back.close()
        self.back, self.held = self.open(), []

    def step(self, dt):
        for source, out in ((self.front, self.back), (self.back, self.front)):
            for _ in range(1000):
                try:
                    data, sender = source.recvfrom(65536)
                except BlockingIOError:
                    break
                self.client = sender if source is self.front else self.client
                self.spoil(data, out, self.server if source is self.front else self.client)
        self.random.shuffle(self.held)
        keep = len(self.held) // 4
        self.held, due = self.held[:keep], self.held[keep:]
        for out, data, address in due:
            out.sendto(data, address)

    def spoil(self, data, out, address):
        random = self.random
        if random.random() < self.loss:
            self.dropped += 1
            return
        copies = [data]
        if random.random() < 0.1:
            self.copied += 1
            copies.append(data)
        if random.random() < 0.2:
            self.junk += 1
            damaged = data[:-1] + bytes([data[-1] ^ 1])
            copies.append(random.choice([damaged, data[:9], b"", random.randbytes(random.randrange(1400))]))
        self.held += [(out, copy, address) for copy in copies]

    def close(self):
        self.front.close()
        self.back.close()


class Loop:
    """An asyncio loop on a thread of its own."""

    def __init__(self):
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        self.servers = []

    def submit(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop)

    def serve(self, coroutine):
        self.servers.append(self.submit(coroutine).result(10))
        return self.servers[-1]

    def close(self):
        async def finish():
            for server in self.servers:
                server.close()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await asyncio.sleep(0.01)

        self.submit(finish()).result(10)
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join(10)
        self.loop.close()
